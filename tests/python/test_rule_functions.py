"""The errors of the elementary functions, against NumPy's in extended precision."""

import numpy as np
import pytest
from rule_runs import algebra

RNG = np.random.default_rng(1)
SHAPE = (40, 500)


def uniform(low, high):
    return RNG.uniform(low, high, SHAPE)


def any_size():
    return np.concatenate([10 ** uniform(-320, 308), uniform(0.5, 2), 1 + uniform(-1e-9, 1e-9)])


CASES = {
    "exp(a)": (np.exp, [uniform(-700, 709)], 2),
    "log(a)": (np.log, [any_size()], 2),
    "log2(a)": (np.log2, [any_size()], 4),
    "log10(a)": (np.log10, [any_size()], 4),
    "sin(a)": (np.sin, [uniform(-7, 7) ** 5], 3),
    "cos(a)": (np.cos, [uniform(-7, 7) ** 5], 3),
    "tan(a)": (np.tan, [uniform(-9, 9)], 4),
    "asin(a)": (np.arcsin, [uniform(-1, 1)], 4),
    "acos(a)": (np.arccos, [uniform(-1, 1)], 4),
    "atan(a)": (np.arctan, [uniform(-3, 3) ** 7], 4),
    "atan2(a, b)": (np.arctan2, [uniform(-1, 1), uniform(-1, 1)], 4),
    "a ^ b": (np.power, [uniform(0.01, 100), uniform(-3, 3)], 32),
}


@pytest.mark.parametrize("text", CASES)
def test_units_in_the_last_place(text):
    function, operands, most = CASES[text]
    expected = function(*(each.astype(np.longdouble) for each in operands))
    errors = abs(algebra(text, *operands) - expected) / np.spacing(abs(expected.astype(float)))
    assert errors.max() <= most


@pytest.mark.parametrize(
    ("text", "a", "b", "expected"),
    [
        ("a ^ b", 2, 40, 2**40),
        ("a ^ b", 10, 3, 1000),
        ("a ^ b", -3, 5, -243),
        ("a ^ b", -8, 0.5, np.nan),
        ("a ^ b", 0, 0, 1),
        ("a ^ b", 0, 2.5, 0),
        ("a ^ b", np.nan, 0, np.nan),
        ("a ^ b", 1, np.nan, np.nan),
        ("-a ^ 2 + b ^ -1", 3, 2, -8.5),
        ("log10(a) + log2(b)", 1000, 2**29, 32),
        ("coalesce(log(a), log2(a), log10(a), a ^ -2, a ^ b, 1 / a, 7)", 0, -0.5, 7),
        ("a ^ (1 / b)", 8, 3, 2),
        ("a / b > 5", 1, 0, np.nan),
        ("log(a)", -1, 0, np.nan),
        ("exp(a)", -745, 0, 5e-324),
        ("1 / exp(a)", 1e9, 0, 0),
        ("a % b", -1, 360, 359),
        ("a % b", 7, -3, -2),
        ("a % b", -1e-20, 360, 0),
        ("round(a) + round(b)", 0.49999999999999994, -2.5, -3),
        ("atan2(a, b)", 0, 0, 0),
        ("degrees(atan(exp(a)))", 1e9, 0, 90),
        ("sin(a)", 1e13, 0, np.nan),
        ("min(a, b)", 1, np.nan, np.nan),
        ("clamp(a, 0, b)", 7, 5, 5),
        ("coalesce(a, b, 3)", np.nan, np.nan, 3),
    ],
)
def test_special_values(text, a, b, expected):
    found = algebra(f"{text}, 0", np.array([[a]], float), np.array([[b]], float))
    np.testing.assert_array_equal(found[0], [[expected]])
