"""A job for each tool that can be split, on a DEM of several tiles."""

import json
import signal
import subprocess
import time

import numpy as np

from dems import assert_same, read, write

DEGREES = (10.0, 0.0005, 0.0, 61.0, 0.0, -0.0003)
LOW_SUN = "2024-12-21T10:00Z"
DAY = {"start": "2024-12-21T08:00Z", "end": "2024-12-21T14:00Z", "directions": 8}
JOBS = {
    "slope_aspect": ({}, ["aspect"]),
    "horizon": ({"directions": 5, "max_distance": 700}, []),
    "sky_view": ({"directions": 8, "max_distance": 700}, ["openness"]),
    "shadow": ({"time": LOW_SUN, "max_distance": 1500}, []),
    "irradiance": (
        {**DAY, "step": 180, "wavelengths": "300-700,700-4000", "max_distance": 700},
        ["direct"],
    ),
    "irradiation": ({**DAY, "max_distance": 700}, ["diffuse", "sun_hours"]),
    "total_viewshed": ({"directions": 8, "max_distance": 500}, ["exposure"]),
}
"""The settings of each, and its further outputs."""


def write_mountains(path):
    row, col = np.mgrid[:790, :1050]
    heights = 900 + 300 * np.sin(col / 47) * np.cos(row / 31) + 40 * np.sin((col + 2 * row) / 9)
    heights[250:262, 500:530] = np.nan
    heights[:256, 768:] = np.nan  # A whole tile.
    return write(path, (heights + col).astype(np.float32), crs="EPSG:4326", transform=DEGREES)


def job_in(folder, tool, dem):
    folder.mkdir(exist_ok=True)
    settings, more = JOBS[tool]
    paths = {key: folder / f"{key}.tif" for key in ["output", *more]}
    return {"input": dem, "device": "cpu", **settings, **paths}


def words_for(tool, job):
    return [tool, "--json", *(f"--{key}={value}" for key, value in job.items())]


def assert_same_files(folder, expected):
    names = sorted(path.name for path in expected.iterdir())
    assert sorted(path.name for path in folder.iterdir()) == names
    for name in names:
        if name.endswith(".tif"):
            assert_same(read(folder / name), read(expected / name))
        else:
            assert (folder / name).read_text() == (expected / name).read_text()


def wait_for_parts(checkpoint, count, process):
    while len(list(checkpoint.glob("part-*[0-9]"))) < count:
        assert process.poll() is None, process.communicate()
        time.sleep(0.002)


def kill_after_parts(command, checkpoint, count):
    with subprocess.Popen(command) as process:
        wait_for_parts(checkpoint, count, process)
        process.send_signal(signal.SIGKILL)


def summary_of(command):
    return json.loads(subprocess.check_output(command, timeout=120))
