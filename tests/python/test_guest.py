"""The engine in a process that it shares, and on a machine that is set up oddly."""

import os
import re
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from job_runs import shell
from osgeo import gdal

import terracast
from dems import HILLS, skip_unless_ci, write

WHEELS = Path(__file__).parents[2] / "build" / "wheels"


def printed_by(code, folder, **variables):
    command = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", code]
    answer = subprocess.run(
        command, cwd=folder, env=os.environ | variables, capture_output=True, text=True, timeout=60
    )
    assert answer.returncode == 0, answer.stderr
    return answer.stdout.split()


@pytest.mark.parametrize("variables", [{}, {"GDAL_NUM_THREADS": "2"}])
def test_after_a_fork(tmp_path, variables):
    options = ["COMPRESS=DEFLATE", "TILED=YES"]
    write(tmp_path / "dem.tif", np.tile(HILLS, (6, 6)), creationOptions=options)
    code = """
import multiprocessing, terracast
def job(name):
    return terracast.slope_aspect("dem.tif", output=f"{name}.tif", overwrite=True)["mean_slope"]
for _ in range(5):
    print(job("parent"))
    with multiprocessing.get_context("fork").Pool(2) as pool:
        print(*pool.map_async(job, "ab").get(20))
"""
    slopes = printed_by(code, tmp_path, **variables)
    assert (len(slopes), len(set(slopes))) == (15, 1)


@pytest.mark.parametrize(
    "first", ["import pyogrio", "import rasterio; rasterio.open('dem.tif').read()"]
)
def test_after_a_wheel_with_its_own_gdal(dem, tmp_path, first):
    if not WHEELS.is_dir():
        skip_unless_ci("`make test` installs pip's rasterio and pyogrio in build/wheels.")
    write(tmp_path / "dem.nc", HILLS)
    code = f"""{first}
import terracast
for name in ("dem.tif", "dem.nc"):
    print(terracast.slope_aspect(name, output=name + ".tif")["mean_slope"])
"""
    expected = terracast.slope_aspect(dem)["mean_slope"]
    slopes = printed_by(code, tmp_path, PYTHONPATH=str(WHEELS))
    assert list(map(float, slopes)) == pytest.approx([expected] * 2)


def test_a_hosts_gdal_cache_keeps_its_size(dem, out):
    job = {"output": out / "h.img", "directions": 4}
    usual, seen = gdal.GetCacheMax(), set()
    done = threading.Event()

    def watch():
        while not done.is_set():
            seen.add(gdal.GetCacheMax())

    watcher = threading.Thread(target=watch)
    watcher.start()
    terracast.horizon(dem, **job)
    done.set()
    watcher.join()
    assert seen == {usual}


def test_another_projs_database_is_named(dem, tmp_path, out):
    (tmp_path / "proj").mkdir()
    with closing(sqlite3.connect(tmp_path / "proj" / "proj.db")) as database:
        database.executescript(
            "create table metadata(key, value); insert into metadata values"
            "('DATABASE.LAYOUT.VERSION.MAJOR', 1), ('DATABASE.LAYOUT.VERSION.MINOR', 1)"
        )
    environment = os.environ | {"PROJ_DATA": str(tmp_path / "proj")}
    answer = shell("slope_aspect", {"input": dem, "output": out / "a.tif"}, env=environment)
    assert answer.returncode == 1
    assert re.search("Error: PROJ .* proj.db: .*another PROJ.* PROJ_DATA", answer.stderr)


OLD_DRIVER = """
extern "C" int cuDriverGetVersion(int* version) { *version = 11040; return 0; }
"""


def test_auto_says_why_it_left_a_gpu_unused(tmp_path, out):
    if "without CUDA" in terracast.devices()[-1].description:
        pytest.skip("This build has no CUDA back end.")
    compiler = [
        os.environ["CXX"],
        "-shared",
        "-fPIC",
        "-xc++",
        "-",
        "-o",
        tmp_path / "libcuda.so.1",
    ]
    subprocess.run(compiler, input=OLD_DRIVER, text=True, check=True)
    dem = write(tmp_path / "dem.tif", np.tile(HILLS, (4, 4)))
    job = {"input": dem, "output": out / "a.tif", "threads": 1, "overwrite": 1}
    answer = shell("sky_view", job, env=os.environ | {"LD_LIBRARY_PATH": str(tmp_path)})
    assert (
        "GPU cannot be used, so the job runs on the CPU: the NVIDIA driver supports CUDA 11"
        in answer.stderr
    )
    assert shell("sky_view", job, env=os.environ | {"CUDA_VISIBLE_DEVICES": ""}).stderr == ""
