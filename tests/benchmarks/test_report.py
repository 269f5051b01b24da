import json
from dataclasses import replace

import pytest

import recording
import report
from figures import STORED, Figure, Sheet

PAGE = "Before\n<!-- table main on cpu -->\nold\n<!-- end -->\nAfter\n"


def sheet_of(*figures):
    ceilings = {"bytes": 5e10, "floats": 2e11, "doubles": 1e11}
    return Sheet("cpu", "2 cores", "GDAL 3", "dem.tif", ceilings, 0.1, {"family": list(figures)})


def test_the_page_shows_the_stored_figures():
    page = report.PAGE.read_text(encoding="utf-8")
    assert "Not measured" not in page
    assert report.updated(page, STORED) == page, "Run tests/benchmarks/report.py."


def test_a_table_shows_the_times_beside_the_peers(tmp_path):
    sheet_of(
        Figure("main", "Quick", 0.00191),
        Figure("main", "Slow", 0.5, peer="GDAL", peer_seconds=0.9),
        Figure("others", "Elsewhere", 1.0),
    ).write(tmp_path)
    assert report.updated(PAGE, tmp_path).splitlines() == [
        "Before",
        "<!-- table main on cpu -->",
        "| Workload | Time | Peer | Times faster |",
        "| --- | --- | --- | --- |",
        "| Quick | 1.91 ms |  |  |",
        "| Slow | 0.5 s | GDAL 0.9 s | 1.8 |",
        "<!-- end -->",
        "After",
    ]


def test_a_table_can_select_workloads_from_both_devices(tmp_path):
    sheet = sheet_of(Figure("main", "Sobel", 1.0), Figure("main", "Flow", 2.0))
    sheet.write(tmp_path)
    replace(sheet, device="cuda").write(tmp_path)
    page = "<!-- table main: ^Sobel|Gauss -->\n<!-- end -->"
    assert report.updated(page, tmp_path).splitlines()[1:-1] == [
        "| On | Workload | Time |",
        "| --- | --- | --- |",
        "| GPU | Sobel | 1 s |",
        "| CPU | Sobel | 1 s |",
    ]


def test_every_stored_figure_can_be_printed():
    sheets = report.sheets_in(STORED)
    printed = report.every_table(sheets)
    for sheet in sheets:
        for figures in sheet.families.values():
            for each in figures:
                assert f"| {each.workload} | {report.time(each.seconds)} |" in printed


def test_a_device_with_no_figures_shows_none(tmp_path):
    assert "old" not in report.updated(PAGE, tmp_path)


def test_figures_of_another_version_are_refused(tmp_path):
    sheet_of().write(tmp_path)
    path = tmp_path / "cpu.json"
    assert Sheet.read(path) == sheet_of()
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format_version": 3}))
    with pytest.raises(SystemExit, match="format_version 3"):
        Sheet.read(path)


@pytest.mark.parametrize("text", ["", "[]", '{"format_version": 2}'])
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


def test_one_family_can_be_measured_without_the_peers_of_the_others(tmp_path):
    replace(sheet_of(), versions="GDAL 3, GRASS 8").write(tmp_path)
    sheet = sheet_of()
    recording.earlier_families(sheet, tmp_path)
    assert sheet.versions == "GDAL 3, GRASS 8"
    with pytest.raises(SystemExit, match="another machine"):
        recording.earlier_families(replace(sheet, versions="GDAL 4"), tmp_path)
