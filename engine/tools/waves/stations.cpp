#include "engine/tools/waves/stations.hpp"

#include <fmt/format.h>

#include "engine/geodesy/longitude.hpp"
#include "engine/io/named_units.hpp"
#include "engine/io/table/number_columns.hpp"
#include "engine/io/table/read_table.hpp"
#include "engine/io/vector/features.hpp"
#include "engine/text.hpp"

namespace terracast::waves {

namespace {

constexpr const char* distance_names = "x|distance";

std::string with_any_unit(const std::string& names) { return "(" + names + ")(_.*)?"; }

io::InputTable read_file(const std::string& path, const std::string& key, const Frame& frame,
                         const io::InputContext& context) {
    const auto is_header = [&](const io::Row& row) {
        return io::has_place_columns(row, context.options) ||
               (!frame.takes_only_map_points &&
                !io::columns_named(row, with_any_unit(distance_names)).empty());
    };
    io::InputTable table =
        io::read_table(path, key, {is_header, "x and y, x and z, lon and lat, or WKT"}, context);
    // With no map, a y is a height, and its header may give a unit.
    const bool is_plain = frame.line == nullptr && table.column(with_any_unit("x")) &&
                          table.column(with_any_unit("y"));
    if (table.is_layer || (!is_plain && io::has_place_columns(table.header, context.options))) {
        io::place_rows(table, frame.line != nullptr ? &frame.line->map() : &frame.section, context);
    }
    return table;
}

/// One of the two ways to read a layer's coordinates.
class Reading {
public:
    Reading(const io::InputTable& table, const Frame& frame, bool is_on_map,
            const Sampling& sampling)
        : table_(&table),
          frame_(&frame),
          is_on_map_(is_on_map),
          sampling_(&sampling),
          moved_(Crs::parse(table.crs, "crs"),
                 is_on_map ? frame.line->map().crs : frame.section.crs) {}

    void add(const io::Row& row, Station station) {
        station.name = table_->name_of(row);
        if (!row.shape) return take(station, {station.x, station.z});
        if (row.shape.dimension() > (*sampling_ ? 1 : 0)) {
            throw table_->bad_row(row,
                                  fmt::format("it must be a point{}. Take its centroid or vertices",
                                              *sampling_ ? " or a line" : ""));
        }
        for (const io::Shape& part : row.shape.parts()) {
            const io::Shape shape = moved_(part.dimension() == 1 ? part.in_short_chords() : part);
            const Coordinates given = part.lines().front().front().at;
            station.x = nodata;
            if (!shape) {
                take(station, given);
            } else if (shape.dimension() == 0) {
                take(placed(station, shape.lines().front().front().at, part.height()), given);
            } else {
                add_line(shape.lines().front(), station, given);
            }
        }
    }

    std::vector<Station> stations;
    io::NameList outside;

private:
    Station placed(Station station, Coordinates at, std::optional<double> height = {}) const {
        if (!is_on_map_) return std::tie(station.x, station.z) = std::pair(at.x, at.y), station;
        if (frame_->line->map().crs.is_geographic()) {
            at.x += turns_between(at.x, frame_->line->place_at(0).x);
        }
        const MeasuredLine::Foot foot = frame_->line->foot_of(at);
        station.x = foot.distance;
        station.offset = foot.offset;
        station.z = height.value_or(station.z);
        return station;
    }

    void add_line(const io::Line& line, Station station, Coordinates given) {
        station.name.clear();
        std::vector<Station> vertices;
        std::vector<double> distances;
        for (const io::Vertex& vertex : line) {
            const Station next = placed(station, vertex.at);
            distances.push_back(vertices.empty()
                                    ? 0
                                    : distances.back() +
                                          std::hypot(next.x - vertices.back().x,
                                                     is_on_map_ ? 0 : next.z - vertices.back().z));
            vertices.push_back(next);
        }
        if (vertices.size() < 2 ||
            std::ranges::none_of(vertices, [&](const Station& each) { return is_near(each); })) {
            return take(vertices.front(), given);
        }
        for (const double distance : (*sampling_)(distances.back())) {
            const auto after =
                std::lower_bound(distances.begin() + 1, distances.end() - 1, distance) -
                distances.begin();
            const double share = distance > distances[after - 1]
                                     ? std::min(1.0, (distance - distances[after - 1]) /
                                                         (distances[after] - distances[after - 1]))
                                     : 0;
            for (const auto member : {&Station::x, &Station::z, &Station::offset}) {
                station.*member =
                    std::lerp(vertices[after - 1].*member, vertices[after].*member, share);
            }
            take(station, {station.x, station.z});
        }
    }

    /// A line may well be drawn from end to end of the section, and a little beyond.
    bool is_near(const Station& station) const {
        const Bounds bounds = frame_->section.bounds(frame_->section.window());
        const double width = bounds.x_max - bounds.x_min;
        return std::abs(station.x - bounds.x_min - width / 2) < 2 * width &&
               station.offset < 2 * width;
    }

    void take(Station station, Coordinates given) {
        if (stations.size() == most_stations) {
            throw InputError("{} gives over {} points.", table_->name, most_stations);
        }
        if (station.name.empty()) {
            station.name = std::to_string(stations.size() + outside.count() + 1);
        }
        const Bounds bounds = frame_->section.bounds(frame_->section.window().grown(1));
        const bool is_too_deep = std::isnan(station.depth) && station.z < bounds.y_min;
        if (station.x >= bounds.x_min && station.x <= bounds.x_max && !is_too_deep &&
            station.offset <= (bounds.x_max - bounds.x_min) / 2) {
            stations.push_back(std::move(station));
        } else {
            outside.add(fmt::format("{} at {:.9g},{:.9g}", station.name, given.x, given.y));
        }
    }

    const io::InputTable* table_;
    const Frame* frame_;
    bool is_on_map_;
    const Sampling* sampling_;
    io::Reprojection moved_;
};

/// Converts a field's values to seconds, or to the section's unit.
double factor_of(const io::InputTable& table, std::size_t column, const std::string& name,
                 double metres_per_unit) {
    const std::string& label = table.header.cells[column];
    if (name == "amplitude") {
        return io::unit_factor(table.name, label, name, {{"|factor", 1}, {"%|percent", 0.01}},
                               "a plain factor and %");
    }
    // unit_factor() takes "in" for the word.
    if (lower_case(label).ends_with("(in)") || lower_case(label).ends_with("[in]") ||
        lower_case(label).ends_with("_in")) {
        return 0.0254 / metres_per_unit;
    }
    if (name == "delay") return io::seconds_in(table.name, label, name);
    return io::unit_factor(table.name, label, name,
                           {{"", metres_per_unit},
                            {"m|met(re|er)s?", 1},
                            {"km", 1000},
                            {"cm", 0.01},
                            {"mm", 1e-3},
                            {"ft|feet", 0.3048},
                            {"inch(es)?", 0.0254}},
                           "m, km, cm, mm, ft and inch") /
           metres_per_unit;
}

/// Returns each row's station as its fields give it.
std::vector<Station> fields_of(const io::InputTable& table, bool is_source,
                               double metres_per_unit) {
    const bool has_shapes = std::ranges::any_of(
        table.rows, [](const io::Row& row) { return static_cast<bool>(row.shape); });
    // On the map, a `height` is more likely that of a mast.
    std::vector<std::pair<std::string, double Station::*>> wanted{
        {has_shapes                         ? "z|elevation"
         : table.column(with_any_unit("y")) ? "y"
                                            : "z|elevation|height",
         &Station::z},
        {"depth", &Station::depth}};
    if (!has_shapes) wanted.emplace_back(distance_names, &Station::x);
    if (is_source) {
        wanted.insert(wanted.end(),
                      {{"amplitude", &Station::amplitude}, {"delay", &Station::delay}});
    }
    std::vector<std::size_t> columns;
    std::vector<double Station::*> members;
    std::vector<double> factors;
    for (const auto& [name, member] : wanted) {
        const std::optional<std::size_t> column = table.column(with_any_unit(name));
        if (!column) continue;
        columns.push_back(*column);
        members.push_back(member);
        factors.push_back(factor_of(table, *column, name, metres_per_unit));
    }
    const io::NumberColumns numbers(table, columns);
    std::vector<Station> stations;
    for (const io::Row& row : table.rows) {
        Station& station = stations.emplace_back(Station{.x = nodata});
        for (std::size_t index = 0; index < columns.size(); ++index) {
            const double value = factors[index] * numbers.at(row, columns[index]);
            const bool may_be_negative =
                members[index] != &Station::depth && members[index] != &Station::delay;
            if (std::abs(value) > 1e15 || (value < 0 && !may_be_negative)) {
                throw table.bad_cell(
                    row, columns[index],
                    may_be_negative ? "must be finite" : "must be finite, and 0 or more");
            }
            if (!std::isnan(value)) station.*members[index] = value;
        }
    }
    return stations;
}

}  // namespace

std::vector<Station> read_stations(const PointsInput& input, const std::string& key,
                                   const Frame& frame, const Sampling& sampling,
                                   const io::InputContext& context) {
    const io::InputTable table =
        io::table_of_points(input, key, [&] { return read_file(input.path, key, frame, context); });
    const std::vector<Station> fields = fields_of(table, key == "sources", frame.metres_per_unit);
    const auto read = [&](bool is_on_map) {
        Reading reading(table, frame, is_on_map, sampling);
        for (std::size_t row = 0; row < fields.size(); ++row, context.progress.poll()) {
            reading.add(table.rows[row], fields[row]);
        }
        return reading;
    };
    // A table has no CRS, and a layer drawn over a section often has a wrong one. So the other
    // reading holds if only that places any point.
    const Crs own = Crs::parse(table.crs, "crs");
    const bool is_on_map =
        frame.line != nullptr && (frame.takes_only_map_points || own.is_on_globe());
    Reading reading = read(is_on_map);
    if (reading.stations.empty() && frame.line != nullptr && !frame.takes_only_map_points) {
        if (Reading other = read(!is_on_map);
            other.outside.count() == 0 || (!is_on_map && !other.stations.empty())) {
            if (is_on_map) {
                context.warn(
                    fmt::format("{} lies far from the section's line, so its coordinates are taken "
                                "as distances and heights.",
                                table.name));
            }
            reading = std::move(other);
        }
    }
    const std::string where =
        is_on_map ? fmt::format(
                        "beyond the ends of the section's line, or far from it. It lies within {}",
                        frame.line->map().describe())
                  : fmt::format("outside the section, which covers {}{}", frame.section.describe(),
                                own.is_on_globe() ? " and keeps no line on the map" : "");
    reading.outside.report(reading.stations.size(), key, where, context.warn);
    if (const double farthest = std::ranges::max(reading.stations, {}, &Station::offset).offset;
        frame.line != nullptr && farthest > frame.line->length() / 20) {
        context.warn(
            fmt::format("`{}` lie up to {:.0f} m beside the section's line, and are moved onto it.",
                        key, farthest));
    }
    return std::move(reading.stations);
}

}  // namespace terracast::waves
