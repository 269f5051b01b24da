"""Runs of momentum_flow on made-up ground, and the measures of Wolfsgrube."""

import numpy as np
import pytest

import terracast
from terracast import Raster

G = 9.81
RASTERS = dict.fromkeys(["final_thickness", "peak_speed", "peak_pressure", "arrival_time"], True)


def centres(shape, size):
    """The x and y of each cell, from the south-western corner."""
    row, col = np.mgrid[: shape[0], : shape[1]] + 0.5
    return size * col, size * (shape[0] - row)


def placed(cells, size):
    return Raster(np.ascontiguousarray(cells), (1e4, size, 0, 1e4 + size * len(cells), 0, -size))


def assert_balanced(summary):
    given = sum(summary[f"volume_{each}"] for each in ("released", "inflow", "entrained"))
    assert summary["volume_remaining"] + summary["volume_lost"] == pytest.approx(given, rel=1e-6)


def flow_on(bed, depth, size, **options):
    """Every run is checked for its balance, and for values that no flow can have."""
    source = None if depth is None else placed(depth, size)
    summary = terracast.momentum_flow(placed(bed, size), source=source, **RASTERS, **options)
    assert_balanced(summary)
    for key in ("output", "final_thickness", "peak_speed", "peak_pressure"):
        values = summary[key].array
        np.testing.assert_array_equal(np.isfinite(values), np.isfinite(bed))
        assert np.nanmin(values) >= 0
    return summary


def centroid_of(depth, *coordinates):
    return np.array([np.average(each, weights=depth) for each in coordinates])


def write_hydrograph(path, rows, header="time,discharge"):
    path.write_text("\n".join([header, *(f"{time},{rate}" for time, rate in rows)]) + "\n")
    return path
