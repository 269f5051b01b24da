"""Runs rules on arrays."""

import warnings

import numpy as np

import terracast
from terracast import InputWarning, Raster


def rasters(inputs):
    return [Raster(each) if isinstance(each, np.ndarray) else each for each in inputs]


def algebra(expression, *inputs, **options):
    """It ignores warnings."""
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        return terracast.map_algebra(rasters(inputs), expression, **options)["output"].array


def automaton(rule, *inputs, **options):
    return terracast.automaton(rasters(inputs), rule, **options)
