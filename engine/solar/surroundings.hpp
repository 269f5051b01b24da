// The rasters that a sunlight tool may take beside its DEM, checked and on the targets' grid.
#pragma once

#include <optional>

#include "engine/io/mask.hpp"
#include "engine/solar/options.hpp"
#include "engine/terrain/landscape.hpp"

namespace terracast::solar {

class Surroundings {
public:
    /// Reads the headers. The run, the landscape and the options must outlive it.
    Surroundings(Run& run, const Landscape& landscape, const SunlightOptions& options);
    Surroundings(Run& run, const Landscape& landscape, const LightMapOptions& options);

    std::vector<std::string> files() const;
    int grids() const;

    /// After the landscape. Each of the grids advances the progress by the targets.
    void read(Progress& progress);

    /// Each is no grid if it was not given.
    GridView<const float> albedos() const { return albedo_.cells.view(); }
    GridView<const float> undulation() const { return geoid_.cells.view(); }
    GridView<const float> mask() const { return marks_.view(); }
    /// Nodata outside the mask.
    GridView<const float> sky_view() const { return sky_view_.cells.view(); }

    /// The lowest and highest metres above sea level of the receivers.
    ValueRange altitudes() const;

private:
    struct Input {
        std::optional<io::HeightReader> reader;
        Grid<float> cells;
    };

    void open(Input& input, const RasterInput& raster, const std::string& parameter);

    /// Refuses values outside `range`. Gives the number of wanted cells that got none.
    std::int64_t read(Input& input, std::string_view parameter, Range range, Progress& progress);

    Run* run_;
    const Landscape* landscape_;
    const SunlightOptions* options_;
    Input albedo_;
    Input geoid_;
    Input sky_view_;
    std::optional<io::MaskReader> mask_;
    Grid<float> marks_;
};

}  // namespace terracast::solar
