// From a rule's text to programs.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/geodesy/coordinates.hpp"
#include "kernels/core/ground_metric.hpp"
#include "kernels/rules/rule.hpp"

namespace terracast::rules {

inline constexpr int farthest_offset = 100;
inline constexpr int most_rounds = 10'000'000;  ///< Of loops, with those that they are in.
inline constexpr int most_operations = 100'000;

/// The way to another cell. On a hexagonal lattice, one in the next row is half a column aside.
struct Displacement {
    double rows = 0;
    double cols = 0;
    double layers = 0;

    friend bool operator==(Displacement, Displacement) = default;
};

/// What a rule's names stand for.
struct Setting {
    std::vector<int> bands;  ///< How many each input has.
    std::vector<Displacement> neighbours;
    bool is_hexagonal = false;
    std::optional<int> layers;  ///< Set for a volume, whose layers are the inputs' bands.
    Window cells{0, 0, 1, 1};
    GeoTransform transform;
    /// Set unless the grid is on the globe, where it differs from cell to cell.
    std::optional<GroundMetric> metric = GroundMetric{};
    std::optional<double> degrees_per_unit;  ///< Set if x and y are angles.
    double prime_meridian = 0;
};

/// What a cell's place on the globe gives. The first four are its GroundMetric.
enum class Geodetic : std::uint8_t {
    east_per_col,
    north_per_col,
    east_per_row,
    north_per_row,
    longitude,
    latitude
};

/// The planes that the caller must fill.
struct Givens {
    struct Band {
        int plane = 0;
        int input = 0;
        int band = 0;  ///< From 1, or 0 if the bands are the layers.
    };

    std::vector<Band> bands;
    std::vector<std::pair<int, Geodetic>> geodetic;
    bool uses_metres = false;  ///< Even if the metric is a constant, and so has no planes.
};

struct CompiledRule {
    kernels::rules::Rule rule;  ///< For map algebra, only `start`, which has no targets.
    Givens givens;
    std::vector<std::string> names;  ///< Of the results, or of the states.
};

/// Both throw an InputError that gives `parameter`, a line, a column and a hint.
CompiledRule compile_algebra(std::string_view text, std::string_view parameter,
                             const Setting& setting);

/// With `total_states`, the rule's totals end with those of its states.
CompiledRule compile_automaton(std::string_view text, std::string_view parameter,
                               const Setting& setting, bool total_states);

}  // namespace terracast::rules
