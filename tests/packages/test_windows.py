"""The Windows archive under Wine, which cannot show all that Windows would."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from job_runs import command_for
from osgeo import gdal

import split_jobs
import terracast
from dems import OBSERVER_TEXT, assert_same, plain_verdicts, read
from released import (
    BUNDLED,
    COMPILED_IN,
    FOLDER_NAME,
    ROOT,
    accented_job,
    assert_as_here,
    assert_has_licences,
    only,
    run_program,
    unpacked,
)
from sample_site import TOOLS

BUILT = ROOT / "build/windows/bin"
LIBRARIES = ROOT / "build/windows-libraries/installed"
SHARDS = 8


def on_windows(value):
    """Wine's drive Z is the whole file system."""
    if isinstance(value, dict):
        return {key: on_windows(each) for key, each in value.items()}
    return "Z:" + str(value).replace("/", "\\") if isinstance(value, Path) else value


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.fixture(scope="module")
def wine(tmp_path_factory):
    """The variables of a new Windows. Its code page is 1252, unless a program asks for another."""
    variables = {
        "PATH": "/usr/bin",
        "LANG": "C.UTF-8",
        "WINEPREFIX": str(tmp_path_factory.mktemp("wine")),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree=;mshtml=;winedbg.exe=",
    }
    quiet = {"env": variables, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    # Wine's services would otherwise start with each program, and hold its pipes open.
    subprocess.run(["wineserver", "--persistent"], check=True, **quiet)
    subprocess.run(["wine", "winecfg", "-v", "win10"], check=True, **quiet)
    yield variables
    subprocess.run(["wineserver", "--kill"], **quiet)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    return unpacked("terracast-*-windows-x86_64.zip", tmp_path_factory.mktemp("archive"))


@pytest.fixture
def run(wine, prefix):
    program = ["wine", prefix / "bin/terracast.exe"]
    return lambda tool, job: run_program(program, tool, on_windows(job), env=wine)


@pytest.fixture
def serve(wine, tmp_path):
    """Windows's Python installs the archive with the plugin's code, and sends jobs to it."""

    def outcomes_of(*jobs):
        shutil.unpack_archive(only("terracast_qgis.zip"), tmp_path / "plugins")
        (tmp_path / "jobs.json").write_text(json.dumps([on_windows(job) for job in jobs]))
        files = [Path(__file__).with_name("drive_client.py"), tmp_path / "plugins"]
        files += [
            only("terracast-*-windows-*.zip"),
            tmp_path / f"{FOLDER_NAME} 2",
            tmp_path / "jobs.json",
        ]
        command = ["wine", ROOT / ".conda-windows/python.exe", *map(on_windows, files)]
        answer = subprocess.run(command, env=wine, input="", capture_output=True, text=True)
        assert answer.returncode == 0, answer.stderr
        return json.loads(answer.stdout)

    return outcomes_of


@pytest.mark.parametrize("shard", range(SHARDS))
@pytest.mark.parametrize("tests", ["kernel_tests", "engine_tests"])
def test_the_cpp_tests(tests, shard, wine, real_data):
    folders = [LIBRARIES / "bin", ROOT / ".conda-mingw/x86_64-w64-mingw32/lib"]
    folders.append(ROOT / "build/windows-cudart/nvidia/cuda_runtime/bin")
    variables = wine | {
        "WINEPATH": ";".join(map(on_windows, [*folders, ROOT / ".conda-windows/Library/bin"])),
        "PROJ_DATA": on_windows(LIBRARIES / "share/proj"),
        "TERRACAST_TEST_DATA": on_windows(real_data.resolve()),
        "GTEST_TOTAL_SHARDS": str(SHARDS),
        "GTEST_SHARD_INDEX": str(shard),
    }
    command = ["wine", BUILT / f"{tests}.exe", "--gtest_brief=1"]
    answer = subprocess.run(command, env=variables, capture_output=True, text=True)
    assert answer.returncode == 0, answer.stdout[-5000:] + answer.stderr
    assert re.search(r"PASSED  \] [1-9]", answer.stdout)


@pytest.mark.parametrize("tool", TOOLS)
def test_every_tool_has_the_results_of_linux(tool, run, site, plain, tmp_path):
    job = accented_job(tool, site, tmp_path)
    summary = run(tool, job)
    assert_as_here(tool, job, plain(tool))
    assert summary["output"] == on_windows(job["output"])
    run(tool, job | {"overwrite": True})
    assert names_in(job["output"].parent) == names_in(plain(tool).job["output"].parent)


def test_every_tool_through_serve(serve, site, plain, tmp_path):
    jobs = {tool: accented_job(tool, site, tmp_path) for tool in TOOLS}
    summaries = serve(*({"tool": tool, "arguments": job} for tool, job in jobs.items()))
    assert [each for each in summaries if isinstance(each, str)] == []
    for tool, job in jobs.items():
        assert_as_here(tool, job, plain(tool))


def test_cancel_crash_and_cells_through_the_pipes(serve, slow_job, dem, out):
    slow = slow_job | {"input": Path(slow_job["input"]), "output": out / "seen.tif"}
    quick = {"input": dem, "observer": OBSERVER_TEXT}
    cancelled, crashed, closed, heights, _ = serve(
        *(
            {"tool": "viewshed", "arguments": slow, "midway": how}
            for how in ("cancel", "kill", "close")
        ),
        {"tool": "slope_aspect", "arguments": {"input": dem, "output": True}},
        {"tool": "viewshed", "arguments": quick | {"output": out / "seen.tif"}},
    )
    assert cancelled == closed == "Cancelled."
    assert "stopped unexpectedly" in crashed
    cells = np.frombuffer(bytes(heights["output"]), np.float32)
    assert cells == pytest.approx(terracast.slope_aspect(dem)["output"].array.ravel(), rel=1e-6)
    assert names_in(out) == ["seen.qml", "seen.tif"]


def test_a_file_that_is_held_open_is_refused_before_the_work(serve, slow_job, dem, out):
    older = Path(shutil.copy(dem, out / "seen.tif"))
    job = slow_job | {"input": Path(slow_job["input"]), "output": older, "overwrite": True}
    # A job that began would be cancelled.
    [refusal] = serve({"tool": "viewshed", "arguments": job, "midway": "cancel", "holding": older})
    assert "Remove its layer from QGIS" in refusal
    assert older.read_bytes() == dem.read_bytes()
    assert names_in(out) == ["seen.tif"]


def test_a_sidecar_that_is_held_open_is_refused(serve, run, site, tmp_path):
    job = accented_job("intervisibility", site, tmp_path)
    job |= {"output": tmp_path / "lines.shp", "overwrite": True}
    run("intervisibility", job)
    held = tmp_path / "lines.dbf"
    [refusal] = serve({"tool": "intervisibility", "arguments": job, "holding": held})
    assert "lines.dbf', which is open in a program" in refusal


@pytest.fixture
def mapped(wine, tmp_path):
    """The test's folder is also the drive E and a share."""
    devices = Path(wine["WINEPREFIX"], "dosdevices")
    (devices / "unc/server").mkdir(parents=True, exist_ok=True)
    links = [devices / "e:", devices / "unc/server/share"]
    for link in links:
        link.symlink_to(tmp_path)
    yield tmp_path
    for link in links:
        link.unlink()


ROOTS = ["E:\\", "e:/", "\\\\server\\share\\"]


@pytest.mark.parametrize("root", ROOTS)
def test_the_root_of_a_drive_or_a_share(root, mapped, run, dem):
    job = {"input": root + dem.name, "observer": OBSERVER_TEXT, "output": root + "seen.tif"}
    for overwrite in (False, True):
        run("viewshed", job | {"overwrite": overwrite})
    assert_same(read(mapped / "seen.tif"), plain_verdicts())


@pytest.mark.parametrize("root", [*ROOTS, "\\\\?\\E:\\"])
def test_an_input_is_known_under_any_name(root, mapped, run, dem):
    (points := mapped / "points.csv").write_text(text := f"x,y\n{OBSERVER_TEXT}\n")
    job = {"input": dem, "observers": points, "output": root + "POINTS.csv", "overwrite": True}
    with pytest.raises(AssertionError, match="is also an input"):
        run("intervisibility", job)
    assert points.read_text() == text


def test_two_outputs_that_differ_only_in_case(run, dem, out):
    with pytest.raises(AssertionError, match="would be the same file"):
        run("slope_aspect", {"input": dem, "output": out / "Höhe.tif", "aspect": out / "HÖHE.tif"})


def test_a_killed_job_resumes(serve, mountains, tmp_path):
    job = split_jobs.job_in(tmp_path / FOLDER_NAME, "sky_view", mountains) | {"resume": True}
    killed, resumed = serve(
        {"tool": "sky_view", "arguments": job, "midway": "kill", "at": 0.6},
        {"tool": "sky_view", "arguments": job},
    )
    assert "stopped unexpectedly" in killed
    assert resumed["parts"]["resumed"] > 0
    assert list((tmp_path / FOLDER_NAME).glob("*.checkpoint")) == []


@pytest.mark.parametrize("extension", ["nc", "zarr"])
def test_series_and_time_zones(extension, run, dem, real_data, tmp_path):
    (folder := tmp_path / "Höhen 高さ").mkdir()
    gdal.Translate(folder / "dem.nc", dem, creationOptions=["FORMAT=NC4"]).Close()
    job = {
        "input": folder / "dem.nc",
        "weather": real_data.resolve() / "city/gothenburg_weather_1977.csv",
    }
    job |= {"weather_zone": "Etc/GMT-1", "interval": "month", "reflection": "open"}
    run("irradiation", job | {"output": folder / f"ours.{extension}"})
    terracast.run("irradiation", job | {"output": folder / f"linux.{extension}"}, warn=print)
    ours, linux = (gdal.Open(folder / f"{name}.{extension}") for name in ("ours", "linux"))
    assert ours.RasterCount == 12
    assert ours.ReadAsArray() == pytest.approx(linux.ReadAsArray(), rel=1e-5)


def test_an_error_names_an_accented_path(wine, prefix, tmp_path):
    job = {"input": tmp_path / "fehlt ü.tif", "observer": "1,2", "output": tmp_path / "a.tif"}
    command = ["wine", prefix / "bin/terracast.exe", *command_for("viewshed", on_windows(job))[1:]]
    answer = subprocess.run(command, env=wine, capture_output=True, encoding="utf-8")
    assert answer.returncode == 2
    assert "fehlt ü.tif' cannot be opened" in answer.stderr


def test_no_aligned_move_of_a_wide_register(prefix):
    """Wine happens to align the stack for them, and Windows does not (GCC bug 54412)."""
    code = subprocess.check_output(
        ["objdump", "-d", "--no-show-raw-insn", prefix / "bin/terracast.exe"]
    )
    assert re.search(rb"vmovups .*%zmm", code)
    assert re.findall(rb"vmov(?:ap[sd]|dqa)\w* (?=.*%[yz]mm).*\(.*", code) == []


def test_the_cuda_runtime_loads_and_finds_no_driver(wine, prefix):
    command = ["wine", prefix / "bin/terracast.exe", "devices", "--json"]
    answer = subprocess.run(command, env=wine, capture_output=True, check=True)
    assert "no NVIDIA driver" in json.loads(answer.stdout)[1]["description"]


def test_it_has_the_fatbins_of_linux(prefix, tmp_path):
    linux = unpacked("terracast-*-linux-x86_64.tar.xz", tmp_path) / "bin/terracast"
    ours, theirs = (fatbins_in(each.read_bytes()) for each in (prefix / "bin/terracast.exe", linux))
    assert len(ours) == len(list(ROOT.glob("kernels/**/*.cu")))
    assert ours <= theirs


def fatbins_in(program):
    """A header is a magic number, version 1, its own length of 16, and the length of the rest."""
    headers = re.finditer(rb"\x50\xed\x55\xba\x01\0\x10\0(.{8})", program, re.S)
    return {program[at.end() : at.end() + int.from_bytes(at[1], "little")] for at in headers}


def layouts_by(compiler, source, folder):
    """The size and alignment of each class."""
    flags = ["-std=c++20", f"-I{ROOT}", f"-idirafter{ROOT}/.conda/include", "-fsyntax-only"]
    subprocess.run([compiler, *flags, f"-fdump-lang-class={folder}/dump", source], check=True)
    return dict(
        re.findall(r"^Class (terracast::.*)\n(.*\n.*)", (folder / "dump").read_text(), re.M)
    )


def test_kernels_get_their_arguments_as_on_linux(tmp_path):
    """The fatbins were compiled for Linux's layout of each struct."""
    patterns = ["*cuda.hpp", "tasks.hpp", "reflection.hpp", "sciddica.hpp", "ptx.hpp", "widen.hpp"]
    patterns += ["momentum.hpp", "pool.hpp"]
    headers = [path for pattern in patterns for path in ROOT.glob(f"kernels/**/{pattern}")]
    (source := tmp_path / "all.cpp").write_text("".join(f'#include "{h}"\n' for h in headers))
    linux = layouts_by(ROOT / ".conda/bin/x86_64-conda-linux-gnu-g++", source, tmp_path)
    windows = layouts_by(ROOT / ".conda-mingw/bin/x86_64-w64-mingw32-g++", source, tmp_path)
    assert {"terracast::kernels::Scene", "terracast::kernels::FatalityTask"} < set(linux)
    assert {name for name in linux if linux[name] != windows.get(name)} == set()


def test_it_has_every_licence(prefix):
    for_python = {"nanobind", "robin_map"}
    compiled_in = {name: COMPILED_IN[name] for name in COMPILED_IN.keys() - for_python}
    compiled_in["the CUDA runtime"] = "NVIDIA CUDA Toolkit"
    assert_has_licences(prefix, BUNDLED | compiled_in)
