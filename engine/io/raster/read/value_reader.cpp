#include "engine/io/raster/read/value_reader.hpp"

#include <gdalwarper.h>
#include <tbb/combinable.h>
#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <cmath>

#include "engine/calendar.hpp"
#include "engine/io/files/paths.hpp"
#include "engine/io/raster/align/apportion.hpp"
#include "engine/io/raster/band_metadata.hpp"
#include "engine/io/raster/read/decoding.hpp"
#include "engine/io/raster/read/open_raster.hpp"
#include "engine/io/raster/read/untagged_nodata.hpp"
#include "engine/text.hpp"

namespace terracast::io {

namespace {

/// Widens `range` to the finite values, if any is so far from 0 that it could mark voids.
void include_extremes(std::span<const double> values, ValueRange& range) {
    double has_large = 0;
    for (const double value : values) has_large = std::abs(value) >= 999 ? 1 : has_large;
    if (has_large == 0) return;
    for (const double value : values) {
        if (value < range.low && std::isfinite(value)) range.low = value;
        if (value > range.high && std::isfinite(value)) range.high = value;
    }
}

/// The cells of `to` that a window of `from` may touch.
Window reached(const Georeference& from, Window window, const Georeference& to, bool is_one_plane) {
    std::optional<Bounds> area = from.bounds(window);
    if (is_one_plane) return to.window_touching(*area);
    area = Transformation(from.crs, to.crs)(*area);
    const Window touched = area ? to.window_touching(*area) : Window{};
    return touched.empty() ? touched : overlap(touched.grown(2), to.window());
}

}  // namespace

ValueReader::ValueReader(RasterInput input, std::string_view parameter, const Warn& warn,
                         Progress& progress, const Crs* main)
    : name_(name_of(input, parameter)),
      source_(std::make_shared<RasterSource>(std::move(input), name_, progress)),
      georeference_(source_->georeference()) {
    if (main == nullptr) {
        check_crs(warn);
    } else {
        match_crs(*main, warn);
    }
}

void ValueReader::check_crs(const Warn& warn) const { io::check_crs(georeference_, name_, warn); }

void ValueReader::match_crs(const Crs& crs, const Warn& warn) {
    Crs& own = georeference_.crs;
    georeference_.check_datum_shift(crs, name_, warn);
    if (own.is_on_globe() && crs.is_on_globe()) return;
    if (own.is_on_globe() || crs.is_on_globe()) warn(taken_to_match(name_, own, crs));
    own = crs;
}

ValueReader::ValueReader(std::string name, std::shared_ptr<RasterSource> source)
    : name_(std::move(name)), source_(std::move(source)), georeference_(source_->georeference()) {}

ValueReader ValueReader::of_image(RasterInput input, std::string_view parameter, const Warn& warn,
                                  Progress& progress) {
    const GdalScope gdal;
    const std::string name = name_of(input, parameter);
    ValueReader reader(name, std::make_shared<RasterSource>(std::move(input), name, progress,
                                                            /*may_be_unplaced=*/true));
    GDALDataset& dataset = *reader.source_->band().GetDataset();
    if (!reader.georeference_.is_placed &&
        (dataset.GetGCPCount() > 0 || dataset.GetMetadata("RPC") != nullptr ||
         dataset.GetMetadata("GEOLOCATION") != nullptr)) {
        warn(
            fmt::format("{} is placed by control points or the like, which the result will not "
                        "have. To keep its place, warp it to a grid first.",
                        name));
    }
    if (const char* const turn = dataset.GetMetadataItem("EXIF_Orientation");
        turn != nullptr && to_number(turn).value_or(1) > 1) {
        warn(
            fmt::format("{} has an EXIF tag that turns it for display. The result will lie as the "
                        "pixels are stored.",
                        name));
    }
    return reader;
}

int ValueReader::band_count() const { return source_->band().GetDataset()->GetRasterCount(); }

void ValueReader::select_band(int number, Progress& progress) {
    const GdalScope gdal;
    source_->select_band(number, progress);
}

BandLabel ValueReader::label() const { return label(source_->band().GetBand()); }

BandLabel ValueReader::label(int band) const {
    const GdalScope gdal;
    BandLabel label = label_of(*source_->band().GetDataset()->GetRasterBand(band));
    if (const auto time = Time::parse(label.description); !label.time && time && time->offset) {
        label.time = BandTime{time->clock - *time->offset};
    }
    return label;
}

CellFormat ValueReader::format() const {
    const GdalScope gdal;
    GDALRasterBand& band = source_->band();
    CellFormat format;
    for (const DataType type :
         {DataType::float64, DataType::uint8, DataType::int16, DataType::uint16, DataType::int32}) {
        if (gdal_type_of(CellFormat{type}) == band.GetRasterDataType()) format.type = type;
    }
    int has_tag = 0;
    if (const double tag = band.GetNoDataValue(&has_tag); has_tag != 0) format.nodata = tag;
    return format;
}

bool ValueReader::needs_doubles() const {
    return GDALDataTypeIsConversionLossy(source_->band().GetRasterDataType(), GDT_Float32) != 0;
}

bool ValueReader::has_palette() const {
    return source_->band().GetColorInterpretation() == GCI_PaletteIndex;
}

std::vector<Rgba> ValueReader::palette() const { return palette_of(source_->band()); }

bool ValueReader::is_scaled() const {
    return source_->band().GetScale() != 1 || source_->band().GetOffset() != 0;
}

bool ValueReader::may_have_nodata() const {
    const GdalScope gdal;
    return source_->may_have_nodata();
}

std::vector<std::string> ValueReader::files() const { return source_->files(); }

std::string ValueReader::unit() const { return source_->band().GetUnitType(); }

Tiling ValueReader::pieces() const {
    check_amount(name_, georeference_.window());
    return {georeference_.window(), 4096, 256};
}

bool ValueReader::mentions(std::string_view words) const {
    const GdalScope gdal;
    std::vector<std::string> texts =
        CPLStringList(static_cast<CSLConstList>(source_->band().GetDataset()->GetMetadata()));
    texts.emplace_back(source_->band().GetDescription());
    return std::ranges::any_of(
        texts, [&](const std::string& text) { return text.find(words) != std::string::npos; });
}

std::vector<std::string> ValueReader::pages() const {
    const GdalScope gdal;
    return tiff_pages_of(*source_->band().GetDataset());
}

std::string ValueReader::metadata(const char* key) const {
    const GdalScope gdal;
    // NetCDF puts NC_GLOBAL# before a key.
    for (const auto& [name, value] : metadata_of(*source_->band().GetDataset())) {
        if (name.ends_with(key)) return value;
    }
    return {};
}

Grid<double> ValueReader::read(Window window, Progress& progress) const {
    const GdalScope gdal;
    const Decoding decoding(*source_);
    source_->check(window, progress);
    Grid<double> values(window.cols, window.rows);
    const Tiling strips{window, window.cols, 256};
    for (int index = 0; index < strips.size(); ++index) {
        const Window strip = strips[index];
        double* const first = values.view().row(strip.row - window.row);
        source_->read(strip, first, strip.cols);
        decoding.apply(std::span(first, strip.size()), first);
        progress.poll();
    }
    return values;
}

template <class T>
void ValueReader::read_into(Window window, T* first, int stride, const Warn& warn,
                            Progress& progress) const {
    const GdalScope gdal;
    const Decoding decoding(*source_);
    source_->check(window, progress);
    tbb::combinable<ValueRange> extremes;
    tbb::combinable<std::vector<double>> buffers;
    const auto read_chunk = [&](GDALDataset* dataset, Window chunk) {
        std::vector<double>& buffer = buffers.local();
        buffer.resize(chunk.size());
        source_->read(chunk, buffer.data(), chunk.cols, dataset);
        const Window local = window.local(chunk);
        for (std::ptrdiff_t row = 0; row < chunk.rows; ++row) {
            const std::span stored(&buffer[row * chunk.cols], chunk.cols);
            decoding.apply(stored, first + (local.row + row) * stride + local.col);
            include_extremes(stored, extremes.local());
        }
        progress.poll();
    };
    if (const auto chunks = source_->chunks_of(window);
        source_->reads_in_parallel() && chunks.size() > 4) {
        tbb::combinable<GDALDatasetUniquePtr> datasets([&] { return source_->reopen(); });
        tbb::parallel_for_each(chunks,
                               [&](Window chunk) { read_chunk(datasets.local().get(), chunk); });
    } else {
        for (const Window chunk : chunks) read_chunk(nullptr, chunk);
    }

    ValueRange all;
    extremes.combine_each([&](ValueRange part) {
        all = {std::min(all.low, part.low), std::max(all.high, part.high)};
    });
    warn_of_markers(all, warn);
}

bool ValueReader::is_pixel_interleaved() const { return source_->is_pixel_interleaved(); }

void ValueReader::read_bands(std::span<const int> bands, Window window, float* first,
                             const Warn& warn, Progress& progress) {
    const GdalScope gdal;
    const auto cells_of = [&](std::size_t index) { return first + index * window.size(); };
    // One large band is read faster on several threads.
    if ((bands.size() == 1 && !is_pixel_interleaved()) ||
        !source_->read_together(bands, window, first)) {
        for (std::size_t index = 0; index < bands.size(); ++index) {
            select_band(bands[index], progress);
            read_into(window, cells_of(index), window.cols, warn, progress);
        }
        return;
    }
    ValueRange extremes;
    std::vector<double> stored(window.cols);
    for (std::size_t index = 0; index < bands.size(); ++index) {
        GDALRasterBand& band = *source_->band().GetDataset()->GetRasterBand(bands[index]);
        const Decoding decoding(*source_, band);
        if (decoding.keeps_integers() && band.GetRasterDataType() == GDT_Byte) continue;
        for (std::ptrdiff_t row = 0; row < window.rows; ++row) {
            float* const cells = cells_of(index) + row * window.cols;
            std::copy_n(cells, window.cols, stored.begin());
            decoding.apply(stored, cells);
            include_extremes(stored, extremes);
        }
        progress.poll();
    }
    warn_of_markers(extremes, warn);
}

void ValueReader::warn_of_markers(ValueRange extremes, const Warn& warn) const {
    if (label_of(source_->band()).colour != Colour::none) return;  // 65535 is white there.
    for (const double extreme : {extremes.low, extremes.high}) {
        if (!is_usual_marker(extreme)) continue;
        const bool is_float = source_->band().GetRasterDataType() == GDT_Float32;
        warn(fmt::format(
            "{0} holds the value {1}, which counts like any other. If it marks voids, set `nodata` "
            "to {1}.",
            name_,
            is_float ? fmt::to_string(static_cast<float>(extreme)) : fmt::to_string(extreme)));
    }
}

template void ValueReader::read_into(Window, float*, int, const Warn&, Progress&) const;
template void ValueReader::read_into(Window, double*, int, const Warn&, Progress&) const;

std::vector<std::pair<Georeference, Window>> ValueReader::sides_under(
    const Georeference& onto) const {
    std::optional<Bounds> area = onto.bounds(onto.window());
    if (!georeference_.crs.same_plane_as(onto.crs)) {
        area = Transformation(onto.crs, georeference_.crs)(*area);
    }
    if (!area) return {};
    return georeference_.sides_touching(*area);
}

std::int64_t ValueReader::cells_under(const Georeference& onto) const {
    std::int64_t cells = 0;
    for (const auto& [side, touched] : sides_under(onto)) cells += touched.size();
    return cells;
}

void ValueReader::read_onto(const Georeference& onto, Meaning meaning, const Check& check,
                            const Take& take, Progress& progress) const {
    const bool is_one_plane = georeference_.crs.same_plane_as(onto.crs);
    for (const auto& [side, touched] : sides_under(onto)) {
        const Window source = overlap(touched.grown(is_one_plane ? 0 : 2), side.window());
        check_amount(name_, source);
        read_side(side, source, onto, meaning, check, take, progress);
    }
}

void ValueReader::read_side(const Georeference& from, Window source, const Georeference& onto,
                            Meaning meaning, const Check& check, const Take& take,
                            Progress& progress) const {
    const bool is_one_plane = from.crs.same_plane_as(onto.crs);
    const std::optional<Window> lined_up = is_one_plane ? from.place_of(onto) : std::nullopt;

    const Tiling pieces{source, 512, 512};  // GDAL takes about 250 bytes to sum each cell.
    for (int index = 0; index < pieces.size(); ++index) {
        const Window piece = lined_up ? overlap(pieces[index], *lined_up) : pieces[index];
        const Window target =
            lined_up ? lined_up->local(piece) : reached(from, piece, onto, is_one_plane);
        if (target.empty()) continue;
        Grid<double> values = read(piece, progress);
        for (double& value : values.view().cells()) {
            value = std::isnan(value) ? 0 : check(value);
        }
        if (lined_up) {
            take(target, values.view());
            continue;
        }

        Grid<double> warped(target.cols, target.rows, 0);
        if (meaning == Meaning::counts && is_one_plane &&
            are_parallel(from.transform, onto.transform)) {
            apportion(values.view(), from.transform.starting_at(piece), warped.view(),
                      onto.transform.starting_at(target));
            take(target, warped.view());
            continue;
        }

        const GdalScope gdal;
        const auto dataset = [&](const Grid<double>& grid, const Georeference& place,
                                 Window window) {
            return dataset_on({.cells = grid.view(),
                               .transform = place.transform.starting_at(window),
                               .crs = is_one_plane ? "" : place.crs.wkt()});
        };
        ProgressRelay relay{progress};
        const CPLErr status = GDALReprojectImage(
            dataset(values, from, piece).get(), nullptr, dataset(warped, onto, target).get(),
            nullptr, meaning == Meaning::counts ? GRA_Sum : GRA_NearestNeighbour, 0,
            /*dfMaxError=*/0, ProgressRelay::report, &relay, nullptr);
        relay.rethrow();
        if (status != CE_None) {
            throw InputError("{} cannot be aligned with the grid: {}", name_, gdal.error());
        }
        take(target, warped.view());
    }
}

bool is_vector(const RasterInput& input) {
    if (input.raster) return false;
    const GdalScope gdal;
    const std::string file = file_of_layer(input.path);
    // GDAL would try a table of x, y and a number as a raster.
    if (is_text_table(file) &&
        GDALIdentifyDriver(file.c_str(), nullptr) != &driver_named("AAIGrid")) {
        return true;
    }
    const GDALDatasetUniquePtr opened = open_dataset(file, GDAL_OF_VECTOR);
    return opened && opened->GetLayerCount() > 0;
}

bool differs_from_first_release(const RasterInput& input, Progress& progress) {
    if (is_vector(input)) return false;
    return RasterSource(input, name_of(input, "input"), progress).differs_from_first_release();
}

}  // namespace terracast::io
