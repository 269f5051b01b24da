"""The wheel in a bare virtual environment, beside pip's rasterio."""

import subprocess
import sys

import pytest

from dems import OBSERVER_TEXT, assert_same, plain_verdicts, read
from released import BUNDLED, ROOT, assert_has_licences, in_root, only, run_program

SCRIPT = """
import ctypes, os, sys
{imports}
rasterio.shutil.copy(sys.argv[1], "dem.nc", driver="netCDF")
with rasterio.open(sys.argv[1]) as dem:
    raster = terracast.Raster(dem.read(1), dem.transform, dem.crs)
seen = terracast.viewshed(raster, sys.argv[2])["output"].array
terracast.viewshed("dem.nc", sys.argv[2], output="seen.tif")
with rasterio.open("seen.tif") as result:
    assert result.crs.to_epsg() == 32633 and (result.read(1) == seen).all()
"""
RASTERIO = "import rasterio, rasterio.shutil"


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("venv")
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    packages = [only("terracast-*.whl"), "rasterio"]
    subprocess.run([folder / "bin/pip", "install", "--quiet", *packages], check=True)
    return folder


@pytest.mark.parametrize(
    "imports", [f"{RASTERIO}; import terracast", f"import terracast; {RASTERIO}"]
)
def test_a_viewshed_beside_rasterio(environment, imports, dem, out):
    command = [environment / "bin/python", "-c", SCRIPT.format(imports=imports), dem, OBSERVER_TEXT]
    subprocess.run(command, env={}, cwd=out, check=True)
    assert_same(read(out / "seen.tif"), plain_verdicts())


def test_in_a_python_that_has_loaded_another_gdal_as_qgis_does(environment, dem, out):
    """Debian 13's Python is 3.13, and its GDAL and libstdc++ are older than the wheel's."""
    (out / "terracast").symlink_to(next(environment.glob("lib/python3.*/site-packages/terracast")))
    script = f"""
import ctypes, locale, os
os.chdir("{out}")
ctypes.CDLL("libqgis_core.so.3.40.6", os.RTLD_GLOBAL).GDALAllRegister()
from osgeo import gdal
gdal.UseExceptions()
gdal.Translate("dem.nc", "{dem}").Close()
import terracast
terracast.viewshed("dem.nc", "{OBSERVER_TEXT}", output="seen.tif")
terracast.shadow("dem.nc", time="2024-06-21T12:00Z")
assert gdal.Open("seen.tif").GetSpatialRef().GetAuthorityCode(None) == "32633"
"""
    command = [*in_root(ROOT / "build/debian13", "/tmp"), "python3", "-c", script]
    subprocess.run(command, env={"PATH": "/usr/sbin:/usr/bin"}, check=True)
    assert_same(read(out / "seen.tif"), plain_verdicts())


def test_its_program_and_its_licences(environment, dem, out):
    job = {"input": dem, "observer": OBSERVER_TEXT, "output": out / "seen.tif"}
    run_program([environment / "bin/terracast"], "viewshed", job, env={})
    assert_same(read(out / "seen.tif"), plain_verdicts())
    assert_has_licences(next(environment.glob("lib/*/site-packages/terracast/bundled")), BUNDLED)
