#include "kernels/waves/transducers.hpp"

#include <cmath>

namespace terracast::kernels::waves {

namespace {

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

double Transducers::density_at(const leapfrog::Node& face) const {
    return medium_->density_at(scheme_->layout.medium.local(face.cell), face.plane - Elastic::vx);
}

Weight Transducers::weight(int field, Cell cell, double value) const {
    const Window inside = scheme_->layout.medium;
    return {{Elastic::stage_of(field), field, {cell.col + inside.col, cell.row + inside.row}},
            value};
}

Weights Transducers::weights_of(int field, std::span<const Share> shares, double factor) const {
    Weights weights;
    for (const auto [cell, value] : shares) weights.push_back(weight(field, cell, value));
    return scaled(weights, factor);
}

/// The velocity along a straight free surface lies half a cell inside. No shear stress acts there,
/// so its change across the surface is minus that of the other velocity along it.
Weights Transducers::velocity(Place place, int axis) const {
    const int field = Elastic::vx + axis;
    const Vicinity vicinity(*medium_, place, /*prefers_solid=*/true);
    if (const std::vector<Share> smooth = vicinity.fitted(field); !smooth.empty()) {
        return weights_of(field, smooth);
    }
    const std::vector<Share> shares = vicinity.bilinear(field);
    Weights own = weights_of(field, shares);
    double inside = axis == 0 ? -place.rows : -place.cols;
    for (const auto [cell, share] : shares) {
        inside += share * ((axis == 0 ? cell.row : cell.col) + 0.5);
        if (medium_->at(cell).vs == 0 ||
            medium_->at({cell.col + 1 - axis, cell.row + axis}).vs == 0) {
            return own;
        }
    }
    if (own.empty() || std::abs(inside) < 1e-5) return own;
    const auto other = [&](double by) {
        return weights_of(
            Elastic::vy - axis,
            vicinity.bilinear(Elastic::vy - axis, {axis == 0 ? by : 0, axis == 1 ? by : 0}),
            2 * by * inside);
    };
    const Weights before = other(-0.5);
    const Weights after = other(0.5);
    return before.empty() || after.empty() ? own : own + after + before;
}

Weights Transducers::derivatives(Place place, bool is_curl) const {
    // At a surface the corners are dead, so the curl is that of the nearest ones inside.
    const int field = is_curl ? Elastic::sxy : Elastic::sxx;
    const Vicinity vicinity(*medium_, place, /*prefers_solid=*/true);
    std::vector<Share> around = vicinity.interpolating(field);
    for (const Place way : {Place{0, 1}, Place{0, -1}, Place{1, 0}, Place{-1, 0}}) {
        if (around.empty()) around = vicinity.bilinear(field, way);
    }
    Weights weights;
    double sum = 0;
    for (const auto [cell, share] : around) {
        const auto [col, row] = cell;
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
    // On a bed, the pressure is the water's.
    const Vicinity vicinity(*medium_, place, /*prefers_solid=*/quantity != Quantity::pressure);
    const auto stress = [&](int field, double factor) {
        return weights_of(field, vicinity.interpolating(field),
                          factor * scheme_->speeds.greatest_impedance);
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
    // On a bed, an explosion lies in the water, and so may change places with a hydrophone.
    const Vicinity vicinity(*medium_, place, /*prefers_solid=*/xx != zz || xz != 0);
    Weights shear = weights_of(Elastic::sxy, vicinity.interpolating(Elastic::sxy), -xz);
    // A fluid would hold a shear stress for ever, so it takes only the pressure.
    std::erase_if(shear, [&](const Weight& each) {
        const Cell cell = scheme_->layout.medium.local(each.node.cell);
        return std::ranges::any_of(std::array{0, 1, 2, 3}, [&](int corner) {
            const Material beside = medium_->at({cell.col + corner % 2, cell.row + corner / 2});
            return !beside.is_void() && beside.vs == 0;
        });
    });
    const auto normal = [&](int field, double own) {
        Weights weights = weights_of(field, vicinity.interpolating(field));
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
