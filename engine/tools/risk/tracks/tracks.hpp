// Recorded positions of aircraft, packed so that a year of a large airport fits in RAM.
#pragma once

#include <cstdint>
#include <limits>

#include "engine/tools/risk/model/aircraft_types.hpp"

namespace terracast::risk {

/// What a row says of its flight, besides where and when.
struct FlightFacts {
    AircraftFacts aircraft;
    std::string type;
    std::optional<Period> period;
    std::optional<Phase> phase;
    int utc_offset = 0;  ///< Seconds by which the row's clock is ahead. It changes in summer.

    friend auto operator<=>(const FlightFacts&, const FlightFacts&) = default;
};

/// One recorded position, in 16 bytes.
struct Fix {
    static constexpr std::int16_t no_altitude = std::numeric_limits<std::int16_t>::min();
    static constexpr double altitude_step = 2;

    float x = 0;  ///< Metres, as Airport::place_of() gives them.
    float y = 0;
    std::int32_t second = 0;              ///< From Tracks::epoch.
    std::int16_t altitude = no_altitude;  ///< In steps of the table's unit, feet or metres.
    std::uint16_t facts = 0;              ///< An index into Tracks::facts.
};

/// The fixes of one name, in the table's order. An aircraft's address may hold many flights.
struct Track {
    std::string name;
    std::vector<Fix> fixes;
    bool is_timed = false;  ///< If not, the fixes are in the order flown, and of one flight.
};

struct Tracks {
    std::string name;     ///< The table's name, for messages.
    std::string columns;  ///< Which were taken for the flight, the time and the altitude.
    std::vector<Track> all;
    std::vector<FlightFacts> facts{{}};  ///< The first says nothing.
    double epoch = 0;                    ///< The seconds of the table's first time.
    bool has_clock = false;              ///< Whether those count from 1970, and so give the hour.
    double utc_offset = 0;               ///< The seconds by which the first row's clock is ahead.
};

}  // namespace terracast::risk
