// Finds the take-offs and landings in a flight. A landing is a take-off in the reversed line.
#pragma once

#include <span>

#include "engine/tools/risk/airport/alignment.hpp"
#include "engine/tools/risk/tracks/flights.hpp"

namespace terracast::risk {

/// One take-off or landing.
struct RunwayUse {
    int direction = 0;   ///< An index into RunwayFinder::directions().
    TrackPoint nearest;  ///< The point at which it joins the runway's axis.
    /// From the runway's other end, along the axis and then along the track, away from the airport.
    std::vector<kernels::Vector2> path;
};

/// Why a flight, or one end of it, is no movement.
enum class Miss : std::uint8_t {
    elsewhere,
    on_the_ground,
    passes_over,
    beside_the_axis,
    too_high,
    mixed
};

struct FlightUses {
    std::vector<RunwayUse> uses;
    std::optional<Miss> miss;  ///< Set if there are no uses.
};

class RunwayFinder {
public:
    RunwayFinder(const Airport& airport, Tolerance tolerance);

    /// Each runway for take-offs, then each for landings.
    const std::vector<Outward>& directions() const { return directions_; }
    Phase phase_of(int direction) const {
        return 2 * direction < std::ssize(directions_) ? Phase::takeoff : Phase::landing;
    }

    /// Without times, taxiing cannot be told by its speed, and `stated` may turn the line around.
    FlightUses uses_in(Flight flight, bool is_timed, std::optional<Phase> stated) const;

private:
    /// The point at which a line leaves a runway's axis.
    struct Exit {
        int direction = 0;
        std::size_t point = 0;
    };

    double distance_to_runways(kernels::Vector2 at) const;
    std::optional<Exit> exit_among(const Polyline& line, std::size_t first, std::size_t end,
                                   Phase phase) const;
    void add_departures(const Polyline& line, const std::vector<bool>& is_away, Phase phase,
                        FlightUses& found) const;
    RunwayUse use_of(const Polyline& line, Exit exit, std::size_t end) const;
    FlightUses uses_as_ordered(const Flight& flight, bool is_timed) const;

    std::vector<Outward> directions_;
    Tolerance tolerance_;
};

}  // namespace terracast::risk
