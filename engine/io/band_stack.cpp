#include "engine/io/band_stack.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "engine/io/gdal.hpp"
#include "kernels/common/stopwatch.hpp"

namespace terracast::io {

Statistics Statistics::of(GridView<const float> cells, Window part) {
    std::vector<Statistics> rows(static_cast<std::size_t>(part.rows));
    tbb::parallel_for(0, part.rows, [&](int row) {
        Statistics here;
        for (const float value : std::span(&cells[{part.col, part.row + row}], part.cols)) {
            if (!std::isnan(value)) here.include({value, value, value, 1});
        }
        rows[row] = here;
    });
    Statistics all;
    for (const Statistics& row : rows) all.include(row);
    return all;
}

void Statistics::include(const Statistics& other) {
    lowest = std::min(lowest, other.lowest);
    highest = std::max(highest, other.highest);
    sum += other.sum;
    count += other.count;
}

BandStack::BandStack(const Georeference& grid, std::vector<BandLabel> labels, std::string unit,
                     float void_value)
    : labels_(std::move(labels)),
      statistics_(labels_.size()),
      description_{.transform = grid.transform,
                   .crs = grid.crs.wkt(),
                   .nodata = void_value,
                   .unit = std::move(unit)} {}

BandStack::BandStack(const Georeference& grid, std::vector<BandLabel> labels, std::string unit)
    : BandStack(grid, std::move(labels), std::move(unit), nodata) {
    const std::int64_t rows = grid.rows * std::ssize(labels_);
    if (rows > max_grid_cells) throw InputError("The result has too many bands for an array.");
    in_memory_ = {grid.cols, static_cast<int>(rows)};
}

BandStack::BandStack(const Georeference& grid, std::vector<BandLabel> labels, std::string unit,
                     const RasterWriter& writer, std::string path)
    : BandStack(grid, std::move(labels), std::move(unit), writer.void_value()) {
    const GdalScope gdal;
    writer_ = &writer;
    path_ = std::move(path);
    draft_ = std::make_unique<StagedFile>(path_ + ".tif");
    file_ =
        writer.begin_bands(path_, draft_->path(), grid.window(), static_cast<int>(labels_.size()));
    Cell block;
    file_->GetRasterBand(1)->GetBlockSize(&block.col, &block.row);
    block_ = {block.col, block.row};
    describe_like(*file_, description_, grid.transform);
    for (int band = 0; const BandLabel& label : labels_) {
        file_->GetRasterBand(++band)->SetDescription(label.description.c_str());
    }
}

void BandStack::put(int band, GridView<const float> cells, Progress& progress) {
    const Stopwatch stopwatch;
    statistics_.at(band) = Statistics::of(cells);
    if (file_) {
        write(band, cells, progress);
    } else {
        std::ranges::copy(cells.cells(), in_memory_.view().row(band * cells.rows));
    }
    seconds_ += stopwatch.seconds();
}

/// Block by block, which passes GDAL's cache by.
void BandStack::write(int band, GridView<const float> cells, Progress& progress) {
    const GdalScope gdal;
    GDALRasterBand& target = *file_->GetRasterBand(band + 1);
    const Cell size{block_.cols(), block_.rows()};
    const float void_value = writer_->void_value();

    for (int row = 0; row < cells.rows; row += size.row) {
        for (int col = 0; col < cells.cols; col += size.col) {
            const Window part = overlap({col, row, size.col, size.row}, cells.window());
            if (part.size() < block_.view().window().size()) {
                std::ranges::fill(block_.view().cells(), void_value);
            }
            for (int line = 0; line < part.rows; ++line) {
                std::ranges::transform(
                    std::span(&cells[{col, row + line}], part.cols), block_.view().row(line),
                    [&](float value) { return std::isnan(value) ? void_value : value; });
            }
            if (target.WriteBlock(col / size.col, row / size.row, block_.view().data) != CE_None ||
                gdal.failed()) {
                throw writer_->failure(gdal.error());
            }
            progress.poll();
        }
    }
}

std::optional<Raster> BandStack::finish(const Metadata& metadata, Progress& progress,
                                        const Warn& warn) {
    if (!file_) {
        Raster raster = description_;
        raster.cells = std::as_const(in_memory_).view();
        raster.owner = in_memory_.storage();
        for (const BandLabel& label : labels_) raster.bands.push_back(label.description);
        return raster;
    }
    const GdalScope gdal;
    for (const auto& [key, value] : metadata) file_->SetMetadataItem(key.c_str(), value.c_str());
    writer_->finish_bands(std::move(file_), path_, progress, warn);
    draft_.reset();
    return std::nullopt;
}

Statistics BandStack::overall() const {
    Statistics all;
    for (const Statistics& band : statistics_) all.include(band);
    return all;
}

}  // namespace terracast::io
