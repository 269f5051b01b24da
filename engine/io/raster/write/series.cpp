#include "engine/io/raster/write/series.hpp"

#include <ogrsf_frmts.h>

#include <algorithm>
#include <array>
#include <set>

#include "engine/io/files/paths.hpp"
#include "engine/io/raster/band_metadata.hpp"

namespace terracast::io {

namespace {

using Dimension = std::shared_ptr<GDALDimension>;
using Attributes = std::vector<std::pair<std::string, std::string>>;

constexpr int chunk_side = 256;

void set_attributes(GDALIHasAttribute& owner, const Attributes& attributes) {
    for (const auto& [name, value] : attributes) {
        const auto attribute =
            owner.CreateAttribute(name, {}, GDALExtendedDataType::CreateString());
        if (attribute) attribute->Write(value.c_str());
    }
}

void add_variable(GDALGroup& group, const std::string& name, const Dimension& along,
                  const std::vector<double>& values, const Attributes& attributes) {
    const auto type = GDALExtendedDataType::Create(GDT_Float64);
    const auto variable = along ? group.CreateMDArray(name, {along}, type) : nullptr;
    if (!variable) return;  // GDAL has reported why.
    const GUInt64 first = 0;
    const std::size_t count = values.size();
    variable->Write(&first, &count, nullptr, nullptr, type, values.data());
    set_attributes(*variable, attributes);
}

Dimension add_axis(GDALGroup& group, const std::string& name, const char* kind,
                   const std::vector<double>& values, const Attributes& attributes) {
    Dimension dimension = group.CreateDimension(name, kind, "", values.size());
    add_variable(group, name, dimension, values, attributes);
    return dimension;
}

std::vector<double> evenly_spaced(double first, double step, int count) {
    std::vector<double> values(count);
    for (int index = 0; double& value : values) value = first + step * index++;
    return values;
}

Dimension add_band_axis(GDALGroup& group, const std::vector<BandLabel>& labels) {
    std::vector<double> starts;
    std::vector<double> ends;
    for (const BandLabel& label : labels) {
        if (!label.time || (!starts.empty() && label.time->start <= starts.back())) break;
        starts.push_back(label.time->start);
        if (label.time->end) ends.push_back(*label.time->end);
    }
    if (starts.size() < labels.size()) {
        return add_axis(group, "band", "", evenly_spaced(1, 1, static_cast<int>(labels.size())),
                        {});
    }
    const Attributes in_utc{{"units", "seconds since 1970-01-01 00:00:00"},
                            {"calendar", "proleptic_gregorian"}};
    Attributes of_axis = in_utc;
    of_axis.insert(of_axis.end(), {{"standard_name", "time"}, {"axis", "T"}});
    Dimension time = add_axis(group, "time", GDAL_DIM_TYPE_TEMPORAL, starts, of_axis);
    // CF's bounds have two dimensions, and GDAL would take them for a second raster in a Zarr
    // store.
    if (ends.size() == starts.size()) add_variable(group, "time_end", time, ends, in_utc);
    return time;
}

std::shared_ptr<GDALMDArray> add_cube(GDALGroup& group, GDALDataset& source,
                                      const SeriesFile& file) {
    std::vector<BandLabel> labels;
    CPLStringList descriptions;
    for (GDALRasterBand* const band : source.GetBands()) {
        descriptions.AddString(labels.emplace_back(label_of(*band)).description.c_str());
    }
    const GeoTransform grid = transform_of(source).value_or(GeoTransform{});
    const Coordinates first = grid.to_map(0.5, 0.5);
    const OGRSpatialReference* const crs = source.GetSpatialRef();
    const bool in_degrees = crs != nullptr && crs->IsGeographic() != 0;
    const std::vector dimensions{
        add_band_axis(group, labels),
        add_axis(group, "y", GDAL_DIM_TYPE_HORIZONTAL_Y,
                 evenly_spaced(first.y, grid.y_per_row, source.GetRasterYSize()),
                 {{"axis", "Y"},
                  {"standard_name", in_degrees ? "latitude" : "projection_y_coordinate"}}),
        add_axis(group, "x", GDAL_DIM_TYPE_HORIZONTAL_X,
                 evenly_spaced(first.x, grid.x_per_col, source.GetRasterXSize()),
                 {{"axis", "X"},
                  {"standard_name", in_degrees ? "longitude" : "projection_x_coordinate"}})};
    if (std::ranges::count(dimensions, nullptr) > 0) return nullptr;

    CPLStringList options(file.creation_options);
    options.AddNameValue("COMPRESS",
                         file.format == "Zarr" ? "GZIP" : "DEFLATE");  // The first one counts.
    options.AddNameValue("BLOCKSIZE",
                         fmt::format("1,{},{}", std::min(chunk_side, source.GetRasterYSize()),
                                     std::min(chunk_side, source.GetRasterXSize()))
                             .c_str());
    GDALRasterBand& band = *source.GetRasterBand(1);
    auto cube =
        group.CreateMDArray(file.variable, dimensions,
                            GDALExtendedDataType::Create(band.GetRasterDataType()), options.List());
    if (!cube) return nullptr;
    int has_nodata = 0;
    if (const double value = band.GetNoDataValue(&has_nodata); has_nodata != 0) {
        cube->SetNoDataValue(value);
    }
    if (*band.GetUnitType() != 0) cube->SetUnit(band.GetUnitType());
    if (crs != nullptr) cube->SetSpatialRef(crs);
    set_attributes(*cube, metadata_of(source));
    const auto names = cube->CreateAttribute("band_descriptions", {labels.size()},
                                             GDALExtendedDataType::CreateString());
    if (names) names->Write(descriptions.List());
    return cube;
}

bool copy_cells(GDALDataset& source, GDALMDArray& cube, Progress& progress) {
    const Tiling chunks{
        {0, 0, source.GetRasterXSize(), source.GetRasterYSize()}, chunk_side, chunk_side};
    // The cells keep their type, since the NetCDF driver converts them one by one.
    const GDALExtendedDataType& type = cube.GetDataType();
    std::vector<std::byte> cells(type.GetSize() * chunk_side * chunk_side);
    for (GDALRasterBand* const band : source.GetBands()) {
        for (int index = 0; index < chunks.size(); ++index, progress.poll()) {
            const Window chunk = chunks[index];
            const std::array<int, 3> corner{band->GetBand() - 1, chunk.row, chunk.col};
            const std::array<int, 3> shape{1, chunk.rows, chunk.cols};
            if (band->RasterIO(GF_Read, chunk.col, chunk.row, chunk.cols, chunk.rows, cells.data(),
                               chunk.cols, chunk.rows, type.GetNumericDataType(), 0,
                               0) != CE_None ||
                !cube.Write(std::vector<GUInt64>(corner.begin(), corner.end()).data(),
                            std::vector<std::size_t>(shape.begin(), shape.end()).data(), nullptr,
                            nullptr, type, cells.data())) {
                return false;
            }
            band->DropCache();
        }
    }
    return true;
}

}  // namespace

bool is_series(std::string_view format, int bands, bool has_time) {
    return (format == "netCDF" || format == "Zarr") && (bands > 1 || has_time);
}

void check_series_grid(const Georeference& grid, const std::string& destination) {
    const GeoTransform& steps = grid.transform;
    if (grid.is_placed && steps.x_per_col > 0 && steps.y_per_row < 0 && steps.x_per_row == 0 &&
        steps.y_per_col == 0 && std::min(grid.cols, grid.rows) > 1) {
        return;
    }
    throw InputError(
        "The format of '{}' holds several bands only on a georeferenced grid with north up, of at "
        "least 2 x 2 cells. Use .tif.",
        destination);
}

bool write_series(GDALDataset& source, const SeriesFile& file, Progress& progress) {
    const GDALDatasetUniquePtr dataset(
        driver_named(file.format.c_str())
            .CreateMultiDimensional(file.path.c_str(), nullptr,
                                    CPLStringList(file.creation_options).List()));
    if (!dataset) return false;
    const std::shared_ptr<GDALGroup> root = dataset->GetRootGroup();
    if (!root->GetAttribute("Conventions")) set_attributes(*root, {{"Conventions", "CF-1.6"}});
    const std::shared_ptr<GDALMDArray> cube = add_cube(*root, source, file);
    return cube && copy_cells(source, *cube, progress);
}

bool has_only_a_band_axis(GDALDataset& dataset) {
    if (std::string_view(dataset.GetDriverName()) != "netCDF" || dataset.GetLayerCount() != 1) {
        return false;
    }
    const OGRFeatureDefn& fields = *dataset.GetLayer(0)->GetLayerDefn();
    const auto is_field = [&](const char* name) { return fields.GetFieldIndex(name) >= 0; };
    return std::ranges::count_if(std::array{"band", "time", "time_end"}, is_field) ==
           fields.GetFieldCount();
}

bool is_own_zarr(const std::string& path) {
    static const std::set<std::string> besides_the_variable{
        ".zattrs", ".zgroup", ".zmetadata", "zarr.json", "pam.aux.xml", "X",
        "Y",       "band",    "time",       "time_end",  "x",           "y"};
    const GdalScope gdal;
    std::vector<std::string> names = names_in(path);
    std::erase_if(names,
                  [](const std::string& name) { return besides_the_variable.contains(name); });
    if (extension_of(path) != "zarr" || names.size() != 1) return false;
    const GDALDatasetUniquePtr store = open_dataset(path, GDAL_OF_RASTER);
    return store && store->GetMetadataItem("TERRACAST_TOOL") != nullptr;
}

}  // namespace terracast::io
