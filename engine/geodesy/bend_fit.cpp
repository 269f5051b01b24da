#include "engine/geodesy/bend_fit.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/rays/max_pyramid.hpp"

namespace terracast {

namespace {

/// The angle, in radians, by which a line of Bend::bounded_metres turns on the grid at most.
constexpr double bounded_turn = 0.4;

/// Returns the error allowed in the series, in metres. Split lines are no more exact than 2 m.
double tolerance_of_series(const GroundMetric& metric) {
    return std::max(2.0, std::min(metric.per_col.length(), metric.per_row.length()) / 16);
}

/// Whether a ray bends by over 1/16 of a cell within one stretch. The ray march takes each stretch
/// as straight, which is too rough where cells are a degree wide.
bool bends_within_a_stretch(const kernels::Bend& bend) {
    const auto bulge = [](const kernels::Bend::Terms& terms) {
        constexpr double steps = kernels::stretch_steps(0);
        return steps * steps / 4 * (std::abs(terms[0]) + std::abs(terms[1]) + std::abs(terms[2]));
    };
    return std::max(bulge(bend.col), bulge(bend.row)) > 1.0 / 16;
}

/// The series' quadratic (Q) and cubic (C) terms at one offset, in ground metres.
struct Terms {
    GroundOffset quadratic;
    GroundOffset cubic;
};

/// Estimates Q and C from samples at plus and minus the offset and its half. Richardson's
/// extrapolation removes the terms of the first and the fourth order.
std::optional<Terms> terms_at(GridOffset way, const TrueOffset& true_offset) {
    Terms terms;
    for (const double share : {1.0, -1.0, 0.5, -0.5}) {
        const std::optional<GroundOffset> at = true_offset({share * way.cols, share * way.rows});
        if (!at) return std::nullopt;
        const bool is_half = std::abs(share) < 1;
        const double even = (is_half ? 16.0 : -1.0) / 6;
        const double odd = (is_half ? -4.0 : 2.0) / (share < 0 ? -3 : 3);
        terms = {{terms.quadratic.east + even * at->east, terms.quadratic.north + even * at->north},
                 {terms.cubic.east + odd * at->east, terms.cubic.north + odd * at->north}};
    }
    return terms;
}

/// Fits the series to samples `metres` away along the row, the column and both diagonals.
std::optional<kernels::Bend> fit_within(double metres, const GroundMetric& metric,
                                        const TrueOffset& true_offset) {
    const double c = metres / metric.per_col.length();
    const double r = metres / metric.per_row.length();
    const std::array<GridOffset, 4> ways{{{c, 0}, {0, r}, {c, r}, {c, -r}}};
    std::array<GridOffset, 4> quadratic;
    std::array<GridOffset, 4> cubic;
    double per_square = 0;  // Largest Q and C, in metres, for a line of 1 m.
    double per_cube = 0;
    for (std::size_t index = 0; index < ways.size(); ++index) {
        const std::optional<Terms> terms = terms_at(ways.at(index), true_offset);
        if (!terms) return std::nullopt;
        const double length = metric.offset(ways.at(index).cols, ways.at(index).rows).length();
        per_square = std::max(per_square, terms->quadratic.length() / std::pow(length, 2));
        per_cube = std::max(per_cube, terms->cubic.length() / std::pow(length, 3));
        quadratic.at(index) = metric.on_grid(terms->quadratic);
        cubic.at(index) = metric.on_grid(terms->cubic);
    }
    const double turn_per_metre = std::max(2 * per_square, std::sqrt(6 * per_cube));
    if (!(turn_per_metre * metres < 0.05)) return std::nullopt;

    const auto series = [&](double GridOffset::* axis) {
        const auto q = [&](int index) { return quadratic.at(index).*axis; };
        const auto k = [&](int index) { return cubic.at(index).*axis; };
        const std::array factors{q(0) / (c * c),
                                 (q(2) - q(3)) / (2 * c * r),
                                 q(1) / (r * r),
                                 k(0) / (c * c * c),
                                 ((k(2) - k(3)) / 2 - k(1)) / (c * c * r),
                                 ((k(2) + k(3)) / 2 - k(0)) / (c * r * r),
                                 k(1) / (r * r * r)};
        kernels::Bend::Terms terms{};
        std::ranges::copy(factors, terms.begin());
        return terms;
    };
    // A line leaves its chord by Q / 4 and by 0.4 C. A metre changes under 0.05% of the seen cells.
    const double slack = std::min({1.0, metric.per_col.length() / 4, metric.per_row.length() / 4});
    kernels::Bend bend{.col = series(&GridOffset::cols),
                       .row = series(&GridOffset::rows),
                       .straight_metres = static_cast<float>(std::min(
                           std::sqrt(4 * slack / per_square), std::cbrt(2.5 * slack / per_cube))),
                       .bounded_metres = static_cast<float>(bounded_turn / turn_per_metre)};
    // With k the turn per metre, bend.hpp's error is L^4 k^3 / 30.
    const double tolerance = tolerance_of_series(metric);
    double longest = std::min(std::pow(30 * tolerance / std::pow(turn_per_metre, 3), 0.25),
                              bend.bounded_metres / 2.0);
    if (bends_within_a_stretch(bend)) {
        longest = std::min(longest, std::sqrt(4 * tolerance / per_square));
    }
    bend.longest_metres = static_cast<float>(longest);
    return bend;
}

}  // namespace

kernels::Bend fit_bend(const GroundMetric& metric, const TrueOffset& true_offset) {
    // Far enough that the cubic terms stand clear of PROJ's rounding, unless a pole is near.
    for (const double metres : {20e3, 2e3, 200.0, 20.0}) {
        if (const auto bend = fit_within(metres, metric, true_offset)) return *bend;
    }
    return kernels::Bend::singular();
}

// The series' first term is k L^2 / 2, and k changes by about k^2 with each metre.
kernels::Bend shared_within(double cells, kernels::Bend bend, const GroundMetric& metric) {
    const double metres = cells * std::max(metric.per_col.length(), metric.per_row.length());
    const double turn_per_metre = bounded_turn / bend.bounded_metres;
    bend.longest_metres = static_cast<float>(std::min<double>(
        bend.longest_metres, std::sqrt(2 * tolerance_of_series(metric) / metres) / turn_per_metre));
    return bend;
}

}  // namespace terracast
