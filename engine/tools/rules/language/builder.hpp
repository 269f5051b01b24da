// Builds a Program from values, each of which is assigned once, but for the variables of loops.
// It folds constants and computes equal expressions once.
#pragma once

#include <map>
#include <optional>
#include <tuple>

#include "kernels/rules/program.hpp"

namespace terracast::rules {

using kernels::rules::Offset;
using kernels::rules::Op;
using kernels::rules::Source;

class Builder;

/// A number in every cell.
struct Term {
    Builder* builder = nullptr;
    int id = 0;

    std::optional<double> constant() const;

    friend bool operator==(Term, Term) = default;
};

/// One entry of a Builder's list. Its operands are the indices of other nodes.
struct Node {
    kernels::rules::Instruction instruction;
    std::optional<Source> source;  ///< If set, there is no instruction.
    bool is_variable = false;
    bool is_boolean = false;  ///< 0, 1 or nodata.
};

class Builder {
public:
    Term constant(double value) { return source({.constant = value}); }
    Term source(const Source& wanted);
    Term apply(Op op, Term a, Term b, Term c);

    /// Makes a value that assign() may change, inside a loop that begins later.
    Term variable(Term initial);
    void assign(Term variable, Op op, Term a, Term b, Term c);

    /// Only variables may be used beyond the loop in which they were computed.
    void begin_loop(int limit);
    void leave_unless(Term condition);
    void end_loop();

    const Node& operator[](Term term) const { return nodes_[term.id]; }
    const std::vector<Node>& nodes() const { return nodes_; }

private:
    using Key = std::tuple<Op, int, int, int>;

    Term append(Node node);

    std::vector<Node> nodes_;
    std::map<std::tuple<Source::Kind, std::uint64_t, int, Offset>, int> sources_;
    std::vector<std::map<Key, int>> computed_{1};  ///< Outside any loop, and in each open one.
};

inline Term apply(Op op, Term a, Term b, Term c) { return a.builder->apply(op, a, b, c); }
inline Term apply(Op op, Term a, Term b) { return apply(op, a, b, a); }
inline Term apply(Op op, Term a) { return apply(op, a, a, a); }

}  // namespace terracast::rules
