"""The CPU-only build with clang on aarch64, under qemu, and the source against a Mac's libc++."""

import json
import re
import subprocess

import pytest

from released import ROOT, accented_job, assert_as_here, run_program
from sample_site import TOOLS

BUILD = ROOT / "build/arm64"
SYSTEM = ROOT / "build/arm64-system"
LIBRARIES = ROOT / "build/arm64-libraries/installed"
QEMU = ["qemu-aarch64", "-L", SYSTEM]
VARIABLES = {
    "PATH": "/usr/bin",
    "PROJ_DATA": str(SYSTEM / "usr/share/proj"),
    "GDAL_DATA": str(LIBRARIES / "share/gdal"),
}
# Emulation is too slow for the rest, and for more than one of the three variants of NEON.
SUITES = {
    "kernel_tests": "*Convolve*:*Automata*:*KnownAnswer*/NEON:*KnownSky*/NEON-*APlaneWithNoCurv*",
    "engine_tests": "Atmosphere.*:Calendar.*:Catalogue.*:Crs.*:GroundFrame.*:Parse*",
}


@pytest.mark.parametrize("tool", TOOLS)
def test_every_tool(tool, site, plain, tmp_path):
    job = accented_job(tool, site, tmp_path)
    run_program([*QEMU, BUILD / "bin/terracast"], tool, job, env=VARIABLES)
    assert_as_here(tool, job, plain(tool))


@pytest.mark.parametrize("tests", SUITES)
def test_the_cpp_tests(tests):
    command = [*QEMU, BUILD / "bin" / tests, "--gtest_brief=1", f"--gtest_filter={SUITES[tests]}"]
    answer = subprocess.run(command, env=VARIABLES, capture_output=True, text=True)
    assert answer.returncode == 0, answer.stdout[-5000:] + answer.stderr
    assert re.search(r"PASSED  \] [1-9]", answer.stdout)


def test_the_product_compiles_against_libcxx():
    """Debian's libraries use libstdc++, so nothing can be linked."""
    libcxx = f" -fsyntax-only -nostdinc++ -isystem {ROOT}/.conda-clang/include/c++/v1 -w"
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    product = [each for each in entries if "/tests/" not in each["output"]]
    assert len(product) > 20
    for entry in product:
        subprocess.run(entry["command"] + libcxx, shell=True, cwd=entry["directory"], check=True)
