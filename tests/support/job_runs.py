"""Runs a job from the shell, and reads what it wrote."""

import json
import re
import subprocess
from pathlib import Path

import numpy as np
from osgeo import gdal, ogr

from airports import read_features
from sample_site import TOOLS, keys_of


def command_for(tool, job):
    words = (f"--{key}={value}" for key, value in job.items() if value is not None)
    return ["terracast", tool, "--json", *words]


def shell(tool, job, **options):
    command = command_for(tool, job)
    return subprocess.run(command, capture_output=True, text=True, timeout=100, **options)


PLACES = r"(.*_)?[xy]|feature"
"""The columns that depend on the CRS, or on a row's place in its file."""


def _columns_of(path):
    rows = read_features(path)
    names = [name for name in (rows[0] if rows else []) if not re.fullmatch(PLACES, name)]
    columns = {}
    for name in names:
        cells = [row[name] for row in rows]
        if isinstance(cells[0], ogr.Geometry):
            cells = [shape.GetGeometryType() for shape in cells]
        try:
            columns[name] = np.array([np.nan if c in ("", None) else float(c) for c in cells])
        except ValueError:
            columns[name] = cells
    return columns


def _cells_of(path):
    with gdal.Open(str(path)) as dataset:
        cells, nodata = dataset.ReadAsArray(), dataset.GetRasterBand(1).GetNoDataValue()
    return np.where(cells == nodata, np.nan, cells.astype(float))


def results_in(tool, paths, among=None):
    """Each raster, with NaN for nodata, and each column of a table or a layer."""
    results = {}
    for key, each in TOOLS[tool].parameters.items():
        if key not in (among or keys_of(tool, "_output")):
            continue
        if each.kind == "raster_output":
            results[key] = _cells_of(paths[key])
        elif each.kind in ("table_output", "layer_output"):
            results |= {f"{key}.{name}": cells for name, cells in _columns_of(paths[key]).items()}
    return results


class Outcome:
    """Of a run that must succeed."""

    def __init__(self, tool, job, **options):
        answer = shell(tool, job, **options)
        assert answer.returncode == 0, answer.stderr
        self.job = job
        self.summary = json.loads(answer.stdout)
        self.warnings = " ".join(self.summary["warnings"])
        self.results = results_in(tool, job)


def assert_refused(tool, job, *words, **options):
    """With one message that has all the words, and nothing left."""
    folder = Path(next(job[key] for key in reversed(keys_of(tool, "_output")))).parent
    before = contents_of(folder)
    answer = shell(tool, job, **options)
    errors = [line for line in answer.stderr.splitlines() if not line.startswith("Warning: ")]
    assert (answer.returncode, answer.stdout, len(errors)) == (2, "", 1), answer.stderr
    assert [word for word in ("Error: ", *words) if str(word) not in errors[0]] == [], errors[0]
    assert contents_of(folder) == before


def contents_of(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.glob("*")}
