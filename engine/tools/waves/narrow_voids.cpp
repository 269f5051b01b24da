#include "engine/tools/waves/narrow_voids.hpp"

#include <cmath>
#include <numeric>
#include <set>

namespace terracast::waves {

void NarrowVoids::add(std::span<const std::vector<Coordinates>> rings, bool is_void, Window cells) {
    for (const std::vector<Coordinates>& ring : rings) {
        for (std::size_t index = 1; index < ring.size(); ++index) {
            for (const int axis : {0, 1}) {
                const auto turned = [&](Coordinates at) {
                    return axis == 0 ? at : Coordinates{at.y, at.x};
                };
                const Coordinates from = turned(ring[index - 1]);
                const Coordinates to = turned(ring[index]);
                const auto line_from = [&](double at) {
                    return static_cast<int>(std::clamp<double>(
                        std::ceil(at - 0.5), 0, axis == 0 ? cells.rows : cells.cols));
                };
                for (int line = line_from(std::min(from.y, to.y));
                     line < line_from(std::max(from.y, to.y)); ++line) {
                    crossings_.push_back(
                        {axis, line,
                         std::lerp(from.x, to.x, (line + 0.5 - from.y) / (to.y - from.y)),
                         static_cast<int>(is_void_.size())});
                }
            }
        }
    }
    is_void_.push_back(is_void);
}

int NarrowVoids::cut(GridView<kernels::waves::Material> cells, bool lie_on_nothing) {
    std::ranges::sort(crossings_);
    std::set<std::array<int, 3>> found;  // The axis, the line and the cell along it
    std::set<int> inside;
    for (std::size_t index = 1; index < crossings_.size(); ++index) {
        const Crossing& start = crossings_[index - 1];
        const Crossing& end = crossings_[index];
        if (inside.erase(start.polygon) == 0) inside.insert(start.polygon);
        // Polygons that share a side may leave a sliver by rounding.
        const bool is_narrow = start.axis == end.axis && start.line == end.line &&
                               end.at - start.at > 1e-3 && std::abs(start.at) < 1e9 &&
                               std::round(start.at) == std::round(end.at);
        if (is_narrow && (inside.empty() ? lie_on_nothing : is_void_[*inside.rbegin()])) {
            found.insert({start.axis, start.line,
                          static_cast<int>(std::floor(std::midpoint(start.at, end.at)))});
        }
    }
    const auto cell_of = [](int axis, int line, int at) {
        return axis == 0 ? Cell{at, line} : Cell{line, at};
    };
    const auto is_empty = [&](Cell cell) {
        return !cells.window().contains(cell) || cells[cell].is_void();
    };
    std::vector<Cell> narrow;
    for (const auto& [axis, line, at] : found) {
        // A line that grazes a round hole has a void on one side only, and needs no cell.
        std::array<bool, 2> goes_on{};
        for (int index = 0; index < 6; ++index) {
            const std::array other{axis, line + index / 3 * 2 - 1, at + index % 3 - 1};
            if (found.contains(other)) goes_on = {true, true};
            if (is_empty(cell_of(axis, other[1], other[2]))) goes_on.at(index / 3) = true;
        }
        if (goes_on[0] && goes_on[1] && !is_empty(cell_of(axis, line, at))) {
            narrow.push_back(cell_of(axis, line, at));
        }
    }
    for (const Cell cell : narrow) cells[cell] = {};
    return static_cast<int>(narrow.size());
}

}  // namespace terracast::waves
