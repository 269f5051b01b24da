"""Installing the engine from an archive: here a small one, whose program starts the real engine."""

import pytest

from stand_in_archive import write_archive
from terracast_qgis.engine import archive
from terracast_qgis.engine.client import Engine
from terracast_qgis.engine.errors import InputError


@pytest.fixture
def released(tmp_path, monkeypatch):
    path, digest = write_archive(tmp_path)
    monkeypatch.setattr(archive, "archive_digests", lambda: {path.name: digest})
    return path


def test_it_replaces_this_version_and_older_ones_whatever_its_files_name(released, tmp_path):
    home = tmp_path / "profil é"
    for name in (archive.folder_name(), "terracast-0.0.1-linux-x86_64", "notes"):
        (home / name).mkdir(parents=True)
        (home / name / "old").touch()
    program = archive.install(released.rename(tmp_path / "download (1)"), home)
    assert Engine(program).process.is_running()
    assert sorted(path.name for path in home.iterdir()) == ["notes", archive.folder_name()]
    assert [path.parent.name for path in home.rglob("old")] == ["notes"]


def test_another_file_is_refused_and_the_installed_engine_stays(released, tmp_path):
    program = archive.install(released, tmp_path / "home")
    released.write_bytes(released.read_bytes()[:-1])
    with pytest.raises(InputError, match="SHA-256 differs"):
        archive.install(released, tmp_path / "home")
    assert list((tmp_path / "home").iterdir()) == [program.parents[1]]
    assert program.exists()


def test_a_plugin_that_was_packed_with_no_archive_installs_none(tmp_path):
    with pytest.raises(InputError, match="no archive for this machine"):
        archive.install(write_archive(tmp_path)[0], tmp_path / "home")
