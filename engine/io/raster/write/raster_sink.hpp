// An output raster that is written band by band and tile by tile, so that a file of any size needs
// the RAM of only one band of one tile.
#pragma once

#include <future>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/io/files/staged_file.hpp"
#include "engine/io/raster/write/raster_writer.hpp"

namespace terracast::io {

/// The most bands that a GeoTIFF can hold.
inline constexpr int max_bands = 65'535;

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

/// Rounds cells to the nearest values that an integer format holds, other than its nodata value.
/// Returns how many lay beyond that range. It leaves floats as they are.
template <class Real>
std::int64_t round_to(const CellFormat& format, std::span<Real> cells);

void warn_of_clipping(std::int64_t clipped, const Warn& warn);

class RasterSink {
public:
    /// Makes a raster that is held in memory.
    RasterSink(const Georeference& grid, std::vector<BandLabel> labels, std::string unit,
               const CellFormat& format);

    /// Makes a raster that is written to a file. `writer` must outlive it.
    RasterSink(const Georeference& grid, std::vector<BandLabel> labels, std::string unit,
               const CellFormat& format, const RasterWriter& writer, std::string path);

    // For an integer type, the cells must be whole numbers within its range; see round_to().

    /// Stores a whole band, converted to the cells' type. Bands count from 0, and storing one
    /// again replaces it.
    void put(int band, GridView<const float> cells, Progress& progress);
    void put(int band, GridView<const double> cells, Progress& progress);

    /// Stores one tile of a band. The tile must be whole blocks. Files are written asynchronously.
    void put(int band, Window tile, GridView<const float> cells, Progress& progress);
    void put(int band, Window tile, GridView<const double> cells, Progress& progress);

    /// Completes the file and returns nothing, or returns the raster if it is in memory.
    std::optional<Raster> finish(const Metadata& metadata, Progress& progress, const Warn& warn);

    const std::vector<BandLabel>& labels() const { return labels_; }
    const std::string& unit() const { return description_.unit; }
    std::vector<Statistics> statistics() const;
    Statistics overall() const;

    /// The time spent in put() so far.
    double seconds() const { return seconds_; }

private:
    RasterSink(const Georeference& grid, std::vector<BandLabel> labels, std::string unit,
               const CellFormat& format, float float_nodata);
    void allocate(const CellFormat& format, int cols, int rows);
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
    std::variant<Grid<float>, Grid<double>, Grid<std::uint8_t>, Grid<std::int16_t>,
                 Grid<std::uint16_t>, Grid<std::int32_t>>
        cells_;
    const RasterWriter* writer_ = nullptr;
    std::string path_;
    std::unique_ptr<StagedFile> draft_;
    std::shared_ptr<GDALDataset> file_;
    double seconds_ = 0;
    /// The pending write. Declared last, so that destruction awaits it first.
    std::future<void> writing_;
};

}  // namespace terracast::io
