// A raster that is handed over band by band and tile by tile, so that a file of any size takes the
// memory of one such piece.
#pragma once

#include <future>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/io/files/staged_file.hpp"
#include "engine/io/raster/raster_writer.hpp"

namespace terracast::io {

/// The most that a GeoTIFF holds.
inline constexpr int max_bands = 65'535;

struct BandLabel {
    std::string description;
    std::string begins;  ///< ISO times, for a band of a series.
    std::string ends;
};

/// Of the cells that are not nodata.
struct Statistics {
    float lowest = infinity;
    float highest = -infinity;
    double sum = 0;
    std::int64_t count = 0;

    static Statistics of(GridView<const float> cells, Window part);
    static Statistics of(GridView<const double> cells);
    static Statistics of(GridView<const float> cells) { return of(cells, cells.window()); }
    void include(const Statistics& other);
    double mean() const { return sum / static_cast<double>(count); }
};

class BandStack {
public:
    /// In memory.
    BandStack(const Georeference& grid, std::vector<BandLabel> labels, std::string unit,
              Precision precision);

    /// In a file. The writer must outlive it.
    BandStack(const Georeference& grid, std::vector<BandLabel> labels, std::string unit,
              Precision precision, const RasterWriter& writer, std::string path);

    /// Bands count from 0. Putting one again replaces it. The cells are rounded to the stack's
    /// precision.
    void put(int band, GridView<const float> cells, Progress& progress);
    void put(int band, GridView<const double> cells, Progress& progress);

    /// One tile's cells, which are whole blocks. A file gets them while the caller goes on.
    void put(int band, Window tile, GridView<const float> cells, Progress& progress);
    void put(int band, Window tile, GridView<const double> cells, Progress& progress);

    /// Ends a file, or else gives the raster.
    std::optional<Raster> finish(const Metadata& metadata, Progress& progress, const Warn& warn);

    const std::vector<BandLabel>& labels() const { return labels_; }
    std::vector<Statistics> statistics() const;
    Statistics overall() const;

    /// Spent in put() so far.
    double seconds() const { return seconds_; }

private:
    BandStack(const Georeference& grid, std::vector<BandLabel> labels, std::string unit,
              float void_value);
    void allocate(Precision precision, int cols, int rows);
    template <class T>
    void take(int band, Window tile, GridView<const T> cells, Progress& progress);
    template <class T, class Stored>
    void write(int band, Window tile, GridView<const T> cells, GridView<Stored> block,
               Progress& progress);

    std::vector<BandLabel> labels_;
    Window whole_;
    Window tile_;  ///< The latest, whose bands may be put again.
    std::vector<Statistics> of_tile_;
    std::vector<Statistics> of_earlier_tiles_;
    Raster description_;
    /// Every band, or for a file one block: a new one for each band would leave holes in the heap.
    std::variant<Grid<float>, Grid<double>, Grid<std::uint8_t>> cells_;
    const RasterWriter* writer_ = nullptr;
    std::string path_;
    std::unique_ptr<StagedFile> draft_;
    std::shared_ptr<GDALDataset> file_;
    double seconds_ = 0;
    std::future<void> writing_;  ///< Last, so that its end is awaited first.
};

}  // namespace terracast::io
