// The compiler's state. names.cpp, expressions.cpp and statements.cpp have its functions.
//
// A rule has parts: its start, which ends with the state lines, and each process of a step. Each
// part is one program. A value that a later part reads is kept in a plane, unless it is a constant.
// Both branches of an `if` are computed, and each cell then takes its own.
#pragma once

#include <functional>
#include <list>
#include <set>
#include <span>
#include <utility>

#include "engine/tools/rules/language/builder.hpp"
#include "engine/tools/rules/language/compile.hpp"
#include "engine/tools/rules/language/syntax.hpp"

namespace terracast::rules {

class Compiler {
public:
    explicit Compiler(const Setting& setting) : setting_(&setting) {}

    CompiledRule algebra(const Statements& rule);
    CompiledRule automaton(const Statements& rule, bool total_states);

private:
    using Variables = std::map<std::string, Term>;

    struct Part {
        Builder builder;
        Variables variables;
        std::map<std::string, int> planes;  ///< Those that it writes, by their variables.
        std::optional<Term> condition;
    };

    // names.cpp

    /// Returns a name's value in this cell, or in a reduction at the neighbour.
    Term value_of(const Expression& name);
    std::optional<Term> find(const Expression& name);
    std::optional<Term> raster_at(const Expression& name, Displacement way);
    std::optional<Term> input_at(const Expression& name, Displacement way);
    std::optional<Term> built_in(const std::string& name);
    std::optional<Term> ground_name(const std::string& name);
    Term index_along(Source::Kind axis, double shift);
    Term coordinate(bool is_x, Displacement way);
    Term plane_at(int plane, Displacement way);
    Term geodetic(Geodetic which, Displacement way);
    std::optional<int> input_named(const std::string& name) const;
    void check_target(const Expression& target) const;
    std::string hint_for_name(const std::string& name, bool is_function) const;

    // expressions.cpp

    Term evaluate(const Expression& expression);
    Term at_offset(const Expression& expression);
    Term result_of(const Expression& call);
    Term reduce(const Expression& call);
    Term total(const Expression& call);
    Term random(const Expression& call);
    int whole_constant(const Expression& expression, const char* what, int least, int most);
    void count_work(Place place, std::size_t amount);

    // statements.cpp

    void execute(std::span<const Statement> statements);
    void assign(const Statement& statement);
    void branch(const Statement& statement);
    void repeat(const Statement& statement);
    void for_neighbours(const Statement& statement);

    /// Runs `body` at most `limit` times in the cells where `condition`, if any, holds. A variable
    /// that has no value before it starts with `unset`.
    void loop(int limit, const std::function<Term()>& condition, std::span<const Statement> body,
              double unset);
    Term value_before(const std::string& name, Place place, double unset);

    // compile.cpp

    void declare_states(const Statement& statement);
    void process(std::span<const Statement> statements);
    kernels::rules::Process finish(Part& done) const;

    Part& part() { return parts_.back(); }
    Builder& builder() { return in_total_ ? totals_builder_ : part().builder; }
    Term constant(double value) { return builder().constant(value); }

    const Setting* setting_;
    CompiledRule compiled_;
    std::list<Part> parts_{1};
    std::map<std::string, int> states_;  ///< Their planes.
    Builder totals_builder_;
    std::vector<Term> totals_;

    std::optional<Displacement> neighbour_;  ///< In a reduction or a `for`.
    bool in_reduction_ = false;
    bool in_total_ = false;
    bool saw_neighbour_ = false;  ///< Whether the reduction has read anything that differs by one.
    std::optional<Term> live_;    ///< 1 in the cells that this branch or round is for.
    std::vector<Term> rounds_;    ///< The counter of each open loop.
    double all_rounds_ = 1;
    int random_calls_ = 0;
    std::size_t work_ = 0;
};

}  // namespace terracast::rules
