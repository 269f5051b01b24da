#include <array>
#include <cmath>
#include <ranges>

#include "engine/tools/rules/language/compiler.hpp"
#include "engine/tools/rules/language/maths.hpp"

namespace terracast::rules {

namespace {

/// Each with the place where it is first assigned.
using Names = std::map<std::string, Place>;

void add_assigned(std::span<const Statement> statements, Names& names) {
    for (const Statement& statement : statements) {
        for (const Expression& target : statement.targets) {
            const bool is_plain = target.kind == Expression::Kind::name;
            if (statement.kind == Statement::Kind::assignment && is_plain) {
                names.try_emplace(target.name, target.place);
            }
        }
        add_assigned(statement.body, names);
        add_assigned(statement.otherwise, names);
    }
}

}  // namespace

void Compiler::assign(const Statement& statement) {
    for (const Expression& target : statement.targets) check_target(target);
    if (statement.targets.size() != statement.values.size()) {
        throw Mistake(statement.place, "{} names take {} values. Give each name one.",
                      statement.targets.size(), statement.values.size());
    }
    std::vector<Term> values;
    values.reserve(statement.values.size());
    for (const Expression& value : statement.values) values.push_back(evaluate(value));
    for (auto value = values.begin(); const Expression& target : statement.targets) {
        part().variables[target.name] = *value++;
    }
}

Term Compiler::value_before(const std::string& name, Place place, double unset) {
    if (part().variables.contains(name)) return part().variables.at(name);
    if (const std::optional<Term> raster = raster_at({Expression::Kind::name, place, name}, {})) {
        return *raster;
    }
    if (built_in(name)) {
        throw Mistake(place,
                      "{0} is built in, and would keep that value where this block does not set "
                      "it. Choose another name, or give {0} a value above the block.",
                      name);
    }
    return constant(unset);
}

void Compiler::branch(const Statement& statement) {
    const Term condition = evaluate(statement.values.front());
    if (const double known = condition.constant().value_or(std::nan("")); !std::isnan(known)) {
        return execute(known != 0 ? statement.body : statement.otherwise);
    }
    count_work(statement.place, part().variables.size());
    const Variables before = part().variables;
    Names names;
    add_assigned({&statement, 1}, names);
    const auto values_after = [&](const Statements& body, Term live) {
        const std::optional<Term> outer =
            std::exchange(live_, live_ ? maths::both(*live_, live) : live);
        execute(body);
        live_ = outer;
        Variables values;
        for (const auto& [name, place] : names) {
            values[name] = value_before(name, place, std::nan(""));
        }
        part().variables = before;
        return values;
    };
    const Variables yes = values_after(statement.body, maths::truth(condition));
    const Variables no = values_after(statement.otherwise, maths::is_false(condition));
    for (const auto& [name, place] : names) {
        part().variables[name] = maths::select(condition, yes.at(name), no.at(name));
    }
}

void Compiler::loop(int limit, const std::function<Term()>& condition,
                    std::span<const Statement> body, double unset) {
    Names names;
    add_assigned(body, names);
    Variables carried;
    for (const auto& [name, place] : names) {
        carried[name] = builder().variable(value_before(name, place, unset));
    }
    for (const auto& [name, variable] : carried) part().variables[name] = variable;
    const Term one = constant(1);
    const Term live = builder().variable(apply(Op::choose, live_.value_or(one), one, constant(0)));
    const std::optional<Term> outer = std::exchange(live_, live);
    rounds_.push_back(builder().variable(constant(0)));

    builder().begin_loop(limit);
    if (condition) builder().assign(live, Op::select, live, maths::truth(condition()), constant(0));
    builder().leave_unless(live);
    execute(body);
    // All change at once, so one that takes another's value needs a copy of it.
    Variables next;
    for (const auto& [name, place] : names) {
        const Term value = part().variables.at(name);
        next[name] = builder()[value].is_variable ? apply(Op::copy, value) : value;
    }
    for (const auto& [name, variable] : carried) {
        builder().assign(variable, Op::choose, live, next.at(name), variable);
    }
    builder().assign(rounds_.back(), Op::add, rounds_.back(), one, one);
    builder().end_loop();

    rounds_.pop_back();
    live_ = outer;
    // Where the condition was nodata, it is not known how many rounds there should have been.
    for (const auto& [name, variable] : carried) {
        part().variables[name] = maths::select(live, variable, variable);
    }
}

void Compiler::repeat(const Statement& statement) {
    const int limit = whole_constant(statement.values.front(), "the count", 0, most_rounds);
    const double outer = std::exchange(all_rounds_, all_rounds_ * limit);
    if (all_rounds_ > most_rounds) {
        throw Mistake(statement.place,
                      "with the loops around it this makes {} rounds, and the limit is {}. Take "
                      "fewer.",
                      all_rounds_, most_rounds);
    }
    std::function<Term()> condition;
    if (statement.values.size() > 1) condition = [&] { return evaluate(statement.values[1]); };
    count_work(statement.place, part().variables.size());
    loop(limit, condition, statement.body, std::nan(""));
    all_rounds_ = outer;
}

void Compiler::for_neighbours(const Statement& statement) {
    if (statement.targets.size() != (setting_->layers ? 3 : 2)) {
        throw Mistake(statement.place, "`for` takes a name for each axis: for {} in neighbours.",
                      setting_->layers ? "dr, dc, dl" : "dr, dc");
    }
    for (const Expression& target : statement.targets) check_target(target);
    const std::optional<Displacement> outer = neighbour_;
    Variables hidden;
    for (const Expression& target : statement.targets) {
        hidden.insert(part().variables.extract(target.name));
    }
    for (const Displacement way : setting_->neighbours) {
        count_work(statement.place, 1);
        neighbour_ = way;
        const std::array offsets{way.rows, way.cols, way.layers};
        for (std::size_t axis = 0; const Expression& target : statement.targets) {
            part().variables[target.name] = constant(offsets.at(axis++));
        }
        execute(statement.body);
    }
    for (const Expression& target : statement.targets) part().variables.erase(target.name);
    part().variables.merge(hidden);
    neighbour_ = outer;
}

void Compiler::execute(std::span<const Statement> statements) {
    for (const Statement& statement : statements) {
        switch (statement.kind) {
            case Statement::Kind::assignment:
                assign(statement);
                break;
            case Statement::Kind::branch:
                branch(statement);
                break;
            case Statement::Kind::repeat:
                repeat(statement);
                break;
            case Statement::Kind::neighbours:
                for_neighbours(statement);
                break;
            case Statement::Kind::result:
                throw Mistake(statement.place,
                              "this value is not used. Give it a name, as in height = a * 2.");
            case Statement::Kind::state:
                throw Mistake(statement.place,
                              "state lines stand together, outside any block, before the steps of "
                              "an automaton. Move it up, or leave out the word state.");
            case Statement::Kind::active:
                throw Mistake(statement.place,
                              "`active` must come straight after an automaton's state lines, or "
                              "after a `then`.");
            case Statement::Kind::then:
                throw Mistake(statement.place,
                              "`then` parts an automaton's step. It stands on a line of its own, "
                              "after the state lines and outside any block.");
        }
    }
}

}  // namespace terracast::rules
