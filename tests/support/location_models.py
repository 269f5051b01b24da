"""Crash-location models by their formulas, in NumPy, and accidents that are drawn from them."""

import math
import tomllib

import numpy as np


def densities_in(text, accident):
    return [each for each in tomllib.loads(text)["density"] if each["accident"] == accident]


def _weights(terms):
    given = [term["p"] for term in terms if "p" in term]
    return [*given, 1 - sum(given)][: len(terms)]


def _across(term, x, y):
    if term["form"] == "dirac":
        return (abs(y) < term["w"] / 2) / term["w"]
    if term["form"] == "gauss":
        sigma = term["sigma0"] + term["sigma1"] * x
        return np.exp(-(y**2) / (2 * sigma**2)) / (sigma * math.sqrt(2 * math.pi))
    a, b = term["a0"] + term["a1"] * x, term["b"]
    return np.exp(-(abs(y / a) ** (1 / b))) / (2 * a * b * math.gamma(b))


def _sense(entry):
    return -1 if entry["direction"] == "backward" else 1


def density(entries, length, from_start, y):
    """Per m2, on a runway of that length with no displaced threshold."""
    total = 0
    for entry in entries:
        signed = _sense(entry) * (from_start - (length if entry["origin"] == "end" else 0))
        x = np.maximum(signed, 1e-9)
        beta, eta = entry["along"]["beta"], entry["along"]["eta"]
        along = (signed > 0) * beta / eta * (x / eta) ** (beta - 1) * np.exp(-((x / eta) ** beta))
        terms = entry["across"]
        across = sum(
            p * _across(each, x, y) for p, each in zip(_weights(terms), terms, strict=True)
        )
        total = total + entry["share"] * along * across
    return total


def draw(entry, length, dice):
    """One accident, as metres from the runway's start and from its axis."""
    x = entry["along"]["eta"] * dice.weibull(entry["along"]["beta"])
    term = entry["across"][dice.choice(len(entry["across"]), p=_weights(entry["across"]))]
    if term["form"] == "dirac":
        y = dice.uniform(0, term["w"] / 2)
    elif term["form"] == "gauss":
        y = abs(dice.normal(0, term["sigma0"] + term["sigma1"] * x))
    else:
        y = (term["a0"] + term["a1"] * x) * dice.gamma(term["b"]) ** term["b"]
    return _sense(entry) * x + (length if entry["origin"] == "end" else 0), y


ACCIDENT_COLUMNS = ["airport", "length_m", "phase", "along_m", "across_m"]


def simulated(stages, count, seed, with_direction=False):
    """Rows of accidents. `stages` gives each phase its entries, whose shares are relative."""
    dice = np.random.default_rng(seed)
    lengths = dice.integers(600, 2200, max(10, count // 3))
    entries = [(phase, entry) for phase, own in stages.items() for entry in own]
    shares = np.array([entry["share"] for _, entry in entries])
    rows = []
    for index in dice.choice(len(entries), count, p=shares / shares.sum()):
        airport = int(dice.integers(len(lengths)))
        length, (phase, entry) = int(lengths[airport]), entries[index]
        x, y = draw(entry, length, dice)
        along = x if with_direction else max(-x, x - length)
        rows.append([f"A{airport:04}", length, phase, round(along, 1), round(y, 1)])
    return rows


def light_stages(text):
    """Those of a model that has its entries in the order of ntsb_light's."""
    takeoff, landing = (densities_in(text, f"light_{each}") for each in ("takeoff", "landing"))
    return {"takeoff": takeoff, "approach": landing[:2], "landing": landing[2:]}
