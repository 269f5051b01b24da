#include "engine/terrain/landscape.hpp"

#include <algorithm>
#include <cmath>

#include "engine/geodesy/ground_frame.hpp"

namespace terracast {

namespace {

/// Rounded from the CPU kernel times in docs/performance.md.
constexpr double cpu_seconds_per_ray = 50e-9;

}  // namespace

Landscape::Landscape(Run& run, const DemOptions& options)
    : run_(&run),
      dem_(options.input, {}, run.warn(), run.progress()),
      globe_(grid()),
      targets_(options.extent ? grid().window_of(*options.extent, "extent", run.warn())
                              : grid().window()) {}

Landscape::Landscape(Run& run, const OutlookOptions& options)
    : Landscape(run, static_cast<const DemOptions&>(options)) {
    outlook_ = &options;
}

void Landscape::require_place() const {
    if (!grid().crs.is_on_globe()) {
        throw InputError(
            "The Sun's position needs the DEM's latitude and longitude, and {} has {}. Assign its "
            "CRS with `crs`, such as EPSG:32633.",
            dem_.name(), grid().crs ? "only a local CRS" : "no CRS");
    }
    if (std::abs(grid().crs.ellipsoid().equatorial_radius / 6'378'137 - 1) > 0.01) {
        throw InputError("The Sun and the air are modelled for the Earth, and {} is in {}.",
                         dem_.name(), grid().crs.name());
    }
}

Coordinates Landscape::place_of(Cell cell) const {
    if (const std::optional<Coordinates> place = globe_.degrees_at(cell.col, cell.row)) {
        return *place;
    }
    throw InputError(
        "The raster's coordinates, {}, do not fit its CRS. Assign the right one with `crs`.",
        grid().describe());
}

void Landscape::plan(Demand demand) {
    const double reach = outlook_ != nullptr ? outlook_->max_distance.value_or(infinity) : 0;
    const GroundFrame frame(grid(), middle_of(targets_));
    ground_ = std::isinf(reach) ? grid().window() : globe_.window_around(targets_, reach);

    const auto bytes_of = [](Window window, std::size_t each) {
        return static_cast<std::size_t>(window.size()) * each;
    };
    const std::size_t grid_bytes = bytes_of(targets_, sizeof(float));
    const auto returned = std::ranges::count_if(demand.rasters, &RasterOutput::in_memory);
    const std::int64_t bands = std::min<std::int64_t>(demand.bands, io::max_bands);
    std::ranges::copy(dem_.files(), std::back_inserter(demand.files));
    run_->plan({.input_files = std::move(demand.files),
                .reach = ground_,
                .results = targets_,
                .bands = demand.bands,
                .returned_bytes = grid_bytes * static_cast<std::size_t>(returned * bands),
                .work = {bytes_of(ground_, sizeof(float)) + kernels::maxima_bytes(ground_) +
                             bytes_of(globe_.nodes_for(targets_), sizeof(kernels::SiteNode)) +
                             grid_bytes * static_cast<std::size_t>(demand.grids) + demand.bytes,
                         cpu_seconds_per_ray * demand.rays},
                .to_shrink = demand.to_shrink + (outlook_ != nullptr
                                                     ? "set a smaller `extent` and a `max_distance`"
                                                     : "set a smaller `extent`")});
    frame.check_straight_lines(ground_, reach, run_->warn());
}

void Landscape::read(Progress& progress, std::int64_t more_units, io::PlacedPoints* points) {
    progress.expect(ground_.size() + more_units);
    heights_ = {ground_.cols, ground_.rows};
    dem_.read({ground_.col, ground_.row}, heights_.view(), progress);
    if (points != nullptr) points->keep_on_ground(heights_.view(), ground_);
    statistics_ = io::Statistics::of(heights_.view(), ground_.local(targets_));
    if (statistics_.count == 0) {
        throw InputError("{} has only nodata within {}.", dem_.name(), results().describe());
    }

    nodes_ = globe_.nodes(globe_.nodes_for(targets_), progress);
    if (std::ranges::any_of(nodes_.view().cells(), [](const kernels::SiteNode& node) {
            return std::isnan(node.per_col[0] + node.per_row[0]);
        })) {
        run_->warn()("Part of the DEM lies beyond what its CRS can place, and is left as nodata.");
    }
}

float Landscape::height_at(Cell cell) const {
    return ground_.contains(cell) ? heights_[ground_.local(cell)] : nodata;
}

kernels::Land Landscape::land() const {
    kernels::Land land{.heights = heights_.view(),
                       .sites = globe_.lattice(nodes_.view(), globe_.nodes_for(targets_), ground_),
                       .targets = ground_.local(targets_)};
    if (outlook_ != nullptr) {
        land.max_distance = static_cast<float>(outlook_->max_distance.value_or(infinity));
        land.curvature = outlook_->curvature ? static_cast<float>(1 - outlook_->refraction) : 0;
        land.receiver_height = static_cast<float>(outlook_->receiver_height);
    }
    return land;
}

kernels::Land Landscape::land_at(const io::PlacedPoints& points) {
    std::vector<Cell> cells;
    std::ranges::transform(points.all(), std::back_inserter(cells),
                           [&](const io::PlacedPoint& point) { return ground_.local(point.cell); });
    listed_ = kernels::listed(cells);
    kernels::Land only_there = land();
    only_there.listed = listed_.view();
    return only_there;
}

}  // namespace terracast
