// Traffic and models, turned into the crashes that the kernels take.
#pragma once

#include <deque>
#include <map>

#include "engine/tools/risk/airport/departure.hpp"
#include "engine/tools/risk/airport/traffic.hpp"
#include "engine/tools/risk/model/model_choice.hpp"

namespace terracast::risk {

/// The traffic row and accident type behind one item of Scenario::crashes.
struct Cause {
    int table = 0;  ///< The index of the traffic table.
    const Flights* flights = nullptr;
    Accident accident{};
};

/// What defines one density: a model's location entry on a runway, route or sector. Traffic rows
/// with equal layouts share a density.
struct Layout {
    const Location* location = nullptr;
    const Runway* runway = nullptr;
    const Route* route = nullptr;
    double sector_start = 0;
    double sector_width = 0;

    /// The route's name or the sector's azimuths, if it has either.
    std::string way() const;

    friend auto operator<=>(const Layout&, const Layout&) = default;
};

/// The airport, traffic and models of a calculation, and the kernels' inputs made from them. It
/// holds pointers to its own members, so it cannot be copied or moved.
class Scenario {
public:
    Scenario(const RiskOptions& options, const io::InputContext& context);
    ~Scenario() = default;
    Scenario(const Scenario&) = delete;
    Scenario& operator=(const Scenario&) = delete;
    Scenario(Scenario&&) = delete;
    Scenario& operator=(Scenario&&) = delete;

    Airport airport;
    Routes routes;
    std::deque<Traffic> traffic;

    std::vector<kernels::Density> densities;
    std::vector<Layout> layouts;  ///< One for each density.
    std::vector<kernels::Disc> discs;
    std::vector<kernels::Crashes> crashes;  ///< All have population index 0.
    std::vector<Cause> causes;              ///< One for each of the crashes.

    /// The sum of movements x accident rates x MTOW, in tonnes a year.
    double total_risk_weight = 0;

    /// The models that at least one traffic row uses, in the order of first use.
    std::vector<const Model*> rate_models;
    std::vector<const Model*> consequence_models;
    std::vector<const Model*> location_models;

    /// Returns all of those, each once.
    std::vector<const Model*> used_models() const;

    /// The model entries that at least one traffic row uses, in the order of first use.
    std::vector<const Rates*> used_rates;
    std::vector<const Consequence*> used_consequences;
    std::vector<const Location*> used_locations;

private:
    void add(const Cause& cause);
    const Departure* departure_for(const Cause& cause);
    int density_for(const Location& location, const Cause& cause);
    int disc_for(const Consequence& consequence, const Flights& flights);
    void check_that_routes_count() const;

    const RiskOptions* options_;
    Warn warn_;
    ModelChoice models_;
    FaultList straightened_;  ///< The bad routes whose traffic keeps to the runway's axis.
    std::map<std::tuple<const Route*, const Runway*, Phase>, Departure> departures_;
    std::map<Layout, int> density_indices_;
    std::map<kernels::Disc, int> disc_indices_;
};

}  // namespace terracast::risk
