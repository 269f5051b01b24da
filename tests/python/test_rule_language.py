"""Random programs against a plain evaluation cell by cell, and the messages for mistakes."""

import math
import operator
import random
import re

import numpy as np
import pytest
from rule_runs import algebra, automaton

from terracast import InputError

NAN = math.nan
SHAPE = (4, 11)


def strict(function):
    return lambda *values: NAN if any(map(math.isnan, values)) else float(function(*values))


def is_true(value):
    return abs(value) > 0


OPERATORS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "<": strict(operator.lt),
    ">=": strict(operator.ge),
    "!=": strict(operator.ne),
    "and": lambda a, b: 0.0 if 0 in (a, b) else strict(lambda *_: 1)(a, b),
    "or": lambda a, b: 1.0 if is_true(a) or is_true(b) else strict(lambda *_: 0)(a, b),
}
REDUCTIONS = {
    "sum": lambda known: float(sum(known)),
    "min": lambda known: min(known, default=NAN),
    "max": lambda known: max(known, default=NAN),
    "any": lambda known: float(any(known)),
    "all": lambda known: float(all(known)),
}
NEIGHBOURS = [(-1, 0), (0, -1), (0, 1), (1, 0)]
VARIABLES = "pqr"


class Writer:
    """Each method gives text, and a function of one cell's names that does the same."""

    def __init__(self, seed):
        self.dice = random.Random(seed)

    def leaf(self):
        name, number = self.dice.choice(VARIABLES), self.dice.randint(-2, 3)
        row, col = self.dice.randint(-2, 2), self.dice.randint(-2, 2)
        reduction = self.dice.choice(list(REDUCTIONS))

        def reduced(cell):
            values = (cell["a"](*way) - cell[name] for way in NEIGHBOURS)
            return REDUCTIONS[reduction]([each for each in values if not math.isnan(each)])

        return self.dice.choice(
            [
                *[(name, lambda cell: cell[name])] * 5,
                (f"({number})", lambda cell: float(number)),
                (f"a[{row}, {col}]", lambda cell: cell["a"](row, col)),
                (f"{reduction}(a - {name}[0, 0])", reduced),
            ]
        )

    def value(self, depth=2):
        if depth == 0 or self.dice.random() < 0.2:
            return self.leaf()
        (a, of_a), (b, of_b), (c, of_c) = (self.value(depth - 1) for _ in range(3))
        name = self.dice.choice([*OPERATORS, "if", "isnodata"])
        if name == "isnodata":
            return f"isnodata({a})", lambda cell: float(math.isnan(of_a(cell)))
        if name == "if":
            return (
                f"if({a}, {b}, {c})",
                lambda cell: (
                    NAN if math.isnan(of_a(cell)) else (of_b if of_a(cell) else of_c)(cell)
                ),
            )
        return f"({a} {name} {b})", lambda cell: OPERATORS[name](of_a(cell), of_b(cell))

    def block(self, depth):
        """Also gives the names that it assigns."""
        texts, runs, names = zip(*(self.statement(depth) for _ in range(2)), strict=True)
        return "\n".join(texts), lambda cell: [run(cell) for run in runs], set().union(*names)

    def statement(self, depth):
        kind = self.dice.choice(["assign", "if", "repeat", "for"] if depth else ["assign"])
        if kind == "assign":
            names = self.dice.sample(VARIABLES, self.dice.randint(1, 2))
            texts, values = zip(*(self.value() for _ in names), strict=True)
            text = f"{', '.join(names)} = {', '.join(texts)}"
            return text, lambda c: c.update(zip(names, [v(c) for v in values], strict=True)), names
        (body, run, names), (other, otherwise, more) = self.block(depth - 1), self.block(0)
        if kind == "for":
            text = f"for i, j in neighbours {{ {body} }}"
            return text, lambda cell: [run(cell) for _ in NEIGHBOURS], names
        # A condition that is a constant would assign nothing where it is false, even beside nodata.
        text, value = self.value()
        text = f"({text}) + 0 * col"

        def branch(cell):
            if math.isnan(condition := value(cell)):
                cell.update(dict.fromkeys(names | more, NAN))
            else:
                (run if condition else otherwise)(cell)

        def repeat(cell):
            for _ in range(3):
                if math.isnan(condition := value(cell)):
                    cell.update(dict.fromkeys(names, NAN))
                if not is_true(condition):
                    return
                run(cell)

        if kind == "if":
            return f"if {text} {{\n{body}\n}}\nelse {{ {other} }}", branch, names | more
        return f"repeat 3 while {text} {{ {body} }}", repeat, names


@pytest.mark.parametrize("seed", range(150))
def test_a_random_program(seed):
    rng = np.random.default_rng(seed)
    a, b = rng.choice([-2, -1, 0, 0, 0.5, 1, 2, 3] * 3 + [NAN], (2, *SHAPE))
    text, run, _ = Writer(seed).block(3)
    padded, expected = np.pad(a, 2, constant_values=NAN), np.empty((3, *SHAPE))
    for row, col in np.ndindex(SHAPE):
        cell = {"p": float(a[row, col]), "q": float(b[row, col]), "r": 1.0}
        cell["a"] = lambda down, right, at=padded[row:, col:]: float(at[2 + down, 2 + right])
        run(cell)
        expected[:, row, col] = [cell[name] for name in VARIABLES]
    expected[np.isinf(expected)] = NAN
    found = algebra(f"p, q, r = a, b, 1\n{text}\np, q, r, 0", a, b, neighbourhood="von_neumann")
    np.testing.assert_array_equal(found[:3], expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 + 2 * 3 ^ 2 ^ 0.5 ^ 0", 19),
        ("not 1 == 2 and 0 or 7 - 2 - 1 == 4", 1),
        ("\ufeff# höhe\r\nk = 2 +\r\n  3  # five\r\n\r\nmax(k,\r\n 1)\r\n", 5),
        ("if (a > 0) { k = 1 } else if a < 0 { k = 2 } else { k = 3 }", 1),
        ("k = 0; for i, j in neighbors { k = k + abs(i) + distance * (i == 0) }", 8),
        ("p, q = 1, 2; repeat 3 { p, q = q, p }; 10 * p + q", 21),
        ("if a > 0 { y = 4 } else { y = 5 }", 4),
        ("if(inputs > 1, b, .5e1)", 5),
    ],
)
def test_spellings(text, expected):
    assert algebra(text, np.ones((1, 1))) == expected


ALGEBRA_MISTAKES = [
    ("a +", 1, 4, "ends too soon. A number"),
    ("k = 1\n  (a + 1", 2, 9, "A ) is missing"),
    ("A + 1", 1, 1, "Did you mean a?"),
    ("a + c", 1, 5, "The inputs are a to b"),
    ("sqr(a)", 1, 1, "Did you mean sqrt?"),
    ("height = a\nheigt * 2", 2, 1, "Did you mean height?"),
    ("if(a = 1, 2, 3)", 1, 6, "write =="),
    ("a = 1", 1, 1, "a is an input"),
    ("1 < a < 5", 1, 7, "do not chain"),
    ("a > 1 AND a < 5", 1, 7, "lower case"),
    ("a && 1", 1, 3, "Write and"),
    ("a ** 2", 1, 3, "Write ^"),
    ('"dem@1" * 2', 1, 1, "with no quotes"),
    ("2 a", 1, 3, "operator"),
    ("2a", 1, 1, "is no number"),
    ("a * 0,5", 1, 6, "decimals with a point"),
    ("sqrt(0,5)", 1, 1, "decimals with a point"),
    ("k = a\n- 1", 2, 1, "end of that line"),
    ("a \u2212 1", 1, 3, "not plain ASCII"),
    ("b + 1", 1, 1, "b has 2 bands"),
    ("b@3", 1, 1, "no band 3"),
    ("a[1]", 1, 1, "rows down and columns right"),
    ("a[col, 0]", 1, 3, "the same in every cell"),
    ("k = a; k[0, 1]", 1, 8, "other cells have no k"),
    ("k = a; sum(k / distance)", 1, 12, "write k[0, 0]"),
    ("k = a; sum(k[0, 0])", 1, 8, "own value at every neighbour"),
    ("if a > 0 { y = 1 }", 1, 12, "y is built in"),
    ("repeat 3 while a < 0 { row = 1 }", 1, 24, "row is built in"),
    ("median(a)", 1, 1, "focal_statistics"),
    ("sum(a, a)", 1, 1, "write a + b"),
    ("sum(mean(a))", 1, 5, "inside another"),
    ("count(a)", 1, 1, "sum(a > 0)"),
    ("a / total(a)", 1, 5, "only in an automaton"),
    ("step", 1, 1, "automaton"),
    ("latitude", 1, 1, "on the globe"),
    ("a; a", 1, 1, "not used"),
    ("while a { k = 1 }", 1, 1, "needs a limit"),
    ("# nothing", 1, 1, "nothing to compute"),
    ("a[101, 0]", 1, 3, "from -100 to 100"),
    ("repeat 1e9 { k = 1 }", 1, 8, "to 10000000"),
    ("repeat 9999 { repeat 9999 { k = 1 } }", 1, 15, "limit is 10000000"),
    ("-" * 400 + "a", 1, 101, "limit of 300"),
    ("a" + " " * 20_000, 1, 1, "limit is 20000"),
    ("for i, j in neighbours {" * 12 + "}" * 12, 1, None, "limit of 100000 operations"),
]
AUTOMATON_MISTAKES = [
    ("k = mean(a)", 1, 1, "no state"),
    ("state u = a", 1, 1, "no step changes a state"),
    ("state u", 1, 8, "first value"),
    ("k = 0\nstate u = a\nk = k + 1", 3, 1, "state k ="),
    ("state u = a\nu = 1\nstate v = 0", 3, 1, "stand together"),
    ("state u = a\nstate v = sum(u)", 2, 15, "no neighbours until"),
    ("state u = a\nactive random() < 0.5\nu = 1", 2, 1, "cannot use step"),
    ("state u = a\nu = 1\nactive u", 3, 1, "straight after"),
    ("state u = a\nk = u * 2\nu = total(k)", 3, 11, "no state"),
]


@pytest.mark.parametrize(
    ("run", "text", "line", "column", "words"),
    [(algebra, *each) for each in ALGEBRA_MISTAKES]
    + [(automaton, *each) for each in AUTOMATON_MISTAKES],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_mistake_has_a_place_and_a_hint(run, text, line, column, words):
    key = "expression" if run is algebra else "rule"
    place = f"^`{key}`, line {line}, column {column or '[0-9]+'}: "
    with pytest.raises(InputError, match=f"{place}.*{re.escape(words)}"):
        run(text, np.ones((3, 3)), np.ones((2, 3, 3)))
