#include "engine/flow/barriers.hpp"

#include <algorithm>

#include "engine/io/burn.hpp"
#include "engine/io/features.hpp"
#include "engine/io/number_columns.hpp"

namespace terracast::slide {

Barriers::Barriers(const SlideOptions& options, Georeference dem, Warn warn, Progress& progress)
    : dem_(std::move(dem)), warn_(std::move(warn)) {
    if (options.barriers.empty()) return;
    lines_ = io::read_features(options.barriers, "barriers", progress);
    io::move_to(dem_.crs, lines_, warn_, progress);
    if (options.barrier_height) {
        heights_.assign(lines_.rows.size(), *options.barrier_height);
        return;
    }
    const std::size_t column =
        lines_.required("height", "a field height, or else set `barrier_height`");
    const io::NumberColumns numbers(lines_, {column});
    for (const io::Row& row : lines_.rows) {
        heights_.push_back(numbers.at(row, column));
        if (heights_.back() >= 0 && heights_.back() <= 1000) continue;
        throw lines_.bad_cell(row, column, "must be from 0 to 1000 m above the ground");
    }
}

void Barriers::raise(GridView<double> surface, Progress& progress) const {
    if (lines_.files.empty()) return;
    const Grid<float> heights = io::burnt_lines(lines_, heights_, dem_, progress);
    if (std::ranges::max(heights.view().cells()) == 0) {
        warn_(fmt::format("`barriers` raise no cell within {}. Check their CRS and heights.",
                          dem_.describe()));
    }
    std::ranges::transform(surface.cells(), heights.view().cells(), surface.data, std::plus());
}

}  // namespace terracast::slide
