"""A made-up valley side with a sliding mass, in cells of 10 m."""

import numpy as np

import terracast
from airports import RD, X, Y
from dems import write

GRID = (X, 10, 0, Y + 600, 0, -10)
ROW, COL = np.mgrid[:60, :80]
VALLEY = 100 + 5 * np.maximum(0, 40 - COL) + 0.02 * (ROW - 29.5) ** 2
"""It falls eastward at 27 degrees to a level floor."""
MASS = np.zeros(VALLEY.shape)
MASS[26:34, 6:12] = 4


def raster(array, transform=GRID, crs=RD):
    return terracast.Raster(array, transform, crs)


def slide(tool="flow", **changes):
    arguments = {"input": raster(VALLEY), "source": raster(MASS), "friction_angle": 8}
    return terracast.run(tool, arguments | {"output": True} | changes, warn=lambda message: None)


def write_example(folder):
    """The files that the help and the manual speak of."""
    observed = slide(friction_angle=15, peak_thickness=True)["peak_thickness"].array > 0.1
    for name, array in {"hill": VALLEY, "release": MASS, "observed": 1.0 * observed}.items():
        write(folder / f"{name}.tif", array, crs=RD, transform=GRID)
    x, y = GRID[0], GRID[3]
    (folder / "line.csv").write_text(
        f'wkt,id\n"LINESTRING({x + 5} {y - 50},{x + 300} {y - 90})",1\n'
    )
    (folder / "part.csv").write_text('wkt,material\n"POLYGON((0 0,40 0,40 20,0 20,0 0))",steel\n')
