// R2's geometry: eight octants of lines, cut into bundles that advance tile by tile.
//
// In an octant, the cell (step, offset) lies `step` cells along the major axis and `offset` across,
// with 0 <= offset <= step. Line number n aims at (reach, n). A cell belongs to the line that
// passes closest to its centre, the outer one in a tie, so neighbouring lines own neighbouring
// cells.
#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/visibility/scene.hpp"

namespace terracast::kernels {

struct Octant {
    Cell along;
    Cell across;

    static constexpr int count = 8;

    static constexpr Octant number(int index) {
        const int along = (index & 2) != 0 ? -1 : 1;
        const int across = (index & 4) != 0 ? -1 : 1;
        return (index & 1) != 0 ? Octant{{0, along}, {across, 0}} : Octant{{along, 0}, {0, across}};
    }

    constexpr bool steps_along_row() const { return along.row == 0; }

    /// The offsets at `step` that belong to this octant. An axis or a diagonal goes to one of the
    /// two octants that share it, and the observer's cell to one of all eight.
    constexpr Span offsets_at(int step) const {
        const bool has_axis = across.col + across.row > 0;
        const bool has_diagonal = !steps_along_row() && (step > 0 || along.row > 0);
        return {has_axis ? 0 : 1, has_diagonal ? step + 1 : step};
    }
};

/// Returns the span of `window` in cells from `origin`, along the direction `unit`.
constexpr Span span_towards(Cell unit, Cell origin, Window window) {
    const Span span = unit.row == 0 ? Span{window.col - origin.col, window.end_col() - origin.col}
                                    : Span{window.row - origin.row, window.end_row() - origin.row};
    return unit.col + unit.row > 0 ? span : Span{1 - span.end, 1 - span.first};
}

/// Indexes a grid by an octant's (step, offset) from the observer, who may stand outside the grid.
template <class T>
struct OctantView {
    constexpr OctantView(GridView<T> grid, Cell observer, Octant octant)
        : OctantView(grid, grid.window(), observer, octant) {}

    constexpr OctantView(GridView<T> grid, const Scene& scene, Octant octant)
        : OctantView(grid, scene.cells, scene.observer, octant) {}

    constexpr OctantView(GridView<T> grid, Window bounds, Cell observer, Octant octant)
        : cells(grid.data),
          origin(observer.row * grid.cols + observer.col),
          along(octant.along.row * grid.cols + octant.along.col),
          across(octant.across.row * grid.cols + octant.across.col),
          steps(span_towards(octant.along, observer, bounds)),
          offsets(span_towards(octant.across, observer, bounds)) {}

    constexpr bool contains(int step, int offset) const {
        return steps.contains(step) && offsets.contains(offset);
    }

    constexpr T& operator()(int step, int offset) const {
        return cells[origin + step * along + offset * across];
    }

    T* cells;
    int origin;
    int along;
    int across;
    Span steps;
    Span offsets;
};

/// Neighbouring lines of one octant, which one thread block or one task follows to their end.
class Bundle {
public:
    static constexpr int tile_steps = 32;

    /// The widest span that tile_offsets() can return, in cells.
    static constexpr int tile_width(int lines) { return lines + tile_steps + 3; }

    static constexpr int count(const Scene& scene, int lines) {
        return Octant::count * divide_up(scene.reach + 1, lines);
    }

    constexpr Bundle(const Scene& scene, int lines, int index)
        : octant_(Octant::number(index % Octant::count)),
          reach_(scene.reach),
          lines_{index / Octant::count * lines,
                 std::min((index / Octant::count + 1) * lines, scene.reach + 1)},
          target_steps_(span_towards(octant_.along, scene.observer, scene.targets)),
          target_offsets_(span_towards(octant_.across, scene.observer, scene.targets)) {
        const bool passes_beside =
            ends_before(std::max(target_steps_.first, 0)) ||
            first_owned(lines_.end, target_steps_.end - 1) <= target_offsets_.first;
        if (passes_beside) target_steps_ = {0, 0};
    }

    constexpr Octant octant() const { return octant_; }
    constexpr Span lines() const { return lines_; }

    /// Whether the bundle has no target left to meet from this step on.
    constexpr bool ends_before(int step) const {
        return step >= target_steps_.end || first_owned(lines_.first, step) >= target_offsets_.end;
    }

    /// The offsets that the tile starting at `first_step` reads: the cells beside its lines, and
    /// one more on each side.
    constexpr Span tile_offsets(int first_step) const {
        return {drift(lines_.first, first_step) - 1,
                drift(lines_.end - 1, first_step + tile_steps - 1) + 3};
    }

    /// The first cell at this step that the bundle's lines own, whether a target or not.
    constexpr int first_owned(int step) const { return first_owned(lines_.first, step); }

    /// The targets at this step that the bundle must write.
    constexpr Span targets_at(int step) const {
        if (!target_steps_.contains(step)) return {};
        const Span owned{first_owned(step), first_owned(lines_.end, step)};
        return overlap(overlap(owned, octant_.offsets_at(step)), target_offsets_);
    }

private:
    constexpr int drift(int line, int step) const {
        return static_cast<int>(std::int64_t{line} * step / reach_);
    }

    /// The least offset whose owner is `line` or beyond. Line 0 owns the observer's cell.
    constexpr int first_owned(int line, int step) const {
        if (line == 0) return 0;
        const std::int64_t twice_reach = 2 * std::int64_t{reach_};
        const std::int64_t border = std::int64_t{step} * (2 * line - 1);
        return std::max(1, static_cast<int>((border + twice_reach - 1) / twice_reach));
    }

    Octant octant_;
    int reach_;
    Span lines_;
    Span target_steps_;
    Span target_offsets_;
};

}  // namespace terracast::kernels
