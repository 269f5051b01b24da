#include "engine/tools/rules/language/functions.hpp"

#include <numbers>
#include <numeric>

#include "engine/tools/rules/language/maths.hpp"

namespace terracast::rules {

namespace {

using Terms = std::span<const Term>;

Function of_one(Term (*use)(Term)) {
    return {1, 1, [use](Terms terms) { return use(terms[0]); }};
}

Function of_two(Term (*use)(Term, Term)) {
    return {2, 2, [use](Terms terms) { return use(terms[0], terms[1]); }};
}

template <class Combine>
Term folded(Terms terms, Combine use) {
    return std::accumulate(terms.begin() + 1, terms.end(), terms[0], use);
}

Term folded_by(Op op, Terms terms) {
    return folded(terms, [op](Term a, Term b) { return apply(op, a, b); });
}

Term sum_of_known(Terms terms) {
    return std::accumulate(terms.begin(), terms.end(), terms[0].builder->constant(0),
                           [](Term sum, Term term) { return apply(Op::add_known, sum, term); });
}

template <class Map>
Term sum_of_known(Terms terms, Map map) {
    Term sum = terms[0].builder->constant(0);
    for (const Term term : terms) sum = apply(Op::add_known, sum, map(term));
    return sum;
}

}  // namespace

const std::map<std::string, Function>& functions() {
    using namespace maths;
    constexpr double degree = std::numbers::pi / 180;
    static const std::map<std::string, Function> all{
        {"+", of_two([](Term a, Term b) { return a + b; })},
        {"-",
         {1, 2, [](Terms terms) { return terms.size() == 1 ? -terms[0] : terms[0] - terms[1]; }}},
        {"*", of_two([](Term a, Term b) { return a * b; })},
        {"/", of_two(quotient)},
        {"%", of_two(modulo)},
        {"^", of_two(power)},
        {"<", of_two([](Term a, Term b) { return less(a, b); })},
        {"<=", of_two([](Term a, Term b) { return at_most(a, b); })},
        {">", of_two([](Term a, Term b) { return less(b, a); })},
        {">=", of_two([](Term a, Term b) { return at_most(b, a); })},
        {"==", of_two([](Term a, Term b) { return equal(a, b); })},
        {"!=", of_two([](Term a, Term b) { return is_false(equal(a, b)); })},
        {"and", of_two(both)},
        {"or", of_two(either)},
        {"not", of_one(is_false)},
        {"if", {3, 3, [](Terms terms) { return select(terms[0], terms[1], terms[2]); }}},
        {"isnodata", of_one(is_nodata)},
        {"coalesce",
         {2, Function::any,
          [](Terms terms) {
              return folded(terms, [](Term a, Term b) { return select(is_nodata(a), b, a); });
          }}},
        {"min", {2, Function::any, [](Terms terms) { return folded(terms, lesser); }}},
        {"max", {2, Function::any, [](Terms terms) { return folded(terms, greater); }}},
        {"clamp",
         {3, 3, [](Terms terms) { return lesser(greater(terms[0], terms[1]), terms[2]); }}},
        {"abs", of_one(maths::abs)},
        {"sign", of_one([](Term a) { return less(0, a) - less(a, 0); })},
        {"floor", of_one(maths::floor)},
        {"ceil", of_one([](Term a) { return 0 - floor(-a); })},
        {"round", of_one(maths::round)},
        {"sqrt", of_one(maths::sqrt)},
        {"hypot", of_two(maths::hypot)},
        {"exp", of_one(maths::exp)},
        {"log", of_one(natural_logarithm)},
        {"ln", of_one(natural_logarithm)},
        {"log2", of_one([](Term a) { return logarithm(a, 2); })},
        {"log10", of_one([](Term a) { return logarithm(a, 10); })},
        {"sin", of_one(maths::sin)},
        {"cos", of_one(maths::cos)},
        {"tan", of_one([](Term a) { return sin(a) / cos(a); })},
        {"asin", of_one([](Term a) { return atan2(a, sqrt((1 - a) * (1 + a))); })},
        {"acos", of_one([](Term a) { return atan2(sqrt((1 - a) * (1 + a)), a); })},
        {"atan", of_one([](Term a) { return atan2(a, a.builder->constant(1)); })},
        {"atan2", of_two(maths::atan2)},
        {"degrees", of_one([](Term a) { return a / degree; })},
        {"radians", of_one([](Term a) { return a * degree; })},
    };
    return all;
}

const std::map<std::string, Reduction>& reductions() {
    using namespace maths;
    static const std::map<std::string, Reduction> all{
        {"sum", [](Terms terms) { return sum_of_known(terms); }},
        {"mean",
         [](Terms terms) {
             return sum_of_known(terms) / sum_of_known(terms, [](Term a) { return equal(a, a); });
         }},
        {"min", [](Terms terms) { return folded_by(Op::min_known, terms); }},
        {"max", [](Terms terms) { return folded_by(Op::max_known, terms); }},
        {"any", [](Terms terms) { return less(0, sum_of_known(terms, truth)); }},
        {"all", [](Terms terms) { return is_false(sum_of_known(terms, is_false)); }},
    };
    return all;
}

}  // namespace terracast::rules
