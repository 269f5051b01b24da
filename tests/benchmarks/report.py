"""Rewrites the tables of docs/performance.md from the JSON files in docs/performance.

A table lies between <!-- table NAME --> and <!-- end -->. After NAME, "on cpu" or "on cuda" keeps
one device, and ": PATTERN" keeps the workloads in which that regular expression is found.
"""

import argparse
import re
from pathlib import Path

from figures import STORED, Sheet

PAGE = STORED.with_suffix(".md")
TABLE = re.compile(
    r"(<!-- table (\w+)(?: on (\w+))?(?:: ([^\n]+))? -->\n).*?(<!-- end -->)", re.DOTALL
)
DEVICES = {"cuda": "GPU", "cpu": "CPU"}


def rounded(value, digits=3):
    return f"{float(f'{value:.{digits}g}'):,g}"


def time(seconds, digits=3):
    if seconds < 0.1:
        return f"{rounded(1000 * seconds, digits)} ms"
    return f"{rounded(seconds, digits)} s"


COLUMNS = {
    "Workload": lambda each: each.workload,
    "Time": lambda each: time(each.seconds),
    "Peer": lambda each: each.peer and f"{each.peer} {time(each.peer_seconds)}",
    "Times faster": lambda each: each.ratio and rounded(each.ratio),
    "Floor": lambda each: each.floor_seconds and time(each.floor_seconds, 2),
    "Peak memory": lambda each: each.megabytes and f"{each.megabytes:,.0f} MB",
    "Growth": lambda each: each.growth and rounded(each.growth, 2),
    "Check": lambda each: each.check,
}

PAGE_COLUMNS = {name: cell for name, cell in COLUMNS.items() if name != "Floor"}

CHOICE_COLUMNS = {
    "Workload": COLUMNS["Workload"],
    "`auto`": COLUMNS["Time"],
    "The better": COLUMNS["Peer"],
    "Times as long": lambda each: f"{1 / each.ratio:.2f}",
    "Choice": COLUMNS["Check"],
}

MACHINE_COLUMNS = {
    "": lambda sheet: DEVICES[sheet.device],
    "Hardware": lambda sheet: sheet.hardware,
    "Programs": lambda sheet: sheet.versions,
    "Terrain from": lambda sheet: f"`{sheet.dem}`",
    "Copy": lambda sheet: f"{rounded(sheet.ceilings['bytes'] / 1e9)} GB/s",
    "Floats": lambda sheet: f"{rounded(sheet.ceilings['floats'] / 1e12)} T/s",
    "Doubles": lambda sheet: f"{rounded(sheet.ceilings['doubles'] / 1e12)} T/s",
    "Empty run": lambda sheet: time(sheet.start_seconds, 2),
}


def table_of(rows, columns):
    """Without the columns that no row fills."""
    filled = {name: cell for name, cell in columns.items() if any(map(cell, rows))}
    if not filled:
        return "Not measured.\n"
    lines = [filled, ["---"] * len(filled)]
    lines += [[cell(row) or "" for cell in filled.values()] for row in rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def sheets_in(folder):
    paths = (folder / f"{device}.json" for device in DEVICES)
    return [Sheet.read(path) for path in paths if path.exists()]


def table_named(name, sheets, columns, pattern=""):
    """With several sheets, a first column names each row's device."""
    rows = [
        (DEVICES[sheet.device], figure)
        for sheet in sheets
        for figure in sheet.figures_of(name)
        if re.search(pattern, figure.workload)
    ]
    cells = {"On": lambda row: row[0]} if len(sheets) > 1 else {}
    for title, cell in (CHOICE_COLUMNS if name == "auto" else columns).items():
        cells[title] = lambda row, cell=cell: cell(row[1])
    return table_of(rows, cells)


def updated(page, folder):
    sheets = sheets_in(folder)

    def filled(match):
        opening, name, device, pattern, closing = match.groups()
        if name == "machines":
            return opening + table_of(sheets, MACHINE_COLUMNS) + closing
        chosen = [sheet for sheet in sheets if device in (None, sheet.device)]
        return opening + table_named(name, chosen, PAGE_COLUMNS, pattern or "") + closing

    return TABLE.sub(filled, page)


def every_table(sheets):
    """Every figure with every column, where the page shows a selection."""
    names = {each.table for sheet in sheets for some in sheet.families.values() for each in some}
    tables = {"machines": table_of(sheets, MACHINE_COLUMNS)}
    tables |= {name: table_named(name, sheets, COLUMNS) for name in sorted(names)}
    return "\n".join(f"## {name}\n\n{table}" for name, table in tables.items())


def update_page():
    PAGE.write_text(updated(PAGE.read_text(encoding="utf-8"), STORED), encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", nargs="?", type=Path, help="print all of this folder's figures instead"
    )
    folder = parser.parse_args().folder
    if not folder:
        update_page()
    elif sheets := sheets_in(folder):
        print(every_table(sheets), end="")
    else:
        parser.error(f"{folder} has neither cpu.json nor cuda.json.")


if __name__ == "__main__":
    main()
