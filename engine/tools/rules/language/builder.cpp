#include "engine/tools/rules/language/builder.hpp"

#include <bit>
#include <cmath>

namespace terracast::rules {

std::optional<double> Term::constant() const {
    const std::optional<Source>& source = (*builder)[*this].source;
    if (!source || source->kind != Source::Kind::constant) return std::nullopt;
    return source->constant;
}

Term Builder::append(Node node) {
    nodes_.push_back(node);
    return {this, static_cast<int>(nodes_.size()) - 1};
}

Term Builder::source(const Source& wanted) {
    const auto [entry, is_new] = sources_.try_emplace(
        {wanted.kind, std::bit_cast<std::uint64_t>(wanted.constant), wanted.index, wanted.offset},
        static_cast<int>(nodes_.size()));
    if (is_new) append({.source = wanted});
    return {this, entry->second};
}

Term Builder::apply(Op op, Term a, Term b, Term c) {
    const std::optional<double> first = a.constant();
    const std::optional<double> second = b.constant();
    if (const std::optional<double> third = c.constant(); first && second && third) {
        return constant(kernels::rules::evaluate(op, *first, *second, *third));
    }
    if (op == Op::select && first) return std::isnan(*first) ? a : (*first != 0 ? b : c);
    if (op == Op::choose && (first || b == c)) return first == 1 ? b : c;
    if (op == Op::both && (first == 0 || second == 0)) return constant(0);
    if (op == Op::multiply && (first == 1 || second == 1)) return first == 1 ? b : a;

    const Key key{op, a.id, b.id, c.id};
    for (const auto& scope : computed_) {
        if (const auto found = scope.find(key); found != scope.end()) return {this, found->second};
    }
    const int id = computed_.back()[key] = static_cast<int>(nodes_.size());
    return append({.instruction = {op, id, a.id, b.id, c.id},
                   .is_boolean = op >= Op::less && op <= Op::is_nodata});
}

Term Builder::variable(Term initial) {
    const auto id = static_cast<int>(nodes_.size());
    return append(
        {.instruction = {Op::copy, id, initial.id, initial.id, initial.id}, .is_variable = true});
}

void Builder::assign(Term variable, Op op, Term a, Term b, Term c) {
    append({{op, variable.id, a.id, b.id, c.id}});
}

void Builder::begin_loop(int limit) {
    append({{.op = Op::loop, .limit = limit}});
    computed_.emplace_back();
}

void Builder::leave_unless(Term condition) {
    append({{Op::leave_unless, 0, condition.id, condition.id, condition.id}});
}

void Builder::end_loop() {
    append({{Op::end_loop}});
    computed_.pop_back();
}

}  // namespace terracast::rules
