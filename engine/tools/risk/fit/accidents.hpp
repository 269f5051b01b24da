// Accidents and their positions relative to a runway, by the stage of flight.
#pragma once

#include <algorithm>

#include "engine/io/input_context.hpp"
#include "engine/tools/risk/fit_location_model.hpp"
#include "engine/tools/risk/model/vocabulary.hpp"

namespace terracast::risk {

/// Beside the runway and within this many metres of its axis, a position counts only as being on
/// the strip. Many such records hold no more than the airport's own coordinates.
inline constexpr double strip_half_width = 150;

struct AccidentSite {
    int airport = 0;    ///< Counts from 0, in the order of their names.
    double length = 0;  ///< Of the runway, in metres.
    double along = 0;   ///< Metres past the nearer runway end. Negative beside the runway.
    double across = 0;  ///< Metres from the axis.
    /// Metres from the start of the runway in use, if the direction of use is known.
    std::optional<double> from_start;
    bool is_severe = false;
    double weight = 1;  ///< How often it counts, as in a bootstrap.

    bool is_past_an_end() const { return along > 0; }
    bool is_on_strip() const { return along <= 0 && across < strip_half_width; }
};

/// The phases of flight that are fitted together.
struct Stage {
    std::string label;
    Accident accident{};
    bool falls_short = false;  ///< Its crashes lie before the threshold, and not past the far end.
    std::vector<AccidentSite> sites;
};

struct Accidents {
    std::string name;  ///< The table's name, for messages.
    std::vector<Stage> stages;
    int airports = 0;
    bool shares_are_of_severe = false;

    /// Reads the accidents within the window. Refuses a stage that has too few to be fitted.
    static Accidents read(const FitLocationModelOptions& options, const io::InputContext& context);

    /// Counts the sites of all stages for which `holds` is true.
    template <class Holds>
    int count(Holds holds) const {
        std::ptrdiff_t sum = 0;
        for (const Stage& stage : stages) sum += std::ranges::count_if(stage.sites, holds);
        return static_cast<int>(sum);
    }
};

}  // namespace terracast::risk
