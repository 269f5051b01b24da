#include "engine/tools/flow/barriers.hpp"

#include <algorithm>

#include "engine/io/named_units.hpp"
#include "engine/io/table/number_columns.hpp"
#include "engine/io/vector/features.hpp"
#include "engine/io/vector/rasterize.hpp"

namespace terracast::slide {

namespace {

/// Pads the bounds slightly, since a line along a cell's edge would otherwise have no width.
Bounds grown(Bounds area) {
    constexpr double slack = 0.01;
    return {area.x_min - slack, area.x_max + slack, area.y_min - slack, area.y_max + slack};
}

}  // namespace

Barriers::Barriers(const SlideOptions& options, const io::InputGrid& inputs)
    : dem_(inputs.grid()), warn_(inputs.context().warn) {
    if (options.barriers.empty() && options.barrier_height) {
        throw InputError("`barrier_height` needs `barriers`.");
    }
    if (options.barriers.empty()) return;
    lines_ = inputs.read_features(options.barriers, "barriers");
    const auto is_off_dem = [&](const io::Row& row) {
        return !row.shape || dem_.window_touching(grown(row.shape.bounds())).empty();
    };
    if (const auto first = std::ranges::find_if(lines_.rows, is_off_dem);
        first != lines_.rows.end()) {
        warn_(fmt::format("{}: left out {} with no place on the DEM, the first in row {}.",
                          lines_.name, std::ranges::count_if(lines_.rows, is_off_dem),
                          first->number));
    }
    if (options.barrier_height) {
        heights_.assign(lines_.rows.size(), *options.barrier_height);
        return;
    }
    const std::size_t column =
        lines_.required("height", "a field height, or else set `barrier_height`");
    io::check_unit(lines_.name, lines_.header.cells[column], "m");
    const io::NumberColumns numbers(lines_, {column});
    for (const io::Row& row : lines_.rows) {
        const double height = numbers.at(row, column);
        if (std::isnan(height) || height < 0 || height > 1000) {
            throw lines_.bad_cell(row, column, "must be from 0 to 1000 m above the ground");
        }
        heights_.push_back(height);
    }
}

void Barriers::raise(GridView<double> surface, GridView<const double> source,
                     Progress& progress) const {
    if (lines_.name.empty()) return;
    const Grid<float> heights = io::rasterize_lines(lines_, heights_, dem_, progress);
    if (std::ranges::max(heights.view().cells()) == 0) {
        warn_(fmt::format("`barriers` raise no cell within {}. Check their CRS and heights.",
                          dem_.describe()));
    }
    bool lifts_source = false;
    for_each_cell(heights.view(), dem_.window(), [&](Cell cell, float height) {
        surface[cell] += height;
        lifts_source = lifts_source || (height > 0 && source[cell] > 0);
    });
    if (!lifts_source) return;
    warn_(
        "`barriers` touch cells of `source`, whose mass then starts on their crest and can spill "
        "over. Move them a cell away.");
}

}  // namespace terracast::slide
