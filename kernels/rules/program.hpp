// A user's rule, compiled: a list of operations on one cell's numbers, which are doubles with NaN
// for nodata.
//
// Every operation is exact or correctly rounded and none is fused, so any back end gives the same
// bits. exp, log and the sines are written in these operations. The list can name no address: it
// reads planes at offsets that are fixed when it is compiled, and its loops have fixed limits.
#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <vector>

namespace terracast::kernels::rules {

/// The operands are a, b and c. A comparison gives 1 or 0, and a number is true unless it is 0.
enum class Op : std::uint8_t {
    copy,
    add,
    subtract,
    multiply,
    divide,
    negate,
    abs,
    sqrt,
    floor,
    less,  ///< Nodata if either operand is, like the next two.
    less_equal,
    equal,
    both,    ///< 0 if either is 0, or else nodata if either is, or else 1.
    either,  ///< 1 if either is true, or else nodata if either is, or else 0.
    is_nodata,
    select,     ///< b if a is true, c if a is 0, and nodata if a is.
    choose,     ///< b if a is 1, and otherwise c.
    add_known,  ///< a + b, or a if b is nodata.
    min_known,  ///< The lesser, or the one that is not nodata.
    max_known,
    power_of_two,  ///< 2^a, for a whole number from -1022 to 1023.
    exponent,      ///< The whole part of log2 |a|, for a normal number.
    hash,          ///< A number from 0 to below 1, which looks random, from the bits of a and b.

    // The rest give no value. Loops nest, and `limit` and `partner` are for them.
    loop,          ///< Begins a loop of at most `limit` rounds.
    leave_unless,  ///< May go on after the `partner`, which ends the loop, if a is not 1.
    end_loop,      ///< Goes back to after the `partner`, which began the loop.
};

/// A division or a square root counts as several operations, to run and to compile.
constexpr int cost_of(Op op) { return op == Op::divide || op == Op::sqrt ? 8 : 1; }

/// Operands and results are slots: first the program's `sources`, and then its registers.
struct Instruction {
    Op op = Op::copy;
    int to = 0;
    int a = 0;
    int b = 0;
    int c = 0;
    int limit = 0;
    int partner = 0;
};

/// On a hexagonal lattice odd rows lie half a cell east. There an offset to a row of the other kind
/// is half a column more than `col`.
struct Offset {
    int row = 0;
    int col = 0;
    int layer = 0;

    friend auto operator<=>(Offset, Offset) = default;
};

/// The greater of two reaches along each axis.
constexpr Offset widest(Offset a, Offset b) {
    return {std::max(a.row, b.row), std::max(a.col, b.col), std::max(a.layer, b.layer)};
}

/// A number that a program reads and cannot change.
struct Source {
    enum class Kind : std::uint8_t { constant, plane, col, row, layer, step, key, total };

    Kind kind = Kind::constant;
    double constant = 0;
    int index = 0;  ///< Of the plane or the total.
    Offset offset;
};

struct Program {
    std::vector<Source> sources;
    int registers = 0;
    std::vector<Instruction> instructions;
    std::vector<int> results;  ///< Slots.
    bool is_hexagonal = false;

    bool reads(Source::Kind kind) const {
        return std::ranges::count(sources, kind, &Source::kind) > 0;
    }

    /// How far it reads from a cell.
    Offset reach() const;

    /// The operations as they are written, by cost_of().
    int operations() const;

    /// The operations for a cell, if no loop ends early.
    double most_operations() const;
};

/// Applies one operation, to fold constants.
double evaluate(Op op, double a, double b, double c);

}  // namespace terracast::kernels::rules
