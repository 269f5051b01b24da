// Arithmetic on Terms, and the elementary functions written in it. They use no library, so they
// give the same bits everywhere. tests/python/test_rule_functions.py measures their errors.
#pragma once

#include "engine/tools/rules/language/builder.hpp"

namespace terracast::rules {

/// A Term or a plain number. An operation needs at least one Term.
struct Operand {
    Operand(Term given) : term(given) {}
    Operand(double given) : number(given) {}

    Term in(Builder& builder) const {
        return term.builder != nullptr ? term : builder.constant(number);
    }

    Term term;
    double number = 0;
};

Term combine(Op op, Operand a, Operand b);

inline Term operator+(Operand a, Operand b) { return combine(Op::add, a, b); }
inline Term operator-(Operand a, Operand b) { return combine(Op::subtract, a, b); }
inline Term operator*(Operand a, Operand b) { return combine(Op::multiply, a, b); }
inline Term operator/(Operand a, Operand b) { return combine(Op::divide, a, b); }
inline Term operator-(Term a) { return apply(Op::negate, a); }

namespace maths {

inline Term less(Operand a, Operand b) { return combine(Op::less, a, b); }
inline Term at_most(Operand a, Operand b) { return combine(Op::less_equal, a, b); }
inline Term equal(Operand a, Operand b) { return combine(Op::equal, a, b); }
inline Term both(Term a, Term b) { return apply(Op::both, a, b); }
inline Term either(Term a, Term b) { return apply(Op::either, a, b); }
inline Term is_false(Term a) { return equal(a, 0); }
inline Term is_nodata(Term a) { return apply(Op::is_nodata, a); }
inline Term abs(Term a) { return apply(Op::abs, a); }
inline Term sqrt(Term a) { return apply(Op::sqrt, a); }
inline Term floor(Term a) { return apply(Op::floor, a); }

/// Returns 1, 0 or nodata.
Term truth(Term a);
Term select(Term condition, Operand yes, Operand no);

/// Nodata if either is.
Term lesser(Operand a, Operand b);
Term greater(Operand a, Operand b);

/// Halves go away from zero.
Term round(Term x);

/// Nodata if `y` is 0, as in QGIS and GRASS. An infinity would pass a comparison.
Term quotient(Term x, Term y);

/// Has the sign of `y`.
Term modulo(Term x, Term y);
Term hypot(Term x, Term y);
Term exp(Term x);

/// Nodata unless `x` is above 0, like the next.
Term natural_logarithm(Term x);

/// Gives whole numbers for the powers of `base`.
Term logarithm(Term x, double base);
Term power(Term x, Term y);

/// In radians. Nodata beyond 1e12, where a double holds too little of the angle.
Term sin(Term x);
Term cos(Term x);
Term atan2(Term y, Term x);

}  // namespace maths
}  // namespace terracast::rules
