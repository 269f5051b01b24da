// The grammar of rules, for GNU Bison. Each token's value is its place, or an Expression.
%require "3.8"
%language "c++"
%expect 0
%define api.namespace {terracast::rules}
%define api.parser.class {Parser}
%define api.value.type variant
%define api.value.automove
%define api.token.constructor
%define parse.error custom
%define parse.lac full
%param {Lexer& lexer}
%parse-param {Statements& rule}

%code requires {
#include "engine/tools/rules/language/syntax.hpp"
namespace terracast::rules { class Lexer; }
}

%code {
#include "engine/tools/rules/language/lexer.hpp"
namespace terracast::rules {
namespace {
using Kind = Statement::Kind;
Parser::symbol_type yylex(Lexer& lexer) { return lexer.next(); }
template <class T> std::vector<T> with(std::vector<T> list, T item) {
    list.push_back(std::move(item));
    return list;
}
Expression applied(Expression name, Expression::Kind kind, std::vector<Expression> operands) {
    name.kind = kind;
    name.operands = std::move(operands);
    return measured(std::move(name));
}
}
}
}

%token END 0 "the end"
%token <Expression> NUMBER "a number" NAME "a name"
%token <Place> BREAK "the line's end" STATE "state" ACTIVE "active" THEN "then" IF "if" ELSE "else"
    REPEAT "repeat" WHILE "while" FOR "for" IN_ "in" NEIGHBOURS "neighbours" AND "and" OR "or"
    NOT "not" ASSIGN "=" EQUAL "==" UNEQUAL "!=" LESS "<" AT_MOST "<=" MORE ">" AT_LEAST ">="
    PLUS "+" MINUS "-" TIMES "*" OVER "/" MODULO "%" POWER "^" COMMA "," OPEN "(" CLOSE ")"
    OPEN_SQUARE "[" CLOSE_SQUARE "]" OPEN_CURLY "{" CLOSE_CURLY "}"

%type <Statements> statements block otherwise
%type <Statement> statement branch
%type <std::vector<Expression>> list
%type <Expression> value

%left "or"
%left "and"
%precedence "not"
%nonassoc "==" "!=" "<" "<=" ">" ">="
%left "+" "-"
%left "*" "/" "%"
%precedence SIGN
%right "^"

%%

rule: statements                        { rule = $1; }

statements
  : %empty                              {}
  | statement                           { $$ = with({}, $1); }
  | statements BREAK                    { $$ = $1; }
  | statements BREAK statement          { $$ = with($1, $3); }

block: "{" statements "}"               { $$ = $2; }

statement
  : list                                { $$ = {Kind::result, {}, {}, $1}; $$.place = $$.values[0].place; }
  | list "=" list                       { $$ = {Kind::assignment, $2, $1, $3}; }
  | "state" list "=" list               { $$ = {Kind::state, $1, $2, $4}; }
  | "active" value                      { $$ = {Kind::active, $1, {}, with({}, $2)}; }
  | "then"                              { $$ = {Kind::then, $1}; }
  | branch                              { $$ = $1; }
  | "repeat" value block                { $$ = measured({Kind::repeat, $1, {}, with({}, $2), $3}); }
  | "repeat" value "while" value block  { $$ = measured({Kind::repeat, $1, {}, with(with({}, $2), $4), $5}); }
  | "for" list "in" "neighbours" block  { $$ = measured({Kind::neighbours, $1, $2, {}, $5}); }

branch: "if" value block otherwise      { $$ = measured({Kind::branch, $1, {}, with({}, $2), $3, $4}); }

otherwise
  : %empty                              {}
  | "else" block                        { $$ = $2; }
  | "else" branch                       { $$ = with({}, $2); }

list
  : value                               { $$ = with({}, $1); }
  | list "," value                      { $$ = with($1, $3); }

value
  : NUMBER                              { $$ = $1; }
  | NAME                                { $$ = $1; }
  | NAME "[" list "]"                   { $$ = applied($1, Expression::Kind::offset, $3); }
  | NAME "(" list ")"                   { $$ = applied($1, Expression::Kind::call, $3); }
  | NAME "(" ")"                        { $$ = applied($1, Expression::Kind::call, {}); }
  | "if" "(" value "," value "," value ")"  { $$ = call($1, "if", $3, $5, $7); }
  | "(" value ")"                       { $$ = $2; }
  | "+" value %prec SIGN                { $$ = $2; }
  | "-" value %prec SIGN                { $$ = call($1, "-", $2); }
  | "not" value                         { $$ = call($1, "not", $2); }
  | value "or" value                    { $$ = call($2, "or", $1, $3); }
  | value "and" value                   { $$ = call($2, "and", $1, $3); }
  | value "==" value                    { $$ = call($2, "==", $1, $3); }
  | value "!=" value                    { $$ = call($2, "!=", $1, $3); }
  | value "<" value                     { $$ = call($2, "<", $1, $3); }
  | value "<=" value                    { $$ = call($2, "<=", $1, $3); }
  | value ">" value                     { $$ = call($2, ">", $1, $3); }
  | value ">=" value                    { $$ = call($2, ">=", $1, $3); }
  | value "+" value                     { $$ = call($2, "+", $1, $3); }
  | value "-" value                     { $$ = call($2, "-", $1, $3); }
  | value "*" value                     { $$ = call($2, "*", $1, $3); }
  | value "/" value                     { $$ = call($2, "/", $1, $3); }
  | value "%" value                     { $$ = call($2, "%", $1, $3); }
  | value "^" value                     { $$ = call($2, "^", $1, $3); }
