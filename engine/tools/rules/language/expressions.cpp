#include <cmath>

#include "engine/tools/rules/language/compiler.hpp"
#include "engine/tools/rules/language/functions.hpp"
#include "engine/tools/rules/language/maths.hpp"

namespace terracast::rules {

namespace {

void check_operand_count(const Expression& call, int least, int most) {
    const auto given = static_cast<int>(call.operands.size());
    if (given >= least && given <= most) return;
    throw Mistake(call.place, "{}() takes {}{} {}, and has {}. Write decimals with a point.",
                  call.name, most > least ? "at least " : "", least,
                  least == 1 ? "value" : "values", given);
}

}  // namespace

void Compiler::count_work(Place place, std::size_t amount) {
    // Constants add no operation, but take as long to fold.
    work_ += amount;
    std::size_t operations = totals_builder_.nodes().size();
    for (const Part& each : parts_) operations += each.builder.nodes().size();
    if (std::max(operations, work_ / 4) <= most_operations) return;
    throw Mistake(place,
                  "written out for every neighbour, the rule passes the limit of {} operations "
                  "here. Take fewer neighbours, or for a wide window use focal_statistics.",
                  most_operations);
}

int Compiler::whole_constant(const Expression& expression, const char* what, int least, int most) {
    const double value = evaluate(expression).constant().value_or(0.5);
    if (value >= least && value <= most && value == std::floor(value)) {
        return static_cast<int>(value);
    }
    throw Mistake(expression.place,
                  "{} must be a whole number from {} to {}, and the same in every cell and round.",
                  what, least, most);
}

Term Compiler::at_offset(const Expression& expression) {
    const std::vector<Expression>& parts = expression.operands;
    if (parts.size() != 2 && !(parts.size() == 3 && setting_->layers)) {
        throw Mistake(expression.place,
                      "an offset is rows down and columns right{}, as in a[-1, 0]. For a band, "
                      "write a@2.",
                      setting_->layers ? ", and then layers" : "");
    }
    const auto offset = [&](const Expression& each) -> double {
        return whole_constant(each, "an offset", -farthest_offset, farthest_offset);
    };
    Displacement way{offset(parts[0]), 0, parts.size() > 2 ? offset(parts[2]) : 0};
    if (setting_->is_hexagonal && std::fmod(way.rows, 2) != 0) {
        way.cols = evaluate(parts[1]).constant().value_or(0);
        if (!(std::abs(std::fmod(way.cols, 1)) == 0.5 && std::abs(way.cols) < farthest_offset)) {
            throw Mistake(parts[1].place,
                          "hexagons in the next row lie half a column aside. Write a[-1, 0.5].");
        }
    } else {
        way.cols = offset(parts[1]);
    }
    if (const std::optional<Term> value = raster_at(expression, way)) return *value;
    const bool was_in_reduction = std::exchange(in_reduction_, false);
    const bool had_seen = saw_neighbour_;
    const Term own = value_of(expression);  // It has the message for a name that is unknown.
    std::tie(in_reduction_, saw_neighbour_) = std::pair(was_in_reduction, had_seen);
    if (way == Displacement{}) return own;
    throw Mistake(expression.place,
                  "the other cells have no {:.40} yet. An offset can read an input, a state, or in "
                  "an automaton a name from above a `then`.",
                  expression.name);
}

Term Compiler::reduce(const Expression& call) {
    if (call.operands.size() != 1) {
        throw Mistake(call.place,
                      "{0}() goes over the neighbours, and takes one value, as in {0}(a). To "
                      "combine rasters, write a + b.",
                      call.name);
    }
    if (in_reduction_) {
        throw Mistake(call.place, "one reduction is inside another. Give this one a name first.");
    }
    const std::optional<Displacement> outer = neighbour_;
    in_reduction_ = true;
    saw_neighbour_ = false;
    std::vector<Term> values;
    for (const Displacement way : setting_->neighbours) {
        neighbour_ = way;
        values.push_back(evaluate(call.operands.front()));
    }
    neighbour_ = outer;
    in_reduction_ = false;
    if (!saw_neighbour_ && !values.front().constant()) {
        throw Mistake(call.place,
                      "{0}() would see this cell's own value at every neighbour. Put an input or a "
                      "state inside it, as in {0}(a * 2).",
                      call.name);
    }
    return reductions().at(call.name)(values);
}

Term Compiler::total(const Expression& call) {
    check_operand_count(call, 1, 1);
    if (parts_.size() == 1 || in_total_) {
        throw Mistake(call.place,
                      "total() works only in an automaton, after its state lines, and not inside "
                      "another. It sums the states of the step before.");
    }
    const auto outer = std::tuple(std::exchange(neighbour_, {}),
                                  std::exchange(in_reduction_, false), saw_neighbour_);
    in_total_ = true;
    const Term summed = evaluate(call.operands.front());
    in_total_ = false;
    std::tie(neighbour_, in_reduction_, saw_neighbour_) = outer;
    auto found = std::ranges::find(totals_, summed);
    if (found == totals_.end()) found = totals_.insert(found, summed);
    return builder().source(
        {.kind = Source::Kind::total, .index = static_cast<int>(found - totals_.begin())});
}

Term Compiler::random(const Expression& call) {
    check_operand_count(call, 0, 0);
    if (in_total_) throw Mistake(call.place, "total() cannot draw numbers. Put them in a state.");
    saw_neighbour_ = true;
    const auto source = [&](Source::Kind kind) { return builder().source({kind}); };
    const Window cells = setting_->cells;
    const Term cell =
        (source(Source::Kind::layer) * cells.rows + source(Source::Kind::row)) * cells.cols +
        source(Source::Kind::col);
    Term hash = apply(Op::hash, source(Source::Kind::key), source(Source::Kind::step));
    hash = apply(Op::hash, hash, cell);
    for (const Term round : rounds_) hash = apply(Op::hash, hash, round);
    return apply(Op::hash, hash, constant(random_calls_++));
}

Term Compiler::result_of(const Expression& call) {
    if (call.name == "total") return total(call);
    if (call.name == "random") return random(call);
    const auto function = functions().find(call.name);
    const bool is_plain = function != functions().end();
    if (reductions().contains(call.name) && (!is_plain || call.operands.size() == 1)) {
        return reduce(call);
    }
    if (!is_plain || call.band != 0) {
        throw Mistake(call.place, "there is no function {:.40}(). {}", call.name,
                      hint_for_name(call.name, true));
    }
    check_operand_count(call, function->second.least_operands, function->second.most_operands);
    std::vector<Term> operands;
    for (const Expression& operand : call.operands) {
        operands.push_back(evaluate(operand));
        // As in a block, the other branch may name an input that is not there.
        const std::optional<double> first = operands.front().constant();
        if (call.name == "if" && first && !std::isnan(*first)) {
            return evaluate(call.operands[*first != 0 ? 1 : 2]);
        }
    }
    count_work(call.place, 4 * operands.size());
    return function->second.apply(operands);
}

Term Compiler::evaluate(const Expression& expression) {
    count_work(expression.place, 1);
    switch (expression.kind) {
        case Expression::Kind::number:
            return constant(expression.number);
        case Expression::Kind::name:
            return value_of(expression);
        case Expression::Kind::offset:
            return at_offset(expression);
        default:
            return result_of(expression);
    }
}

}  // namespace terracast::rules
