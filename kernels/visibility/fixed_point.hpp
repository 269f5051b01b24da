#pragma once

#include <cmath>
#include <cstdint>

namespace terracast::kernels {

/// Converts weights to fixed-point integers, whose sums do not depend on the order. Each is rounded
/// by at most 2^-62 of the total.
class FixedPoint {
public:
    /// Chooses the scale for non-negative weights that add up to `total`.
    explicit FixedPoint(double total) : shift_(total > 0 ? 61 - std::ilogb(total) : 0) {}

    std::uint64_t from(double weight) const {
        return static_cast<std::uint64_t>(std::round(std::ldexp(weight, shift_)));
    }
    double to_weight(std::uint64_t whole) const {
        return std::ldexp(static_cast<double>(whole), -shift_);
    }

private:
    int shift_;
};

}  // namespace terracast::kernels
