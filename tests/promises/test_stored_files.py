"""What users stored with any release opens whole in this one."""

import json
import re
import subprocess
import tarfile
from pathlib import Path

import numpy as np
import pytest
from job_runs import results_in

import terracast
from alike import assert_alike
from dems import read
from sample_site import TOOLS, keys_of

RELEASES = sorted(Path(__file__).parent.glob("release_*.tar.xz"))
# Thin walls and screening now hide more, flows follow the fall line, and reflected light comes from
# the ground as it is lit.
CORRECTED = re.compile("viewshed|intervisibility|site_observers|flow|irradia|spectrum|slope")
# Thin walls now raise a few horizons. These are the signs of the changes.
WALLED = {"horizon": 1, "sky_view": -1}


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def jobs(request, tmp_path, monkeypatch):
    """Unpacks a release's files, and gives the jobs that made them."""
    with tarfile.open(request.param) as stored:
        stored.extractall(tmp_path, filter="data")
    for manifest in tmp_path.glob("checkpoints/*/*/run.json"):
        manifest.write_text(manifest.read_text().replace("@HERE@", str(tmp_path.resolve())))
    monkeypatch.chdir(tmp_path)
    return json.loads(Path("jobs.json").read_text())


def results_of(tool, job):
    """Those that the job asked for, as a later release may have more."""
    return results_in(tool, {key: Path(str(value)) for key, value in job.items()}, among=job)


def assert_close(results, expected, share=1e-6):
    """Part of a resumed result is from the CPU that stored it, and may differ in its last bits."""
    for name, theirs in expected.items():
        if isinstance(theirs, list):
            assert results[name] == theirs, name
        else:
            np.testing.assert_allclose(results[name], theirs, rtol=share, err_msg=name)


def test_this_release_has_stored_its_files():
    assert f"release_{terracast.__version__}.tar.xz" in [path.name for path in RELEASES]


def test_each_checkpoint_is_resumed_or_says_that_its_parts_were_corrected(jobs):
    resumed_tools = set()
    for tool, job in jobs["checkpoints"].items():
        summary = terracast.run(tool, job, warn=print)
        is_corrected = any("computed again" in warning for warning in summary["warnings"])
        assert (summary["parts"]["resumed"] == 0) == is_corrected, tool
        resumed_tools |= set() if is_corrected else {tool}
        resumed = results_of(tool, job)
        terracast.run(tool, job | {"resume": False, "overwrite": True}, warn=print)
        assert_close(resumed, results_of(tool, job))
    assert not resumed_tools & {"viewshed", "slope_aspect", "sky_view", "flow"}


@pytest.mark.parametrize("tool", ["flow", "flow_ensemble", "flow_calibrate", "slope_aspect"])
def test_a_job_by_the_former_rule_is_resumed(jobs, tool):
    former = {"wall_slope": 90} if tool == "slope_aspect" else {"spreading": "minimise"}
    job = jobs["checkpoints"][tool] | former
    assert terracast.run(tool, job, warn=print)["parts"]["resumed"] > 0
    resumed = results_of(tool, job)
    terracast.run(tool, job | {"resume": False, "overwrite": True}, warn=print)
    assert_close(resumed, results_of(tool, job))


def test_the_risk_models_give_the_stored_risks(jobs):
    for tool in ("individual_risk", "societal_risk"):
        job = jobs["results"][tool]
        assert all(job[key].endswith(".toml") for key in keys_of(tool, "models_input"))
        stored = results_of(tool, job)
        terracast.run(tool, job | {"overwrite": True}, warn=print)
        fresh = results_of(tool, job)
        # Of three flights one turns, and its stored density did not add up to 1.
        risks = {name: stored[name] for name in stored if not name.startswith("contours")}
        assert_close(fresh, risks, share=0.002)
        if tool == "individual_risk":
            assert np.isclose(fresh["output"], stored["output"], rtol=1e-6, atol=0).mean() > 0.5


@pytest.mark.parametrize("tool", ["flow", "flow_ensemble"])
def test_the_published_rule_gives_the_stored_flows(jobs, tool):
    job = jobs["results"][tool]
    stored = results_of(tool, job)
    terracast.run(tool, job | {"spreading": "minimise", "overwrite": True}, warn=print)
    assert_close(results_of(tool, job), stored)


@pytest.mark.parametrize(
    ("tool", "former"),
    [
        ("slope_aspect", {}),
        ("irradiance", {"reflection": "open"}),
        ("irradiation", {"reflection": "open", "step": 30}),
    ],
)
def test_the_former_defaults_give_the_stored_slopes_and_light(jobs, tool, former):
    job = jobs["results"][tool]
    stored = results_of(tool, job)
    terracast.run(tool, former | job | {"wall_slope": 90, "overwrite": True}, warn=print)
    assert_alike(results_of(tool, job), stored, exactly=False)


def test_a_stored_risk_grid_passes_on_its_caveat(jobs):
    risk = jobs["results"]["individual_risk"]["output"]
    summary = terracast.run("risk_contours", {"input": risk}, warn=print)
    assert summary["caveat"]
    assert summary["output"]["area_km2"].max() > 0


def test_a_stored_sky_view_serves_as_an_input(jobs):
    sky_view = jobs["results"]["sky_view"]
    job = {key: sky_view[key] for key in ("input", "directions", "refraction")}
    job["time"] = "2024-06-21T09:00Z"
    given = terracast.irradiance(**job, sky_view=sky_view["output"])["output"].array
    fresh = terracast.irradiance(**job)["output"].array
    # The stored rays passed through thin walls, so a few cells have another sky view now.
    now = terracast.sky_view(**{key: job[key] for key in job.keys() - {"time"}})["output"].array
    unchanged = np.isclose(read(sky_view["output"]), now, rtol=1e-6, equal_nan=True)
    assert unchanged.mean() > 0.95
    np.testing.assert_allclose(given[unchanged], fresh[unchanged], rtol=1e-5)


def assert_changed_only_by_walls(results, stored, sign):
    for name, theirs in stored.items():
        if np.ndim(theirs) < 2:
            assert_alike({name: results[name]}, {name: theirs}, exactly=False)
            continue
        assert (np.isnan(results[name]) == np.isnan(theirs)).all(), name
        change = np.nan_to_num(sign * (results[name] - theirs)) / np.nanmax(np.abs(theirs))
        assert change.min() >= -0.002, name
        assert (change > 0.002).mean() <= 0.015, name


def test_the_qgis_model_runs_every_tool(jobs, qgis_environment):
    command = ["qgis_process", "run", "every_tool.model3"]
    subprocess.run(command, env=qgis_environment, check=True, timeout=200)
    assert jobs["model"].keys() <= TOOLS.keys()
    for tool, job in jobs["model"].items():
        results, plain = results_of(tool, job), jobs["results"][tool]
        if tool in WALLED:
            assert_changed_only_by_walls(results, results_of(tool, plain), WALLED[tool])
        if CORRECTED.search(tool) or tool in WALLED:
            terracast.run(tool, plain | {"overwrite": True}, warn=print)
        expected = results_of(tool, plain)
        assert_alike({name: results[name] for name in expected}, expected, exactly=False)
