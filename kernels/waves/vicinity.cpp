#include "kernels/waves/vicinity.hpp"

#include <cmath>
#include <numbers>

#include "kernels/waves/elastic.hpp"

namespace terracast::kernels::waves {

namespace {

/// A Gaussian weight, which ends `reach` cells from the place.
struct Bell {
    int reach = 0;
    double spread = 0;  ///< Twice the variance

    double at(Place offset) const {
        return std::exp(-(offset.cols * offset.cols + offset.rows * offset.rows) / spread);
    }
};

/// Stresses scatter more than velocities.
constexpr Bell for_velocities{3, 3};
constexpr Bell for_stresses{5, 8};
constexpr Bell for_surface{6, 8};

Cell cell_of(Place place) {
    return {static_cast<int>(std::floor(place.cols + 1e-6)),
            static_cast<int>(std::floor(place.rows + 1e-6))};
}

/// A place on a side or a corner touches several cells.
std::array<Cell, 4> cells_at(Place place) {
    const auto towards = [&](double cols, double rows) {
        return cell_of({place.cols + 2e-6 * cols, place.rows + 2e-6 * rows});
    };
    return {towards(1, 1), towards(-1, 1), towards(1, -1), towards(-1, -1)};
}

/// Where a field lies within its cell.
constexpr Place place_in_cell(int field) {
    return {field == Elastic::vx || field == Elastic::sxy ? 1 : 0.5,
            field == Elastic::vy || field == Elastic::sxy ? 1 : 0.5};
}

/// Changes weights, whose nodes lie at `offsets`, to those of a plane's value at offset 0.
bool fit_plane(std::span<Share> shares, std::span<Place> offsets) {
    double sum = 0;
    Place mean;
    for (auto offset = offsets.begin(); const Share& each : shares) {
        sum += each.value;
        mean = {mean.cols + each.value * offset->cols, mean.rows + each.value * offset->rows};
        ++offset;
    }
    mean = {mean.cols / sum, mean.rows / sum};
    double xx = 0;
    double xy = 0;
    double yy = 0;
    for (auto each = shares.begin(); Place& offset : offsets) {
        offset = {offset.cols - mean.cols, offset.rows - mean.rows};
        const double share = (each++)->value /= sum;
        xx += share * offset.cols * offset.cols;
        xy += share * offset.cols * offset.rows;
        yy += share * offset.rows * offset.rows;
    }
    const double determinant = xx * yy - xy * xy;
    const Place pull{(yy * mean.cols - xy * mean.rows) / determinant,
                     (xx * mean.rows - xy * mean.cols) / determinant};
    for (auto offset = offsets.begin(); Share& each : shares) {
        each.value *= 1 - pull.cols * offset->cols - pull.rows * offset->rows;
        ++offset;
    }
    return determinant >= 0.02;
}

}  // namespace

Vicinity::Vicinity(const Medium& medium, Place place, bool prefers_solid)
    : medium_(&medium), place_(place), is_solid_(prefers_solid) {
    if (std::ranges::none_of(cells_at(place), [&](Cell cell) { return has(cell); })) {
        is_solid_ = !is_solid_;
    }
}

bool Vicinity::has(Cell cell) const {
    const Material material = medium_->at(cell);
    return !material.is_void() && (material.vs > 0) == is_solid_;
}

bool Vicinity::is_live(int field, Cell cell) const {
    const auto filled = [&](int cols, int rows) {
        return has({cell.col + cols, cell.row + rows}) ? 1 : 0;
    };
    if (field == Elastic::sxy) {
        return filled(0, 0) + filled(1, 0) + filled(0, 1) + filled(1, 1) >= 3;
    }
    return filled(0, 0) + filled(field == Elastic::vx ? 1 : 0, field == Elastic::vy ? 1 : 0) > 0;
}

std::vector<Share> Vicinity::bilinear(int field, Place offset) const {
    // A place on a line of nodes must not depend on rounding, and one on a surface has nodes on its
    // two sides.
    const auto split = [](double at) {
        const double first = std::floor(at + 1e-6);
        return std::pair(static_cast<int>(first), at - first > 1e-6 ? at - first : 0);
    };
    const auto [col, across] = split(place_.cols + offset.cols - place_in_cell(field).cols);
    const auto [row, down] = split(place_.rows + offset.rows - place_in_cell(field).rows);
    std::vector<Share> shares;
    double sum = 0;
    for (const Cell way : {Cell{0, 0}, Cell{1, 0}, Cell{0, 1}, Cell{1, 1}}) {
        const Cell cell{col + way.col, row + way.row};
        const double share =
            (way.col == 0 ? 1 - across : across) * (way.row == 0 ? 1 - down : down);
        if (share == 0 || !is_live(field, cell)) continue;
        shares.push_back({cell, share});
        sum += share;
    }
    // A dead corner is a shear stress of 0, as a free surface has.
    for (Share& each : shares) each.value /= field == Elastic::sxy ? 1 : sum;
    return shares;
}

/// Whether the place lies at a solid's surface that follows neither the rows nor the columns.
bool Vicinity::is_on_staircase() const {
    const auto differ = [&](int reach, Cell way) {
        const Window around = Window::of(cell_of(place_)).grown(reach);
        for (Cell cell{0, around.row}; cell.row < around.end_row() - way.row; ++cell.row) {
            for (cell.col = around.col; cell.col < around.end_col() - way.col; ++cell.col) {
                if (has(cell) != has({cell.col + way.col, cell.row + way.row})) return true;
            }
        }
        return false;
    };
    constexpr int reach = for_surface.reach;
    return is_solid_ && (differ(1, {1, 0}) || differ(1, {0, 1})) && differ(reach, {1, 0}) &&
           differ(reach, {0, 1});
}

/// The cells on the place's side of any crack.
std::vector<Cell> Vicinity::body_within(int reach) const {
    const Window around = Window::of(cell_of(place_)).grown(reach);
    std::vector<bool> is_taken(around.size());
    std::vector<Cell> body;
    const auto join = [&](Cell cell) {
        const int index = Tiling{around}.index_of(cell);
        if (!around.contains(cell) || is_taken[index] || !has(cell)) return;
        is_taken[index] = true;
        body.push_back(cell);
    };
    for (const Cell cell : cells_at(place_)) {
        if (body.empty()) join(cell);
    }
    for (std::size_t visited = 0; visited < body.size();) {
        const auto [col, row] = body[visited++];
        for (const Cell next :
             {Cell{col - 1, row}, Cell{col + 1, row}, Cell{col, row - 1}, Cell{col, row + 1}}) {
            join(next);
        }
    }
    return body;
}

/// A staircase lies up to 0.7 cells from its slope, and the motion along a surface changes by a
/// tenth in that depth. So a place as near as that is moved onto the smooth slope, where the body
/// has half of a bell's weight. The lighter steps count a little less.
Place Vicinity::on_smooth_slope() const {
    double mass = 0;
    Place inwards;
    bool has_step = false;
    for (const Cell cell : body_within(for_surface.reach)) {
        const Place offset{cell.col + 0.5 - place_.cols, cell.row + 0.5 - place_.rows};
        const double left_out = medium_->share_left_out(cell);
        const double own = for_surface.at(offset) * (1 - left_out / 3);
        has_step = has_step || left_out > 0;
        mass += own;
        inwards = {inwards.cols + own * offset.cols, inwards.rows + own * offset.rows};
    }
    const double whole = std::numbers::pi * for_surface.spread;
    const double depth = (mass / whole - 0.5) * std::sqrt(whole);
    const double length = std::hypot(inwards.cols, inwards.rows);
    if (!has_step || depth > 0.7 || length < 1) return place_;
    const double by = std::max(depth, -0.7) / length;
    return {place_.cols - by * inwards.cols, place_.rows - by * inwards.rows};
}

std::vector<Share> Vicinity::fitted(int field) const {
    if (!is_on_staircase()) return {};
    const bool is_stress = Elastic::stage_of(field) == 1;
    const Bell bell = is_stress ? for_stresses : for_velocities;
    // The steps themselves carry too little of the stress along the slope.
    const auto is_at_surface = [&](Cell cell) {
        return !has({cell.col - 1, cell.row}) || !has({cell.col + 1, cell.row}) ||
               !has({cell.col, cell.row - 1}) || !has({cell.col, cell.row + 1});
    };
    const Place place = on_smooth_slope();
    const Place within = place_in_cell(field);
    std::vector<Share> shares;
    std::vector<Place> offsets;
    // Each cell gives all its nodes, so a face on the surface counts half, as its mass does.
    for (const Cell cell : body_within(bell.reach)) {
        if (is_stress && is_at_surface(cell)) continue;
        for (Cell node{0, cell.row - (within.rows == 1 ? 1 : 0)}; node.row <= cell.row;
             ++node.row) {
            for (node.col = cell.col - (within.cols == 1 ? 1 : 0); node.col <= cell.col;
                 ++node.col) {
                if (!is_live(field, node)) continue;
                offsets.push_back(
                    {node.col + within.cols - place.cols, node.row + within.rows - place.rows});
                shares.push_back({node, bell.at(offsets.back())});
            }
        }
    }
    return fit_plane(shares, offsets) ? shares : std::vector<Share>();
}

std::vector<Share> Vicinity::interpolating(int field) const {
    std::vector<Share> shares = fitted(field);
    return shares.empty() ? bilinear(field) : shares;
}

}  // namespace terracast::kernels::waves
