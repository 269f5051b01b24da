import json
from dataclasses import replace

import pytest

import recording
import report
from figures import STORED, Figure, Sheet

PAGE = "Before\n<!-- table targets on cpu -->\nold\n<!-- end -->\nAfter\n"


def sheet_of(*figures):
    ceilings = {"bytes": 5e10, "floats": 2e11, "doubles": 1e11}
    return Sheet("cpu", "2 cores", "GDAL 3", "dem.tif", ceilings, 0.1, {"family": list(figures)})


def test_the_page_shows_the_stored_figures():
    page = report.PAGE.read_text(encoding="utf-8")
    assert "Not measured" not in page
    assert report.updated(page, STORED) == page, "Run tests/benchmarks/report.py."


def test_a_table_says_which_targets_are_met(tmp_path):
    sheet_of(
        Figure("targets", "Quick", 0.00191, most_seconds=0.002),
        Figure("targets", "Slow", 0.5, peer="GDAL", peer_seconds=0.9, least_ratio=2),
        Figure("others", "Elsewhere", 1.0),
    ).write(tmp_path)
    assert report.updated(PAGE, tmp_path).splitlines() == [
        "Before",
        "<!-- table targets on cpu -->",
        "| Workload | Time | Peer | Times faster | Target |",
        "| --- | --- | --- | --- | --- |",
        "| Quick | 1.91 ms |  |  | 2 ms: met |",
        "| Slow | 0.5 s | GDAL 0.9 s | 1.8 | 2 times: **missed** |",
        "<!-- end -->",
        "After",
    ]


def test_a_device_with_no_figures_shows_none(tmp_path):
    assert "old" not in report.updated(PAGE, tmp_path)


def test_figures_of_another_version_are_refused(tmp_path):
    sheet_of().write(tmp_path)
    path = tmp_path / "cpu.json"
    assert Sheet.read(path) == sheet_of()
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format_version": 2}))
    with pytest.raises(SystemExit, match="format_version 2"):
        Sheet.read(path)


@pytest.mark.parametrize("text", ["", "[]", '{"format_version": 1}'])
def test_damaged_figures_are_refused(tmp_path, text):
    (tmp_path / "cpu.json").write_text(text)
    with pytest.raises(SystemExit, match="is damaged"):
        Sheet.read(tmp_path / "cpu.json")


def test_a_run_cut_short_leaves_the_figures_of_the_docs(tmp_path, monkeypatch):
    def interrupted():
        yield Figure("others", "Last", 3.0)
        raise KeyboardInterrupt

    stored = sheet_of(Figure("others", "Earlier", 1.0))
    stored.write(tmp_path)
    monkeypatch.setattr(recording, "STORED", tmp_path)
    families = {"first": [Figure("others", "Later", 2.0)], "second": interrupted()}
    with pytest.raises(KeyboardInterrupt):
        recording.record(sheet_of(), families, None)
    assert Sheet.read(tmp_path / "cpu.json") == stored


def test_figures_of_two_machines_are_not_mixed(tmp_path):
    stored = sheet_of(Figure("others", "Earlier", 1.0))
    stored.write(tmp_path)
    assert recording.earlier_families(sheet_of(), tmp_path) == stored.families
    with pytest.raises(SystemExit, match="another machine"):
        recording.earlier_families(replace(stored, hardware="4 cores"), tmp_path)
