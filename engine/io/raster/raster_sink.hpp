// An output raster that is written band by band and tile by tile, so that a file of any size needs
// the RAM of only one band of one tile.
#pragma once

#include <future>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/io/files/staged_file.hpp"
#include "engine/io/raster/raster_writer.hpp"

namespace terracast::io {

/// The most bands that a GeoTIFF can hold.
inline constexpr int max_bands = 65'535;

struct BandLabel {
    std::string description;
    std::string begins;  ///< Start and end as ISO times, for a band of a time series.
    std::string ends;
};

/// The range, sum and count of the cells that are not nodata.
struct Statistics {
    float lowest = infinity;
    float highest = -infinity;
    double sum = 0;
    std::int64_t count = 0;

    static Statistics of(GridView<const float> cells, Window part);
    static Statistics of(GridView<const double> cells);
    static Statistics of(GridView<const float> cells) { return of(cells, cells.window()); }
    void include(const Statistics& other);
    friend Statistics operator+(Statistics a, const Statistics& b) { return a.include(b), a; }
    double mean() const { return sum / static_cast<double>(count); }
};

class RasterSink {
public:
    /// Makes a stack that is held in memory.
    RasterSink(const Georeference& grid, std::vector<BandLabel> labels, std::string unit,
               Precision precision);

    /// Makes a stack that is written to a file. `writer` must outlive it.
    RasterSink(const Georeference& grid, std::vector<BandLabel> labels, std::string unit,
               Precision precision, const RasterWriter& writer, std::string path);

    /// Stores a whole band, rounded to the stack's precision. Bands count from 0, and storing one
    /// again replaces it.
    void put(int band, GridView<const float> cells, Progress& progress);
    void put(int band, GridView<const double> cells, Progress& progress);

    /// Stores one tile of a band. The tile must be whole blocks. Files are written asynchronously.
    void put(int band, Window tile, GridView<const float> cells, Progress& progress);
    void put(int band, Window tile, GridView<const double> cells, Progress& progress);

    /// Completes the file and returns nothing, or returns the raster if the stack is in memory.
    std::optional<Raster> finish(const Metadata& metadata, Progress& progress, const Warn& warn);

    const std::vector<BandLabel>& labels() const { return labels_; }
    std::vector<Statistics> statistics() const;
    Statistics overall() const;

    /// The time spent in put() so far.
    double seconds() const { return seconds_; }

private:
    RasterSink(const Georeference& grid, std::vector<BandLabel> labels, std::string unit,
               float nodata_value);
    void allocate(Precision precision, int cols, int rows);
    template <class T>
    void take(int band, Window tile, GridView<const T> cells, Progress& progress);
    template <class T, class Stored>
    void write(int band, Window tile, GridView<const T> cells, GridView<Stored> block,
               Progress& progress);

    std::vector<BandLabel> labels_;
    Window whole_;
    Window tile_;  ///< The latest tile, whose bands may be put again.
    std::vector<Statistics> of_tile_;
    std::vector<Statistics> of_earlier_tiles_;
    Raster description_;
    /// All bands, or for a file one reused block: a new one for each band would fragment the heap.
    std::variant<Grid<float>, Grid<double>, Grid<std::uint8_t>> cells_;
    const RasterWriter* writer_ = nullptr;
    std::string path_;
    std::unique_ptr<StagedFile> draft_;
    std::shared_ptr<GDALDataset> file_;
    double seconds_ = 0;
    /// The pending write. Declared last, so that destruction awaits it first.
    std::future<void> writing_;
};

}  // namespace terracast::io
