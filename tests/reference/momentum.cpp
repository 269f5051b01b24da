#include "tests/reference/momentum.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace terracast::reference {

namespace {

constexpr double g = 9.81;
constexpr double film = 1e-3;

using Pair = std::array<double, 2>;

double dot(Pair a, Pair b) { return a[0] * b[0] + a[1] * b[1]; }
double minmod(double a, double b) { return a * b <= 0 ? 0 : (std::abs(a) < std::abs(b) ? a : b); }

struct Column {
    double z = 0;
    Pair slope{};
    double c = 1;
    double cover = 0;
    double h = 0;
    Pair u{};

    // Within a step
    Pair dh{};
    Pair dsurface{};
    std::array<Pair, 2> du{};
    double half_h = 0;
    Pair half_u{};
    bool is_held = false;
    double gain = 0;
    Pair force{};
    double bend = 0;

    double speed_of(Pair velocity) const {
        return std::hypot(velocity[0], velocity[1], dot(velocity, slope));
    }
};

class Solver {
public:
    explicit Solver(const Avalanche& given) : given_(given), size_{given.width, given.height} {
        for (std::size_t index = 0; index < given.depth.size(); ++index) {
            cells_.push_back(
                {.z = given.bed.values[index], .cover = given.cover, .h = given.depth[index]});
        }
        each([&](Column& own, int axis, const Column* before, const Column* after) {
            const double apart = size_[axis] * (before != nullptr && after != nullptr ? 2 : 1);
            const double rise =
                (after != nullptr ? after : &own)->z - (before != nullptr ? before : &own)->z;
            own.slope[axis] = given.is_steep ? rise / apart : 0;
            own.c = 1 / std::sqrt(1 + dot(own.slope, own.slope));
        });
    }

    /// Returns the longest next step.
    double step(double dt) {
        each([&](Column& own, int axis, const Column* before, const Column* after) {
            limit(own, axis, before, after);
        });
        for (Column& own : cells_) predict(own, dt / 2);
        each([&](Column& own, int axis, const Column* before, Column* after) {
            if (before == nullptr) exchange(nullptr, &own, axis);
            exchange(&own, after, axis);
        });
        double rate = 1;
        for (Column& own : cells_) rate = std::max(rate, update(own, dt));
        return 0.5 / rate;
    }

    const std::vector<Column>& cells() const { return cells_; }

private:
    template <class Visit>
    void each(Visit visit) {
        const int cols = given_.bed.cols;
        const int rows = given_.bed.rows;
        const auto at = [&](int col, int row) {
            return col < 0 || row < 0 || col >= cols || row >= rows ? nullptr
                                                                    : &cells_[row * cols + col];
        };
        for (int row = 0; row < rows; ++row) {
            for (int col = 0; col < cols; ++col) {
                visit(cells_[row * cols + col], 0, at(col - 1, row), at(col + 1, row));
                visit(cells_[row * cols + col], 1, at(col, row - 1), at(col, row + 1));
            }
        }
    }

    void limit(Column& own, int axis, const Column* before, const Column* after) const {
        own.dh[axis] = own.dsurface[axis] = 0;
        own.du[axis] = {};
        if (before == nullptr || after == nullptr) return;
        if (!given_.is_granular && own.z >= std::max(before->z, after->z) &&
            2 * own.z - before->z - after->z > own.h) {
            return;
        }
        if (!given_.is_granular && own.z <= std::min(before->z, after->z) &&
            before->z + after->z - 2 * own.z > own.h / 2 && dot(own.u, own.u) < g * own.h) {
            return;
        }
        own.dh[axis] = minmod(own.h - before->h, after->h - own.h);
        own.dsurface[axis] =
            minmod(own.z + own.h - before->z - before->h, after->z + after->h - own.z - own.h);
        const double rise = minmod(own.z - before->z, after->z - own.z);
        own.dsurface[axis] =
            own.dh[axis] +
            std::clamp(
                own.dsurface[axis] - own.dh[axis],
                std::max(std::min(rise, 0.0) - own.h / 2, 2 * std::min(own.z - before->z, 0.0)),
                std::min(std::max(rise, 0.0) + own.h / 2, 2 * std::max(after->z - own.z, 0.0)));
        if (before->h <= film || after->h <= film) return;
        for (const int part : {0, 1}) {
            own.du[axis][part] =
                minmod(own.u[part] - before->u[part], after->u[part] - own.u[part]);
        }
    }

    Pair with_friction(const Column& own, Pair velocity, double h, double weight, double dt) const {
        const double speed = own.speed_of(velocity);
        const double left = speed - given_.mu * own.c * weight * dt;
        if (left <= 1e-9 * dt) return {};
        const double d = own.c * std::max(h, film);
        const double drag =
            g / (given_.xi * d) + g * given_.manning * given_.manning / std::pow(d, 4.0 / 3);
        const double share = 2 * left / (1 + std::sqrt(1 + 4 * drag * left * dt)) / speed;
        return {share * velocity[0], share * velocity[1]};
    }

    void predict(Column& own, double dt) const {
        own.half_h = own.h;
        Pair velocity = own.u;
        for (const int axis : {0, 1}) {
            const double ratio = dt / size_[axis];
            if (own.h > film) {
                own.half_h -= ratio * (own.u[axis] * own.dh[axis] + own.h * own.du[axis][axis]);
            }
            velocity[axis] -= ratio * g * own.c * own.c * own.dsurface[axis];
            for (const int part : {0, 1}) {
                velocity[part] -= ratio * own.u[axis] * own.du[axis][part];
            }
        }
        own.half_h = std::max(own.half_h, 0.0);
        own.half_u = own.h > film ? with_friction(own, velocity, own.half_h, g, dt) : Pair{};
        own.is_held = given_.mu > 0 && own.u == Pair{} && own.half_u == Pair{};
        own.gain = own.bend = 0;
        own.force = {};
    }

    struct Face {
        double h = 0;
        double surface = 0;
        Pair u{};
        double c = 1;
    };

    static Face face_of(const Column& own, int axis, double half) {
        const double h = own.half_h + half * own.dh[axis];
        return {std::max(h, 0.0),
                own.z + own.half_h + half * own.dsurface[axis] - std::min(h, 0.0),
                {own.half_u[0] + half * own.du[axis][0], own.half_u[1] + half * own.du[axis][1]},
                own.c};
    }

    /// Changes the depth h above a step and its velocity u, towards the step, so that they carry
    /// the whole column's discharge. Returns the momentum that this takes.
    static double cross_step(double column, Pair upper, double gravity, double& h, double& u) {
        const auto [upper_h, upper_u] = upper;
        const double head =
            h - upper_h + (u > 0 ? (u * u - upper_u * upper_u) / 2 : u * (u - upper_u)) / gravity;
        // The linear Riemann problem between the two depths, and the same wave from the depth h.
        const double deep = std::sqrt(gravity * column);
        const double shallow = std::sqrt(gravity * h);
        const double star =
            (shallow * column * u + deep * upper_h * upper_u + deep * shallow * head) /
            (deep + shallow);
        const double discharge = star + shallow / deep * (column * u - star);
        if (discharge <= 0) {
            u = std::max(discharge / h, -shallow);
            return 0;
        }
        const double energy = h + u * u / (2 * gravity);
        const double critical = std::sqrt(gravity * std::pow(2 * energy / 3, 3));
        const double passed = std::min(discharge, critical);
        h = energy * (1 + 2 * std::cos(2 * std::asin(passed / critical) / 3)) / 3;
        return passed * (passed / h - std::exchange(u, passed / h));
    }

    void exchange(Column* first, Column* second, int axis) const {
        Face left = first != nullptr ? face_of(*first, axis, 0.5) : face_of(*second, axis, -0.5);
        Face right = second != nullptr ? face_of(*second, axis, -0.5) : left;
        if (first == nullptr) left.u[axis] *= -1;
        if (second == nullptr) right.u[axis] *= -1;
        const double sill = std::max(left.surface - left.h, right.surface - right.h);
        Pair h{std::max(left.surface - sill, 0.0), std::max(right.surface - sill, 0.0)};
        Pair u{left.u[axis], right.u[axis]};
        const double gravity = g * (left.c * left.c + right.c * right.c) / 2;
        Pair impact{std::max(left.h - 4 * h[0], 0.0) * std::pow(std::max(u[0], 0.0), 2),
                    std::max(right.h - 4 * h[1], 0.0) * std::pow(std::min(u[1], 0.0), 2)};
        const bool is_shut =
            first == nullptr || second == nullptr || (first->is_held && second->is_held);
        const int lower = left.h - h[0] > right.h - h[1] ? 0 : 1;
        const double way = 1 - 2 * lower;
        const double column = lower == 0 ? left.h : right.h;
        const double blocked = column - h[lower];
        const double arriving = way * column * u[lower];
        const bool is_weir = !given_.is_granular && !is_shut &&
                             blocked > (given_.manning > 0 ? 0.01 : 0.25) * column &&
                             h[lower] > (given_.manning > 0 ? film : 0.25) &&
                             u[lower] * u[lower] < gravity * h[lower];
        if (is_weir) {
            double towards = way * u[lower];
            impact[lower] -=
                cross_step(column, {h[1 - lower], way * u[1 - lower]}, gravity, h[lower], towards);
            u[lower] = way * towards;
        }
        const Pair a{std::sqrt(gravity * h[0]), std::sqrt(gravity * h[1])};
        double low = std::min(u[0] - a[0], u[1] - a[1]);
        double high = std::max(u[0] + a[0], u[1] + a[1]);
        const double margin = std::min(a[0], a[1]) / 2;
        low = std::min({low, (low - margin) / 2, 0.0});
        high = std::max({high, (high + margin) / 2, 0.0});
        const auto hll = [&](Pair flux, Pair amount) {
            return high > low
                       ? (high * flux[0] - low * flux[1] + low * high * (amount[1] - amount[0])) /
                             (high - low)
                       : 0;
        };
        const Pair q{h[0] * u[0], h[1] * u[1]};
        const Pair pressure{gravity * h[0] * h[0] / 2, gravity * h[1] * h[1] / 2};
        const double momentum = hll({q[0] * u[0] + pressure[0], q[1] * u[1] + pressure[1]}, q);
        if (is_weir) {
            impact[lower] += blocked * std::sqrt(gravity / column) * (arriving - way * hll(q, h));
        }
        const auto push_on = [&](int side) {
            const double share = is_shut && h[0] + h[1] > 0 ? 2 * h[side] / (h[0] + h[1]) : 1;
            return (share * (momentum - pressure[side]) + impact[side]) / size_[axis];
        };
        if (first != nullptr) first->force[axis] -= push_on(0);
        if (second != nullptr) second->force[axis] += push_on(1);
        if (is_shut) return;

        const double mass = hll(q, h) / size_[axis];
        if ((mass > 0 ? first : second)->h <= film) return;
        const Pair upwind = mass > 0 ? left.u : right.u;
        const auto receive = [&](Column& own, const Column& other, double inflow) {
            own.gain += inflow;
            own.force[1 - axis] += inflow * upwind[1 - axis];
            own.bend += inflow * (dot(upwind, own.slope) - dot(upwind, other.slope)) / 2;
        };
        receive(*first, *second, -mass);
        receive(*second, *first, mass);
    }

    double update(Column& own, double dt) const {
        const double wanted = given_.entrainment_rate * own.speed_of(own.half_u) * dt / own.c;
        const double taken = own.c * own.half_h > 0.1 ? std::min(wanted, own.cover) : 0;
        own.cover -= taken;
        const double h = own.h + dt * own.gain + taken;
        Pair velocity{};
        double falling = 0;
        for (const int axis : {0, 1}) {
            const double pull = own.c * own.c * g * own.dsurface[axis] / size_[axis];
            const double force =
                own.force[axis] - own.half_h * pull - own.c * own.c * own.bend * own.slope[axis];
            velocity[axis] = (own.h * own.u[axis] + dt * force) / h;
            falling += std::abs(pull) / size_[axis];
        }
        own.u = h > film ? with_friction(own, velocity, h, std::max(0.0, g + own.bend / h), dt)
                         : Pair{};
        own.h = h;
        if (h <= film) return 0;
        const double wave = std::sqrt(g * h * (1 + own.c * own.c) / 2);
        const double rate =
            (std::abs(own.u[0]) + wave) / size_[0] + (std::abs(own.u[1]) + wave) / size_[1];
        return rate / 2 + std::sqrt(rate * rate / 4 + falling);
    }

    Avalanche given_;
    Pair size_;
    std::vector<Column> cells_;
};

}  // namespace

std::vector<double> depths_after(const Avalanche& avalanche, double seconds) {
    Solver solver(avalanche);
    double dt = 1e-6;
    while (seconds > 1e-9) {
        seconds -= dt;
        dt = std::min(solver.step(dt), seconds);
    }
    std::vector<double> depths(solver.cells().size());
    std::ranges::transform(solver.cells(), depths.begin(), &Column::h);
    return depths;
}

}  // namespace terracast::reference
