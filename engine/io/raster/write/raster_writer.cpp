#include "engine/io/raster/write/raster_writer.hpp"

#include <gdal_vrt.h>

#include <algorithm>

#include "engine/io/files/read_back.hpp"
#include "engine/io/files/staged_file.hpp"
#include "engine/io/gdal.hpp"
#include "engine/io/raster/band_metadata.hpp"
#include "engine/io/raster/write/series.hpp"
#include "engine/io/small_cache.hpp"
#include "engine/system/system.hpp"
#include "engine/text.hpp"

namespace terracast::io {

namespace {

/// The nodata value outside GeoTIFF: some formats, and many programs that read them, take no NaN.
constexpr float plain_nodata = -9999;

/// The computed cells in their place on the whole grid, with no copy.
struct Canvas {
    Canvas(const PartialRaster& raster, bool may_hold_nan) : computed(dataset_on(raster.computed)) {
        const Window part = raster.computed.window();
        const bool replace_nan = !may_hold_nan && data_type_of(raster.computed) != GDT_Byte;
        if (part == raster.whole && !replace_nan) return;
        padded.reset(GDALDataset::FromHandle(VRTCreate(raster.whole.cols, raster.whole.rows)));
        padded->AddBand(data_type_of(raster.computed), nullptr);
        describe_like(*padded, raster.computed, raster.computed.transform);

        GDALRasterBand* const band = padded->GetRasterBand(1);
        const Cell corner = raster.whole.local(Cell{});
        if (replace_nan) {
            band->SetNoDataValue(plain_nodata);
            VRTAddComplexSource(band, computed->GetRasterBand(1), 0, 0, part.cols, part.rows,
                                corner.col, corner.row, part.cols, part.rows, 0, 1, nodata);
        } else {
            VRTAddSimpleSource(band, computed->GetRasterBand(1), 0, 0, part.cols, part.rows,
                               corner.col, corner.row, part.cols, part.rows, nullptr,
                               VRT_NODATA_UNSET);
        }
    }

    GDALDataset& dataset() const { return padded ? *padded : *computed; }

    GDALDatasetUniquePtr computed;
    GDALDatasetUniquePtr padded;
};

CPLStringList with_defaults(const std::vector<std::string>& given, const std::string& format,
                            int threads) {
    CPLStringList options(given);
    if (format == "COG" && options["COMPRESS"] == nullptr) {
        options.SetNameValue("COMPRESS", "DEFLATE");
    }
    if (format != "GTiff") return options;
    const auto by_default = [&](const char* name, const std::string& value) {
        if (options.FetchNameValue(name) == nullptr) options.SetNameValue(name, value.c_str());
    };
    // The fastest level: writing is a large part of a run.
    if (options.FetchNameValue("COMPRESS") == nullptr) by_default("ZLEVEL", "1");
    by_default("COMPRESS", "DEFLATE");
    by_default("TILED", "YES");
    by_default("BIGTIFF", "IF_SAFER");
    by_default("NUM_THREADS", std::to_string(threads));
    if (is_forked_child()) options.SetNameValue("NUM_THREADS", "1");
    return options;
}

bool has_usual_blocks(const std::vector<std::string>& creation_options) {
    const CPLStringList given(creation_options);
    return given.FetchBool("TILED", true) && given["BLOCKXSIZE"] == nullptr &&
           given["BLOCKYSIZE"] == nullptr;
}

/// Gives larger blocks to a raster that has enough for every thread. GDAL's threads set up a codec
/// for each block, which takes as long as compressing 64 kB of a viewshed.
void enlarge_blocks(GDALDataset& source, CPLStringList& options) {
    const int side = std::min(source.GetRasterXSize(), source.GetRasterYSize());
    if (side <= 4096 || source.GetRasterCount() > 1) return;
    options.SetNameValue("BLOCKXSIZE", "512").SetNameValue("BLOCKYSIZE", "512");
}

}  // namespace

Raster PartialRaster::filled_out() const {
    if (computed.window() == whole) return computed;
    Raster result = computed;
    std::visit(
        [&]<class T>(GridView<const T> part) {
            Grid<T> grid(whole.cols, whole.rows, static_cast<T>(computed.nodata.value_or(0)));
            for (int row = 0; row < part.rows; ++row) {
                std::copy_n(part.row(row), part.cols, &grid[whole.local(Cell{0, row})]);
            }
            result.cells = std::as_const(grid).view();
            result.owner = grid.storage();
        },
        computed.cells);
    return result;
}

RasterWriter::RasterWriter(std::string destination, std::string_view parameter,
                           const std::vector<std::string>& creation_options, int threads)
    : destination_(std::move(destination)),
      parameter_(parameter),
      creation_options_(creation_options),
      threads_(threads) {
    const GdalScope gdal;
    const CPLStringList formats(
        GDALGetOutputDriversForDatasetName(destination_.c_str(), GDAL_OF_RASTER, true, false));
    if (!formats.empty()) format_ = formats[0];
    // Some drivers share an extension, as COG does with GTiff.
    CPLStringList given(creation_options);
    if (const char* const driver = given["DRIVER"]) {
        if (GDALGetDriverByName(driver) == nullptr) {
            throw InputError(
                "`creation_options` name the driver '{:.40}', which GDAL does not have.", driver);
        }
        format_ = driver_named(driver).GetDescription();
        creation_options_ = given.SetNameValue("DRIVER", nullptr);
    }
    // A VRT would point at our memory.
    if (format_.empty() || format_ == "VRT" || CPLGetExtensionSafe(destination_.c_str()).empty()) {
        throw InputError("`{}` '{}' does not end in a raster format that can be written. Try .tif.",
                         parameter, destination_);
    }
    if (GDALValidateCreationOptions(&driver_named(format_.c_str()), given.List()) == 0) {
        throw InputError("`creation_options` do not suit '{}': {}", destination_, gdal.warning());
    }
}

void RasterWriter::write(const std::string& path, const PartialRaster& raster,
                         const RasterLabels& labels, Progress& progress, const Warn& warn) const {
    const GdalScope gdal;
    const Canvas canvas(raster, /*may_hold_nan=*/format_ == "GTiff");
    GDALDataset& source = canvas.dataset();
    source.GetRasterBand(1)->SetDescription(labels.description.c_str());
    for (const auto& [key, value] : labels.metadata) {
        source.SetMetadataItem(key.c_str(), value.c_str());
    }

    copy(source, path, raster.whole.size(), progress, warn);
}

float RasterWriter::nodata_value() const { return format_ == "GTiff" ? nodata : plain_nodata; }

std::runtime_error RasterWriter::failure(const std::string& reason) const {
    return std::runtime_error(
        fmt::format("Writing '{}' failed, and the disk may be full: {}", destination_, reason));
}

void RasterWriter::check_holds(int bands, const CellFormat& cells, bool is_placed,
                               const std::string& path) const {
    const GdalScope gdal;
    constexpr int side = 16;
    const int tried = std::min(bands, 5);  // No format's band limit is between 5 and a GeoTIFF's.
    const GDALDatasetUniquePtr sample(
        driver_named("MEM").Create("", side, side, tried, gdal_type_of(cells), nullptr));
    if (is_placed) describe_like(*sample, {.crs = "EPSG:4326"}, {0, 1, 0, side, 0, -1});
    const StagedFile trial(path);
    GDALDatasetUniquePtr made(driver_named(format_.c_str())
                                  .CreateCopy(trial.path().c_str(), sample.get(), /*bStrict=*/TRUE,
                                              nullptr, nullptr, nullptr));
    made.reset();
    made = open_dataset(trial.path(), GDAL_OF_RASTER);
    if (made && made->GetRasterCount() == tried) return;
    throw InputError("The format of '{}' cannot hold {} as one raster{}. Use .tif.", destination_,
                     fmt::format("{} band{} of {}", bands, bands > 1 ? "s" : "",
                                 lower_case(GDALGetDataTypeName(gdal_type_of(cells)))),
                     is_placed ? "" : " with no georeferencing");
}

std::shared_ptr<GDALDataset> RasterWriter::begin_bands(const std::string& path,
                                                       const std::string& draft_path,
                                                       const Georeference& grid,
                                                       std::span<const BandLabel> labels,
                                                       const CellFormat& cells) const {
    const GdalScope gdal;
    const auto bands = static_cast<int>(labels.size());
    // Tiles of the results must be whole blocks.
    const bool direct =
        has_usual_blocks(creation_options_) && is_plain_geotiff(format_, creation_options_);
    if (is_series(format_, bands, labels.front().time && labels.front().is_real_time)) {
        check_series_grid(grid, destination_);
    } else if (!direct && (bands > 1 || !grid.is_placed ||
                           (cells.type != DataType::float32 && cells.type != DataType::uint8))) {
        check_holds(bands, cells, grid.is_placed, path);
    }
    CPLStringList options =
        with_defaults(direct ? creation_options_ : std::vector<std::string>{}, "GTiff", threads_);
    options.SetNameValue("INTERLEAVE", "BAND");
    // GDAL would take any three bands of bytes for colours, and a fourth for transparency.
    const bool is_rgb = bands >= 3 && labels[0].colour == Colour::red &&
                        labels[1].colour == Colour::green && labels[2].colour == Colour::blue;
    options.SetNameValue("PHOTOMETRIC", is_rgb ? "RGB" : "MINISBLACK");
    if (labels.back().colour == Colour::alpha && bands == (is_rgb ? 4 : 2)) {
        options.SetNameValue("ALPHA", "YES");
    }
    // Without these, a cancel would wait while GDAL fills the bands that were not reached.
    options.SetNameValue("SPARSE_OK", "YES");
    options.SetNameValue("@WRITE_EMPTY_TILES_SYNCHRONOUSLY", "YES");
    GDALDataset* const dataset =
        driver_named("GTiff").Create((direct ? path : draft_path).c_str(), grid.cols, grid.rows,
                                     bands, gdal_type_of(cells), options.List());
    if (dataset == nullptr) throw failure(gdal.error());
    return {dataset, [](GDALDataset* open) {
                const GdalScope quiet;
                GDALClose(open);
            }};
}

void RasterWriter::finish_bands(std::shared_ptr<GDALDataset> bands, const std::string& path,
                                Progress& progress, const Warn& warn) const {
    const GdalScope gdal;
    const std::string written = bands->GetDescription();
    if (bands->Close() != CE_None || gdal.failed()) throw failure(gdal.error());
    bands.reset();
    check_every_block(written, destination_);
    if (written == path) return;
    const GDALDatasetUniquePtr draft = open_dataset(written, GDAL_OF_RASTER);
    if (!draft) throw failure(gdal.error());
    // The cache must hold a row of blocks in every band, for each of the two files.
    const GIntBig rows = GIntBig{2} * 256 * draft->GetRasterXSize() * draft->GetRasterCount() *
                         GDALGetDataTypeSizeBytes(draft->GetRasterBand(1)->GetRasterDataType());
    std::optional<SmallCache> cache;
    if (gdal_is_ours()) cache.emplace(std::max<GIntBig>(rows, 32'000'000));
    if (!is_series(format_, draft->GetRasterCount(),
                   label_of(*draft->GetRasterBand(1)).time.has_value())) {
        return copy(*draft, path, 0, progress, warn);
    }
    if (!write_series(*draft, {path, format_, parameter_, creation_options_}, progress) ||
        gdal.failed()) {
        throw failure(gdal.error());
    }
    check_written(*draft, path, destination_, format_, creation_options_, progress, warn);
}

void RasterWriter::copy(GDALDataset& source, const std::string& path, std::int64_t units,
                        Progress& progress, const Warn& warn) const {
    const GdalScope gdal;
    ProgressRelay relay{progress, units};
    CPLStringList options = with_defaults(creation_options_, format_, threads_);
    if (format_ == "GTiff" && has_usual_blocks(creation_options_)) enlarge_blocks(source, options);
    GDALDatasetUniquePtr made(driver_named(format_.c_str())
                                  .CreateCopy(path.c_str(), &source, /*bStrict=*/TRUE,
                                              options.List(), ProgressRelay::report, &relay));
    const bool created = made != nullptr;
    made.reset();  // A full disk may show only now.
    relay.rethrow();
    if (!created && gdal.unsupported()) {
        throw InputError("The format of '{}' cannot hold this result: {}", destination_,
                         gdal.error());
    }
    if (!created || gdal.failed()) throw failure(gdal.error());
    check_written(source, path, destination_, format_, creation_options_, progress, warn);
}

}  // namespace terracast::io
