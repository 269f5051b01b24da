"""One small site with a value for every kind of input, by the parameter's key.

A tool's job is made from the catalogue, so a new tool needs nothing here but its new keys.
"""

import json
import re
import subprocess
from pathlib import Path

import numpy as np
from osgeo import ogr

import terracast
from airports import COLUMNS, MODELS, read_features, write_layer, write_table
from dems import UTM, centre_of, read, write

X, Y = 499_600, 5_000_300
"""On the zone's meridian, where the grid's north is true."""
GRID = (X, 10, 0, Y, 0, -10)
ROW, COL = np.mgrid[:60, :80]
HEIGHTS = np.round(420 - 3 * COL + 14 * np.sin(COL / 5) * np.cos(ROW / 4) + 0.03 * (ROW - 29) ** 2)
HEIGHTS += np.random.default_rng(1).integers(0, 16, HEIGHTS.shape) / 16  # Whole metres would tie.
HEIGHTS[50:54, 30:37] = np.nan
RISK = 1e-4 * np.exp(-np.hypot(COL - 40, 2 * (ROW - 25)) / 4) + 0 * HEIGHTS
CELLS = [(9, 30), (21, 8), (44, 41), (67, 17), (70, 52)]
SMOOTH = 0.5 + 0.3 * np.sin(COL / 13) * np.cos(ROW / 23)


def _block(cols, rows):
    return 1.0 * ((cols[0] <= COL) & (cols[1] > COL) & (rows[0] <= ROW) & (rows[1] > ROW))


RASTERS = {
    "screening": 12 * _block((50, 56), (10, 30)),
    "area": _block((5, 75), (3, 45)),
    "mask": _block((5, 75), (3, 58)),
    "weights": 10 * SMOOTH,
    "population": SMOOTH * ROW**2 / 200,
    "night_population": SMOOTH * (60 - ROW) ** 2 / 300,
    "terrain": 1 + _block((20, 80), (0, 30)),
    "albedo_raster": SMOOTH / 2,
    "geoid": 6 * (ROW - 30) + SMOOTH,
    "sky_view": 0.9 + SMOOTH / 10,
    "source": 3 * _block((6, 12), (26, 33)),
    "observed": _block((6, 30), (24, 35)),
    "friction_raster": 9 + 7 * np.tanh((ROW - 29) / 4) + SMOOTH,
}
COUNTS = ["population", "night_population", "weights"]


def _line(*cells):
    return "LINESTRING({})".format(",".join("{} {}".format(*centre_of(*c, GRID)) for c in cells))


def _points(cells, *names):
    places = ("POINT({} {})".format(*centre_of(*cell, GRID)) for cell in cells)
    return ["name"], list(zip(places, names or "ABCDE", strict=False))


LAYERS = {
    **dict.fromkeys(["observers", "candidates", "points"], _points(CELLS)),
    "targets": _points([(15, 45), (58, 5), (76, 33)]),
    "buildings": _points([(40, 26), (42, 24), (60, 30)]),
    "helipads": (["helipad"], _points([(55, 40)], "H1")[1]),
    "runways": (["runway"], [(_line((-90, 30), (10, 30)), "09")]),
    "routes": (["route"], [(_line((10, 30), (40, 30), (400, -170)), "north")]),
    "barriers": (["height"], [(_line((13.2, 20.2), (13.2, 28.2)), 9.5)]),
}
TABLES = {
    "weather": (
        ["time", "ghi", "dhi"],
        [[f"2024-06-21T{hour:02}:00Z", 600.5 + 10 * hour, 150.25] for hour in range(8, 14)],
    ),
    "traffic": (
        [*COLUMNS, "crash_area_m2", "icao_type"],
        [
            ["09", "north", "takeoff", "pax", "", 70_000, 5000.5, "day", "", "B738"],
            ["09", "", "landing", "cargo", 2, 150_000, 300.25, "night", "", ""],
            ["H1", "", "landing", "helicopter_met", "", 3000, 900.5, "day", 200, ""],
        ],
    ),
    "aircraft_types": (["icao_type", "generation"], [["B738", 3], ["DC10", 2]]),
}
MODEL_FILES = {"location_model": "illustrative", "rates": "nl_regional_2012"}
MODEL_FILES["consequences"] = "consequences"
SETTINGS = {
    "device": "cpu",
    "observer": "{},{} [{}]".format(*centre_of(*CELLS[0], GRID), UTM),
    "observer_height": 25,
    "screening_heights": "above_ground",
    "directions": 7,
    "count": 3,
    "refraction": 0.13,
    "time": "2024-06-21T06:00Z",
    "start": "2024-06-21T09:00Z",
    "end": "2024-06-21T12:00Z",
    "weather_stamp": "end",
    "cell_size": 20,
    "steps": 60,
    "members": 4,
    "samples": 2,
    "adherence_range": "0.01,0.2",
}
AIRPORT_EXTENT = f"{X},{X + 800},{Y - 600},{Y} [{UTM}]"
EXCEPTIONS = {
    "irradiance": {"start": None, "end": None},
    # Its default. With few rays, one far sample that is gained or lost is 1% of an area.
    "total_viewshed": {"directions": 360},
}
EXTENSIONS = {"raster": "tif", "table": "csv", "layer": "gpkg", "plot": "svg", "page": "html"}

TOOLS = terracast.tools()
ON_A_GRID = [name for name, tool in TOOLS.items() if "input" in tool.parameters]
ON_A_DEM = [name for name, tool in TOOLS.items() if "z_unit" in tool.parameters]


def keys_of(tool, *kinds):
    return [key for key, each in TOOLS[tool].parameters.items() if each.kind.endswith(kinds)]


def pairs_with(keys):
    """Each tool with each of those that it has."""
    return [(tool, key) for tool in TOOLS for key in TOOLS[tool].parameters if key in keys]


def grid_for(tool):
    return HEIGHTS if tool in ON_A_DEM else RISK


def write_on_site(path, fields, rows):
    return write_layer(path, fields, rows, UTM, drawn_in=UTM)


def write_site(folder):
    for key, values in {"dem": HEIGHTS, "risk": RISK, **RASTERS}.items():
        write(folder / f"{key}.tif", values, transform=GRID)
    for key, (fields, rows) in LAYERS.items():
        write_on_site(folder / f"{key}.gpkg", fields, rows)
    for key, (columns, rows) in TABLES.items():
        write_table(folder / f"{key}.csv", rows, columns)
    for key, name in MODEL_FILES.items():
        model = (MODELS / f"{name}.toml").read_text()
        (folder / f"{key}.toml").write_text(model.replace("a = 83", "a = [83, 300, 83, 83]"))
    return folder


def job_for(tool, site, out):
    """With every input and every output that the tool has."""
    out.mkdir(exist_ok=True)
    files = {path.stem: path for path in site.iterdir() if not path.name.endswith(".xml")}
    files["input"] = files["dem" if tool in ON_A_DEM else "risk"]
    job = {key: value for key, value in SETTINGS.items() if key in TOOLS[tool].parameters}
    job |= {key: files[key] for key in keys_of(tool, "_input")}
    for key in keys_of(tool, "_output"):
        kind = TOOLS[tool].parameters[key].kind.removesuffix("_output")
        job[key] = out / f"{key}.{EXTENSIONS[kind]}"
    if tool not in ON_A_GRID:
        job["extent"] = AIRPORT_EXTENT
    job |= EXCEPTIONS.get(tool, {})
    return {key: value for key, value in job.items() if value is not None}


def many_lines(site, output):
    """An intervisibility whose writing takes longer than its work."""
    points = [centre_of(col, row, GRID) for col in range(0, 80, 2) for row in range(0, 50, 5)]
    return {"input": site / "dem.tif", "observers": points, "output": output}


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


def results_in(tool, paths, among=None):
    """Each raster, and each column of a table or a layer."""
    results = {}
    wanted = (among or TOOLS[tool].parameters).__contains__
    for key in filter(wanted, keys_of(tool, "raster_output")):
        results[key] = read(paths[key]).astype(float)
    for key in filter(wanted, keys_of(tool, "table_output", "layer_output")):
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


def assert_alike(results, expected, exactly=True, turned_back=lambda cells: cells):
    """Centimetres decide lines that graze, so if not exactly, 2% of the cells may jump.

    The others are within 0.2% of the largest. A column adds up cells, and so is within 2%.
    """
    assert results.keys() == expected.keys()
    for name, theirs in expected.items():
        ours = results[name]
        if isinstance(theirs, list):
            assert ours == theirs, name
            continue
        ours = turned_back(ours) if ours.ndim > 1 else ours
        assert ours.shape == theirs.shape, name
        margin = (
            0
            if exactly
            else (0.002 if ours.ndim > 1 else 0.02) * np.nanmax(np.abs(theirs), initial=0)
        )
        same = np.isclose(ours, theirs, rtol=0, atol=margin, equal_nan=True)
        if theirs.shape[-2:] == HEIGHTS.shape:  # The void is too small to count among the rest.
            is_void = np.isnan(HEIGHTS) & (np.isnan(theirs) | (theirs == 255))
            assert same[is_void].all(), name
        assert same.mean() >= (1 if exactly else 0.98), (name, np.nanmax(abs(ours - theirs)))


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
