#include "engine/io/raster/read/height_reader.hpp"

#include <tbb/combinable.h>
#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <cmath>

#include "engine/geodesy/seam.hpp"
#include "engine/io/raster/read/open_raster.hpp"
#include "engine/io/raster/read/raster_source.hpp"
#include "engine/io/raster/read/value_reader.hpp"

namespace terracast::io {

HeightReader::HeightReader(RasterInput input, RasterKeys keys, Warn warn, Progress& progress,
                           const HeightReader* main)
    : input_(std::move(input)),
      keys_(std::move(keys)),
      warn_(std::move(warn)),
      name_(name_of(input_, keys_.raster)),
      source_(std::make_shared<RasterSource>(input_, name_, progress)),
      georeference_(source_->georeference()) {
    const GdalScope gdal;
    GDALRasterBand& band = source_->band();
    settle_crs(main);
    if (main == nullptr) period_ = period_of(georeference_);

    settle_unit(band.GetUnitType(), main);
    if (!keys_.z_unit.empty() && counts_downwards(band)) {
        metres_per_unit_ = -std::abs(metres_per_unit_);
    }
    values_ = {source_->nodata(), band.GetScale() * metres_per_unit_,
               band.GetOffset() * metres_per_unit_};
    if (!std::isnormal(values_.metres_per_unit) || !std::isfinite(values_.metres_at_zero)) {
        throw InputError("{} has the scale {} and the offset {}, which give no heights.", name_,
                         band.GetScale(), band.GetOffset());
    }

    const GDALColorInterp colour = band.GetColorInterpretation();
    if (!keys_.z_unit.empty() && colour >= GCI_PaletteIndex && colour <= GCI_AlphaBand) {
        warn_(fmt::format("{} looks like a picture. Its colours are taken as heights.", name_));
    }
}

void HeightReader::settle_unit(std::string_view band_unit, const HeightReader* main) {
    const HeightClues clues{input_.z_unit, band_unit, georeference_.crs, name_, keys_.z_unit};
    if (main != nullptr && clues.say_nothing()) {
        if (georeference_.crs.same_plane_as(main->georeference_.crs)) {
            metres_per_unit_ = std::abs(main->metres_per_unit_);
            return;
        }
        if (std::abs(main->metres_per_unit_) != 1) {
            throw InputError(
                "{} does not say what its heights are in, and the DEM's are not metres. Set `{}` "
                "to metre, foot or us_foot.",
                name_, keys_.z_unit);
        }
    }
    metres_per_unit_ = metres_per_height_unit(clues);
}

void HeightReader::settle_crs(const HeightReader* main) {
    if (main != nullptr) {
        main->georeference_.check_datum_shift(georeference_.crs, name_, warn_);
        if (georeference_.crs && main->georeference_.crs) return;
        if (georeference_.crs || main->georeference_.crs) {
            warn_(fmt::format(
                "Only one of {} and {} has a CRS. Their coordinates are taken to match.",
                main->name_, name_));
        }
        if (!georeference_.crs) georeference_.crs = main->georeference_.crs;
        return;
    }
    check_crs(georeference_, name_, warn_);
}

std::string HeightReader::unit() const { return source_->band().GetUnitType(); }

std::vector<std::string> HeightReader::files() const { return source_->files(); }

Extremes HeightReader::read_chunk(GDALDataset* dataset, Window chunk, float* first,
                                  int stride) const {
    source_->read(chunk, first, stride, dataset);
    Extremes extremes;
    for (int row = 0; row < chunk.rows; ++row) {
        float* const cells = first + std::ptrdiff_t{row} * stride;
        extremes.include(values_.to_metres({cells, cells + chunk.cols}));
        if (as_marks_) {
            std::replace_if(
                cells, cells + chunk.cols, [](float value) { return std::abs(value) > 0; }, 1.0F);
        }
    }
    return extremes;
}

void HeightReader::read(Cell corner, GridView<float> heights, Progress& progress) {
    const Window window{corner.col, corner.row, heights.cols, heights.rows};
    for (const auto& [side, on_grid] : sides_of(window, georeference_.cols, period_)) {
        read_on_grid(on_grid, &heights[window.local(Cell{side.col, side.row})], heights.cols,
                     progress);
    }
}

void HeightReader::read_on_grid(Window window, float* first, int stride, Progress& progress) {
    source_->check(window, progress);
    const std::vector<Window> chunks = source_->chunks_of(window);

    tbb::combinable<Extremes> found;
    const auto read_from = [&](GDALDataset* dataset, Window chunk) {
        const Window local = window.local(chunk);
        float* const corner = first + std::ptrdiff_t{local.row} * stride + local.col;
        found.local().include(read_chunk(dataset, chunk, corner, stride));
        progress.advance(chunk.size());
    };
    if (source_->reads_in_parallel() && chunks.size() > 1) {
        tbb::combinable<GDALDatasetUniquePtr> datasets([&] { return source_->reopen(); });
        tbb::parallel_for_each(chunks,
                               [&](Window chunk) { read_from(datasets.local().get(), chunk); });
    } else {
        for (const Window chunk : chunks) read_from(nullptr, chunk);
    }

    Extremes extremes;
    found.combine_each([&](Extremes part) { extremes.include(part); });
    if (extremes.lowest == 0 && extremes.highest == 0) return;
    if (!keys_.nodata.empty()) blank_out_markers(window, first, stride, progress);
    warn_of_markers(extremes);
}

void HeightReader::blank_out_markers(Window window, float* first, int stride, Progress& progress) {
    const auto read_around = [&](Window around) {
        source_->check(around, progress);
        Grid<float> cells(around.cols, around.rows);
        read_chunk(nullptr, around, cells.view().data, around.cols);
        progress.poll();
        return cells;
    };
    for (const float marker : markers_.blank_out({first, window.cols, window.rows}, stride, window,
                                                 georeference_.window(), values_, read_around)) {
        warn_(fmt::format(
            "{0} holds the value {1}, which cannot be ground there, and is taken as nodata. "
            "To confirm that, set `{2}` to {1}.",
            name_, marker, keys_.nodata));
    }
}

Grid<double> HeightReader::read_exactly(Progress& progress) {
    const ValueReader reader(
        input_, keys_.raster, [](const std::string&) {}, progress, &georeference_.crs);
    Grid<double> heights = reader.read(georeference_.window(), progress);
    bool has_markers = false;
    for (double& height : heights.view().cells()) {
        height *= metres_per_unit_;
        const float stored = values_.as_stored(static_cast<float>(height));
        has_markers = has_markers || stored < -998.9F || stored > 9998.9F;
    }
    if (!has_markers) return heights;

    Grid<float> rounded(heights.cols(), heights.rows());
    Progress uncounted([&](double) { return progress.poll(), true; });
    read({}, rounded.view(), uncounted);
    std::ranges::transform(
        heights.view().cells(), rounded.view().cells(), heights.view().data,
        [](double exact, float height) { return std::isnan(height) ? height : exact; });
    return heights;
}

/// Warns of extreme values that may be undeclared nodata, but were not certain enough to remove.
void HeightReader::warn_of_markers(Extremes extremes) const {
    for (const float value : {extremes.lowest, extremes.highest}) {
        if (as_marks_ && may_mark_voids(value)) {
            warn_(fmt::format(
                "{} holds the value {}, which marks a cell as 1 would. If it marks voids, "
                "declare it as nodata.",
                name_, value));
        } else if (!keys_.nodata.empty() && is_doubtful_height(value, values_)) {
            warn_(fmt::format(
                "{0} holds the value {1}, which is taken as a height. If it marks voids, "
                "set `{2}` to {1}.",
                name_, value, keys_.nodata));
        }
    }
}

}  // namespace terracast::io
