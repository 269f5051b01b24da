#include "kernels/waves/transducers.hpp"

#include <cmath>
#include <numbers>

namespace terracast::kernels::waves {

namespace {

/// The cells on each side of a place that a fit takes.
constexpr int fit_reach = 3;

double fit_weight(Place offset) {
    return std::exp(-(offset.cols * offset.cols + offset.rows * offset.rows) / fit_reach);
}

Cell cell_of(Place place) {
    return {static_cast<int>(std::floor(place.cols + 1e-6)),
            static_cast<int>(std::floor(place.rows + 1e-6))};
}

/// Where a field lies within its cell.
constexpr Place place_in_cell(int field) {
    return {field == Elastic::vx || field == Elastic::sxy ? 1 : 0.5,
            field == Elastic::vy || field == Elastic::sxy ? 1 : 0.5};
}

Weights scaled(Weights weights, double factor) {
    for (Weight& each : weights) each.value *= factor;
    std::erase_if(weights, [](const Weight& each) { return each.value == 0; });
    return weights;
}

Weights operator+(Weights a, const Weights& b) {
    a.insert(a.end(), b.begin(), b.end());
    return a;
}

}  // namespace

bool Transducers::is_live(int field, Cell cell) const {
    const auto filled = [&](int cols, int rows) {
        return medium_->at({cell.col + cols, cell.row + rows}).is_void() ? 0 : 1;
    };
    if (field == Elastic::sxy) {
        return filled(0, 0) + filled(1, 0) + filled(0, 1) + filled(1, 1) >= 3;
    }
    return filled(0, 0) + filled(field == Elastic::vx ? 1 : 0, field == Elastic::vy ? 1 : 0) > 0;
}

double Transducers::density_at(const leapfrog::Node& face) const {
    return medium_->density_at(scheme_->layout.medium.local(face.cell), face.plane - Elastic::vx);
}

Weight Transducers::weight(int field, Cell cell, double value) const {
    const Window inside = scheme_->layout.medium;
    return {{Elastic::stage_of(field), field, {cell.col + inside.col, cell.row + inside.row}},
            value};
}

/// The weights of the live nodes add up to 1.
Weights Transducers::bilinear(Place place, int field) const {
    // A place on a line of nodes must not depend on rounding, and one on a surface has nodes on its
    // two sides.
    const auto split = [](double at) {
        const double first = std::floor(at + 1e-6);
        return std::pair(static_cast<int>(first), at - first > 1e-6 ? at - first : 0);
    };
    const auto [col, across] = split(place.cols - place_in_cell(field).cols);
    const auto [row, down] = split(place.rows - place_in_cell(field).rows);
    Weights weights;
    double sum = 0;
    for (const Cell way : {Cell{0, 0}, Cell{1, 0}, Cell{0, 1}, Cell{1, 1}}) {
        const Cell cell{col + way.col, row + way.row};
        const double share =
            (way.col == 0 ? 1 - across : across) * (way.row == 0 ? 1 - down : down);
        if (share == 0 || !is_live(field, cell)) continue;
        weights.push_back(weight(field, cell, share));
        sum += share;
    }
    // A dead corner is a shear stress of 0, as a free surface has.
    return field == Elastic::sxy || weights.empty() ? weights : scaled(weights, 1 / sum);
}

/// Whether a place lies at a free surface that follows neither the rows nor the columns.
bool Transducers::is_on_staircase(Place place) const {
    const auto differ = [&](Window around, Cell way) {
        for (Cell cell{0, around.row}; cell.row < around.end_row() - way.row; ++cell.row) {
            for (cell.col = around.col; cell.col < around.end_col() - way.col; ++cell.col) {
                if (medium_->at(cell).is_void() !=
                    medium_->at({cell.col + way.col, cell.row + way.row}).is_void()) {
                    return true;
                }
            }
        }
        return false;
    };
    const Window own = Window::of(cell_of(place));
    return (differ(own.grown(1), {1, 0}) || differ(own.grown(1), {0, 1})) &&
           differ(own.grown(fit_reach), {1, 0}) && differ(own.grown(fit_reach), {0, 1});
}

/// The solid cells that a fit takes: those on the place's side of any crack.
std::vector<Cell> Transducers::body_around(Place place) const {
    const Window around = Window::of(cell_of(place)).grown(fit_reach);
    std::vector<Cell> body;
    const auto join = [&](Cell cell) {
        if (around.contains(cell) && medium_->at(cell).vs > 0 &&
            std::ranges::count(body, cell) == 0) {
            body.push_back(cell);
        }
    };
    for (const Place way : {Place{1, 1}, Place{-1, 1}, Place{1, -1}, Place{-1, -1}}) {
        if (body.empty()) {
            join(cell_of({place.cols + 2e-6 * way.cols, place.rows + 2e-6 * way.rows}));
        }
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

/// A staircase lies up to half a cell from its slope, and the motion along a surface changes by a
/// tenth in that depth. So a place as near as that is moved onto the smooth slope, where the body
/// has half of the fit's weight.
Place Transducers::on_smooth_slope(Place place, std::span<const Cell> body) const {
    double mass = 0;
    Place inwards;
    bool has_step = false;
    for (const Cell cell : body) {
        const Place offset{cell.col + 0.5 - place.cols, cell.row + 0.5 - place.rows};
        const double left_out = medium_->share_left_out(cell);
        const double own = fit_weight(offset) * (1 - left_out);
        has_step = has_step || left_out > 0;
        mass += own;
        inwards = {inwards.cols + own * offset.cols, inwards.rows + own * offset.rows};
    }
    const double whole = std::numbers::pi * fit_reach;
    const double depth = (mass / whole - 0.5) * std::sqrt(whole);
    const double length = std::hypot(inwards.cols, inwards.rows);
    if (!has_step || depth > 0.5 || length < 1) return place;
    const double by = std::max(depth, -0.5) / length;
    return {place.cols - by * inwards.cols, place.rows - by * inwards.rows};
}

/// The nodes of a staircase scatter by several percent around the motion of the smooth slope, so a
/// plane is fitted to them by least squares. Returns nothing if there are too few.
Weights Transducers::fitted(Place place, int field) const {
    const std::vector<Cell> body = body_around(place);
    place = on_smooth_slope(place, body);

    // Each cell gives its two faces, so a face on the surface counts half, as its mass does.
    const int down = field == Elastic::vy ? 1 : 0;
    Weights weights;
    std::vector<Place> offsets;
    double sum = 0;
    Place mean;
    for (const Cell cell : body) {
        for (const Cell face : {cell, Cell{cell.col - 1 + down, cell.row - down}}) {
            const Place offset{face.col + place_in_cell(field).cols - place.cols,
                               face.row + place_in_cell(field).rows - place.rows};
            const double share = fit_weight(offset);
            weights.push_back(weight(field, face, share));
            offsets.push_back(offset);
            sum += share;
            mean = {mean.cols + share * offset.cols, mean.rows + share * offset.rows};
        }
    }
    mean = {mean.cols / sum, mean.rows / sum};
    double xx = 0;
    double xy = 0;
    double yy = 0;
    for (auto each = weights.begin(); Place& offset : offsets) {
        offset = {offset.cols - mean.cols, offset.rows - mean.rows};
        const double share = (each++)->value /= sum;
        xx += share * offset.cols * offset.cols;
        xy += share * offset.cols * offset.rows;
        yy += share * offset.rows * offset.rows;
    }
    const double determinant = xx * yy - xy * xy;
    if (determinant < 0.02) return {};
    const Place pull{(yy * mean.cols - xy * mean.rows) / determinant,
                     (xx * mean.rows - xy * mean.cols) / determinant};
    for (auto offset = offsets.begin(); Weight& each : weights) {
        each.value *= 1 - pull.cols * offset->cols - pull.rows * offset->rows;
        ++offset;
    }
    return weights;
}

/// The velocity along a straight free surface lies half a cell inside. No shear stress acts there,
/// so its change across the surface is minus that of the other velocity along it.
Weights Transducers::velocity(Place place, int axis) const {
    const int field = Elastic::vx + axis;
    if (Weights smooth = is_on_staircase(place) ? fitted(place, field) : Weights();
        !smooth.empty()) {
        return smooth;
    }
    Weights own = bilinear(place, field);
    double inside = axis == 0 ? -place.rows : -place.cols;
    for (const auto& [node, share] : own) {
        const Cell cell = scheme_->layout.medium.local(node.cell);
        inside += share * ((axis == 0 ? cell.row : cell.col) + 0.5);
        if (medium_->at(cell).vs == 0 ||
            medium_->at({cell.col + 1 - axis, cell.row + axis}).vs == 0) {
            return own;
        }
    }
    if (own.empty() || std::abs(inside) < 1e-5) return own;
    const auto other = [&](double by) {
        return bilinear({place.cols + (axis == 0 ? by : 0), place.rows + (axis == 1 ? by : 0)},
                        Elastic::vy - axis);
    };
    const Weights before = other(-0.5);
    const Weights after = other(0.5);
    return before.empty() || after.empty() ? own
                                           : own + scaled(after, inside) + scaled(before, -inside);
}

Weights Transducers::derivatives(Place place, bool is_curl) const {
    // At a surface the corners are dead, so the curl is that of the nearest ones inside.
    const int field = is_curl ? Elastic::sxy : Elastic::sxx;
    Weights around = bilinear(place, field);
    for (const Place way : {Place{0, 1}, Place{0, -1}, Place{1, 0}, Place{-1, 0}}) {
        if (around.empty()) {
            around = bilinear({place.cols + way.cols, place.rows + way.rows}, field);
        }
    }
    Weights weights;
    double sum = 0;
    for (const auto& [node, share] : around) {
        const auto [col, row] = scheme_->layout.medium.local(node.cell);
        sum += share;
        weights = weights + (is_curl ? Weights{weight(Elastic::vy, {col + 1, row}, -share),
                                               weight(Elastic::vy, {col, row}, share),
                                               weight(Elastic::vx, {col, row + 1}, share),
                                               weight(Elastic::vx, {col, row}, -share)}
                                     : Weights{weight(Elastic::vx, {col, row}, share),
                                               weight(Elastic::vx, {col - 1, row}, -share),
                                               weight(Elastic::vy, {col, row}, share),
                                               weight(Elastic::vy, {col, row - 1}, -share)});
    }
    return scaled(weights, 1 / (sum * scheme_->cell_size));
}

Weights Transducers::receiver(Place place, Quantity quantity) const {
    const auto stress = [&](int field, double factor) {
        return scaled(bilinear(place, field), factor * scheme_->speeds.greatest_impedance);
    };
    switch (quantity) {
        case Quantity::vx:
            return velocity(place, 0);
        case Quantity::vz:
            return scaled(velocity(place, 1), -1);
        case Quantity::pressure:
            return stress(Elastic::sxx, -0.5) + stress(Elastic::syy, -0.5);
        case Quantity::sxx:
            return stress(Elastic::sxx, 1);
        case Quantity::szz:
            return stress(Elastic::syy, 1);
        case Quantity::sxz:
            return stress(Elastic::sxy, -1);
        default:
            return derivatives(place, quantity == Quantity::curl);
    }
}

Weights Transducers::force(Place place, double x, double z) const {
    Weights weights =
        scaled(receiver(place, Quantity::vx), x) + scaled(receiver(place, Quantity::vz), z);
    for (Weight& each : weights) each.value /= density_at(each.node);
    return scaled(weights, scheme_->timing.dt / std::pow(scheme_->cell_size, 2));
}

Weights Transducers::moment(Place place, double xx, double zz, double xz) const {
    Weights shear = scaled(bilinear(place, Elastic::sxy), -xz);
    // A fluid would hold a shear stress for ever, so it takes only the pressure.
    std::erase_if(shear, [&](const Weight& each) {
        const Cell cell = scheme_->layout.medium.local(each.node.cell);
        return std::ranges::any_of(std::array{0, 1, 2, 3}, [&](int corner) {
            const Material beside = medium_->at({cell.col + corner % 2, cell.row + corner / 2});
            return !beside.is_void() && beside.vs == 0;
        });
    });
    const auto normal = [&](int field, double own) {
        Weights weights = bilinear(place, field);
        for (Weight& each : weights) {
            each.value *= medium_->at(scheme_->layout.medium.local(each.node.cell)).vs > 0
                              ? own
                              : (xx + zz) / 2;
        }
        return weights;
    };
    return scaled(normal(Elastic::sxx, xx) + normal(Elastic::syy, zz) + shear,
                  -scheme_->timing.dt /
                      (std::pow(scheme_->cell_size, 2) * scheme_->speeds.greatest_impedance));
}

/// A sheet of force sends equal waves up and down, each with the traction of half of it.
Weights Transducers::plane_wave(bool is_shear, double velocity) const {
    const Window all = scheme_->layout.all;
    const Window inside = scheme_->layout.medium;
    Weights weights;
    for (Cell cell{-inside.col, inside.rows - 1}; cell.col < all.cols - inside.col; ++cell.col) {
        const Material own = medium_->at(cell);
        const double speed = is_shear ? own.vs : -own.vp;
        weights.push_back(weight(is_shear ? Elastic::vx : Elastic::vy, cell, speed));
    }
    return scaled(weights, 2 * velocity * scheme_->timing.dt / scheme_->cell_size);
}

}  // namespace terracast::kernels::waves
