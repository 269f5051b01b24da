#include "engine/io/points.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <ranges>

#include "engine/io/open_layer.hpp"
#include "engine/io/open_raster.hpp"
#include "engine/text.hpp"

namespace terracast::io {

namespace {

struct NamedPoint {
    std::string name;
    std::optional<Coordinates> at;
};

struct PointList {
    std::vector<NamedPoint> points;
    std::string crs;
};

using Names = std::initializer_list<std::string_view>;

/// The field with the first of the names that the layer has, in any letter case, or -1.
int field_named(OGRLayer& layer, Names names) {
    const OGRFeatureDefn& fields = *layer.GetLayerDefn();
    for (const std::string_view name : names) {
        for (int field = 0; field < fields.GetFieldCount(); ++field) {
            if (lower_case(trimmed(fields.GetFieldDefn(field)->GetNameRef())) == name) return field;
        }
    }
    return -1;
}

/// The columns that place the rows of a table with no geometry.
struct CoordinateFields {
    int x = -1;
    int y = -1;
    bool in_degrees = false;

    explicit CoordinateFields(const Layer& layer)
        : x(field_named(*layer.features, {"x", "easting"})),
          y(field_named(*layer.features, {"y", "northing"})),
          in_degrees(x < 0 || y < 0) {
        if (!in_degrees) return;
        x = field_named(*layer.features, {"lon", "long", "longitude", "lng"});
        y = field_named(*layer.features, {"lat", "latitude"});
        if (x >= 0 && y >= 0) return;
        throw InputError(
            "{} has no geometry, so its first row must be a header with x and y, or lon and lat. "
            "Delete any lines above it, and save it as UTF-8.",
            layer.name);
    }

    std::optional<Coordinates> of(const OGRFeature& feature, const Layer& layer) const {
        const auto number = [&](int field) -> std::optional<double> {
            std::string text(trimmed(feature.GetFieldAsString(field)));
            std::ranges::replace(text, ',', '.');
            const std::optional<double> value = to_number(text);
            if (value || text.empty()) return value;
            throw InputError("{}, point {}: '{:.60}' is not a plain number, such as 394000.5.",
                             layer.name, feature.GetFID(), feature.GetFieldAsString(field));
        };
        const std::optional<double> along = number(x);
        const std::optional<double> up = number(y);
        if (!along || !up) return std::nullopt;
        return Coordinates{*along, *up};
    }
};

void add_parts(const OGRGeometry* geometry, const std::string& name, const Layer& layer,
               std::vector<NamedPoint>& points) {
    if (geometry == nullptr || geometry->IsEmpty() != 0) {
        points.push_back({name, std::nullopt});
    } else if (wkbFlatten(geometry->getGeometryType()) == wkbPoint) {
        points.push_back(
            {name, Coordinates{geometry->toPoint()->getX(), geometry->toPoint()->getY()}});
    } else if (OGR_GT_IsSubClassOf(geometry->getGeometryType(), wkbGeometryCollection) != 0) {
        for (const OGRGeometry* const part : *geometry->toGeometryCollection()) {
            add_parts(part, name, layer, points);
        }
    } else {
        throw InputError("{} holds a {}, and must hold points. Take its centroids or vertices.",
                         layer.name, lower_case(geometry->getGeometryName()));
    }
}

PointList points_of(const Layer& layer) {
    const GdalScope gdal;
    std::optional<CoordinateFields> coordinates;
    if (layer.features->GetGeomType() == wkbNone) coordinates.emplace(layer);
    const int name_field = field_named(*layer.features, {"name", "label", "id"});

    PointList list{.crs = coordinates && coordinates->in_degrees ? "EPSG:4326" : layer.crs()};
    for (const auto& feature : *layer.features) {
        const std::string name(
            trimmed(name_field < 0 ? "" : feature->GetFieldAsString(name_field)));
        if (CPLIsUTF8(name.c_str(), -1) == 0) {
            throw InputError("{} has names that are not in UTF-8. Save it as that.", layer.name);
        }
        if (!coordinates) {
            add_parts(feature->GetGeometryRef(), name, layer, list.points);
        } else if (const auto at = coordinates->of(*feature, layer); at || !name.empty()) {
            list.points.push_back({name, at});
        }
    }
    if (gdal.failed()) throw unreadable(layer.name, gdal.error());
    if (list.points.empty()) throw InputError("{} is empty.", layer.name);
    return list;
}

}  // namespace

PlacedPoints::PlacedPoints(const PointsInput& input, std::string parameter, const Georeference& dem,
                           Window within, Warn warn)
    : parameter_(std::move(parameter)), warn_(std::move(warn)) {
    PointList list;
    if (input.points.empty()) {
        const Layer layer = open_layer(input.path, parameter_, {"HEADERS=YES"});
        files_ = files_of(*layer.dataset);
        list = points_of(layer);
    }
    for (const Point& point : input.points) {
        list.points.push_back({"", point.at});
        list.crs = point.crs;
    }

    const Crs crs = Crs::parse(list.crs, parameter_);
    std::optional<Transformation> to_dem;
    if (crs.is_on_globe() && !crs.same_plane_as(dem.crs)) to_dem.emplace(crs, dem.crs);

    std::vector<std::string> outside;
    for (int number = 0; const NamedPoint& point : list.points) {
        const std::string name = point.name.empty() ? std::to_string(number + 1) : point.name;
        ++number;
        const std::optional<Coordinates> at = point.at && to_dem ? (*to_dem)(*point.at) : point.at;
        const std::optional<Cell> cell = at ? dem.cell_under(*at) : std::nullopt;
        if (cell && within.contains(*cell)) {
            points_.push_back({number, name, *cell});
        } else {
            outside.push_back(
                point.at ? fmt::format("{} at {:.9g},{:.9g}", name, point.at->x, point.at->y)
                         : name + " with no position");
        }
    }
    report(outside, fmt::format("outside {}, which covers {}",
                                within == dem.window() ? "the DEM" : "`extent`",
                                dem.part(within).describe()));
}

Window PlacedPoints::enclosing_window() const {
    Window window = Window::of(points_.front().cell);
    for (const PlacedPoint& point : points_) window = enclosing(window, Window::of(point.cell));
    return window;
}

void PlacedPoints::keep_on_ground(GridView<const float> heights, Window window) {
    std::vector<std::string> on_nodata;
    std::erase_if(points_, [&](const PlacedPoint& point) {
        if (!std::isnan(heights[window.local(point.cell)])) return false;
        on_nodata.push_back(point.name);
        return true;
    });
    report(on_nodata, "on nodata in the DEM");
}

void PlacedPoints::report(const std::vector<std::string>& left_out, std::string_view why) const {
    if (left_out.empty()) return;
    constexpr std::size_t most_named = 10;
    const std::string names =
        fmt::format("{}{}", fmt::join(left_out | std::views::take(most_named), "; "),
                    left_out.size() > most_named ? "; and more" : "");
    if (points_.empty()) throw InputError("All of `{}` lie {}: {}.", parameter_, why, names);
    warn_(fmt::format("Left out {} of `{}`, {}: {}.", left_out.size(), parameter_, why, names));
}

}  // namespace terracast::io
