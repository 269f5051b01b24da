#include "engine/tools/rules/language/lexer.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "engine/text.hpp"

namespace terracast::rules {

namespace {

using Token = Parser::token;

constexpr std::string_view digits = "0123456789";
constexpr std::string_view word_characters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";

const std::map<std::string_view, Token::token_kind_type>& spellings() {
    static const std::map<std::string_view, Token::token_kind_type> all{
        {"state", Token::STATE},
        {"active", Token::ACTIVE},
        {"then", Token::THEN},
        {"if", Token::IF},
        {"else", Token::ELSE},
        {"repeat", Token::REPEAT},
        {"while", Token::WHILE},
        {"for", Token::FOR},
        {"in", Token::IN_},
        {"neighbours", Token::NEIGHBOURS},
        {"neighbors", Token::NEIGHBOURS},
        {"and", Token::AND},
        {"or", Token::OR},
        {"not", Token::NOT},
        {"=", Token::ASSIGN},
        {"==", Token::EQUAL},
        {"!=", Token::UNEQUAL},
        {"<", Token::LESS},
        {"<=", Token::AT_MOST},
        {">", Token::MORE},
        {">=", Token::AT_LEAST},
        {"+", Token::PLUS},
        {"-", Token::MINUS},
        {"*", Token::TIMES},
        {"/", Token::OVER},
        {"%", Token::MODULO},
        {"^", Token::POWER},
        {",", Token::COMMA},
        {"(", Token::OPEN},
        {")", Token::CLOSE},
        {"[", Token::OPEN_SQUARE},
        {"]", Token::CLOSE_SQUARE},
        {"{", Token::OPEN_CURLY},
        {"}", Token::CLOSE_CURLY},
        {";", Token::BREAK}};
    return all;
}

/// What people bring from other calculators, and what to type instead.
const std::map<std::string_view, std::string_view>& foreign_symbols() {
    static const std::map<std::string_view, std::string_view> all{
        {"&", "Write and."},
        {"|", "Write or."},
        {"!", "Write not."},
        {"~", "Write not."},
        {"**", "Write ^ for a power."},
        {"<>", "Write !=."},
        {"//", "A comment starts with #. For whole division, write floor(a / b)."},
        {"?", "Write if(condition, yes, no)."},
        {":", "A block goes in { and }."},
        {"\"", "The inputs are named a, b, c and so on, with no quotes. a@2 is a's second band."},
        {"@", "It goes between an input and a band's number, as in a@2."}};
    return all;
}

}  // namespace

std::size_t Lexer::span_of(std::string_view characters, std::size_t from) const {
    return std::min(text_.find_first_not_of(characters, from), text_.size());
}

std::string_view Lexer::take(std::size_t characters) {
    const std::string_view taken = text_.substr(0, characters);
    text_.remove_prefix(taken.size());
    next_place_.column += static_cast<int>(taken.size());
    return taken;
}

bool Lexer::skip_blanks() {
    bool has_break = false;
    while (true) {
        take(span_of(" \t\r"));
        if (text_.starts_with('#')) take(text_.find('\n'));
        if (!text_.starts_with('\n')) break;
        if (!has_break) place_ = next_place_;
        take(1);
        next_place_ = {next_place_.line + 1, 1};
        has_break = true;
    }
    const bool goes_on =
        text_.starts_with('{') || text_.substr(0, span_of(word_characters)) == "else";
    if (!has_break || !may_end_ || open_brackets_ > 0 || goes_on) return false;
    if (text_.starts_with('+') || text_.starts_with('-')) {
        throw Mistake(next_place_,
                      "a line starts with {}. To go on from the line above, put it at the end of "
                      "that line. Otherwise put this line in parentheses.",
                      text_.front());
    }
    return true;
}

Parser::symbol_type Lexer::number() {
    std::size_t end = span_of(".0123456789");
    if (text_.substr(end).starts_with('e') || text_.substr(end).starts_with('E')) {
        end = span_of("+-", end + 1);
    }
    spelling_ = take(span_of(word_characters, end));
    const double value = to_number(spelling_).value_or(std::nan(""));
    if (!std::isfinite(value)) {
        throw Mistake(place_,
                      "'{:.40}' is no number. Write one like 1.5 or 2e-3, and a product with *.",
                      spelling_);
    }
    if (open_brackets_ == 0 && text_.starts_with(',') && span_of(digits, 1) > 1) {
        throw Mistake(next_place_,
                      "a comma stands between digits. Write decimals with a point, and put a space "
                      "after a comma that separates two numbers.");
    }
    return Parser::make_NUMBER({.place = place_, .number = value});
}

Parser::symbol_type Lexer::word() {
    spelling_ = take(span_of(word_characters));
    if (const auto keyword = spellings().find(spelling_); keyword != spellings().end()) {
        may_end_ = keyword->second == Token::THEN;
        return {keyword->second, place_};
    }
    Expression name{Expression::Kind::name, place_, std::string(spelling_)};
    if (text_.starts_with('@')) {
        const double band = to_number(take(span_of(digits, 1)).substr(1)).value_or(0);
        if (band < 1 || band > 65'535) {
            throw Mistake(place_, "a band's number, from 1, must follow the @, as in a@2.");
        }
        name.band = static_cast<int>(band);
    }
    return Parser::make_NAME(std::move(name));
}

Parser::symbol_type Lexer::symbol() {
    for (const std::size_t length : {2, 1}) {
        const std::string_view start = text_.substr(0, length);
        if (const auto hint = foreign_symbols().find(start); hint != foreign_symbols().end()) {
            throw Mistake(place_, "there is no {} in rules. {}", start, hint->second);
        }
        const auto found = spellings().find(start);
        if (found == spellings().end()) continue;
        spelling_ = take(length);
        const bool closes = start == ")" || start == "]";
        open_brackets_ += start == "(" || start == "[" ? 1 : (closes ? -1 : 0);
        may_end_ = closes || start == "}";
        return {found->second, place_};
    }
    if (text_.front() > ' ' && text_.front() <= '~') {
        throw Mistake(place_, "there is no {} in rules. Remove it.", text_.front());
    }
    throw Mistake(place_,
                  "this character is not plain ASCII, as all outside comments must be. If the text "
                  "was pasted, type its dashes and spaces again.");
}

Parser::symbol_type Lexer::next() {
    spelling_ = {};
    if (skip_blanks()) {
        may_end_ = false;
        return Parser::make_BREAK(place_);
    }
    place_ = next_place_;
    if (text_.empty()) return Parser::make_END();
    may_end_ = true;
    if (span_of(digits, text_.starts_with('.') ? 1 : 0) > (text_.starts_with('.') ? 1 : 0)) {
        return number();
    }
    return span_of(word_characters) > 0 ? word() : symbol();
}

}  // namespace terracast::rules
