#include "engine/io/report/backdrop.hpp"

#include <gdal_utils.h>

#include <algorithm>
#include <cmath>

#include "engine/io/files/paths.hpp"
#include "engine/io/gdal.hpp"
#include "engine/io/raster/read/open_raster.hpp"
#include "engine/io/raster/read/raster_source.hpp"

namespace terracast::io {

namespace {

/// Warps the first `bands` bands onto the pixels, as floats with an alpha band after them.
GDALDatasetUniquePtr warped(const RasterSource& source, int bands, const Georeference& pixels,
                            Progress& progress) {
    const Bounds area = pixels.bounds(pixels.window());
    const Crs& own = source.georeference().crs;
    const auto text = [](auto number) { return fmt::format("{}", number); };
    const bool has_palette = source.band().GetColorTable() != nullptr;
    std::vector<std::string> words{"-of", "MEM", "-ot", "Float32", "-dstalpha", "-novshift"};
    words.insert(words.end(), {"-r", has_palette ? "near" : "bilinear"});
    words.insert(words.end(), {"-ts", text(pixels.cols), text(pixels.rows)});
    words.insert(words.end(),
                 {"-te", text(area.x_min), text(area.y_min), text(area.x_max), text(area.y_max)});
    for (int band = 1; band <= bands; ++band) words.insert(words.end(), {"-srcband", text(band)});
    if (own.is_on_globe() && pixels.crs.is_on_globe()) {
        words.insert(words.end(), {"-s_srs", own.wkt(), "-t_srs", pixels.crs.wkt()});
    }
    CPLStringList list(words);
    const std::unique_ptr<GDALWarpAppOptions, decltype(&GDALWarpAppOptionsFree)> options(
        GDALWarpAppOptionsNew(list.List(), nullptr), GDALWarpAppOptionsFree);
    ProgressRelay relay{progress};
    GDALWarpAppOptionsSetProgress(options.get(), ProgressRelay::report, &relay);
    GDALDatasetH input = source.band().GetDataset();
    GDALDatasetUniquePtr result(
        GDALDataset::FromHandle(GDALWarp("", nullptr, 1, &input, options.get(), nullptr)));
    relay.rethrow();
    return result;
}

/// Returns the values that become black and white: those of bytes, or the 2nd and 98th percentiles.
ValueRange stretch_of(GDALRasterBand& band, std::vector<float> shown) {
    if (shown.empty() || (band.GetRasterDataType() == GDT_Byte && std::ranges::max(shown) > 100)) {
        return {0, 255};
    }
    std::ranges::sort(shown);
    const std::size_t tail = shown.size() / 50;
    return {shown[tail], std::max<double>(shown[shown.size() - 1 - tail], shown[tail] + 1e-30)};
}

/// Returns the level, from 0 to 255, of one of a pixel's three colours.
double level_of(float value, int colour, const GDALColorTable* palette, ValueRange stretch) {
    if (palette == nullptr) {
        const double share = (value - stretch.low) / (stretch.high - stretch.low);
        return std::isnan(share) ? 255 : 255 * std::clamp(share, 0.0, 1.0);
    }
    const GDALColorEntry* const entry = palette->GetColorEntry(static_cast<int>(value));
    return entry != nullptr ? std::array{entry->c1, entry->c2, entry->c3}.at(colour) : 255;
}

std::string as_jpeg(const Grid<std::uint8_t>& colours) {
    const GDALDatasetUniquePtr picture =
        dataset_on({.cells = colours.view(), .bands = {"", "", ""}, .is_georeferenced = false});
    const std::string folder = VSIMemGenerateHiddenFilename("backdrop");
    const std::string path = joined(folder, "map.jpg");
    GDALClose(driver_named("JPEG").CreateCopy(path.c_str(), picture.get(), FALSE, nullptr, nullptr,
                                              nullptr));
    std::string bytes = content_of(path);
    VSIRmdirRecursive(folder.c_str());
    return bytes;
}

}  // namespace

Backdrop::Backdrop(const RasterInput& input, std::string_view parameter,
                   const InputContext& context)
    : name_(name_of(input, parameter)),
      warn_(context.warn),
      progress_(&context.progress),
      source_(std::make_shared<RasterSource>(input, name_, context.progress)) {
    context.note_files(source_->files());
    check_amount(name_, source_->georeference().window(), std::int64_t{1} << 41);
}

std::string Backdrop::data_uri(const Georeference& pixels) const {
    const GdalScope gdal;
    GDALRasterBand& first = source_->band();
    const int bands = first.GetDataset()->GetRasterCount() >= 3 ? 3 : 1;
    const GDALDatasetUniquePtr picture = warped(*source_, bands, pixels, *progress_);
    if (!picture || gdal.failed()) throw InputError("{} cannot be read: {}", name_, gdal.error());

    const std::int64_t size = pixels.window().size();
    std::vector<float> values((bands + 1) * size);
    for (int band = 0; band <= bands; ++band) {
        read_window(*picture->GetRasterBand(band + 1), pixels.window(), &values[band * size],
                    pixels.cols);
    }
    const auto is_shown = [&](std::int64_t index) {
        return values[bands * size + index % size] > 0;
    };
    std::vector<float> shown;
    for (std::int64_t index = 0; index < bands * size; index += 7) {
        if (is_shown(index) && !std::isnan(values[index])) shown.push_back(values[index]);
    }
    if (shown.empty()) warn_(name_ + " lies outside the report's map. Check its CRS.");
    const ValueRange stretch = stretch_of(first, std::move(shown));

    Grid<std::uint8_t> colours(pixels.cols, 3 * pixels.rows, 255);
    for (std::int64_t index = 0; index < 3 * size; ++index) {
        if (!is_shown(index)) continue;
        colours.view().data[index] = static_cast<std::uint8_t>(
            level_of(values[index % (bands * size)], static_cast<int>(index / size),
                     first.GetColorTable(), stretch));
    }
    const std::string jpeg = as_jpeg(colours);
    const std::unique_ptr<char, decltype(&VSIFree)> encoded(
        CPLBase64Encode(static_cast<int>(jpeg.size()), reinterpret_cast<const GByte*>(jpeg.data())),
        VSIFree);
    return fmt::format("data:image/jpeg;base64,{}", encoded.get());
}

}  // namespace terracast::io
