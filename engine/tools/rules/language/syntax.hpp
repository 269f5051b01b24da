// A rule's text as a tree. docs/rules.md describes the language, and grammar.y defines it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/errors.hpp"

namespace terracast::rules {

inline constexpr std::size_t most_characters = 20'000;
inline constexpr int deepest_nesting = 300;

struct Place {
    int line = 1;
    int column = 1;
};

/// A fault in the text. compile() turns it into an InputError that names the parameter.
class Mistake : public InputError {
public:
    template <class... Values>
    Mistake(Place place, fmt::format_string<Values...> message, Values&&... values)
        : InputError("line {}, column {}: {}", place.line, place.column,
                     fmt::format(message, std::forward<Values>(values)...)) {}
};

struct Expression {
    enum class Kind : std::uint8_t {
        number,
        name,
        offset,  ///< A name, with the operands in square brackets.
        call,    ///< Of a function, or of an operator, which is named as it is typed.
    };

    Kind kind = Kind::number;
    Place place;
    std::string name;
    std::vector<Expression> operands;
    double number = 0;
    int band = 0;  ///< After an @, or else 0.
    int depth = 1;
};

struct Statement {
    enum class Kind : std::uint8_t {
        assignment,
        state,
        result,
        branch,      ///< The value is the condition.
        repeat,      ///< The values are the count, and any condition.
        neighbours,  ///< The targets take each neighbour's offsets.
        active,
        then,
    };

    Kind kind = Kind::result;
    Place place;
    std::vector<Expression> targets;
    std::vector<Expression> values;
    std::vector<Statement> body;
    std::vector<Statement> otherwise;
    int depth = 1;
};

using Statements = std::vector<Statement>;

/// Throws a Mistake.
Statements parse(std::string_view text);

// For the grammar. They refuse trees so deep that walking them could overflow the stack.

Expression measured(Expression expression);
Statement measured(Statement statement);

template <class... Operands>
Expression call(Place place, std::string name, Operands... operands) {
    Expression made{Expression::Kind::call, place, std::move(name)};
    (made.operands.push_back(std::move(operands)), ...);
    return measured(std::move(made));
}

}  // namespace terracast::rules
