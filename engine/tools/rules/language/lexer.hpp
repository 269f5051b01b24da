// Cuts a rule's text into the grammar's tokens.
#pragma once

#include "rules/grammar.hpp"

namespace terracast::rules {

class Lexer {
public:
    explicit Lexer(std::string_view text) : text_(text) {}

    /// Throws a Mistake for text that is no token.
    Parser::symbol_type next();

    /// The last token's place and text.
    Place place() const { return place_; }
    std::string_view spelling() const { return spelling_; }

private:
    /// Returns true if it passed a line's end that ends a statement.
    bool skip_blanks();
    std::string_view take(std::size_t characters);
    std::size_t span_of(std::string_view characters, std::size_t from = 0) const;
    Parser::symbol_type number();
    Parser::symbol_type word();
    Parser::symbol_type symbol();

    std::string_view text_;  ///< What is left.
    Place next_place_;
    Place place_;
    std::string_view spelling_;
    int open_brackets_ = 0;
    bool may_end_ = false;  ///< Whether a statement can end with the last token.
};

}  // namespace terracast::rules
