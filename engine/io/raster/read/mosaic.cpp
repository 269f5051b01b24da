#include "engine/io/raster/read/mosaic.hpp"

#include <cpl_minixml.h>
#include <gdal_alg.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "engine/io/files/damage.hpp"
#include "engine/io/files/paths.hpp"
#include "engine/io/raster/read/cf_axes.hpp"
#include "engine/secrets.hpp"
#include "kernels/core/cutting.hpp"

namespace terracast::io {

namespace {

/// Returns the cell under a point in fractional columns and rows, or nothing if the point is NaN
/// or outside `window`.
std::optional<Cell> cell_in(Window window, Coordinates at) {
    if (at.x >= window.col && at.x < window.end_col() && at.y >= window.row &&
        at.y < window.end_row()) {
        return Cell{static_cast<int>(at.x), static_cast<int>(at.y)};
    }
    return std::nullopt;
}

bool has_nodata(GDALRasterBand& band) { return (band.GetMaskFlags() & GMF_ALL_VALID) == 0; }

}  // namespace

struct Mosaic::OpenSource {
    GDALDatasetUniquePtr dataset;
    GDALRasterBand* band = nullptr;
    std::optional<GeoTransform> affine;
    std::shared_ptr<void> transformer;
    std::optional<Mosaic> inner;

    Window window() const { return {0, 0, band->GetXSize(), band->GetYSize()}; }

    /// Converts the mosaic's columns and rows to the source's. Returns NaN on failure.
    Coordinates place_of(Coordinates at) const {
        if (affine) return affine->to_map(at.x, at.y);
        double height = 0;
        int done = 0;
        if (transformer) {
            GDALUseTransformer(transformer.get(), /*bDstToSrc=*/TRUE, 1, &at.x, &at.y, &height,
                               &done);
        }
        return done != 0 ? at : Coordinates{std::nan(""), std::nan("")};
    }

    /// Returns the source's cells under a window of the mosaic, or all of them unless the two grids
    /// are only shifted and scaled.
    Window under(Window part) const {
        if (!affine) return window();
        const Coordinates low = affine->to_map(part.col, part.row);
        const Coordinates high = affine->to_map(part.end_col(), part.end_row());
        return Georeference{window().cols, window().rows}.window_touching(
            {low.x, high.x, low.y, high.y});
    }

    /// True if the source has a value at a point of the mosaic. If `with_voids`, its own nodata
    /// cells count as gaps.
    bool fills(Coordinates point, bool with_voids) {
        if (!affine && !transformer) return true;
        const Coordinates at = place_of(point);
        const std::optional<Cell> cell = cell_in(window(), at);
        if (!cell) return false;
        if (inner && inner->may_hide_gaps()) {
            std::vector<Coordinates> gaps{at};
            inner->keep_gaps(gaps);
            if (!gaps.empty()) return false;
        }
        std::uint8_t known = 1;
        if (with_voids && has_nodata(*band)) {
            read_window(*band->GetMaskBand(), Window::of(*cell), &known, 1);
        }
        return known != 0;
    }
};

Mosaic::Mosaic(GDALRasterBand& band, std::string name, int depth)
    : band_(&band), name_(std::move(name)), depth_(depth) {
    constexpr int deepest = 16;  // A VRT may name itself.
    if (depth > deepest) return;
    MosaicSources sources = sources_of(*band.GetDataset());
    std::erase_if(sources.all, [&](const MosaicSource& source) {
        return source.of_band != 0 && source.of_band != band.GetBand();
    });
    sources_ = std::move(sources.all);
    checked_.resize(sources_.size());
    may_hide_gaps_ = sources.may_hide_gaps && !sources_.empty();
}

std::shared_ptr<Mosaic::OpenSource> Mosaic::open(std::size_t index) {
    if (open_sources_.contains(index)) return open_sources_.at(index);
    constexpr std::size_t most_open = 200;  // A process may have only about 1,000 files open.
    if (open_sources_.size() >= most_open) open_sources_.clear();
    std::shared_ptr<OpenSource> opened;
    const GdalScope gdal;
    const MosaicSource& source = sources_[index];
    GDALDatasetUniquePtr dataset = open_dataset(source.name, GDAL_OF_RASTER);
    if (dataset && source.band <= dataset->GetRasterCount()) {
        GDALRasterBand* const band = dataset->GetRasterBand(source.band);
        opened = std::make_shared<OpenSource>(std::move(dataset), band, source.to_source);
        void* transformer = nullptr;
        if (const CPLXMLTreeCloser warp(CPLParseXMLString(source.warp.c_str())); warp) {
            GDALTransformerFunc function = nullptr;
            GDALDeserializeTransformer(warp.get(), &function, &transformer);
        } else if (!source.to_source) {
            transformer = GDALCreateGenImgProjTransformer2(opened->dataset.get(),
                                                           band_->GetDataset(), nullptr);
        }
        if (transformer != nullptr) opened->transformer = {transformer, GDALDestroyTransformer};
        opened->inner.emplace(*band, name_, depth_ + 1);
    }
    return open_sources_[index] = opened;
}

bool Mosaic::has_unmarked_gap(Window window) const {
    if (!may_hide_gaps_ || has_nodata(*band_)) return false;
    // A gap's first cell lies at the window's start or just past a source, on each axis.
    std::set<int> cols{window.col};
    std::set<int> rows{window.row};
    for (const MosaicSource& source : sources_) {
        cols.insert(source.covers.end_col());
        rows.insert(source.covers.end_row());
    }
    return std::ranges::any_of(rows, [&](int row) {
        return std::ranges::any_of(cols, [&](int col) {
            const auto covers = [&](const MosaicSource& each) {
                return each.covers.contains(Cell{col, row});
            };
            return window.contains(Cell{col, row}) && std::ranges::none_of(sources_, covers);
        });
    });
}

bool Mosaic::may_have_gaps() {
    if (!may_hide_gaps_) return false;
    if (has_unmarked_gap({0, 0, band_->GetXSize(), band_->GetYSize()})) return true;
    for (std::size_t index = 0; index < sources_.size(); ++index) {
        const std::shared_ptr<OpenSource> source = open(index);
        if (!source || !source->affine || has_nodata(*source->band)) return true;
        const Window covers = sources_[index].covers;
        if (!source->fills({covers.col + 0.5, covers.row + 0.5}, false) ||
            !source->fills({covers.end_col() - 0.5, covers.end_row() - 0.5}, false) ||
            (source->inner && source->inner->may_have_gaps())) {
            return true;
        }
    }
    return false;
}

void Mosaic::check_use(const MosaicSource& source, const OpenSource& opened, Window part,
                       const std::string& name) {
    const Window own = opened.window();
    // An XYZ file records no size, so one that is cut off opens as a smaller grid.
    if (std::string_view(opened.dataset->GetDriverName()) == "XYZ" &&
        (own.cols < source.needs.col || own.rows < source.needs.row)) {
        throw unreadable(name, fmt::format("it has {} x {} cells, and had {} x {}.", own.cols,
                                           own.rows, source.needs.col, source.needs.row));
    }
    if (source.is_interpolated && opened.inner &&
        opened.inner->has_unmarked_gap(opened.under(part))) {
        throw InputError(
            "{} has gaps and no nodata value, so resampling mixes 0 into the cells around them. "
            "Build both again, with `gdalbuildvrt -vrtnodata -9999` for that one.",
            name);
    }
    if (const auto axes = cf_axes_of(*opened.band, name); axes && axes->order.is_transposed) {
        throw InputError(
            "{} stores x before y, so GDAL turns it on its side. Give that file itself.", name);
    }
}

void Mosaic::check(Window window, Progress& progress) {
    for (std::size_t index = 0; index < sources_.size(); ++index) {
        const MosaicSource& source = sources_[index];
        const Window part = overlap(window, source.covers);
        if (part.empty() || !is_local(source.name)) continue;
        if (checked_[index] && !source.to_source) continue;
        const std::shared_ptr<OpenSource> opened = open(index);
        if (!opened) continue;
        const std::string name =
            fmt::format("{}, a source of {},", quoted_source(source.name), name_);
        if (!checked_[index]) check_use(source, *opened, source.covers, name);
        if (!checked_[index]) check_whole(*opened->band, name, progress);
        checked_[index] = true;
        check_blocks(*opened->band, opened->under(part), name);
        if (opened->inner) opened->inner->check(opened->under(part), progress);
        progress.poll();
    }
}

void Mosaic::keep_gaps(std::vector<Coordinates>& points) {
    // A mosaic with a nodata value of its own has marked its sources' voids already.
    const bool with_voids = !has_nodata(*band_);
    Window all;
    for (const Coordinates at : points) {
        all = united(all, Window::of({static_cast<int>(at.x), static_cast<int>(at.y)}));
    }
    for (std::size_t index = 0; index < sources_.size() && !points.empty(); ++index) {
        const Window covered = overlap(sources_[index].covers, all);
        if (covered.empty()) continue;
        const std::shared_ptr<OpenSource> source = open(index);
        std::erase_if(points, [&](Coordinates at) {
            return cell_in(covered, at) && (!source || source->fills(at, with_voids));
        });
    }
}

void Mosaic::drop_caches() {
    for (const auto& [index, source] : open_sources_) {
        if (!source) continue;
        source->dataset->FlushCache(false);
        if (source->inner) source->inner->drop_caches();
    }
}

}  // namespace terracast::io
