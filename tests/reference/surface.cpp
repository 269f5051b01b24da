#include "tests/reference/surface.hpp"

#include <algorithm>

namespace terracast::reference {

namespace {

/// For places on or near the grid, and several times as fast as std::floor.
int whole_below(double place) { return static_cast<int>(place + 1e5) - 100'000; }

/// Sines and cosines have rounding errors of their own.
double snapped(double place) {
    const double nearest = whole_below(place + 0.5);
    return std::abs(place - nearest) < 1e-7 ? nearest : place;
}

/// Unlike std::lerp, it is NaN if either is.
double mixed(double from, double to, double share) { return from + share * (to - from); }

struct Surface {
    const Heights& heights;
    int apron;
    const Heights* bare = nullptr;

    double at(int col, int row) const {
        if (apron == 0) return heights.at(col, row);
        const int inner_col = std::clamp(col, 0, heights.cols - 1);
        const int inner_row = std::clamp(row, 0, heights.rows - 1);
        const bool is_near =
            std::abs(col - inner_col) <= apron && std::abs(row - inner_row) <= apron;
        return is_near ? heights.at(inner_col, inner_row) : std::nan("");
    }

    /// On a row or a column of centres.
    double on_side(double col, double row) const {
        const int left = whole_below(col);
        const int top = whole_below(row);
        if (col > left) return mixed(at(left, top), at(left + 1, top), col - left);
        return row > top ? mixed(at(left, top), at(left, top + 1), row - top) : at(left, top);
    }

    /// On a diagonal of a block, whose row changes by `down` for each column. NaN if it is no wall.
    double on_wall(double col, double row, int down) const {
        const int left = whole_below(col);
        const int start = whole_below(row - down * (col - left) + 0.5);
        const double first = at(left, start);
        const double second = at(left + 1, start + down);
        const auto stands_out = [&](auto height, double by) {
            const auto is_lower = [&](double other) {
                return height(left, start) > other + by &&
                       height(left + 1, start + down) > other + by;
            };
            return is_lower(height(left + 1, start)) && is_lower(height(left, start + down));
        };
        const auto top = [&](int x, int y) { return at(x, y); };
        const auto cover = [&](int x, int y) { return at(x, y) - Surface{*bare, apron}.at(x, y); };
        const bool is_wall = stands_out(top, 0) || (bare != nullptr && stands_out(cover, 1.0 / 64));
        return is_wall && col != left ? mixed(first, second, col - left) : std::nan("");
    }

    /// Whether a straight piece is beyond the grid for good.
    bool has_left(Waypoint from, Waypoint to, double col, double row) const {
        return (to.col > from.col ? col > heights.cols + 1 : col < -2) ||
               (to.row > from.row ? row > heights.rows + 1 : row < -2);
    }

    /// Adds the crossings of the lines on which `cols * col + rows * row` is a whole number.
    void cross(Waypoint from, Waypoint to, int cols, int rows, std::vector<Crossing>& found) const {
        const double start = snapped(cols * from.col + rows * from.row);
        const double end = snapped(cols * to.col + rows * to.row);
        const int step = end > start ? 1 : -1;
        const auto first = static_cast<int>(step > 0 ? std::floor(start) : std::ceil(start)) + step;
        for (int line = first; step * line <= step * end; line += step) {
            const double share = (line - start) / (end - start);
            const double col = snapped(mixed(from.col, to.col, share));
            const double row = snapped(mixed(from.row, to.row, share));
            if (has_left(from, to, col, row)) return;
            const bool is_diagonal = cols != 0 && rows != 0;
            const double height = is_diagonal ? on_wall(col, row, -rows) : on_side(col, row);
            if (std::isnan(height)) continue;
            const auto side = cols != 0 ? Crossing::Over::column : Crossing::Over::row;
            found.push_back({is_diagonal ? Crossing::Over::wall : side,
                             mixed(from.metres, to.metres, share), height});
        }
    }

    std::vector<Crossing> along(const std::vector<Waypoint>& path) const {
        std::vector<Crossing> found;
        found.reserve(1024);
        for (std::size_t next = 1; next < path.size(); ++next) {
            for (const auto& [cols, rows] : {std::pair{1, 0}, {0, 1}, {1, 1}, {1, -1}}) {
                cross(path[next - 1], path[next], cols, rows, found);
            }
        }
        return found;
    }
};

}  // namespace

std::vector<Crossing> crossings_along(const Heights& heights, const std::vector<Waypoint>& path) {
    return Surface{heights, 0}.along(path);
}

std::vector<Crossing> crossings_between(const Heights& heights, const std::vector<Waypoint>& path,
                                        const Heights* bare) {
    std::vector<Crossing> found = Surface{heights, 1, bare}.along(path);
    std::erase_if(found,
                  [&](const Crossing& each) { return each.metres > path.back().metres - 1e-4; });
    return found;
}

double ground_height(const Heights& heights, double col, double row) {
    const int left = whole_below(col);
    const int top = whole_below(row);
    const double across = col - left;
    for (const int flip : {0, 1}) {
        // Turned so that the diagonal runs from (0, 0) to (1, 1).
        const auto at = [&](int x, int y) { return heights.at(left + x, top + (y ^ flip)); };
        const double down = std::abs(flip - (row - top));
        if (std::isnan(Surface{heights, 0}.on_wall(left + 0.5, top + 0.5, 1 - 2 * flip))) continue;
        return at(0, 0) + std::min(across * (at(1, 0) - at(0, 0)) + down * (at(1, 1) - at(1, 0)),
                                   down * (at(0, 1) - at(0, 0)) + across * (at(1, 1) - at(0, 1)));
    }
    double sum = 0;
    double weights = 0;
    for (const double x : {std::floor(col), std::floor(col) + 1}) {
        for (const double y : {std::floor(row), std::floor(row) + 1}) {
            const double height = heights.at(static_cast<int>(x), static_cast<int>(y));
            if (std::isnan(height)) continue;
            const double weight = (1 - std::abs(col - x)) * (1 - std::abs(row - y));
            sum += weight * height;
            weights += weight;
        }
    }
    return sum / weights;
}

}  // namespace terracast::reference
