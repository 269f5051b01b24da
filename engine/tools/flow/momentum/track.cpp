#include "engine/tools/flow/momentum/track.hpp"

#include <numbers>

namespace terracast::momentum {

Track::Track(const std::string& source, Bed& bed) : bed_(&bed) {
    const Georeference& grid = bed.grid();
    std::vector<Coordinates> points =
        io::only_line_of(bed.inputs().read_features(source, "path"), "path");
    GroundFrame frame(grid, middle_of(grid.window()));
    const auto lay_out = [&] {
        vertices_ = {{points.front()}};
        for (const Coordinates at : points) {
            const Vertex last = vertices_.back();
            const double metres = frame.metres_between(last.at, at);
            if (metres > 0) vertices_.push_back({at, last.station + metres});
        }
    };
    lay_out();
    std::vector<double> heights;
    constexpr int samples = 256;
    for (int index = 0; vertices_.size() > 1 && index <= samples; ++index) {
        const Coordinates place = place_at(vertices_.back().station * index / samples);
        const double height = height_at(place);
        if (std::isnan(height)) continue;
        heights.push_back(height);
        if (index <= samples / 2 || heights.size() == 1) {
            frame.move_to({grid.cell_under(place).value_or(Cell{})});
        }
    }
    if (heights.empty()) {
        throw InputError(
            "`path` lies off the DEM, or on its nodata. The DEM covers {}. Check the CRS of both.",
            grid.describe());
    }
    metric_ = frame.metric();
    if (heights.back() <= heights.front()) return;
    bed.inputs().context().warn("`path` runs uphill, so it is measured from its last point.");
    std::ranges::reverse(points);
    lay_out();
}

Coordinates Track::place_at(double station) const {
    const auto after = std::ranges::lower_bound(vertices_.begin() + 1, vertices_.end() - 1, station,
                                                {}, &Vertex::station);
    const Vertex& before = *(after - 1);
    const double share = (station - before.station) / (after->station - before.station);
    return {std::lerp(before.at.x, after->at.x, share), std::lerp(before.at.y, after->at.y, share)};
}

double Track::height_at(Coordinates place) {
    const std::optional<Position> position = bed_->grid().position_under(place);
    if (!position) return nodata;
    const auto [cell, offset] = *position;
    const double own = bed_->height_with_barriers_at(cell);
    const auto rise = [&](Cell other) {
        const double height =
            bed_->grid().window().contains(other) ? bed_->height_with_barriers_at(other) : own;
        return std::isnan(height) ? 0 : height - own;
    };
    return own + std::abs(offset.cols) * rise({cell.col + (offset.cols < 0 ? -1 : 1), cell.row}) +
           std::abs(offset.rows) * rise({cell.col, cell.row + (offset.rows < 0 ? -1 : 1)});
}

double Track::station_of(Cell cell) const {
    const auto from_cell = [&](const Vertex& vertex) {
        const Coordinates place = bed_->grid().transform.to_grid(vertex.at);
        return metric_.offset(place.x - cell.col - 0.5, place.y - cell.row - 0.5);
    };
    double nearest = std::numeric_limits<double>::infinity();
    double station = 0;
    GroundOffset start = from_cell(vertices_.front());
    for (std::size_t index = 1; index < vertices_.size(); ++index) {
        const GroundOffset end = from_cell(vertices_[index]);
        const GroundOffset way{end.east - start.east, end.north - start.north};
        const double share = std::clamp(-(start.east * way.east + start.north * way.north) /
                                            (way.east * way.east + way.north * way.north),
                                        0.0, 1.0);
        const double squared = std::pow(start.east + share * way.east, 2) +
                               std::pow(start.north + share * way.north, 2);
        if (squared < nearest) {
            nearest = squared;
            station = std::lerp(vertices_[index - 1].station, vertices_[index].station, share);
        }
        start = end;
    }
    return station;
}

Track::Runout Track::runout_of(const SparseGrid<float>& peak_thickness, double threshold) {
    using Cells = SparseGrid<float>;
    float first = infinity;
    float last = -infinity;
    Cell first_cell;
    Cell last_cell;
    for (const auto& [tile, peaks] : peak_thickness.tiles) {
        const auto [stations, is_new] = stations_.tiles.try_emplace(tile);
        if (is_new) {
            for_each_cell(
                GridView{stations->second.data(), Cells::side, Cells::side}, Cells::cells_of(tile),
                [&](Cell cell, float& station) { station = static_cast<float>(station_of(cell)); });
        }
        for (int index = 0; index < std::ssize(peaks); ++index) {
            if (peaks[index] <= threshold) continue;
            const float station = stations->second[index];
            const Cell cell{tile.col * Cells::side + index % Cells::side,
                            tile.row * Cells::side + index / Cells::side};
            if (station < first) std::tie(first, first_cell) = std::pair(station, cell);
            if (station > last) std::tie(last, last_cell) = std::pair(station, cell);
        }
    }
    if (last < first) return {};
    const auto height_of = [&](double station, Cell cell) {
        const double on_the_line = height_at(place_at(station));
        return std::isnan(on_the_line) ? bed_->height_at(cell) : on_the_line;
    };
    const double drop = height_of(first, first_cell) - height_of(last, last_cell);
    return {last, std::atan2(drop, last - first) * 180 / std::numbers::pi,
            last == static_cast<float>(vertices_.back().station)};
}

Table Track::profile_of(const Outcome& outcome, double density) {
    const double length = vertices_.back().station;
    const double spacing = std::min(metric_.per_col.length(), metric_.per_row.length());
    std::vector<double> stations(
        static_cast<std::size_t>(std::clamp(length / spacing + 2, 2.0, 1e5)));
    for (double index = 0; double& station : stations) {
        station = length * index++ / static_cast<double>(stations.size() - 1);
    }
    const std::vector<Coordinates> places =
        values_of(stations, [&](double each) { return place_at(each); });
    const auto along = [&](const SparseGrid<float>& values) {
        return values_of(places, [&](Coordinates place) {
            const std::optional<Cell> cell = bed_->grid().cell_under(place);
            return cell && !std::isnan(bed_->height_at(*cell)) ? values.at(*cell) : nodata;
        });
    };
    std::vector<float> arrivals = along(outcome.arrival);
    for (float& time : arrivals) time = time > 0 ? std::round(1000 * time) / 1000 : nodata;
    return {{"distance", stations},
            {"x", values_of(places, &Coordinates::x)},
            {"y", values_of(places, &Coordinates::y)},
            {"height",
             values_of(places,
                       [&](Coordinates place) { return static_cast<float>(height_at(place)); })},
            {"peak_thickness", along(outcome.peak_thickness)},
            {"final_thickness", along(outcome.final_thickness)},
            {"peak_speed", along(outcome.peak_speed)},
            {"peak_pressure", along(pressures_of(outcome.peak_speed, density))},
            {"arrival_time", arrivals}};
}

Plot Track::plot_of(const Table& profile) {
    const auto& stations = std::get<std::vector<double>>(profile.front().values);
    const auto curve = [&](std::string_view name, std::string label, std::string colour,
                           bool filled) {
        Curve drawn{std::move(label), std::move(colour), {}, filled};
        const auto& values =
            std::get<std::vector<float>>(std::ranges::find(profile, name, &Column::name)->values);
        for (std::size_t row = 0; row < values.size(); ++row) {
            drawn.points.push_back({stations[row], values[row]});
        }
        return drawn;
    };
    const auto chart = [&](std::string title, std::string unit, std::vector<Curve> curves) {
        double lowest = std::numeric_limits<double>::infinity();
        double highest = -std::numeric_limits<double>::infinity();
        for (const Coordinates point : curves.front().points) {
            lowest = std::fmin(lowest, point.y);
            highest = std::fmax(highest, point.y);
        }
        Axis y = Axis::up_to(std::move(unit), std::max(highest - lowest, 1.0));
        y.low = y.tick * std::floor(lowest / y.tick);
        y.high = std::max(y.low + y.tick, y.tick * std::ceil(highest / y.tick));
        return Chart{std::move(title), Axis::up_to("Distance along the path (m)", stations.back()),
                     y, std::move(curves)};
    };
    return {{chart("Ground", "m", {curve("height", "", "#8c7b6b", true)}),
             chart("Thickness", "m",
                   {curve("peak_thickness", "Peak", "#cc4c02", false),
                    curve("final_thickness", "Final", "#4d1a04", true)}),
             chart("Peak speed", "m/s", {curve("peak_speed", "", "#2171b5", false)})}};
}

}  // namespace terracast::momentum
