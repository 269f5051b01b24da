// A density's longitudinal and lateral distributions, in one common form that takes few
// exponentials to evaluate.
#pragma once

#include <algorithm>
#include <array>

#include "kernels/risk/location.hpp"

namespace terracast::kernels {

/// A cell is refined, as the mean of `sub_cells` x `sub_cells` samples, if its centre is within the
/// distances below: metres along a path and across it, or from a helipad. See also `origin_reach`.
inline constexpr int sub_cells = 10;
inline constexpr double refined_along = 10'000;
inline constexpr double refined_across = 1'000;
inline constexpr double refined_about_pad = 3'000;

/// The density about a helipad is steep, so cells within 2.5 cells of it take `sub_cells_at_pad`
/// samples a side. It is infinite on the pad, so the probability within a radius of `core_of_pad`
/// cells is spread evenly in all directions.
inline constexpr int sub_cells_at_pad = 40;
inline constexpr double core_of_pad = 0.25;

/// Any s below this counts as a rounded 0, at which a Weibull density may be infinite.
inline constexpr double least_s = 1e-6;

/// One term of the lateral distribution: factor / a * exp(-(t / a)^power) where t / a < cut, with a
/// = scale + growth * s.
struct Term {
    double factor = 1;
    double scale = 1;
    double growth = 0;
    double power = 0;  ///< 0 for a box, which has no exponential.
    double cut = 1;
};

/// A density's distributions, with their constants precomputed. Along the path, ln f = constant +
/// log_power * ln s - decay(s). Across it, the terms are summed.
struct Distributions {
    Along along;
    double log_scale = 0;
    double constant = 0;
    double log_power = 0;

    int term_count = 0;
    std::array<Term, max_across> terms;

    /// The density counts as 0 beyond s = `length`, and beyond t = reach_at(s). There its exponent
    /// is below -64, which leaves under 2e-28 of its peak.
    double length = 0;
    double reach = 0;
    double reach_growth = 0;

    /// A density that is infinite at s = 0 is refined along that line as far as this t: ten times
    /// its widest scale. Otherwise a cell whose centre lay just past the line would be a spike.
    double origin_reach = 0;

    bool is_about_pad = false;
    Vector2 pad;

    static Distributions of(const Density& density);

    constexpr double reach_at(double s) const { return reach + reach_growth * std::max(s, 0.0); }
};

}  // namespace terracast::kernels
