// A year's movements, from a table.
#pragma once

#include "engine/tools/risk/airport/fault_list.hpp"
#include "engine/tools/risk/airport/routes.hpp"
#include "engine/tools/risk/model/aircraft_types.hpp"
#include "engine/tools/risk/model/vocabulary.hpp"

namespace terracast::risk {

/// One row of a traffic table.
struct Flights {
    int row = 0;
    const Runway* runway = nullptr;
    const Route* route = nullptr;
    Phase phase{};
    Aircraft aircraft;
    double movements = 0;
    std::optional<Period> period;
    std::optional<double> crash_area;  ///< In m2. Overrides the model's crash area.
    /// The start of a helicopter's sector, in degrees clockwise from true north.
    double sector_start = 0;
    double sector_width = 360;
};

struct Traffic {
    std::string name;  ///< The table's name, for messages.
    std::vector<Flights> rows;
};

/// Reads a traffic table. The result points into `airport` and `routes`, which must outlive it.
/// Rows that cannot be read are left out, and added to `faults`.
Traffic read_traffic(const std::string& source, const Airport& airport, const Routes& routes,
                     const AircraftTypes& types, const io::InputContext& context,
                     FaultList& faults);

}  // namespace terracast::risk
