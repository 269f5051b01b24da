import functools
import os
from pathlib import Path

import job_runs
import pytest

import airports
import dems
import qgis_profile
import sample_site
import split_jobs
import terracast

os.environ["PROJ_NETWORK"] = "OFF"


@pytest.fixture(scope="session")
def real_data():
    default = Path(__file__).parents[2] / "shared" / "data"
    folder = Path(os.environ.get("TERRACAST_TEST_DATA", default))
    if not folder.is_dir():
        dems.skip_unless_ci(f"{folder} is absent. Set TERRACAST_TEST_DATA.")
    return folder


@pytest.fixture(scope="session")
def real_dems(real_data):
    return real_data / "dem"


@pytest.fixture(scope="session")
def qgis_environment(tmp_path_factory):
    return os.environ | qgis_profile.variables_for(tmp_path_factory.mktemp("qgis"))


@pytest.fixture
def dem(tmp_path):
    """The plain hills as a GeoTIFF, alone in its folder."""
    return dems.write(tmp_path / "dem.tif", dems.HILLS)


@pytest.fixture
def airport(tmp_path):
    return airports.Airport(tmp_path)


@pytest.fixture
def out(tmp_path):
    """An empty folder for results."""
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


@pytest.fixture(scope="session")
def slow_job(tmp_path_factory):
    """Arguments for minutes of work: from level ground itself, no stretch can be skipped."""
    path = dems.write(tmp_path_factory.mktemp("slow") / "level.tif", dems.level(6000))
    return {
        "input": str(path),
        "observer": "{},{}".format(*dems.centre_of(0, 0)),
        "observer_height": 0,
        "curvature": False,
        "device": "cpu",
    }


@pytest.fixture(scope="session")
def mountains(tmp_path_factory):
    return split_jobs.write_inputs(tmp_path_factory.mktemp("mountains"))


@pytest.fixture(scope="session", params=split_jobs.JOBS)
def plain_run(request, mountains, tmp_path_factory):
    """A tool's run in one piece."""
    tool, folder = request.param, tmp_path_factory.mktemp(request.param)
    summary = terracast.run(tool, split_jobs.job_in(folder, tool, mountains), warn=print)
    assert "parts" not in summary
    figures = [figure.key for figure in terracast.tools()[tool].figures]
    return split_jobs.PlainRun(tool, folder, summary, figures)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    return sample_site.write_site(tmp_path_factory.mktemp("site"))


@pytest.fixture(scope="session")
def plain(site, tmp_path_factory):
    """Gives a tool's outcome on the sample site as it is."""

    @functools.cache
    def outcome_of(tool):
        folder = tmp_path_factory.mktemp("plain")
        return job_runs.Outcome(tool, sample_site.job_for(tool, site, folder))

    return outcome_of


@pytest.fixture
def job(tool, site, out):
    return sample_site.job_for(tool, site, out)
