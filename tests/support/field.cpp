#include "tests/support/field.hpp"

#include <GeographicLib/AzimuthalEquidistant.hpp>
#include <GeographicLib/Ellipsoid.hpp>
#include <algorithm>
#include <cmath>
#include <numbers>

#include "kernels/core/ground_metric.hpp"
#include "tests/support/on_earth.hpp"

namespace terracast::test {

Field::Field(Grid<float> heights, double cell_size)
    : Field(std::move(heights), {0, cell_size, 0, 0, 0, -cell_size}, "") {}

Field::Field(Grid<float> heights, const GeoTransform& transform, const std::string& crs)
    : heights_(std::move(heights)),
      copy_{heights_.cols(),
            heights_.rows(),
            {heights_.view().cells().begin(), heights_.view().cells().end()}},
      georeference_{heights_.cols(), heights_.rows(), transform, Crs::parse(crs, "crs")},
      globe_(georeference_) {
    const Window all = georeference_.window();
    nodes_ = globe_.nodes(globe_.nodes_for(all), *unwatched_);
    setup = {.heights = heights_.view(),
             .sites = globe_.lattice(nodes_.view(), globe_.nodes_for(all), all),
             .targets = all};
}

void Field::bend_rays() {
    const Window all = georeference_.window();
    setup.bends = globe_.bends(all, all, bends_, *unwatched_);
    setup.longest_ray = std::min(setup.max_distance, static_cast<float>(globe_.span()));
    setup.projection = projection_.emplace(georeference_, *unwatched_, [](auto&&) {}).view_for(all);
    earth_ = std::make_unique<reference::Earth>(earth_under(georeference_));
}

reference::Lookout Field::lookout(Cell cell) const {
    const GeoTransform& map = georeference_.transform;
    GroundMetric metric{{map.x_per_col, map.y_per_col}, {map.x_per_row, map.y_per_row}};
    double radius = 6'371'008.8;
    if (const std::optional<Coordinates> centre = globe_.degrees_at(cell.col, cell.row)) {
        const auto offset = [&](double cols, double rows) {
            const Coordinates to =
                globe_.degrees_at(cell.col + cols, cell.row + rows).value_or(*centre);
            GroundOffset metres;
            GeographicLib::AzimuthalEquidistant().Forward(centre->y, centre->x, to.y, to.x,
                                                          metres.east, metres.north);
            return metres;
        };
        const auto step = [&](double cols, double rows) {
            const GroundOffset ahead = offset(cols / 4, rows / 4);
            const GroundOffset behind = offset(-cols / 4, -rows / 4);
            return GroundOffset{2 * (ahead.east - behind.east), 2 * (ahead.north - behind.north)};
        };
        metric = {step(1, 0), step(0, 1)};
        const auto& earth = GeographicLib::Ellipsoid::WGS84();
        radius = std::sqrt(earth.MeridionalCurvatureRadius(centre->y) *
                           earth.TransverseCurvatureRadius(centre->y));
    }
    const auto& [per_col, per_row] = metric;
    return {&copy_,
            cell.col,
            cell.row,
            per_col.east,
            per_col.north,
            per_row.east,
            per_row.north,
            setup.receiver_height,
            setup.curvature / (2 * radius),
            setup.max_distance,
            earth_.get(),
            std::atan(setup.wall_tangent) * 180 / std::numbers::pi};
}

reference::Place Field::place(Cell cell) const {
    const Coordinates degrees = globe_.degrees_at(cell.col, cell.row).value_or(Coordinates{});
    return {degrees.x, degrees.y, heights_[cell] + setup.receiver_height};
}

std::vector<Cell> Field::sample(int stride) const {
    std::vector<Cell> cells;
    for (int index = 0; index < georeference_.window().size(); index += stride) {
        const Cell cell{index % heights_.cols(), index / heights_.cols()};
        if (!std::isnan(heights_[cell])) cells.push_back(cell);
    }
    return cells;
}

std::vector<Grid<float>> Field::horizons(int directions, Device device) {
    std::vector<Grid<float>> bands;
    kernels::RayCaster ready = caster(device);
    kernels::horizons(
        ready, directions, false, [&](int /*direction*/, auto angles, auto /*metres*/) {
            std::ranges::copy(angles.cells(), bands.emplace_back(blank()).view().data);
        });
    return bands;
}

Grid<float> Field::sky_view(const kernels::SkyViewJob& job, Device device) {
    Grid<float> shares = blank();
    kernels::RayCaster ready = caster(device);
    kernels::sky_view(ready, job, shares.view(), {});
    return shares;
}

HorizonAgreement compare_horizons(const Field& field, const std::vector<Grid<float>>& bands,
                                  int stride, double degrees) {
    constexpr double slack = 1.2e-4;  // degrees
    HorizonAgreement result;
    for (const Cell cell : field.sample(stride)) {
        const reference::Lookout lookout = field.lookout(cell);
        for (std::size_t band = 0; band < bands.size(); ++band) {
            const double azimuth =
                360.0 * static_cast<double>(band) / static_cast<double>(bands.size());
            const double found = bands[band][cell];
            double error = std::abs(found - lookout.horizon(azimuth).angle);
            for (const double turn : {-slack, slack, -slack / 8, slack / 8}) {
                if (error > degrees) {
                    error =
                        std::min(error, std::abs(found - lookout.horizon(azimuth + turn).angle));
                }
            }
            result.worst_degrees = std::max(result.worst_degrees, error);
            if (error <= degrees) continue;
            result.holds = testing::AssertionFailure()
                           << "Cell " << cell.col << ", " << cell.row << " has " << found
                           << " at azimuth " << azimuth << ", and the reference "
                           << lookout.horizon(azimuth).angle;
            return result;
        }
    }
    return result;
}

testing::AssertionResult same_cells(const Grid<float>& a, const Grid<float>& b) {
    const auto [left, right] = std::ranges::mismatch(
        a.view().cells(), b.view().cells(),
        [](float x, float y) { return x == y || (std::isnan(x) && std::isnan(y)); });
    if (left == a.view().cells().end()) return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << "Cell " << left - a.view().cells().begin() << " has " << *left << " and " << *right;
}

}  // namespace terracast::test
