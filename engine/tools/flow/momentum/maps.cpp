#include "engine/tools/flow/momentum/maps.hpp"

#include "engine/execution/executors/tiles.hpp"
#include "engine/io/vector/contour.hpp"

namespace terracast::momentum {

namespace {

Window cropped(Window results, const SparseGrid<float>& reached) {
    const Window common = overlap(results, reached.window_above(0));
    return common.empty() ? Window::of({results.col, results.row}) : common;
}

}  // namespace

Rasters::Rasters(Run& run, Scenario& scenario, const SparseGrid<float>& reached)
    : bed_(&scenario.bed()),
      results_(scenario.options().crop ? cropped(scenario.results(), reached) : scenario.results()),
      grid_(bed_->grid().part(results_)) {
    if (scenario.results() != bed_->grid().window() &&
        overlap(results_, reached.window_above(0)).empty()) {
        run.warn()("The flow does not reach `extent`, so the rasters are empty.");
    }
}

void Rasters::add(io::RasterSink* sink, int band, const SparseGrid<float>& values,
                  float (*shown)(float)) {
    if (sink != nullptr) bands_.push_back({sink, band, &values, shown});
}

void Rasters::write(Progress& progress) const {
    const Tiling pieces{results_, 8 * block_side, 2 * block_side};
    for (int index = 0; !bands_.empty() && index < pieces.size(); ++index) {
        const Grid<float> heights = bed_->heights_on(pieces[index]);
        for (const Band& band : bands_) {
            Grid<float> cells = band.values->dense(pieces[index]);
            std::ranges::transform(cells.view().cells(), heights.view().cells(), cells.view().data,
                                   [&](float value, float height) {
                                       if (std::isnan(height)) return nodata;
                                       return band.shown != nullptr ? band.shown(value) : value;
                                   });
            band.sink->put(band.number, results_.local(pieces[index]), std::as_const(cells).view(),
                           progress);
            progress.poll();
        }
    }
}

io::Shape outline_of(const SparseGrid<std::uint8_t>& marks, const Georeference& grid,
                     Progress& progress) {
    const Window window = marks.window_above(0);
    if (window.empty()) return {};
    const Grid<std::uint8_t> cells = marks.dense(window);
    return io::outline_of(cells.view(), grid.part(window).transform, progress);
}

SparseGrid<std::uint8_t> cells_above(const SparseGrid<float>& values, double threshold) {
    SparseGrid<std::uint8_t> marks;
    marks.merge(values, [&](int /*none*/, float value) -> std::uint8_t {
        return value > threshold ? 1 : 0;
    });
    return marks;
}

Features zones_of(const Outcome& outcome, const std::vector<double>& levels, Scenario& scenario,
                  Progress& progress) {
    const MomentumOptions& options = scenario.options();
    const bool by_pressure = options.material == Material::snow;
    SparseGrid<float> intensity = outcome.peak_discharge;
    intensity.merge(outcome.peak_thickness, std::ranges::max);
    if (by_pressure) intensity = pressures_of(outcome.peak_speed, density_of(options));
    std::vector<SparseGrid<std::uint8_t>> zones(levels.size() + 1);
    outcome.peak_thickness.for_each([&](Cell cell, float peak) {
        if (peak > options.threshold) {
            zones[std::ranges::upper_bound(levels, intensity.at(cell)) - levels.begin()][cell] = 1;
        }
    });

    std::vector<int> numbers;
    std::vector<double> areas;
    std::vector<io::Shape> shapes;
    for (int zone = 0; zone < std::ssize(zones); ++zone) {
        if (zones[zone].tiles.empty()) continue;
        numbers.push_back(zone);
        areas.push_back(scenario.bed().area_where(zones[zone], std::identity()));
        shapes.push_back(outline_of(zones[zone], scenario.bed().grid(), progress));
    }
    const auto lower = [&](int zone) { return zone == 0 ? 0 : levels[zone - 1]; };
    const auto upper = [&](int zone) {
        return zone < std::ssize(levels) ? levels[zone] : std::nan("");
    };
    const auto label = [&](int zone) {
        const std::string_view unit = by_pressure ? "kPa" : "m or m2/s";
        if (zone == std::ssize(levels)) return fmt::format("{:g} {} and over", lower(zone), unit);
        return fmt::format("{:g} to {:g} {}", lower(zone), upper(zone), unit);
    };
    return {{{"zone", numbers},
             {"level", values_of(numbers, lower)},
             {"next_level", values_of(numbers, upper)},
             {"label", values_of(numbers, label)},
             {"area_m2", areas}},
            shapes,
            scenario.bed().grid().crs.wkt()};
}

}  // namespace terracast::momentum
