"""The conda package and pip from git give a working viewshed, in a new environment."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import cpp_example
import qgis_profile
import runs
import terracast
from dems import assert_same, read
from released import COMPILED_IN, ROOT, assert_has_licences, only

CONDA = Path(os.environ.get("TERRACAST_CONDA", "micromamba"))
OBSERVER = "-84.2658,36.5858"


class Environment:
    """It sees nothing of the checkout's own environment, nor any CUDA toolkit."""

    def __init__(self, folder):
        self.folder = folder
        self.prefix = folder / "environment"
        self.within = [CONDA, "run", "-p", self.prefix]
        self.variables = {
            key: value
            for key, value in os.environ.items()
            if sys.prefix not in value and not key.startswith(("CONDA_", "CMAKE_", "CUDA"))
        } | {"PATH": "/usr/bin:/bin"}

    def conda(self, *words):
        command = [CONDA, *words, "--yes", "--quiet", "-p", self.prefix]
        subprocess.run(command, env=self.variables, check=True)

    def run(self, *words):
        command = [*self.within, *words]
        return subprocess.check_output(command, cwd=self.folder, env=self.variables, text=True)

    def assert_sees(self, expected, *words):
        (self.folder / "seen.tif").unlink(missing_ok=True)
        self.run(*words)
        assert_same(read(self.folder / "seen.tif"), expected)

    def assert_works(self, expected):
        """From the shell and from Python, with the libraries of this environment alone."""
        job = ["--input=demo/dem.tif", f"--observer={OBSERVER}", "--observer-height=30"]
        self.assert_sees(expected, "terracast", "viewshed", *job, "--output=seen.tif")
        call = f"viewshed('demo/dem.tif', '{OBSERVER}', observer_height=30, output='seen.tif')"
        self.assert_sees(expected, "python", "-c", f"import terracast; terracast.{call}")
        for file in [self.prefix / "bin/terracast", *self.prefix.glob("lib/*/*/terracast/*.so")]:
            libraries = self.run("ldd", file)
            assert f"{self.prefix}/" in libraries
            assert str(ROOT) not in libraries

    def assert_qgis_sees(self, expected):
        variables = qgis_profile.variables_for(self.folder) | {"PROJ_NETWORK": "OFF"}
        qgis_process = ["env", *map("=".join, variables.items()), "qgis_process"]
        job = ["INPUT=demo/dem.tif", f"OBSERVER={OBSERVER}", "OBSERVER_HEIGHT=30"]
        job.append(f"OUTPUT={self.folder / 'seen.tif'}")
        self.assert_sees(expected, *qgis_process, "run", "terracast:viewshed", "--", *job)

    def has_cuda_code(self):
        gpu = json.loads(self.run("terracast", "devices", "--json"))[1]
        return "made without CUDA" not in gpu["description"]


@pytest.fixture
def new(tmp_path):
    return Environment(tmp_path)


@pytest.fixture
def expected(tmp_path):
    """On the demo's DEM, which it leaves in the folder."""
    (tmp_path / "demo").mkdir()
    runs.write_dem(tmp_path / "demo/dem.tif")
    summary = terracast.viewshed(tmp_path / "demo/dem.tif", OBSERVER, observer_height=30)
    assert summary["seen_cells"] > 1000
    return summary["output"].array


def test_the_conda_package(new, expected):
    channels = ["--override-channels", "-c", only("conda").as_uri(), "-c", "conda-forge"]
    new.conda("create", *channels, "terracast", "qgis", "gxx_linux-64=14", "cmake", "ninja")
    new.assert_works(expected)
    new.assert_qgis_sees(expected)
    assert new.has_cuda_code()
    assert_has_licences(new.prefix, COMPILED_IN)
    new.assert_sees(expected, cpp_example.build_in(new.folder, new.within, env=new.variables))


def test_pip_from_a_git_url_with_no_cuda_toolkit_and_the_plugins_zip(new, expected):
    new.conda("env", "create", "-f", ROOT / "packaging" / "environment.yml")
    new.run("pip", "install", f"git+{ROOT.as_uri()}")
    new.assert_works(expected)
    assert not new.has_cuda_code()
    shutil.unpack_archive(
        only("terracast_qgis.zip"), new.folder / "profiles/default/python/plugins"
    )
    new.assert_qgis_sees(expected)
