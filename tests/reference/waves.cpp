#include "tests/reference/waves.hpp"

namespace terracast::reference {

Body::Body(int cols, int rows, double cell_size, const std::function<Material(int, int)>& material)
    : cols_(cols),
      rows_(rows),
      size_(cell_size),
      density_(index_of(2, -4, -4)),
      velocity_(density_.size()),
      stress_(index_of(3, -4, -4)),
      mu_(stress_.size()),
      lambda_(index_of(1, -4, -4)) {
    for (int index = 0; index < cols * rows; ++index) {
        materials_.push_back(material(index % cols, index / cols));
    }
    for (int row = -1; row < rows; ++row) {
        for (int col = -1; col < cols; ++col) add_cell(col, row);
    }
}

Body::Material Body::at(int col, int row) const {
    return col < 0 || row < 0 || col >= cols_ || row >= rows_ ? Material{}
                                                              : materials_[row * cols_ + col];
}

void Body::add_difference(int stress, int component, std::array<int, 2> before, int axis,
                          bool is_short) {
    const std::array weights = is_short ? std::array{0.0, -1.0, 1.0, 0.0}
                                        : std::array{1.0 / 24, -9.0 / 8, 9.0 / 8, -1.0 / 24};
    --before[axis];
    for (const double weight : weights) {
        strain_.push_back({stress, index_of(component, before[0], before[1]), weight / size_});
        ++before[axis];
    }
}

double Body::mass_of(int col, int row) const {
    double left_out = 0;
    // The eight ways to turn and mirror a step, whose edge lies `count` cells ahead.
    for (int way = 0; way < 8 && at(col, row).vs > 0; ++way) {
        const auto filled = [&](int ahead, int up) {
            std::array by{way % 2 == 0 ? ahead : -ahead, way / 2 % 2 == 0 ? up : -up};
            if (way >= 4) std::swap(by[0], by[1]);
            return at(col + by[0], row + by[1]).density > 0;
        };
        int count = 0;
        while (filled(count, 0) && filled(count, -1) && !filled(count, 1)) ++count;
        if (count == 0 || count > 12 || filled(count, 0) || !filled(count, -1)) continue;
        left_out = std::max(left_out, count == 1 ? 0.06 : 0.8 / count);
    }
    return at(col, row).density * (1 - left_out);
}

void Body::add_cell(int col, int row) {
    const auto empty = [&](int cols, int rows) { return at(col + cols, row + rows).density == 0; };
    const Material own = at(col, row);
    density_[index_of(0, col, row)] = (mass_of(col, row) + mass_of(col + 1, row)) / 2;
    density_[index_of(1, col, row)] = (mass_of(col, row) + mass_of(col, row + 1)) / 2;
    const double mu = own.density * own.vs * own.vs;
    mu_[index_of(0, col, row)] = mu_[index_of(1, col, row)] = mu;
    lambda_[index_of(0, col, row)] = own.density * own.vp * own.vp - 2 * mu;
    add_difference(index_of(0, col, row), 0, {col - 1, row}, 0, empty(-1, 0) || empty(1, 0));
    add_difference(index_of(1, col, row), 1, {col, row - 1}, 1, empty(0, -1) || empty(0, 1));

    int filled = 0;
    double softness = 0;
    for (const Material each : {own, at(col + 1, row), at(col, row + 1), at(col + 1, row + 1)}) {
        if (each.density == 0) continue;
        ++filled;
        softness += 1 / (each.density * each.vs * each.vs);
    }
    if (filled < 3) return;
    const auto slips = [&](int cols, int rows) { return at(col + cols, row + rows).vs == 0; };
    const int corner = index_of(2, col, row);
    mu_[corner] = filled / softness;
    add_difference(corner, 1, {col, row}, 0,
                   filled < 4 || (slips(-1, 0) && slips(-1, 1)) || (slips(2, 0) && slips(2, 1)));
    add_difference(corner, 0, {col, row}, 1,
                   filled < 4 || (slips(0, -1) && slips(1, -1)) || (slips(0, 2) && slips(1, 2)));
}

std::vector<double> Body::next_velocities(double dt) const {
    std::vector<double> next = velocity_;
    for (const auto [stress, face, weight] : strain_) {
        if (density_[face] > 0) next[face] -= dt * weight * stress_[stress] / density_[face];
    }
    return next;
}

void Body::step(double dt, int col, int row, double moment_rate) {
    velocity_ = next_velocities(dt);
    std::vector<double> rates(stress_.size());
    for (const auto [stress, face, weight] : strain_) rates[stress] += weight * velocity_[face];
    const std::size_t count = lambda_.size();
    for (std::size_t cell = 0; cell < count; ++cell) {
        for (const std::size_t normal : {cell, count + cell}) {
            stress_[normal] += dt * (lambda_[cell] * (rates[cell] + rates[count + cell]) +
                                     2 * mu_[normal] * rates[normal]);
        }
        stress_[2 * count + cell] += dt * mu_[2 * count + cell] * rates[2 * count + cell];
    }
    for (const int normal : {0, 1}) {
        stress_[index_of(normal, col, row)] -= dt * moment_rate / (size_ * size_);
    }
}

double Body::velocity(int axis, int col, int row) const {
    return (velocity_[index_of(axis, col, row)] +
            velocity_[index_of(axis, col - 1 + axis, row - axis)]) /
           2;
}

double Body::energy(double dt) const {
    const std::vector<double> next = next_velocities(dt);
    double twice = 0;
    for (std::size_t face = 0; face < next.size(); ++face) {
        twice += density_[face] * velocity_[face] * next[face];
    }
    const std::size_t count = lambda_.size();
    const auto stored = [](double stress, double modulus) {
        return modulus > 0 ? stress * stress / modulus : 0;
    };
    for (std::size_t cell = 0; cell < count; ++cell) {
        twice += stored((stress_[cell] + stress_[count + cell]) / 2, lambda_[cell] + mu_[cell]) +
                 stored((stress_[cell] - stress_[count + cell]) / 2, mu_[cell]) +
                 stored(stress_[2 * count + cell], mu_[2 * count + cell]);
    }
    return twice * size_ * size_ / 2;
}

}  // namespace terracast::reference
