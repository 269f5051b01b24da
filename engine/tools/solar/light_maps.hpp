// Rasters of sunlight summed over time steps: the code that irradiance and irradiation share.
#pragma once

#include "engine/tools/solar/light_job.hpp"
#include "engine/tools/solar/schedule.hpp"

namespace terracast::solar {

/// Computes the sunlight rasters. A band holds W/m2 for an instant or a mean, and otherwise kWh/m2.
class LightMaps {
public:
    /// Reads the rasters' headers. `run` and `options` must outlive this object.
    LightMaps(Run& run, const LightMapOptions& options, const RasterOutput& sun_hours);

    TiledDem& terrain() { return terrain_; }

    /// Plans the run and reads the rasters.
    void prepare(const Schedule& schedule, std::string to_shrink);

    /// Returns the albedo raster's mean, or the constant albedo if there is no raster.
    double mean_albedo() const { return auxiliary_.mean_albedo(); }

    double mean_sea_level() const { return auxiliary_.mean_sea_level(); }

    /// Computes and writes the outputs.
    void compute(const Schedule& schedule);

    /// Returns the statistics of each period's global light, in the first wavelength range. Call it
    /// in Run::finish().
    std::vector<io::Statistics> statistics(const Schedule& schedule) const;

private:
    class Lighting;

    bool wants_details() const { return options_->direct || options_->diffuse || *sun_hours_; }
    void check_given_sky_view(Progress& progress);
    void deliver(const TileSink& sink, int band, bool has_sun_hours,
                 const kernels::BandOfLight& light) const;

    Run* run_;
    const LightMapOptions* options_;
    const RasterOutput* sun_hours_;
    const io::RasterSink* global_ = nullptr;
    kernels::Receiver receiver_;
    std::vector<Wavelengths> ranges_;
    TiledDem terrain_;
    AuxiliaryRasters auxiliary_;
};

}  // namespace terracast::solar
