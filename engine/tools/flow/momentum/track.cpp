#include "engine/tools/flow/momentum/track.hpp"

#include <numbers>

namespace terracast::momentum {

Track::Track(const std::string& source, Bed& bed) : bed_(&bed) {
    const Georeference& grid = bed.grid();
    std::vector<Coordinates> points =
        io::only_line_of(bed.inputs().read_features(source, "path"), "path");
    GroundFrame frame(grid, middle_of(grid.window()));
    line_ = {points, frame};
    std::vector<double> heights;
    constexpr int samples = 256;
    for (int index = 0; line_.length() > 0 && index <= samples; ++index) {
        const Coordinates place = line_.place_at(line_.length() * index / samples);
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
    line_ = {points, frame};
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
    const Georeference& grid = bed_->grid();
    return std::clamp(line_.foot_of(grid.coordinates_of({cell}), grid, metric_).distance, 0.0,
                      line_.length());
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
        const double on_the_line = height_at(line_.place_at(station));
        return std::isnan(on_the_line) ? bed_->height_at(cell) : on_the_line;
    };
    const double drop = height_of(first, first_cell) - height_of(last, last_cell);
    return {last, std::atan2(drop, last - first) * 180 / std::numbers::pi,
            last == static_cast<float>(line_.length())};
}

Table Track::profile_of(const Outcome& outcome, double density) {
    const double length = line_.length();
    const double spacing = std::min(metric_.per_col.length(), metric_.per_row.length());
    std::vector<double> stations(
        static_cast<std::size_t>(std::clamp(length / spacing + 2, 2.0, 1e5)));
    for (double index = 0; double& station : stations) {
        station = length * index++ / static_cast<double>(stations.size() - 1);
    }
    const std::vector<Coordinates> places =
        values_of(stations, [&](double each) { return line_.place_at(each); });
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
