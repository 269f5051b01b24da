// Reads any raster of heights as metres, with NaN for nodata. docs/inputs.md has the rules.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/errors.hpp"
#include "engine/geodesy/georeference.hpp"
#include "engine/io/raster/raster.hpp"
#include "engine/io/raster/read/untagged_nodata.hpp"
#include "kernels/core/progress.hpp"

class GDALDataset;

namespace terracast::io {

class RasterSource;

/// The parameter names that messages about a raster use. Only a height raster has the last two.
struct RasterKeys {
    std::string raster = "input";
    std::string z_unit = "z_unit";
    std::string nodata = "nodata";
};

class HeightReader {
public:
    /// Reads the header, and refuses a raster that cannot be converted to ground metres. A
    /// job's secondary raster passes the first as `main`, and takes its CRS and height unit
    /// if it has none.
    HeightReader(RasterInput input, RasterKeys keys, Warn warn, Progress& progress,
                 const HeightReader* main = nullptr);

    /// From now on, any value but 0 is read as 1.
    void read_as_marks() { as_marks_ = true; }

    const std::string& name() const { return name_; }
    const Georeference& georeference() const { return georeference_; }

    /// The period_of() the grid for a job's main raster, and 0 for a secondary one.
    int period() const { return period_; }

    /// The unit that the band declares.
    std::string unit() const;

    /// Lists every file that the raster reads, so that no output replaces one.
    std::vector<std::string> files() const;

    /// Fills `heights` from the same-sized window at `corner`, in the caller's oneTBB arena.
    /// Advances `progress` by the number of cells. The window may cross the seam of a grid that
    /// has a period().
    void read(Cell corner, GridView<float> heights, Progress& progress);

    /// Reads the whole raster in double precision.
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
    UntaggedNodata markers_;
    bool as_marks_ = false;
};

}  // namespace terracast::io
