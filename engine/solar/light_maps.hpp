// Maps of light that is summed over times: the run that irradiance and irradiation share.
#pragma once

#include <functional>

#include "engine/solar/spa.hpp"
#include "engine/solar/surroundings.hpp"
#include "engine/solar/wavelengths.hpp"

namespace terracast::solar {

/// The times of one band: from `start` to `end` in steps, or the one instant if they are equal.
struct Stretch {
    double start = 0;
    double end = 0;
    io::BandLabel label;
};

/// What clouds make of a clear sky.
struct Cloudiness {
    double direct = 1;
    double diffuse = 1;
    double circumsolar = 1;  ///< See kernels::Moment.
    double even_light = 0;   ///< W/m2 more, over the whole spectrum, from all the sky alike.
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

/// An instant gives W/m2, and a longer stretch kWh/m2.
class LightMaps {
public:
    /// Reads the headers. The run and the options must outlive it.
    LightMaps(Run& run, const LightMapOptions& options, const RasterOutput& sun_hours);

    const Landscape& landscape() const { return landscape_; }

    /// Plans the run and reads the rasters. `files` are the tool's further inputs.
    void prepare(const Schedule& schedule, std::vector<std::string> files, std::string to_shrink);

    /// The one albedo, or the raster's mean.
    double mean_albedo() const;

    /// Fills the outputs. Gives the global light of each stretch, in the first range of
    /// wavelengths.
    std::vector<io::Statistics> compute(const Schedule& schedule);

private:
    std::vector<io::BandLabel> labels_for(const Schedule& schedule) const;

    /// Its share of a clear sky's diffuse light.
    double even_share(const Wavelengths& range, Progress& progress) const;

    Run* run_;
    const LightMapOptions* options_;
    std::array<const RasterOutput*, 5> outputs_;  ///< In the order of kernels::LightGrids.
    kernels::Receiver receiver_;
    std::vector<Wavelengths> ranges_;
    Landscape landscape_;
    Surroundings surroundings_;
};

}  // namespace terracast::solar
