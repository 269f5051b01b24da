#include "kernels/flow/walls.hpp"

#include <cmath>

namespace terracast::kernels {

namespace {

/// The cells at a corner, from the one whose lower right corner it is.
constexpr std::array<Cell, 4> four{{{0, 0}, {1, 0}, {0, 1}, {1, 1}}};

/// A corner of a staircase, and the nearest segment.
struct Corner {
    std::array<double, 2> to_barrier{};  ///< The way to its raised cells, or 0 if it is on no face
    std::array<double, 2> normal{};      ///< Of the segment, towards the barrier
    double gap = 0;                      ///< To the segment, along the normal
    double squared = HUGE_VAL;           ///< The distance to the segment, squared

    bool is_on_face() const { return to_barrier != std::array{0.0, 0.0}; }
    bool is_in_line_with(const Corner& other) const {
        return normal[0] * other.normal[0] + normal[1] * other.normal[1] > 0.8;
    }

    void include(const WallSegment& segment, Cell cell) {
        const double x = segment.start[0] - (cell.col + 1);
        const double y = segment.start[1] - (cell.row + 1);
        const double cols = segment.end[0] - segment.start[0];
        const double rows = segment.end[1] - segment.start[1];
        const double length = std::hypot(cols, rows);
        const double share = std::clamp(-(x * cols + y * rows) / (length * length), 0.0, 1.0);
        const double own = std::pow(x + share * cols, 2) + std::pow(y + share * rows, 2);
        const double side = (cols * to_barrier[1] - rows * to_barrier[0]) / length;
        // A segment raises no cell beyond 2, and its blunt end is no part of its face.
        if (own > 2 * 2 || own >= squared || std::abs(side) < 0.1) return;
        const double scale = std::copysign(1 / length, side);
        normal = {-rows * scale, cols * scale};
        gap = x * normal[0] + y * normal[1];
        squared = own;
    }
};

Grid<Corner> corners_on(Window window, GridView<const float> raised,
                        std::span<const WallSegment> segments) {
    Grid<Corner> corners(window.cols, window.rows, Corner{});
    std::vector<Cell> on_faces;
    const Window with_four{window.col, window.row, window.cols - 1, window.rows - 1};
    for_each_cell(corners.view(), window, [&](Cell cell, Corner& corner) {
        for (const Cell way : four) {
            const Cell beside{cell.col + way.col, cell.row + way.row};
            if (!with_four.contains(cell) || !(raised[window.local(beside)] > 0)) continue;
            corner.to_barrier[0] += way.col - 0.5;
            corner.to_barrier[1] += way.row - 0.5;
        }
        if (corner.is_on_face()) on_faces.push_back(cell);
    });
    if (on_faces.empty()) return corners;
    for (const WallSegment& segment : segments) {
        const auto [left, right] = std::minmax(segment.start[0], segment.end[0]);
        const auto [top, bottom] = std::minmax(segment.start[1], segment.end[1]);
        if (segment.start == segment.end || right < window.col - 3 || left > window.end_col() + 3) {
            continue;
        }
        for (auto cell = std::ranges::lower_bound(on_faces, top - 4, {}, &Cell::row);
             cell != on_faces.end() && cell->row < bottom + 2; ++cell) {
            corners[window.local(*cell)].include(segment, *cell);
        }
    }
    return corners;
}

/// Whether a free cell at a corner touches another wall too. A shift into it could close such a
/// cell, whose mass would then gather speed without moving.
bool is_cramped(const Grid<Corner>& corners, GridView<const float> raised, Cell cell) {
    for (const Cell out : four) {
        const Cell beside{cell.col + out.col, cell.row + out.row};
        for (const Cell back : four) {
            const Corner& other = corners[{beside.col - back.col, beside.row - back.row}];
            if (raised[beside] == 0 && other.is_on_face() &&
                !corners[cell].is_in_line_with(other)) {
                return true;
            }
        }
    }
    return false;
}

/// The smooth face lies at the mean gap of the nearby corners, so it takes no room from the flow,
/// and a barrier along the grid stays as it is.
double shift_of(const Grid<Corner>& corners, Cell cell) {
    constexpr int reach = Walls::reach - 2;
    const Corner& own = corners[cell];
    double sum = 0;
    double weights = 0;
    for (int row = -reach; row <= reach; ++row) {
        for (int col = -reach; col <= reach; ++col) {
            const Corner& other = corners[{cell.col + col, cell.row + row}];
            if (!own.is_in_line_with(other)) continue;
            const double weight = std::max(reach - std::hypot(col, row), 0.0);
            sum += weight * (own.gap - other.gap);
            weights += weight;
        }
    }
    // No corner of a straight staircase is further off than half a diagonal.
    return weights > 0 ? std::clamp(sum / weights, -0.7, 0.7) : 0;
}

}  // namespace

Walls::Walls(Window window, GridView<const float> raised, std::span<const WallSegment> segments)
    : height(window.cols, window.rows, 0.0F) {
    for (const int axis : {0, 1}) {
        shift[axis] = {window.cols, window.rows, 0.0F};
    }
    const Grid<Corner> corners = corners_on(window.grown(reach), raised, segments);
    for_each_cell(height.view(), window.local(window), [&](Cell cell, float& above) {
        const Cell wider{cell.col + reach, cell.row + reach};
        const Corner& own = corners[wider];
        double by = own.is_on_face() ? shift_of(corners, wider) : 0;
        if (by < 0 && is_cramped(corners, raised, wider)) by = 0;
        for (const int axis : {0, 1}) {
            shift[axis][cell] = static_cast<float>(by * own.normal[axis]);
        }
        for (int index = 0; index < 9; ++index) {
            above = std::max(above, raised[{wider.col + index % 3 - 1, wider.row + index / 3 - 1}]);
        }
        if (raised[wider] > 0) above = nodata;
    });
}

}  // namespace terracast::kernels
