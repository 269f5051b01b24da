"""The Linux archive runs from any folder, with an empty environment, on glibc 2.28."""

import json
import shutil
import subprocess

import pytest
from osgeo import gdal

import terracast
from dems import OBSERVER_TEXT, assert_same, plain_verdicts, read
from released import (
    BUNDLED,
    COMPILED_IN,
    ROOT,
    accented_job,
    assert_as_here,
    assert_has_licences,
    in_root,
    run_program,
    unpacked,
)
from sample_site import TOOLS

BARE = {"PATH": "/usr/sbin:/usr/bin"}  # For the commands that enter the old system.


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    return unpacked("terracast-*-linux-x86_64.tar.xz", tmp_path_factory.mktemp("archive"))


@pytest.fixture(scope="module")
def on_old_glibc(prefix, tmp_path_factory):
    """The program, in a system that has glibc 2.28 and the tests' files, and nothing else."""
    root = tmp_path_factory.getbasetemp().with_suffix(".root")
    glibc = ROOT / ".conda-linux/x86_64-conda-linux-gnu/sysroot/lib64"
    assert (glibc / "libc-2.28.so").exists()
    (root / "lib64").mkdir(parents=True)
    for library in glibc.glob("*.so.*"):
        shutil.copy(library, root / "lib64")
    yield [*in_root(root, tmp_path_factory.getbasetemp()), prefix / "bin/terracast"]
    shutil.rmtree(root)


@pytest.mark.parametrize("tool", TOOLS)
def test_every_tool(tool, on_old_glibc, site, plain, tmp_path):
    job = accented_job(tool, site, tmp_path)
    run_program(on_old_glibc, tool, job, env=BARE)
    assert_as_here(tool, job, plain(tool))


def test_netcdf_and_time_zones(on_old_glibc, dem, real_data, tmp_path):
    gdal.Translate(tmp_path / "dem.nc", dem).Close()
    weather = shutil.copy(real_data / "city/gothenburg_weather_1977.csv", tmp_path)
    job = {"input": tmp_path / "dem.nc", "weather": weather, "weather_zone": "Etc/GMT-1"}
    job |= {"interval": "month", "reflection": "open"}
    run_program(on_old_glibc, "irradiation", job | {"output": tmp_path / "months.nc"}, env=BARE)
    expected = terracast.run("irradiation", job, warn=print)["output"].array
    with gdal.Open(tmp_path / "months.nc") as months:
        assert months.ReadAsArray() == pytest.approx(expected, rel=1e-5)


def test_it_heeds_no_other_gdal_and_runs_through_a_link(prefix, dem, out, tmp_path):
    for name in ("proj.db", "gdal_netCDF.so", *(path.name for path in prefix.glob("lib/libgdal*"))):
        (tmp_path / name).write_text("of another version")
    names = ["PROJ_DATA", "PROJ_LIB", "GDAL_DATA", "GDAL_DRIVER_PATH", "LD_LIBRARY_PATH"]
    (tmp_path / "link").symlink_to(prefix / "bin/terracast")
    job = {"input": dem, "observer": OBSERVER_TEXT, "crs": "EPSG:32633", "output": out / "seen.tif"}
    run_program([tmp_path / "link"], "viewshed", job, env=dict.fromkeys(names, str(tmp_path)))
    assert_same(read(out / "seen.tif"), plain_verdicts())


def test_no_library_looks_in_the_folder_where_it_was_built(prefix):
    assert [path for path in prefix.rglob("*.so*") if bytes(ROOT) in path.read_bytes()] == []


def test_it_has_cuda_code_and_every_licence(prefix):
    devices = subprocess.check_output([prefix / "bin/terracast", "devices", "--json"], env={})
    assert "made without CUDA" not in json.loads(devices)[1]["description"]
    assert_has_licences(prefix, COMPILED_IN | BUNDLED)
