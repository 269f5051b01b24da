"""However a run ends, no tool leaves part of an output, or harms an older one."""

import ctypes
import itertools
import random
import resource
import shutil
import signal

import pytest
from job_runs import Outcome, assert_refused, command_for, contents_of, shell

import terracast
from alike import assert_alike
from dems import run_with_room
from sample_site import TOOLS, keys_of, many_lines

every_tool = pytest.mark.parametrize("tool", TOOLS)


@pytest.fixture
def older(tool, job, out):
    """The outputs exist, and may be replaced."""
    for key in keys_of(tool, "_output"):
        job[key].write_text("older")
    job["overwrite"] = "true"
    return contents_of(out)


@pytest.mark.parametrize(
    ("tool", "key"), [(t, key) for t in TOOLS for key in keys_of(t, "_output")]
)
def test_an_output_that_cannot_be_written_is_refused(tool, key, job, out):
    assert_refused(tool, job | {key: out / "absent" / job[key].name}, f"`{key}`", "does not exist")
    job[key].write_text("older")
    assert_refused(tool, job, f"`{key}`", "`overwrite`")


@pytest.mark.parametrize(("tool", "key"), [(t, key) for t in TOOLS for key in keys_of(t, "_input")])
def test_an_output_that_is_an_input(tool, key, job, out):
    output = keys_of(tool, "_output")[0]
    job[key] = out / shutil.copy(job[key], out)
    job |= {output: job[key], "overwrite": "true"}
    assert_refused(tool, job, f"`{output}`", "also an input")


def without_the_rights_of_root():
    drop_a_capability, to_override_modes = 24, 1
    ctypes.CDLL(None).prctl(drop_a_capability, to_override_modes, 0, 0, 0)


@every_tool
def test_a_read_only_folder(tool, job, older, out):
    out.chmod(0o555)
    assert_refused(tool, job, "cannot be written", preexec_fn=without_the_rights_of_root)


@every_tool
def test_a_disk_that_fills_within_any_file(tool, job, older, plain, out):
    sizes = [
        path.stat().st_size
        for path in plain(tool).job[keys_of(tool, "_output")[0]].parent.iterdir()
    ]
    # The names of the outputs are recorded in them, and so their sizes vary a little.
    for room in sorted({0, *(size // 2 for size in sizes), max(sizes) * 9 // 10}):
        answer = run_with_room(room, command_for(tool, job))
        assert answer.returncode == 1, (room, answer.stderr)
        assert f"Error: Writing '{out}/" in answer.stderr
        assert contents_of(out) == older


@every_tool
def test_a_cancel_at_any_report(tool, job, older, out):
    for allowed in itertools.count():
        answers = itertools.chain([True] * allowed, itertools.repeat(False))
        try:
            terracast.run(tool, job, progress=lambda share, go_on=answers: next(go_on), warn=print)
        except terracast.Cancelled:
            assert contents_of(out) == older
        else:
            break
    assert allowed >= 3


@pytest.mark.parametrize("suffix", [".xlsx", ".ods", ".geojson", ".shp"])
def test_a_cancel_among_many_rows(suffix, site, out):
    job, late = many_lines(site, out / f"lines{suffix}"), itertools.count()
    with pytest.raises(terracast.Cancelled):
        terracast.run("intervisibility", job, progress=lambda share: share < 0.8 or next(late) < 2)
    assert contents_of(out) == {}


def killed_at_byte(size):
    """The system kills the process in the very write that takes a file past that size."""

    def limit():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    return limit


@every_tool
def test_a_kill_at_a_random_byte_of_the_writing(tool, job, older, plain, out):
    dice = random.Random(tool)
    largest = max(plain(tool).job[key].stat().st_size for key in keys_of(tool, "_output"))
    for _ in range(4):
        size = dice.randrange(1, largest * 9 // 10)
        answer = shell(tool, job, preexec_fn=killed_at_byte(size))
        assert answer.returncode == -signal.SIGXFSZ
        assert any(path.stat().st_size > 0 for path in out.glob(".terracast-*/*.*"))
        assert {name: kept for name, kept in contents_of(out).items() if kept} == older
    assert_alike(Outcome(tool, job).results, plain(tool).results)
    assert not list(out.glob(".terracast-*"))
