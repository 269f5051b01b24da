#include "kernels/waves/medium.hpp"

#include <cmath>

namespace terracast::kernels::waves {

namespace {

/// The tangent of the modulus's phase. That of its half is the decay per radian, 1 / (2 q).
double loss_tangent(double q) { return 4 * q / (4 * q * q - 1); }

}  // namespace

// At that frequency, the modulus is the unrelaxed one times 1 - relaxing (1 - i) / 2.
double Material::relaxing() const {
    return q > 0 ? 2 * loss_tangent(q) / (1 + loss_tangent(q)) : 0;
}

double Material::unrelaxed() const {
    if (q <= 0) return 1;
    const double half = relaxing() / 2;
    return 1 / (std::hypot(1 - half, half) * (1 + 0.25 / (double{q} * q)));
}

/// A step's edge carries no stress along the slope, and the stress returns only as 1 / distance
/// behind it. With all its mass, that part would slow the surface waves by up to 1% at 20 cells.
/// The factors are fitted to Lamb's problem on slopes. The shear stress at the foot of the step
/// holds most of the first cell.
double Medium::share_left_out(Cell cell) const {
    constexpr int reach = 12;
    if (at(cell).vs == 0) return 0;
    double share = 0;
    for (const Cell out : {Cell{0, -1}, Cell{0, 1}, Cell{-1, 0}, Cell{1, 0}}) {
        for (const int way : {-1, 1}) {
            const auto is_void = [&](int along, int up) {
                return at({cell.col + way * along * out.row + up * out.col,
                           cell.row + way * along * out.col + up * out.row})
                    .is_void();
            };
            for (int to_edge = 1; to_edge <= reach && is_void(to_edge - 1, 1) &&
                                  !is_void(to_edge - 1, -1) && !is_void(to_edge, -1);
                 ++to_edge) {
                if (!is_void(to_edge, 0)) continue;
                share = std::max(share, to_edge == 1 ? 0.06 : 0.8 / to_edge);
                break;
            }
        }
    }
    return share;
}

double Medium::density_at(Cell cell, int axis) const {
    const auto moving = [&](Cell each) { return at(each).density * (1 - share_left_out(each)); };
    return (moving(cell) + moving({cell.col + 1 - axis, cell.row + axis})) / 2;
}

Speeds Medium::speeds() const {
    Speeds found;
    double count = 0;
    Material last;
    double slowness = 0;
    for_each_cell(cells.view(), window(), [&](Cell cell, const Material& own) {
        if (own.is_void()) return;
        if (own != last) {
            last = own;
            slowness = 1 / own.slowest();
            found.fastest = std::max(found.fastest, own.vp * std::sqrt(own.unrelaxed()));
            found.slowest = std::min<double>(found.slowest, own.slowest());
            found.greatest_impedance =
                std::max<double>(found.greatest_impedance, own.vp * own.density);
            found.has_losses = found.has_losses || own.q > 0;
        }
        found.mean_slowness += slowness;
        ++count;
        if (own.vs == 0 || own.vs >= found.slowest_at_surface) return;
        for (const Cell way : {Cell{0, -1}, Cell{0, 1}, Cell{-1, 0}, Cell{1, 0}}) {
            if (at({cell.col + way.col, cell.row + way.row}).is_void()) {
                found.slowest_at_surface = own.vs;
            }
        }
    });
    found.mean_slowness /= count;
    return found;
}

}  // namespace terracast::kernels::waves
