// Reads any raster of heights as metres, with NaN for nodata. docs/inputs.md has the rules.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/errors.hpp"
#include "engine/geodesy/georeference.hpp"
#include "engine/io/raster/raster.hpp"
#include "engine/io/raster/void_markers.hpp"
#include "kernels/core/progress.hpp"

class GDALDataset;

namespace terracast::io {

class RasterSource;

/// The parameters that messages about a raster name. Only one of heights has the last two.
struct RasterKeys {
    std::string raster = "input";
    std::string z_unit = "z_unit";
    std::string nodata = "nodata";
};

class HeightReader {
public:
    /// Reads the header, and refuses what cannot be turned into ground metres. A second raster of
    /// a job names the first as `main`, whose CRS and height unit it takes if it has none.
    HeightReader(RasterInput input, RasterKeys keys, Warn warn, Progress& progress,
                 const HeightReader* main = nullptr);

    /// For a second raster that holds no heights, and so takes no unit.
    static HeightReader of_plain_values(RasterInput input, std::string parameter, Warn warn,
                                        Progress& progress, const HeightReader& main);

    /// From now on, any value but 0 is read as 1.
    void read_as_marks() { as_marks_ = true; }

    const std::string& name() const { return name_; }
    const Georeference& georeference() const { return georeference_; }

    /// As period_of(), for a job's first raster.
    int period() const { return period_; }

    /// As its band declares it.
    std::string unit() const;

    /// Every file that it reads, so that no output replaces one.
    std::vector<std::string> files() const;

    /// Fills `heights` from the window of its shape at `corner`, in the caller's oneTBB arena.
    /// Advances `progress` by the number of cells. The window may pass the seam of a grid that has
    /// a period().
    void read(Cell corner, GridView<float> heights, Progress& progress);

    /// All of it, in double precision.
    Grid<double> read_exactly(Progress& progress);

    double metres_per_unit() const { return metres_per_unit_; }

private:
    void read_on_grid(Window window, float* first, int stride, Progress& progress);
    void blank_out_markers(Window window, float* first, int stride, Progress& progress);
    void warn_of_markers(Extremes extremes) const;
    Extremes read_chunk(GDALDataset* dataset, Window chunk, float* first, int stride) const;
    void settle_crs(const HeightReader* main);
    void settle_unit(std::string_view band_unit, const HeightReader* main);

    RasterInput input_;
    RasterKeys keys_;
    Warn warn_;
    std::string name_;
    std::shared_ptr<RasterSource> source_;
    Georeference georeference_;
    double metres_per_unit_ = 1;
    int period_ = 0;
    StoredValues values_;
    VoidMarkers markers_;
    bool as_marks_ = false;
};

}  // namespace terracast::io
