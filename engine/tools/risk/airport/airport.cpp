#include "engine/tools/risk/airport/airport.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "engine/geodesy/metric_crs.hpp"
#include "engine/io/vector/features.hpp"
#include "engine/text.hpp"
#include "engine/tools/risk/model/vocabulary.hpp"

namespace terracast::risk {

namespace {

using kernels::Vector2;
using std::numbers::pi;

constexpr double usual_side = 40'000;

Coordinates middle_of(Bounds area) {
    return {std::midpoint(area.x_min, area.x_max), std::midpoint(area.y_min, area.y_max)};
}

bool could_be_degrees(Bounds area) {
    return std::max(-area.x_min, area.x_max) <= 360 && std::max(-area.y_min, area.y_max) <= 90;
}

Bounds bounds_of(const io::InputTable& input_table) {
    if (input_table.rows.empty()) {
        throw InputError("{} has no runway that is open and has a place.", input_table.name);
    }
    std::optional<Bounds> all;
    for (const io::Row& row : input_table.rows) {
        if (!row.shape) {
            throw input_table.bad_row(row, "it has no geometry, or none that lies in its CRS");
        }
        all = enclosing(all.value_or(row.shape.bounds()), row.shape.bounds());
    }
    return all.value_or(Bounds{});
}

Crs crs_of_grid(const io::InputTable& runways, const Crs& own, const Crs& asked, const Warn& warn) {
    const Bounds area = bounds_of(runways);
    const double span = area.x_max - area.x_min + area.y_max - area.y_min;
    if (!own && could_be_degrees(area) && span < 2) {
        throw InputError(
            "{} has no CRS, and looks like degrees. Set `crs` to EPSG:4326, or to 'local' if it is "
            "in metres.",
            runways.name);
    }
    if (!own) {
        warn(runways.name + " has no CRS, so it is taken to be in metres. Set `crs` to place it.");
        return own;
    }
    const Coordinates middle = middle_of(area);
    if (asked && !asked.same_plane_as(own)) {
        const io::Shape there = io::Reprojection(own, asked)(io::Shape::point(middle));
        if (there && own.is_on_globe() == asked.is_on_globe() &&
            is_true_to_scale(asked, middle_of(there.bounds()))) {
            return asked;
        }
        throw InputError("`crs` {} is not in true metres at these runways. Leave it out.",
                         asked.name());
    }
    if (is_true_to_scale(own, middle)) return own;
    if (!own.is_on_globe()) {
        throw InputError("{} is in {}, and must be in metres.", runways.name, own.name());
    }
    return Crs::parse(utm_code_at(own, middle), "crs");
}

/// True if a runway points over 120 degrees away from the heading in its name. A name such as 06L
/// gives the heading in tens of degrees.
bool is_against_its_name(const Runway& runway, const Airport& airport) {
    const std::string name = key_of(runway.name);
    const double tens = to_number(name.substr(0, name.find_first_of("lrc"))).value_or(0);
    return !runway.is_pad() && tens >= 1 && tens <= 36 &&
           dot(runway.heading(), kernels::turned({1, 0}, airport.angle_of(10 * tens))) < -0.5;
}

}  // namespace

Airport::Airport(const AirportOptions& options, const io::InputContext& context) {
    const Warn& warn = context.warn;
    RunwayTable table = read_runway_table(options.runways, "runways", options.airport, context);
    const Crs asked = Crs::parse(options.crs, "crs");
    if (table.input_table.crs.empty()) table.input_table.crs = asked.wkt();
    const Crs own = Crs::parse(table.input_table.crs, "runways");
    grid_.crs = crs_of_grid(table.input_table, own, asked, warn);
    io::move_to(grid_, table.input_table, warn, context.progress);

    const Bounds area = bounds_of(table.input_table);
    if (!options.extent &&
        std::max(area.x_max - area.x_min, area.y_max - area.y_min) > usual_side / 2) {
        throw InputError("{} spans more than one airport. Give only one's, or an `extent`.",
                         table.input_table.name);
    }
    const double size = options.cell_size;
    origin_ = {size * std::round(middle_of(area).x / size),
               size * std::round(middle_of(area).y / size)};
    const GroundOffset along_x = ground_metric_at(grid_.crs, origin_).per_col;
    x_from_east_ = std::atan2(along_x.north, along_x.east);

    add(table, warn);
    if (!options.helipads.empty()) {
        RunwayTable pads =
            read_runway_table(options.helipads, "helipads", options.airport, context);
        io::move_to(grid_, pads.input_table, warn, context.progress);
        add(pads, warn);
    }
    lay_grid(options, asked ? asked : own, warn);
}

double Airport::angle_of(double azimuth) const { return (90 - azimuth) / 180 * pi - x_from_east_; }

void Airport::add(const RunwayTable& table, const Warn& warn) {
    const io::InputTable& input_table = table.input_table;
    for (std::size_t index = 0; const io::Row& row : input_table.rows) {
        const std::vector<io::Line> lines = row.shape ? row.shape.lines() : std::vector<io::Line>{};
        if (lines.size() != 1 || row.shape.dimension() > 1) {
            throw input_table.bad_row(row, "it must be one line, or for a helipad one point");
        }
        const Runway runway{row.cells[table.name_column], place_of(lines[0].front().at),
                            place_of(lines[0].back().at), table.displaced[index++]};
        if (runway.name.empty()) throw input_table.bad_row(row, "it has no name");
        if (std::ranges::count(runways_, key_of(runway.name),
                               [](const Runway& each) { return key_of(each.name); }) > 0) {
            throw input_table.bad_cell(
                row, table.name_column,
                "is there twice. Give each direction a line and a name of its own");
        }
        if (row.shape.dimension() == 1 && !(runway.length() >= 50 && runway.length() <= 20'000)) {
            throw input_table.bad_row(
                row, fmt::format("its ends are {:.4g} m apart. Check its CRS", runway.length()));
        }
        if (!(runway.displaced >= 0 && runway.displaced <= runway.length())) {
            throw input_table.bad_row(
                row, fmt::format("its displaced threshold must be from 0 to {:.0f} m, not {:g}",
                                 runway.length(), runway.displaced));
        }
        if (is_against_its_name(runway, *this)) {
            warn(
                fmt::format("Runway {} points against the heading in its name. Draw it from where "
                            "the take-off run starts.",
                            runway.name));
        }
        runways_.push_back(runway);
    }
}

void Airport::lay_grid(const AirportOptions& options, const Crs& of_runways, const Warn& warn) {
    constexpr double half = usual_side / 2;
    std::optional<Bounds> area =
        Bounds{origin_.x - half, origin_.x + half, origin_.y - half, origin_.y + half};
    if (options.extent) {
        area = options.extent->bounds;
        Crs crs = Crs::parse(options.extent->crs, "extent");
        if (!crs && (!of_runways.is_geographic() || could_be_degrees(*area))) crs = of_runways;
        if (crs.is_on_globe() && !crs.same_plane_as(grid_.crs)) {
            area = Transformation(crs, grid_.crs)(*area);
        }
    }
    const Vector2 low = area ? place_of({area->x_min, area->y_min}) : Vector2{HUGE_VAL, HUGE_VAL};
    const Vector2 high = area ? place_of({area->x_max, area->y_max}) : low;
    constexpr double farthest = 500'000;
    if (std::max({std::abs(low.x), std::abs(low.y), std::abs(high.x), std::abs(high.y)}) >
        farthest) {
        throw InputError(
            "`extent` (xmin,xmax,ymin,ymax) reaches over {} km from the runways, which are at "
            "{:.0f},{:.0f} in {}. Check its order and its CRS.",
            farthest / 1000, origin_.x, origin_.y, grid_.crs.name());
    }
    if (low.x > 0 || low.y > 0 || high.x < 0 || high.y < 0) {
        warn("`extent` (xmin,xmax,ymin,ymax) leaves out the middle of the airport.");
    }

    const double size = options.cell_size;
    const auto edge_before = [&](double place) {
        return static_cast<int>(std::floor(place / size + 1e-6));
    };
    const Cell corner{edge_before(low.x), edge_before(-high.y)};
    cells_ = {corner.col, corner.row, std::max(1, -edge_before(-high.x) - corner.col),
              std::max(1, -edge_before(low.y) - corner.row)};
    grid_ = Georeference{0, 0, {origin_.x, size, 0, origin_.y, 0, -size}, grid_.crs}.part(cells_);
}

}  // namespace terracast::risk
