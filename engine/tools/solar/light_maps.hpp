// Maps of light that is summed over times: the run that irradiance and irradiation share.
#pragma once

#include "engine/tools/solar/atmosphere/wavelengths.hpp"
#include "engine/tools/solar/moments.hpp"
#include "engine/tools/solar/surroundings.hpp"

namespace terracast::solar {

/// An instant gives W/m2, and a longer stretch kWh/m2.
class LightMaps {
public:
    /// Reads the headers. The run and the options must outlive it.
    LightMaps(Run& run, const LightMapOptions& options, const RasterOutput& sun_hours);

    Landscape& landscape() { return landscape_; }

    /// Plans the run and reads the rasters. `files` are the tool's further inputs.
    void prepare(const Schedule& schedule, std::vector<std::string> files, std::string to_shrink);

    /// The one albedo, or the raster's mean.
    double mean_albedo() const { return surroundings_.mean_albedo(); }

    double mean_sea_level() const { return surroundings_.mean_sea_level(); }

    /// Fills the outputs. Gives the global light of each stretch, in the first range of
    /// wavelengths.
    std::vector<io::Statistics> compute(const Schedule& schedule);

private:
    struct Lighting;

    int sky_view_rays() const { return options_->sky_view ? 0 : options_->directions; }
    void check_given_sky_view(Progress& progress);
    void compute_part(const Lighting& lighting, const Overlays& overlays,
                      kernels::RayCaster& caster, const Night& night, const TileSink& sink) const;

    /// Its share of a clear sky's diffuse light.
    double even_share(const Wavelengths& range, Progress& progress) const;

    Run* run_;
    const LightMapOptions* options_;
    const RasterOutput* sun_hours_;
    kernels::Receiver receiver_;
    std::vector<Wavelengths> ranges_;
    Landscape landscape_;
    Surroundings surroundings_;
};

}  // namespace terracast::solar
