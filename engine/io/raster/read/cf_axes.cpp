#include "engine/io/raster/read/cf_axes.hpp"

#include <cmath>
#include <regex>

#include "engine/geodesy/height_unit.hpp"
#include "engine/geodesy/longitude.hpp"
#include "engine/text.hpp"

namespace terracast::io {

namespace {

struct CfAxis {
    char direction = 0;  ///< 'x', 'y', or 0 for any other axis.
    bool in_degrees = false;
    bool in_kilometres = false;
    double first = 0;  ///< The centre of the first stored cell.
    double step = 0;
    double size = 0;

    double lowest_edge() const {
        return std::min(first, first + (size - 1) * step) - std::abs(step) / 2;
    }
};

/// Returns an attribute's text in lower case, or an empty string if it is absent.
std::string attribute_of(const GDALMDArray& variable, const std::string& key) {
    const std::shared_ptr<GDALAttribute> attribute = variable.GetAttribute(key);
    const char* const text = attribute ? attribute->ReadAsString() : nullptr;
    return text != nullptr ? lower_case(text) : "";
}

CfAxis kind_of(const GDALMDArray& variable) {
    static const std::regex longitude(R"(\b(degrees?_?e(ast)?|longitude|lon)\b)");
    static const std::regex latitude(R"(\b(degrees?_?n(orth)?|latitude|lat)\b)");
    static const std::regex easting(R"(\b(x|xc|easting|projection_x_coordinate)\b)");
    static const std::regex northing(R"(\b(y|yc|northing|projection_y_coordinate)\b)");
    const std::string words =
        fmt::format("{:.40} {:.40} {:.40} {:.40}", lower_case(variable.GetUnit()),
                    attribute_of(variable, "standard_name"), attribute_of(variable, "axis"),
                    lower_case(variable.GetName()));
    const std::optional<double> metres = metres_in(variable.GetUnit());
    if (std::regex_search(words, longitude)) return {'x', !metres};
    if (std::regex_search(words, latitude)) return {'y', !metres};
    if (std::regex_search(words, easting)) return {'x', false, metres == 1000};
    if (std::regex_search(words, northing)) return {'y', false, metres == 1000};
    return {};
}

CfAxis axis_of(const GDALDimension& dimension, const std::string& name) {
    const std::shared_ptr<GDALMDArray> stored = dimension.GetIndexingVariable();
    if (!stored || stored->GetDimensionCount() != 1 || dimension.GetSize() < 2) return {};
    CfAxis axis = kind_of(*stored);
    std::vector<double> centres(dimension.GetSize());
    const GUInt64 start = 0;
    const std::size_t count = centres.size();
    if (axis.direction == 0 ||
        !stored->GetUnscaled()->Read(&start, &count, nullptr, nullptr,
                                     GDALExtendedDataType::Create(GDT_Float64), centres.data())) {
        return {};
    }
    for (std::size_t index = 1; axis.in_degrees && index < count; ++index) {
        centres[index] += turns_between(centres[index], centres[index - 1]);
    }
    axis.size = static_cast<double>(count);
    axis.first = centres.front();
    axis.step = (centres.back() - centres.front()) / (axis.size - 1);
    for (double index = 0; const double centre : centres) {
        if (std::abs(centre - (axis.first + index++ * axis.step)) < std::abs(axis.step) / 2) {
            continue;
        }
        throw InputError("{} has uneven steps along '{}'. Resample it to a regular grid.", name,
                         dimension.GetName());
    }
    return axis;
}

}  // namespace

std::optional<CfAxes> cf_axes_of(GDALRasterBand& band, const std::string& name) {
    const GdalScope gdal;
    GDALDataset& dataset = *band.GetDataset();
    const char* const variable = band.GetMetadataItem("NETCDF_VARNAME");
    if (std::string_view(dataset.GetDriverName()) != "netCDF" || variable == nullptr) {
        return std::nullopt;
    }
    const GDALDatasetUniquePtr file =
        open_dataset(CPLStringList(dataset.GetFileList())[0], GDAL_OF_MULTIDIM_RASTER);
    const auto array = file ? file->GetRootGroup()->ResolveMDArray(variable, "/") : nullptr;
    if (!array || array->GetDimensionCount() < 2) return std::nullopt;

    const auto last = array->GetDimensions().rbegin();
    CfAxis x = axis_of(*last[0], name);
    CfAxis y = axis_of(*last[1], name);
    if (x.size != band.GetXSize() || y.size != band.GetYSize()) return std::nullopt;
    const bool is_transposed = x.direction == 'y';
    if (is_transposed) std::swap(x, y);
    // With 2-D latitudes and longitudes, x and y may be mere indices.
    if (x.direction != 'x' || y.direction != 'y' ||
        (!is_transposed && dataset.GetMetadata("GEOLOCATION") != nullptr)) {
        return std::nullopt;
    }

    const bool in_kilometres =
        x.in_kilometres && y.in_kilometres && dataset.GetSpatialRef() == nullptr;
    const double unit = in_kilometres ? 1000 : 1;
    const double height = std::abs(y.step);
    return CfAxes{{unit * x.lowest_edge(), unit * std::abs(x.step), 0,
                   unit * (y.lowest_edge() + y.size * height), 0, -unit * height},
                  {is_transposed, x.step < 0, y.step > 0},
                  x.in_degrees && y.in_degrees,
                  in_kilometres};
}

bool counts_downwards(GDALRasterBand& band) {
    if (const char* const positive = band.GetMetadataItem("positive")) {
        return lower_case(trimmed(positive)) == "down";
    }
    const char* const meaning = band.GetMetadataItem("standard_name");
    return meaning != nullptr && std::string_view(meaning).starts_with("sea_floor_depth");
}

}  // namespace terracast::io
