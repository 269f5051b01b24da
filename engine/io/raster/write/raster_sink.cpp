#include "engine/io/raster/write/raster_sink.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/awaited.hpp"
#include "engine/io/gdal.hpp"
#include "engine/io/raster/band_metadata.hpp"
#include "kernels/core/parallel.hpp"
#include "kernels/core/stopwatch.hpp"

namespace terracast::io {

namespace {

template <class T>
Statistics statistics_of(GridView<const T> cells, Window part) {
    return parallel::reduce(part.rows, Statistics{}, [&](int row) {
        Statistics here;
        for (const T value : std::span(&cells[{part.col, part.row + row}], part.cols)) {
            const auto rounded = static_cast<float>(value);
            if (!std::isnan(value)) here.include({rounded, rounded, value, 1});
        }
        return here;
    });
}

template <class T, class Stored>
void store(std::span<const T> values, const Raster& like, Stored* first) {
    const auto nodata_value = static_cast<Stored>(like.nodata.value_or(0));
    std::ranges::transform(values, first, [&](T value) {
        return std::isnan(value) ? nodata_value : static_cast<Stored>(value);
    });
}

}  // namespace

Statistics Statistics::of(GridView<const float> cells, Window part) {
    return statistics_of(cells, part);
}

Statistics Statistics::of(GridView<const double> cells) {
    return statistics_of(cells, cells.window());
}

template <class Real>
std::int64_t round_to(const CellFormat& format, std::span<Real> cells) {
    if (!format.is_integer()) return 0;
    const auto [low, high] = format.visit([]<class T>(T) {
        // A float holds only every 128th number near the ends of an int32.
        constexpr double largest = std::is_same_v<Real, float> ? 0x1p31 - 128 : 0x1p31;
        return std::pair(
            static_cast<Real>(std::max<double>(std::numeric_limits<T>::lowest(), -largest)),
            static_cast<Real>(std::min<double>(std::numeric_limits<T>::max(), largest)));
    });
    std::int64_t beyond = 0;
    for (Real& cell : cells) {
        const Real whole = std::round(cell);
        const Real held = std::clamp(whole, low, high);
        beyond += whole < low || whole > high ? 1 : 0;
        const bool steps_down = held == high || (cell < held && held > low);
        cell = held == format.nodata ? held + (steps_down ? -1.0F : 1.0F) : held;
    }
    return beyond;
}

template std::int64_t round_to(const CellFormat&, std::span<float>);
template std::int64_t round_to(const CellFormat&, std::span<double>);

void warn_of_clipping(std::int64_t clipped, const Warn& warn) {
    if (clipped == 0) return;
    warn(fmt::format("{} values lay beyond the range of `data_type`, and were clipped.", clipped));
}

void Statistics::include(const Statistics& other) {
    lowest = std::min(lowest, other.lowest);
    highest = std::max(highest, other.highest);
    sum += other.sum;
    count += other.count;
}

RasterSink::RasterSink(const Georeference& grid, std::vector<BandLabel> labels, std::string unit,
                       const CellFormat& format, float float_nodata)
    : labels_(std::move(labels)),
      whole_(grid.window()),
      of_tile_(labels_.size()),
      of_earlier_tiles_(labels_.size()),
      description_{.transform = grid.transform,
                   .crs = grid.crs.wkt(),
                   .nodata = format.is_integer() ? format.nodata : float_nodata,
                   .unit = std::move(unit),
                   .is_georeferenced = grid.is_placed} {}

RasterSink::RasterSink(const Georeference& grid, std::vector<BandLabel> labels, std::string unit,
                       const CellFormat& format)
    : RasterSink(grid, std::move(labels), std::move(unit), format, nodata) {
    const std::int64_t rows = grid.rows * std::ssize(labels_);
    if (rows > max_grid_cells) throw InputError("The result has too many bands for an array.");
    allocate(format, grid.cols, static_cast<int>(rows));
}

RasterSink::RasterSink(const Georeference& grid, std::vector<BandLabel> labels, std::string unit,
                       const CellFormat& format, const RasterWriter& writer, std::string path)
    : RasterSink(grid, std::move(labels), std::move(unit), format, writer.nodata_value()) {
    const GdalScope gdal;
    writer_ = &writer;
    path_ = std::move(path);
    draft_ = std::make_unique<StagedFile>(path_ + ".tif");
    file_ = writer.begin_bands(path_, draft_->path(), grid, labels_, format);
    Cell block;
    file_->GetRasterBand(1)->GetBlockSize(&block.col, &block.row);
    allocate(format, block.col, block.row);
    describe_like(*file_, description_, grid.transform);
    for (int band = 0; const BandLabel& label : labels_) {
        describe(*file_->GetRasterBand(++band), label);
    }
}

void RasterSink::allocate(const CellFormat& format, int cols, int rows) {
    format.visit([&]<class T>(T) { cells_ = Grid<T>(cols, rows); });
}

void RasterSink::put(int band, GridView<const float> cells, Progress& progress) {
    take(band, whole_, cells, progress);
}

void RasterSink::put(int band, GridView<const double> cells, Progress& progress) {
    take(band, whole_, cells, progress);
}

void RasterSink::put(int band, Window tile, GridView<const float> cells, Progress& progress) {
    take(band, tile, cells, progress);
}

void RasterSink::put(int band, Window tile, GridView<const double> cells, Progress& progress) {
    take(band, tile, cells, progress);
}

template <class T>
void RasterSink::take(int band, Window tile, GridView<const T> cells, Progress& progress) {
    const Stopwatch stopwatch;
    if (std::exchange(tile_, tile) != tile) {
        of_earlier_tiles_ = statistics();
        std::ranges::fill(of_tile_, Statistics{});
    }
    of_tile_.at(band) = Statistics::of(cells);
    if (writing_.valid()) awaited(writing_, progress);

    std::visit(
        [&]<class Stored>(Grid<Stored>& stored) {
            if (!file_) {
                for (int row = 0; row < tile.rows; ++row) {
                    store(std::span(cells.row(row), tile.cols), description_,
                          &stored[{tile.col, band * whole_.rows + tile.row + row}]);
                }
            } else if (tile == whole_) {
                write(band, tile, cells, stored.view(), progress);
            } else {
                Grid<T> copy(cells.cols, cells.rows);
                std::ranges::copy(cells.cells(), copy.view().data);
                writing_ = std::async(std::launch::async, [this, band, tile, block = stored.view(),
                                                           own = std::move(copy)] {
                    Progress unwatched;
                    write(band, tile, own.view(), block, unwatched);
                });
            }
        },
        cells_);
    seconds_ += stopwatch.seconds();
}

/// Writes one tile of a band block by block, which bypasses GDAL's cache.
template <class T, class Stored>
void RasterSink::write(int band, Window tile, GridView<const T> cells, GridView<Stored> block,
                       Progress& progress) {
    const GdalScope gdal;
    GDALRasterBand& target = *file_->GetRasterBand(band + 1);
    const Cell size{block.cols, block.rows};
    const auto nodata_value = static_cast<Stored>(description_.nodata.value_or(0));

    for (int row = 0; row < cells.rows; row += size.row) {
        for (int col = 0; col < cells.cols; col += size.col) {
            const Window part = overlap({col, row, size.col, size.row}, cells.window());
            if (part.size() < block.window().size()) {
                std::ranges::fill(block.cells(), nodata_value);
            }
            for (int line = 0; line < part.rows; ++line) {
                store(std::span(&cells[{col, row + line}], part.cols), description_,
                      block.row(line));
            }
            if (target.WriteBlock((tile.col + col) / size.col, (tile.row + row) / size.row,
                                  block.data) != CE_None ||
                gdal.failed()) {
                throw writer_->failure(gdal.error());
            }
            progress.poll();
        }
    }
}

std::optional<Raster> RasterSink::finish(const Metadata& metadata, Progress& progress,
                                         const Warn& warn) {
    if (!file_) {
        Raster raster = description_;
        std::visit(
            [&](const auto& grid) {
                raster.cells = grid.view();
                raster.owner = grid.storage();
            },
            std::as_const(cells_));
        for (const BandLabel& label : labels_) {
            raster.bands.push_back(label.description);
            if (label.time && label.is_real_time) raster.times.push_back(*label.time);
        }
        if (raster.times.size() != labels_.size()) raster.times.clear();
        return raster;
    }
    if (writing_.valid()) awaited(writing_, progress);
    const GdalScope gdal;
    for (const auto& [key, value] : metadata) file_->SetMetadataItem(key.c_str(), value.c_str());
    writer_->finish_bands(std::move(file_), path_, progress, warn);
    draft_.reset();
    return std::nullopt;
}

std::vector<Statistics> RasterSink::statistics() const {
    std::vector<Statistics> all = of_earlier_tiles_;
    for (std::size_t band = 0; band < all.size(); ++band) all[band].include(of_tile_[band]);
    return all;
}

Statistics RasterSink::overall() const {
    Statistics all;
    for (const Statistics& band : statistics()) all.include(band);
    return all;
}

}  // namespace terracast::io
