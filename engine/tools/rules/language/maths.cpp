#include "engine/tools/rules/language/maths.hpp"

#include <cmath>
#include <limits>
#include <numbers>

namespace terracast::rules {

Term combine(Op op, Operand a, Operand b) {
    Builder& builder = *(a.term.builder != nullptr ? a : b).term.builder;
    const Term first = a.in(builder);
    return apply(op, first, b.in(builder));
}

namespace maths {

namespace {

constexpr double pi = std::numbers::pi;
constexpr double endless = std::numeric_limits<double>::infinity();
constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

/// Returns `value` with its lowest bits cleared, so that its product with a whole number of so many
/// `bits` is exact (Cody and Waite 1980).
double leading_part(double value, int bits) {
    const int shift = 52 - bits - std::ilogb(value);
    return std::ldexp(std::trunc(std::ldexp(value, shift)), -shift);
}

// What the nearest doubles lack of ln 2 and of pi / 2.
constexpr double rest_of_ln2 = 2.3190468138462996e-17;
constexpr double rest_of_half_pi = 6.123233995736766e-17;

/// Returns the sum of coefficient(k) x^k for k below `terms`, by Horner's rule.
template <class Coefficient>
Term series(Term x, int terms, Coefficient coefficient) {
    Term sum = x.builder->constant(coefficient(terms - 1));
    for (int k = terms - 2; k >= 0; --k) sum = sum * x + coefficient(k);
    return sum;
}

double one_over_factorial(int n) {
    double product = 1;
    for (int factor = 2; factor <= n; ++factor) product *= factor;
    return 1 / product;
}

Term nearest_whole(Term x) { return floor(x + 0.5); }
Term is_whole(Term x) { return equal(floor(x), x); }

/// Returns x 2^k. Two factors reach the subnormal numbers and infinity.
Term scaled(Term x, Term k) {
    const Term half = floor(k * 0.5);
    return x * apply(Op::power_of_two, half) * apply(Op::power_of_two, k - half);
}

/// Returns the sine of x plus so many quarter turns.
Term sine_after(Term x, int quarters) {
    const Term k = nearest_whole(x * (2 / pi));
    const double high = leading_part(pi / 2, 26);
    const Term r = x - k * high - k * (pi / 2 - high) - k * rest_of_half_pi;
    const Term square = -(r * r);
    const Term sine =
        r + r * square * series(square, 8, [](int n) { return one_over_factorial(2 * n + 3); });
    const Term cosine = series(square, 10, [](int n) { return one_over_factorial(2 * n); });
    const Term turned = k + quarters;
    const Term value = select(is_whole(turned * 0.5), sine, cosine);
    const Term in_half_turn = less(turned - 4 * floor(turned * 0.25), 2);
    return select(at_most(abs(x), 1e12), select(in_half_turn, value, -value), unknown);
}

/// Minus infinity at 0.
Term log(Term x) {
    // x is m 2^k, with m within a factor of the root of 2 from 1.
    // ln m = 2 atanh((m - 1) / (m + 1)).
    const Term is_small = less(x, 1);
    const Term in_range =
        x * select(is_small, 0x1p60 * std::numbers::sqrt2, 0.5 * std::numbers::sqrt2);
    const Term k = apply(Op::exponent, in_range) + select(is_small, -60, 1);
    const Term f = scaled(x, -k) - 1;
    const Term s = f / (2 + f);
    const Term tail = s * s * series(s * s, 11, [](int n) { return 2.0 / (2 * n + 3); });
    const double high = leading_part(std::numbers::ln2, 11);
    const Term value =
        k * high + (f - (s * (f - tail) - k * (std::numbers::ln2 - high + rest_of_ln2)));
    return select(less(0, x), select(less(x, endless), value, x),
                  select(equal(x, 0), -endless, unknown));
}

Term whole_power(Term x, int n) {
    if (n < 0) return select(x, 1 / whole_power(x, -n), unknown);
    if (n < 2) return n == 1 ? x : select(x, 1, 1);
    const Term root = whole_power(x, n / 2);
    return n % 2 == 0 ? root * root : root * root * x;
}

}  // namespace

Term truth(Term a) { return (*a.builder)[a].is_boolean ? a : both(a, a); }

Term select(Term condition, Operand yes, Operand no) {
    const Term first = yes.in(*condition.builder);
    return apply(Op::select, condition, first, no.in(*condition.builder));
}

Term lesser(Operand a, Operand b) { return select(less(b, a), b, a); }
Term greater(Operand a, Operand b) { return select(less(a, b), b, a); }

Term round(Term x) {
    const Term down = floor(abs(x));
    const Term size = down + at_most(0.5, abs(x) - down);
    return select(less(x, 0), 0 - size, size);
}

Term quotient(Term x, Term y) { return select(y, x / y, unknown); }

Term modulo(Term x, Term y) {
    // The quotient may round up to a whole number, and the sum to `y`.
    const Term rest = x - y * floor(x / y);
    const Term signed_as_y = select(less(rest * y, 0), rest + y, rest);
    return select(less(abs(signed_as_y), abs(y)), signed_as_y, signed_as_y - y);
}

Term hypot(Term x, Term y) { return sqrt(x * x + y * y); }

Term exp(Term x) {
    const Term held = lesser(greater(x, -750), 710);
    const Term k = nearest_whole(held * std::numbers::log2e);
    const double high = leading_part(std::numbers::ln2, 11);
    const Term r = held - k * high - k * (std::numbers::ln2 - high + rest_of_ln2);
    return scaled(series(r, 14, one_over_factorial), k);
}

Term natural_logarithm(Term x) { return select(x, log(x), unknown); }

Term logarithm(Term x, double base) {
    const Term value = natural_logarithm(x) / log(x.builder->constant(base));
    const Term whole = nearest_whole(value);
    return select(
        both(less(abs(value), endless), at_most(abs(value - whole), abs(whole) * 0x1p-52)), whole,
        value);
}

Term power(Term x, Term y) {
    const double fixed = y.constant().value_or(unknown);
    if (fixed == 0.5) return sqrt(x);
    if (fixed == std::floor(fixed) && std::abs(fixed) <= 64) {
        return whole_power(x, static_cast<int>(fixed));
    }
    // 2 ^ 3 must be 8. Below 2^44 the error of exp(y ln x) is under a half.
    const Term size = select(either(equal(y, 0), equal(abs(x), 1)), 1, exp(y * log(abs(x))));
    const Term is_exact =
        both(both(is_whole(x), is_whole(y)), both(less(0, y), less(size, 0x1p44)));
    // So must 8 ^ (1 / 3) be 2.
    const Term whole = nearest_whole(size);
    const Term is_near = both(less(size, 0x1p44), at_most(abs(size - whole), whole * 0x1p-50));
    const Term exact = select(either(is_exact, is_near), whole, size);
    const Term negative = select(is_whole(y), select(is_whole(y * 0.5), exact, -exact), unknown);
    const Term of_zero = select(less(0, y), 0, unknown);
    return select(y, select(x, select(less(x, 0), negative, exact), of_zero), select(x, 1, 1));
}

Term sin(Term x) { return sine_after(x, 0); }
Term cos(Term x) { return sine_after(x, 1); }

Term atan2(Term y, Term x) {
    const Term low = lesser(abs(x), abs(y));
    const Term high = greater(abs(x), abs(y));
    const Term tangent = select(equal(low, high), less(0, high), low / high);
    // Above tan(pi / 8), the angle is measured back from pi / 4.
    const Term is_steep = less(std::numbers::sqrt2 - 1, tangent);
    const Term t = select(is_steep, (tangent - 1) / (tangent + 1), tangent);
    const Term square = -(t * t);
    const Term near = t + t * square * series(square, 20, [](int n) { return 1.0 / (2 * n + 3); });
    const Term octant = select(is_steep, pi / 4 + near, near);
    const Term quadrant = select(less(abs(x), abs(y)), pi / 2 - octant, octant);
    const Term half = select(less(x, 0), pi - quadrant, quadrant);
    return select(less(y, 0), -half, half);
}

}  // namespace maths
}  // namespace terracast::rules
