"""Sections for elastic waves, and measures of their traces."""

import numpy as np

import terracast
from airports import write_table
from terracast import Raster

POISSON = (1000 * np.sqrt(3), 1000, 2000)
"""vp, vs and the density of the exact solutions."""
STEEL = (5900, 3230, 7850)
VOID = (np.nan,) * 3


def centres(bounds, size):
    left, right, bottom, top = bounds
    row, col = np.mgrid[: round((top - bottom) / size), : round((right - left) / size)] + 0.5
    return left + size * col, top - size * row


def section(bounds, size, material, *others):
    """Each of `others` is a function that says where, of x and z, and a material."""
    x, z = centres(bounds, size)
    cells = np.multiply.outer(np.array(material, np.float32), np.ones_like(x, np.float32))
    for where, other in others:
        cells[:, where(x, z)] = np.array(other)[:, None]
    return Raster(cells, (bounds[0], size, 0, bounds[3], 0, -size), "local")


def waves(medium, **options):
    """On the section's own cells."""
    job = {"cell_size": medium.transform[1], "traces": True} | options
    return terracast.elastic_waves(input=medium, **job)


def columns(traces, field):
    return np.array([each for name, each in traces.items() if name.startswith(f"{field}_")])


def velocities(traces):
    return np.array([columns(traces, "vx"), columns(traces, "vz")], float)


def misfit(found, expected):
    return np.linalg.norm(found - expected) / np.linalg.norm(expected)


def lag(later, earlier, interval):
    """By the peak of their correlation, between samples."""
    pairs = zip(np.atleast_2d(later), np.atleast_2d(earlier), strict=True)
    fits = sum(np.correlate(a, b, "full") for a, b in pairs)
    before, best, after = fits[fits.argmax() - 1 : fits.argmax() + 2]
    between = (before - after) / (before - 2 * best + after) / 2
    return (fits.argmax() + between - (np.shape(earlier)[-1] - 1)) * interval


def rectangle(left, right, bottom, top):
    corners = [(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)]
    return "POLYGON(({}))".format(",".join(f"{x} {z}" for x, z in corners))


def write_shapes(path, *rows):
    return write_table(path, [(*row, "")[:2] for row in rows], ["wkt", "material"])
