// The rasters that a sunlight tool may take beside its DEM, checked and on the targets' grid.
#pragma once

#include <numeric>

#include <optional>

#include "engine/io/raster/mask.hpp"
#include "engine/tools/solar/options.hpp"
#include "engine/tools/terrain/landscape.hpp"

namespace terracast::solar {

/// Over the targets of one part. Each is no grid if it was not given.
struct Overlays {
    Grid<float> albedos;
    Grid<float> undulation;
    Grid<float> mask;
    Grid<float> sky_view;  ///< Nodata outside the mask.
};

class Surroundings {
public:
    /// Reads the headers. The run, the landscape and the options must outlive it.
    Surroundings(Run& run, Landscape& landscape, const SunlightOptions& options);
    Surroundings(Run& run, Landscape& landscape, const LightMapOptions& options);

    std::vector<std::string> files() const;
    int grids() const;

    /// Looks through all of them, after the landscape, and refuses bad values.
    void read(Progress& progress);

    /// For one thread at a time. What is held already is not read again.
    std::shared_ptr<const Overlays> over(const LandPart& part, Progress& progress);

    /// The one albedo, or the raster's mean.
    double mean_albedo() const;

    /// In the DEM's heights. Midway between the geoid's extremes, which no tiling changes.
    double mean_sea_level() const {
        return geoid_.reader ? std::midpoint(geoid_.values.lowest, geoid_.values.highest) : 0;
    }

    /// The lowest and highest metres above sea level of the receivers.
    ValueRange altitudes() const;

private:
    struct Input {
        std::string parameter;
        Range range;
        std::optional<io::HeightReader> reader;
        io::Statistics values;
        std::int64_t missing = 0;  ///< Wanted cells that have none.
    };

    void open(Input& input, const RasterInput& raster);
    std::shared_ptr<const Overlays> read(const LandPart& part, bool takes_note, Progress& progress);
    void check(const Input& input) const;

    Run* run_;
    Landscape* landscape_;
    const SunlightOptions* options_;
    Input albedo_{"albedo_raster", {0, 1}};
    Input geoid_{"geoid", {-200, 200}};
    Input sky_view_{"sky_view", {0, 1}};
    std::optional<io::MaskReader> mask_;
    std::int64_t marked_ = 0;
    std::uint64_t albedo_sum_ = 0;  ///< In whole numbers, so that tiles do not change it.
    std::shared_ptr<const Overlays> whole_;
};

}  // namespace terracast::solar
