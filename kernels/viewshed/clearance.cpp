#include "kernels/viewshed/clearance.hpp"

#include <cmath>
#include <tuple>

#include "kernels/viewshed/tasks.hpp"

namespace terracast::kernels {

namespace {

/// Lines are followed from the end that sorts first, whichever way they are asked for.
bool is_reversed(const SightLine& line) {
    return std::tie(line.from.cell.row, line.from.cell.col) >
           std::tie(line.to.cell.row, line.to.cell.col);
}

/// One of the grids that lie below each other in `all`.
template <class T>
GridView<T> plane(GridView<T> all, int rows, int index) {
    return {all.row(index * rows), all.cols, rows};
}

float if_found(float value) { return std::isinf(value) ? nodata : value; }

}  // namespace

std::vector<Clearance> clearances(const Stage& stage, std::span<const SightLine> lines,
                                  Progress& progress) {
    constexpr int cols = 32;
    const int rows = divide_up(static_cast<int>(lines.size()), cols);
    Grid<float> given(cols, 7 * rows, nodata);
    for (std::size_t index = 0; index < lines.size(); ++index) {
        auto [from, to, drop] = lines[index];
        if (is_reversed(lines[index])) std::swap(from, to);
        const auto whole = [](int value) { return static_cast<float>(value); };
        for (int which = 0;
             const float value : {whole(from.cell.col), whole(from.cell.row), from.height,
                                  whole(to.cell.col), whole(to.cell.row), to.height, drop}) {
            plane(given.view(), rows, which++).data[index] = value;
        }
    }

    Grid<float> found(cols, 4 * rows);
    const Mirror<const float> given_there(stage.device(), given.view());
    const Mirror<float> found_there(stage.device(), found.view());
    const auto in = [&](int which) { return plane(given_there.view(), rows, which); };
    const auto out = [&](int which) { return plane(found_there.view(), rows, which); };
    const ClearanceTask task{stage.ground(),
                             stage.terrain(),
                             {in(0), in(1), in(2)},
                             {in(3), in(4), in(5)},
                             in(6),
                             out(0),
                             out(1),
                             out(2),
                             out(3)};
    fill_on(stage.device(), task,
            {{0, 0, cols, rows}, std::max(task.ground.cols, task.ground.rows)}, progress);
    found_there.fetch();

    std::vector<Clearance> results(lines.size());
    for (std::size_t index = 0; index < lines.size(); ++index) {
        const auto value = [&](int which) {
            return if_found(plane(found.view(), rows, which).data[index]);
        };
        results[index] = {value(0), value(1), is_reversed(lines[index]) ? 1 - value(3) : value(2)};
    }
    return results;
}

}  // namespace terracast::kernels
