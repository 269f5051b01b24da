#include "engine/io/vector/points.hpp"

#include <cmath>
#include <utility>

#include "engine/io/vector/features.hpp"
#include "engine/io/vector/line_walk.hpp"
#include "kernels/core/parallel.hpp"

namespace terracast::io {

namespace {

/// Returns the total length of all lines in ground metres, measured along their chords.
double length_of_lines(const InputTable& table, const Reprojection& moved,
                       const Georeference& dem) {
    std::optional<LineWalk> walk;
    double metres = 0;
    for (const Row& row : table.rows) {
        const Shape shape = row.shape && row.shape.dimension() == 1 ? moved(row.shape) : Shape();
        if (!shape) continue;
        if (!walk) walk.emplace(dem, 1);
        for (const Line& line : shape.lines()) metres += walk->length_of(line);
    }
    return metres;
}

}  // namespace

InputTable table_of_points(const PointsInput& input, const std::string& parameter,
                           const std::function<InputTable()>& read_file) {
    InputTable table =
        input.points.empty()
            ? read_file()
            : InputTable{.name = fmt::format("`{}`", parameter),
                         .crs = Crs::parse(input.points.back().crs, parameter).wkt()};
    for (int number = 0; const Point& point : input.points) {
        table.rows.push_back({++number, {}, Shape::point(point.at)});
    }
    if (table.rows.empty()) throw InputError("{} is empty.", table.name);
    for (const char* const name : {"id", "label", "name"}) {
        const std::vector<std::size_t> found = columns_named(table.header, name);
        if (!found.empty()) table.names = found.front();
    }
    for (const Row& row : table.rows) table.check_name(row, table.name_of(row));
    return table;
}

void NameList::report(std::size_t kept, std::string_view parameter, std::string_view why,
                      const Warn& warn) const {
    if (count_ == 0) return;
    if (kept == 0) throw InputError("All of `{}` lie {}: {}.", parameter, why, names_);
    warn(fmt::format("Left out {} of `{}`, {}: {}.", count_, parameter, why, names_));
}

void NameList::add(const std::string& name) {
    constexpr int most_named = 10;
    if (named_ <= most_named) {
        names_ += (named_ > 0 ? "; " : "") + (named_ < most_named ? name : "and more");
    }
    ++named_;
    ++count_;
}

PlacedPoints::PlacedPoints(const PointsInput& input, std::string parameter, const Georeference& dem,
                           Window within, const InputContext& context,
                           std::optional<double> spacing)
    : parameter_(std::move(parameter)),
      warn_(context.warn),
      input_table_(table_of_points(
          input, parameter_, [&] { return read_features(input.path, parameter_, dem, context); })) {
    const Reprojection moved = reprojection_to(dem, input_table_, warn_);
    if (const double count = spacing ? length_of_lines(input_table_, moved, dem) / *spacing : 0;
        count > max_points) {
        throw InputError(
            "`{}` would give about {:.0f} million points, and the limit is {}. Set a wider "
            "`spacing`.",
            parameter_, count / 1e6, max_points / 1'000'000);
    }
    std::optional<LineWalk> walk;
    NameList outside;
    int number = 0;
    for (int feature = 0; feature < std::ssize(input_table_.rows); ++feature) {
        Row& row = input_table_.rows[feature];
        const Shape given = std::exchange(row.shape, {});
        const int dimension = given ? given.dimension() : 0;
        if (dimension > (spacing ? 1 : 0)) {
            throw input_table_.bad_row(
                row, fmt::format("it is a {}, and must be a point{}. Take its centroid or vertices",
                                 dimension == 1 ? "line" : "polygon", spacing ? " or a line" : ""));
        }
        const Shape shape = moved(dimension == 1 ? given.in_short_chords() : given);
        const auto next_name = [&] {
            if (++number > max_points) {
                throw InputError("`{}` gives over {} points.", parameter_, max_points);
            }
            context.progress.poll();
            const std::string_view own = input_table_.name_of(row);
            return own.empty() ? std::to_string(number) : std::string(own);
        };
        bool is_named = false;  // A line is named once, however many of its points are left out.
        const auto take = [&](Coordinates at) {
            std::string name = next_name();
            const std::optional<Position> place = dem.position_under(at);
            if (place && within.contains(place->cell)) {
                points_.push_back(
                    {number, feature, std::move(name), at, place->cell, place->offset});
                return;
            }
            if (std::exchange(is_named, true) && dimension == 1) return outside.add_unnamed();
            const Bounds as_given = given.bounds();
            const bool is_single =
                as_given.x_min == as_given.x_max && as_given.y_min == as_given.y_max;
            outside.add(fmt::format("{} at {:.9g},{:.9g}", name, is_single ? as_given.x_min : at.x,
                                    is_single ? as_given.y_min : at.y));
        };

        if (!shape) {
            outside.add(next_name() + (given
                                           ? fmt::format(" at {:.9g},{:.9g}", given.bounds().x_min,
                                                         given.bounds().y_min)
                                           : " with no position"));
            continue;
        }
        for (const Line& line : shape.lines()) {
            if (line.size() == 1 || !spacing) {
                take(line.front().at);
                continue;
            }
            if (!walk) walk.emplace(dem, *spacing);
            walk->along(line, take);
        }
    }
    if (walk && walk->is_mostly_starts()) {
        warn_(
            fmt::format("Most lines of `{}` are shorter than `spacing`, and each has a point at "
                        "its start. Merge the lines to space the points evenly.",
                        parameter_));
    }
    outside.report(
        points_.size(), parameter_,
        fmt::format("outside {}, which covers {}", within == dem.window() ? "the DEM" : "`extent`",
                    dem.part(within).describe()),
        warn_);
}

Window PlacedPoints::enclosing_window() const {
    Window window = Window::of(points_.front().cell);
    for (const PlacedPoint& point : points_) window = enclosing(window, Window::of(point.cell));
    return window;
}

std::vector<int> PlacedPoints::indices_in(Window window) const {
    return parallel::compact(static_cast<int>(points_.size()),
                             [&](int index) { return window.contains(points_[index].cell); });
}

void PlacedPoints::move(std::size_t index, Position to, const Georeference& dem) {
    PlacedPoint& point = points_.at(index);
    point.at = dem.coordinates_of(to);
    point.cell = to.cell;
    point.offset = to.offset;
}

void PlacedPoints::keep_on_ground(std::span<const float> heights) {
    NameList on_nodata;
    std::vector<PlacedPoint> kept;
    kept.reserve(points_.size());
    for (auto height = heights.begin(); PlacedPoint& point : points_) {
        if (std::isnan(*height++)) {
            on_nodata.add(point.name);
        } else {
            kept.push_back(std::move(point));
        }
    }
    points_ = std::move(kept);
    on_nodata.report(points_.size(), parameter_, "on nodata in the DEM", warn_);
}

}  // namespace terracast::io
