// Cuts a rule into its parts, and makes a program of each.
#include "engine/tools/rules/language/compile.hpp"

#include <ranges>

#include "engine/tools/rules/language/compiler.hpp"
#include "engine/tools/rules/language/maths.hpp"
#include "engine/tools/rules/language/registers.hpp"

namespace terracast::rules {

namespace {

constexpr std::size_t most_parts = 32;

/// Returns the last name that `statements` assign, in the order of the text.
const Expression* last_target(std::span<const Statement> statements) {
    for (const Statement& statement : std::views::reverse(statements)) {
        if (statement.kind == Statement::Kind::assignment) return &statement.targets.back();
        for (const Statements* const block : {&statement.otherwise, &statement.body}) {
            if (const Expression* const found = last_target(*block)) return found;
        }
    }
    return nullptr;
}

template <class Compile>
CompiledRule naming(std::string_view parameter, Compile compile) {
    try {
        return compile();
    } catch (const Mistake& mistake) {
        throw InputError("`{}`, {}", parameter, mistake.what());
    }
}

}  // namespace

CompiledRule Compiler::algebra(const Statements& rule) {
    const bool ends_in_values = rule.back().kind == Statement::Kind::result;
    execute(std::span(rule).first(rule.size() - (ends_in_values ? 1 : 0)));
    const Expression* const last = last_target(rule);
    if (!ends_in_values && last == nullptr) {
        throw Mistake(rule.back().place, "there is no result. End with a value, such as a * 2.");
    }
    std::vector<Term> results;
    for (const Expression& value :
         ends_in_values ? std::span(rule.back().values) : std::span(last, 1)) {
        results.push_back(evaluate(value));
        const bool is_named = value.kind == Expression::Kind::name;
        compiled_.names.push_back(is_named ? value.name : fmt::format("Result {}", results.size()));
    }
    compiled_.rule.start.program = program_of(builder(), results, setting_->is_hexagonal);
    return std::move(compiled_);
}

void Compiler::declare_states(const Statement& statement) {
    assign(statement);
    for (const Expression& target : statement.targets) {
        if (!states_.try_emplace(target.name, compiled_.rule.planes).second) {
            throw Mistake(target.place, "{:.40} is a state already. Choose another name.",
                          target.name);
        }
        compiled_.rule.states.push_back(part().planes[target.name] = compiled_.rule.planes++);
        compiled_.names.push_back(target.name);
    }
}

void Compiler::process(std::span<const Statement> statements) {
    parts_.emplace_back();
    if (statements.empty() || statements.front().kind != Statement::Kind::active) {
        execute(statements);
    } else {
        const Term condition = evaluate(statements.front().values.front());
        if (kernels::rules::Process{program_of(builder(), {&condition, 1}, false)}.is_restless()) {
            throw Mistake(statements.front().place,
                          "`active` cannot use step, random() or total(), since a cell must stay "
                          "at rest until one near it changes. Put those in an `if` below it.");
        }
        const Term is_active = apply(Op::choose, maths::truth(condition), constant(1), constant(0));
        part().condition = is_active;
        loop(1, [&] { return is_active; }, statements.subspan(1), 0);
    }
    for (const auto& [name, plane] : states_) {
        if (part().variables.contains(name)) part().planes[name] = plane;
    }
}

kernels::rules::Process Compiler::finish(Part& done) const {
    kernels::rules::Process made{.has_condition = done.condition.has_value()};
    std::vector<Term> results;
    for (const auto& [name, plane] : done.planes) {
        made.targets.push_back(plane);
        results.push_back(done.variables.at(name));
    }
    if (done.condition) results.push_back(*done.condition);
    made.program = program_of(done.builder, results, setting_->is_hexagonal);
    return made;
}

CompiledRule Compiler::automaton(const Statements& rule, bool total_states) {
    auto next = std::ranges::find(rule, Statement::Kind::state, &Statement::kind);
    if (next == rule.end()) {
        throw Mistake({}, "there is no state. Begin with a line such as state heat = a.");
    }
    execute({rule.begin(), next});
    for (; next != rule.end() && next->kind == Statement::Kind::state; ++next) {
        declare_states(*next);
    }
    while (next != rule.end()) {
        if (parts_.size() > most_parts) {
            throw Mistake(next->place, "a step may have {} parts. Join some.", most_parts);
        }
        const auto end =
            std::ranges::find(next, rule.end(), Statement::Kind::then, &Statement::kind);
        process({next, end});
        next = end == rule.end() ? end : end + 1;
    }
    const auto changes_a_state = [&](const Part& each) {
        return std::ranges::any_of(std::views::keys(states_),
                                   [&](const auto& name) { return each.planes.contains(name); });
    };
    if (std::ranges::none_of(std::views::drop(parts_, 1), changes_a_state)) {
        throw Mistake(rule.back().place,
                      "no step changes a state. After the state lines, write {0:.40} = and its "
                      "next value.",
                      compiled_.names.front());
    }

    in_total_ = true;
    for (const int state : compiled_.rule.states) {
        if (total_states) totals_.push_back(plane_at(state, {}));
    }
    compiled_.rule.totals = program_of(totals_builder_, totals_, setting_->is_hexagonal);
    compiled_.rule.start = finish(parts_.front());
    for (Part& each : std::views::drop(parts_, 1)) compiled_.rule.processes.push_back(finish(each));
    return std::move(compiled_);
}

CompiledRule compile_algebra(std::string_view text, std::string_view parameter,
                             const Setting& setting) {
    return naming(parameter, [&] { return Compiler(setting).algebra(parse(text)); });
}

CompiledRule compile_automaton(std::string_view text, std::string_view parameter,
                               const Setting& setting, bool total_states) {
    return naming(parameter,
                  [&] { return Compiler(setting).automaton(parse(text), total_states); });
}

}  // namespace terracast::rules
