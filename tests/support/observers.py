"""Observers on the made-up hills, and their viewsheds one by one."""

import numpy as np

import terracast
from airports import write_table
from dems import TRANSFORM, UTM, centre_of, with_void

DEM = terracast.Raster(with_void(np.nan), TRANSFORM, UTM)
CELLS = [(20, 30), (100, 70), (84, 52), (17, 2), (132, 100), (50, 24), (118, 25), (55, 80)]
POINTS = [centre_of(*cell) for cell in CELLS]
VOID = np.isnan(DEM.array)
CELL_KM2 = 900e-6 / 0.9996**2


def table_of(path, points=POINTS, **fields):
    names = [f"P{number}" for number in range(1, len(points) + 1)]
    rows = zip(names, *zip(*points, strict=True), *fields.values(), strict=True)
    return write_table(path, rows, ["name", "x", "y", *fields])


def seen_from(point, dem=DEM, **settings):
    return terracast.viewshed(dem, point, **settings)["output"].array == 1


def with_voids(values):
    return np.where(VOID, np.nan, values)
