"""Tables and model files as people and spreadsheets save them, and names that look like code."""

import csv
import io
import re
import xml.etree.ElementTree as ET
import zipfile

import pytest
from job_runs import Outcome, assert_refused
from osgeo import gdal

from airports import write_table
from alike import assert_alike
from dems import centre_of
from sample_site import (
    CELLS,
    GRID,
    LAYERS,
    MODEL_FILES,
    TABLES,
    TRACKS,
    job_for,
    keys_of,
    pairs_with,
    write_on_site,
)

POINTS = (
    ["name", "x", "y"],
    [[name, *centre_of(*cell, GRID)] for name, cell in zip("ABCDE", CELLS, strict=True)],
)
ALL_TABLES = TABLES | dict.fromkeys(["observers", "candidates", "points"], POINTS)
ALL_TABLES["tracks"] = (["flight", "time", "x", "y"], TRACKS)


def text_of(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


def with_commas(rows):
    return [[str(cell).replace(".", ",") for cell in row] for row in rows]


def with_remarks(rows):
    return [[*row, "Höhe" if index == 0 else "é,\n€"] for index, row in enumerate(rows)]


FORMS = {
    "semicolons and decimal commas": lambda rows: text_of(with_commas(rows), delimiter=";"),
    "quoted decimal commas": lambda rows: text_of(with_commas(rows)),
    "tabs": lambda rows: text_of(rows, delimiter="\t"),
    "Excel's hint": lambda rows: "sep=;\n" + text_of(rows, delimiter=";"),
    "all in quotes": lambda rows: text_of(rows, quoting=csv.QUOTE_ALL),
    "Windows": lambda rows: "\ufeff" + text_of(rows, lineterminator="\r\n"),
    "old Mac line ends": lambda rows: text_of(rows, lineterminator="\r"),
    "no last line end": lambda rows: text_of(rows).rstrip(),
    "capitals and spaces": lambda rows: text_of(
        [[f" {cell} ".upper() for cell in row] for row in rows]
    ),
    "a title and empty rows": lambda rows: text_of(
        [["Survey, 2024"], [], rows[0], [], *rows[1:], [""] * 3]
    ),
    "empty columns": lambda rows: text_of([["", *row, "", ""] for row in rows]),
    "another order": lambda rows: text_of([row[::-1] for row in rows]),
    "Windows-1252": lambda rows: text_of(with_remarks(rows)).encode("cp1252"),
    "dates with slashes": lambda rows: re.sub(
        r"(\d{4})-(\d\d)-(\d\d)T", r"\1/\2/\3 ", text_of(rows)
    ),
}


@pytest.mark.parametrize(("tool", "key"), pairs_with(ALL_TABLES))
def test_a_table_in_any_form(tool, key, job, plain, tmp_path):
    columns, rows = ALL_TABLES[key]
    job |= {key: tmp_path / "saved.csv", "overwrite": "true"}
    # Tools that share a table share its reader, so the forms are dealt out among them.
    tools = [each for each, _ in pairs_with({key})]
    for name, form in list(FORMS.items())[tools.index(tool) :: len(tools)]:
        saved = form([columns, *rows])
        job[key].write_bytes(saved if isinstance(saved, bytes) else saved.encode())
        print(name)
        assert_alike(Outcome(tool, job).results, plain(tool).results)
    for suffix in (".xlsx", ".ods"):
        sheet = job[key].with_suffix(suffix)
        gdal.VectorTranslate(sheet, write_table(job[key], rows, columns)).Close()
        assert_alike(Outcome(tool, job | {key: sheet}).results, plain(tool).results)


@pytest.mark.parametrize(("tool", "key"), pairs_with(ALL_TABLES))
def test_a_table_that_is_unclear(tool, key, job, tmp_path):
    columns, rows = ALL_TABLES[key]
    job[key] = path = tmp_path / "saved.csv"
    path.write_text(text_of([columns, *rows]), encoding="utf-16")
    assert_refused(tool, job, path.name, "UTF-8")
    quoted = [[f'"{row[0]}', *row[1:]] for row in rows[:2]]
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in [columns, *quoted, *rows]))
    assert_refused(tool, job, path.name, "row 2", "quote")
    column = max(index for index, cell in enumerate(rows[1]) if not isinstance(cell, str))
    rows = [rows[0], [*rows[1][:column], "many", *rows[1][column + 1 :]]]
    write_table(path, rows, columns)
    assert_refused(tool, job, path.name, "row 3", f"'{columns[column]}'", "'many'")


def test_dates_that_may_have_the_day_or_the_month_first_are_refused(site, tmp_path, out):
    columns, rows = TABLES["weather"]
    weather = write_table(
        tmp_path / "w.csv", [[f"06/07/2024 {row[0][11:]}", *row[1:]] for row in rows], columns
    )
    assert_refused(
        "irradiation",
        job_for("irradiation", site, out) | {"weather": weather},
        "row 2",
        "06/07/2024",
        "`date_order`",
    )


@pytest.mark.parametrize(("tool", "key"), pairs_with(MODEL_FILES))
def test_a_model_file_from_notepad(tool, key, job, plain, tmp_path):
    text = job[key].read_text() + "# Höhe\n"
    job[key] = path = tmp_path / "saved.toml"
    for encoding in ("utf-16", "cp1252"):
        path.write_text(text, encoding=encoding)
        assert_refused(tool, job, path.name, "UTF-8")
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert_alike(Outcome(tool, job).results, plain(tool).results)


NAMES = ["<script>", "=1+1", "@SUM(1)", "a&b\"'</text>", "../up"]
NAMED = {"observers", "candidates", "points", "targets", "turbines"}


def with_hostile_names(job, folder):
    for key in job.keys() & NAMED:
        fields, rows = LAYERS[key]
        named = [(row[0], name) for row, name in zip(rows, NAMES, strict=False)]
        job[key] = write_on_site(folder / f"{key}.gpkg", fields, named)
    if "tracks" in job and "runways" in job:
        fields, rows = LAYERS["tracks"]
        named = [(shape, NAMES["ABCD".index(name)], time) for shape, name, time in rows]
        job["tracks"] = write_on_site(folder / "tracks.gpkg", fields, named)
    if "location_model" not in job:
        return job
    for key, name in [("runways", NAMES[1]), ("routes", NAMES[0])]:
        fields, [(shape, _)] = LAYERS[key]
        job[key] = write_on_site(folder / f"<script>{key}.gpkg", fields, [(shape, name)])
    columns, rows = TABLES["traffic"]
    rows = [[NAMES[1], NAMES[0] if row[1] else "", *row[2:]] for row in rows[:2]]
    model = re.sub(
        r'^(name|source) = ".*"', r'\1 = "=<script>"', job["location_model"].read_text(), flags=re.M
    )
    (folder / "own.toml").write_text(model)
    traffic = write_table(folder / "<script>.csv", rows, columns)
    return job | {
        "traffic": traffic,
        "location_model": folder / "own.toml",
        "split_by": "runway,route",
    }


@pytest.mark.parametrize("tables", ["csv", "xlsx", "ods"])
@pytest.mark.parametrize(
    "tool", list(dict.fromkeys(tool for tool, _ in pairs_with({*NAMED, "traffic"})))
)
def test_names_stay_text(tool, tables, job, tmp_path, out):
    job = with_hostile_names(job, tmp_path)
    lines = keys_of(tool, "layer_output") if "location_model" not in job else []
    job |= {
        key: job[key].with_suffix(f".{tables}") for key in [*keys_of(tool, "table_output"), *lines]
    }
    outcome = Outcome(tool, job)
    cells = [
        str(cell) for each in outcome.results.values() if isinstance(each, list) for cell in each
    ]
    assert any(name in cell for name in NAMES[:3] for cell in cells)
    for path in out.glob("*.csv"):
        rows = csv.reader(path.read_text().splitlines())
        assert not any(cell.startswith(("=", "@")) for row in rows for cell in row)
    for path in out.iterdir():
        if path.suffix in (".html", ".svg", ".qml"):
            assert "<script" not in path.read_text()
        if path.suffix in (".svg", ".qml"):
            ET.parse(path)
        if path.suffix in (".xlsx", ".ods"):
            with zipfile.ZipFile(path) as parts:
                assert not any(
                    re.search(rb"<f>|:formula=", parts.read(name)) for name in parts.namelist()
                )
