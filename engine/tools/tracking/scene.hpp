// Where and when the objects of a series are seen.
#pragma once

#include "engine/geodesy/cartesian.hpp"
#include "engine/tools/tracking/track_objects.hpp"

namespace terracast::tracking {

struct Moment {
    std::int64_t number = 0;  ///< Gaps count in these.
    double seconds = 0;       ///< From Scene::start
};

struct Scene {
    Crs crs;
    Cartesian space{crs};
    int period = 0;    ///< Of a raster's columns, if they go around the globe
    double start = 0;  ///< In seconds from 1970 in UTC
    std::vector<Moment> moments;

    double time_of(int frame) const { return start + moments[frame].seconds; }

    /// A frame is shown until the next, and the last as long as the one before.
    double end_of(int frame) const {
        if (frame + 1 < std::ssize(moments)) return time_of(frame + 1);
        return frame > 0 ? 2 * time_of(frame) - time_of(frame - 1) : time_of(frame) + 1;
    }

    /// Refuses one frame alone, and times beyond the calendar. `name` is that of the input.
    void check(const std::string& name) const {
        if (moments.size() < 2) {
            throw InputError("{} has only one time, and tracking needs more.", name);
        }
        constexpr double year_1 = -6.2e10;
        constexpr double year_3000 = 3.25e10;
        if (time_of(0) < year_1 || start + moments.back().seconds > year_3000) {
            throw InputError(
                "The times of {} leave the years 1 to 3000. Check `start` and `interval`.", name);
        }
    }
};

/// Returns seconds from 1970 in UTC for a time in the data. With no zone and no `utc_offset` it is
/// taken as UTC, which changes no interval.
inline double instant_in_data(const Time& time, const TrackObjectsOptions& options) {
    return instant_of(time, "", options.utc_offset.value_or(0));
}

/// Returns the metres in a unit of x and y if `cell_size` sets them. Refuses it beside a CRS.
inline std::optional<double> scale_of(const TrackObjectsOptions& options, const Crs& crs,
                                      double units_in_cell) {
    if (!options.cell_size) return std::nullopt;
    if (crs) {
        throw InputError("`cell_size` is for an input with no CRS, and this one is in {}.",
                         crs.name());
    }
    return *options.cell_size / units_in_cell;
}

}  // namespace terracast::tracking
