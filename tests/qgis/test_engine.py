"""How the plugin finds its engine, and what happens when that is wrong or fails."""

import os
import shutil
import signal
import sys
import sysconfig
from pathlib import Path

import pytest
from qgis.core import QgsApplication, QgsProcessingException, QgsSettings

from dems import assert_same, plain_verdicts
from qgis_runs import Log, run, verdicts
from terracast_qgis import engines
from terracast_qgis.engine import archive, client

pytestmark = pytest.mark.usefixtures("application")

REAL = Path(shutil.which("terracast"))


@pytest.fixture(autouse=True)
def plain_settings():
    yield
    QgsSettings().remove(engines.SETTING)
    shutil.rmtree(engines.profile_folder(), ignore_errors=True)


def idle_pid():
    with engines.ENGINES.borrowed() as engine:
        return engine.process.pid


def choose_script(folder, source):
    path = folder / "terracast"
    path.write_text(f"#!{sys.executable}\n{source}\n")
    path.chmod(0o755)
    QgsSettings().setValue(engines.SETTING, str(path))


def slow_run(job, log, out):
    parameters = {key.upper(): value for key, value in job.items()}
    return run(job["input"], feedback=log, OUTPUT=str(out / "seen.tif"), **parameters)


def test_the_plugin_never_loads_the_python_package():
    sources = Path(engines.__file__).parent.rglob("*.py")
    assert [path for path in sources if "import terracast" in path.read_text()] == []


def test_the_setting_comes_before_the_profile_and_that_before_the_path(tmp_path):
    assert engines.find_program() == REAL
    installed = archive.program_in(engines.profile_folder())
    installed.parent.mkdir(parents=True)
    installed.touch()
    assert engines.find_program() == installed
    choose_script(tmp_path, "")
    assert engines.find_program() == tmp_path / "terracast"


def test_with_no_engine_the_tools_are_listed_and_say_what_to_do(dem, monkeypatch, tmp_path):
    (tmp_path / "terracast").symlink_to(REAL)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", ".")  # A downloaded project's folder may hold anything.
    monkeypatch.setattr(sysconfig, "get_path", lambda name: "/nowhere")
    provider = QgsApplication.processingRegistry().providerById("terracast")
    assert provider.algorithm("viewshed")
    assert "is not installed. Install the engine" in provider.warningMessage()
    with pytest.raises(QgsProcessingException, match="under Raster > Terracast > Engine"):
        run(dem)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("""print('{"version": "0.0.1"}')""", r"version 0.0.1, and the plugin needs \d"),
        ("raise SystemExit('no such tool: serve')", "did not start as .* no such tool: serve"),
        ("print('Hello', flush=True); input()", "did not start as the engine"),
    ],
)
def test_a_wrong_engine_says_what_to_do(dem, tmp_path, source, message):
    run(dem)  # The engine that this leaves up must not serve the next run.
    choose_script(tmp_path, source)
    with pytest.raises(QgsProcessingException, match=f"{message}.* Install the engine"):
        run(dem)


def test_a_chosen_program_that_is_missing_or_cannot_run(dem, tmp_path):
    QgsSettings().setValue(engines.SETTING, str(tmp_path / "gone"))
    with pytest.raises(QgsProcessingException, match="gone', is missing"):
        run(dem)
    QgsSettings().setValue(engines.SETTING, str(dem))
    with pytest.raises(QgsProcessingException, match="cannot be started: Permission denied"):
        run(dem)


def test_one_process_serves_run_after_run(dem):
    first = idle_pid()
    run(dem)
    with pytest.raises(QgsProcessingException, match="outside the DEM"):
        run(dem, OBSERVER="0,0")
    assert idle_pid() == first


def test_a_crash_is_a_message_and_the_next_run_works(dem, slow_job, out):
    doomed = [idle_pid()]
    log = Log()
    log.progressChanged.connect(
        lambda percent: percent > 5 and doomed and os.kill(doomed.pop(), signal.SIGSEGV)
    )
    with pytest.raises(QgsProcessingException, match=r"stopped unexpectedly \(signal 11"):
        slow_run(slow_job, log, out)
    assert_same(verdicts(dem, OUTPUT=str(out / "seen.tif")), plain_verdicts())
    assert sorted(path.name for path in out.iterdir()) == ["seen.qml", "seen.tif"]


def test_an_engine_that_died_while_idle_is_replaced_unnoticed(dem):
    with engines.ENGINES.borrowed() as engine:
        engine.process.kill()
        engine.process.wait(seconds=10)
    assert_same(verdicts(dem), plain_verdicts())


def test_an_engine_that_hangs_can_be_cancelled(dem, monkeypatch):
    monkeypatch.setattr(client, "CANCEL_SECONDS", 0.2)
    os.kill(idle_pid(), signal.SIGSTOP)
    log = Log()
    log.cancel()
    with pytest.raises(QgsProcessingException, match="Cancelled"):
        run(dem, feedback=log)
    assert_same(verdicts(dem), plain_verdicts())


def test_a_second_job_does_not_wait_for_the_first(dem, slow_job, out):
    log, seen = Log(), []

    def meanwhile(percent):
        if percent > 5 and not seen:
            seen.append(verdicts(dem))
            log.cancel()

    log.progressChanged.connect(meanwhile)
    with pytest.raises(QgsProcessingException, match="Cancelled"):
        slow_run(slow_job, log, out)
    assert_same(seen[0], plain_verdicts())


def test_the_variables_of_another_proj_do_not_reach_it(dem, tmp_path, monkeypatch):
    (tmp_path / "proj.db").write_text("of another version")
    run(dem)  # QGIS's own PROJ is then set up.
    engines.ENGINES.close_idle()
    with monkeypatch.context() as patch:
        for variable in client.HOST_VARIABLES:
            patch.setenv(variable, str(tmp_path))
        patch.setattr(engines.QgsProjUtils, "searchPaths", lambda: [str(tmp_path)])
        idle_pid()
    assert_same(verdicts(dem, CRS="EPSG:32633"), plain_verdicts())
    engines.ENGINES.close_idle()


def test_relative_paths_follow_the_working_folder(dem, out, monkeypatch):
    run(dem)
    monkeypatch.chdir(dem.parent)
    run("dem.tif", OUTPUT="out/seen.tif")
    assert (out / "seen.tif").exists()
