// When light is wanted: instants, periods, and the steps of each band.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "engine/calendar.hpp"
#include "engine/geodesy/spa.hpp"
#include "engine/io/raster/band_stack.hpp"

namespace terracast::solar {

/// Refuses a time with no offset, unless `utc_offset` gives one.
double instant_of(const Time& time, std::string_view parameter, std::optional<double> utc_offset);

/// From `start` to `end`, and the zone whose clocks and calendar describe it.
struct Period {
    double start = 0;
    double end = 0;
    Zone zone;
};

/// Refuses an end before the start.
Period period_of(const Time& start, const Time& end, std::optional<double> utc_offset);

/// For a band of a series that lasts from `start` to `end`.
io::BandLabel playing(std::string description, Zone zone, double start, double end);

/// The times of one band: from `start` to `end` in steps, or the one instant if they are equal.
struct Stretch {
    double start = 0;
    double end = 0;
    io::BandLabel label;
};

/// What clouds make of a clear sky. See kernels::Moment.
struct Cloudiness {
    double direct = 1;
    double diffuse = 1;
    double cloud = 0;
    double halo = 1;
    double even_light = 0;  ///< W/m2 more, over the whole spectrum, from all the sky alike.
};

/// For a step from `start` to `end`, with the Sun in its middle.
using CloudCover = std::function<Cloudiness(double start, double end, const SunPosition& sun)>;

struct Schedule {
    std::vector<Stretch> stretches;
    double step = 0;    ///< Seconds. A stretch's last step may be shorter.
    CloudCover clouds;  ///< None for a clear sky.

    std::int64_t steps_in(const Stretch& stretch) const;
    std::int64_t steps() const;
};

}  // namespace terracast::solar
