#include "engine/tools/rules/language/syntax.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "engine/text.hpp"
#include "engine/tools/rules/language/lexer.hpp"

namespace terracast::rules {

namespace {

template <class Node>
void deepen(Node& node, const std::vector<Node>& children) {
    for (const Node& child : children) node.depth = std::max(node.depth, child.depth + 1);
    if (node.depth <= deepest_nesting) return;
    throw Mistake(node.place,
                  "this nests deeper than the limit of {}. Give a part of it a name of its own.",
                  deepest_nesting);
}

using Symbol = Parser::symbol_kind;

std::string hint_for(Symbol::symbol_kind_type found, std::string_view spelling,
                     std::span<const Symbol::symbol_kind_type> expected) {
    const auto expects = [&](auto kind) { return std::ranges::count(expected, kind) > 0; };
    const std::string lower = lower_case(spelling);
    if (lower != spelling && (lower == "and" || lower == "or")) return "Write it in lower case.";
    if (found == Symbol::S_ASSIGN && expects(Symbol::S_EQUAL)) return "To compare, write ==.";
    if (found >= Symbol::S_EQUAL && found <= Symbol::S_AT_LEAST && expects(Symbol::S_AND)) {
        return "Comparisons do not chain: write 1 < a and a < 5.";
    }
    if (found == Symbol::S_WHILE) return "A loop needs a limit, as in repeat 100 while a > 0 { }.";
    if (found == Symbol::S_THEN && expects(Symbol::S_OPEN_CURLY)) return "Write if a > 0 { }.";
    const bool is_value =
        found == Symbol::S_NAME || found == Symbol::S_NUMBER || found == Symbol::S_OPEN;
    if (is_value && expects(Symbol::S_TIMES)) {
        return "An operator, such as *, is missing before it.";
    }
    constexpr std::array<std::pair<Symbol::symbol_kind_type, const char*>, 9> missing{{
        {Symbol::S_CLOSE_CURLY, "A } may be missing."},
        {Symbol::S_NUMBER, "A number, a name or a ( must come here."},
        {Symbol::S_CLOSE, "A ) is missing."},
        {Symbol::S_CLOSE_SQUARE, "A ] is missing."},
        {Symbol::S_OPEN_CURLY, "A block in { and } must come here."},
        {Symbol::S_IN_, "Write for dr, dc in neighbours { }."},
        {Symbol::S_NEIGHBOURS, "Write for dr, dc in neighbours { }."},
        {Symbol::S_BREAK, "Remove it, or begin a new line before it."},
        {Symbol::S_ASSIGN, "A state needs its first value, as in state heat = a."},
    }};
    for (const auto& [kind, hint] : missing) {
        if (expects(kind)) return hint;
    }
    return "Write if(condition, yes, no).";
}

}  // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): Bison declares it.
void Parser::report_syntax_error(const context& parsing) const {
    std::array<symbol_kind_type, YYNTOKENS> expected{};
    const int count = parsing.expected_tokens(expected.data(), YYNTOKENS);
    const std::string_view spelling = lexer.spelling();
    throw Mistake(lexer.place(), "{}. {}",
                  !spelling.empty()
                      ? fmt::format("'{:.40}' is not expected here", spelling)
                      : (parsing.token() == Symbol::S_BREAK ? "the line ends too soon"
                                                            : "the text ends too soon"),
                  hint_for(parsing.token(), spelling, std::span(expected).first(count)));
}

void Parser::error(const std::string& msg) { throw Mistake(lexer.place(), "{}.", msg); }

Expression measured(Expression expression) {
    deepen(expression, expression.operands);
    return expression;
}

Statement measured(Statement statement) {
    deepen(statement, statement.body);
    deepen(statement, statement.otherwise);
    return statement;
}

Statements parse(std::string_view text) {
    if (text.size() > most_characters) {
        throw Mistake({}, "the text has {} characters, and the limit is {}.", text.size(),
                      most_characters);
    }
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);  // A byte-order mark.
    Lexer lexer(text);
    Statements rule;
    Parser(lexer, rule).parse();
    if (rule.empty()) throw Mistake({}, "there is nothing to compute. Try a * 2.");
    return rule;
}

}  // namespace terracast::rules
