"""Rewrites the tables of docs/performance.md from the JSON files in docs/performance."""

import argparse
import re
from pathlib import Path

from figures import STORED, Sheet

PAGE = STORED.with_suffix(".md")
TABLE = re.compile(r"(<!-- table (\w+)(?: on (\w+))? -->\n).*?(<!-- end -->)", re.DOTALL)
DEVICES = {"cuda": "GPU", "cpu": "CPU"}


def rounded(value, digits=3):
    return f"{float(f'{value:.{digits}g}'):,g}"


def time(seconds, digits=3):
    if seconds < 0.1:
        return f"{rounded(1000 * seconds, digits)} ms"
    return f"{rounded(seconds, digits)} s"


def target_of(figure):
    if figure.meets_target is None:
        return None
    target = time(figure.most_seconds) if figure.most_seconds else f"{figure.least_ratio:g} times"
    return f"{target}: {'met' if figure.meets_target else '**missed**'}"


COLUMNS = {
    "Workload": lambda each: each.workload,
    "Time": lambda each: time(each.seconds),
    "Peer": lambda each: each.peer and f"{each.peer} {time(each.peer_seconds)}",
    "Times faster": lambda each: each.ratio and rounded(each.ratio),
    "Target": target_of,
    "Floor": lambda each: each.floor_seconds and time(each.floor_seconds, 2),
    "Peak memory": lambda each: each.megabytes and f"{each.megabytes:,.0f} MB",
    "Growth": lambda each: each.growth and rounded(each.growth, 2),
    "Check": lambda each: each.check,
}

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


def updated(page, folder):
    paths = {device: folder / f"{device}.json" for device in DEVICES}
    sheets = {device: Sheet.read(path) for device, path in paths.items() if path.exists()}

    def filled(match):
        opening, name, device, closing = match.groups()
        if name == "machines":
            return opening + table_of(sheets.values(), MACHINE_COLUMNS) + closing
        figures = sheets[device].figures_of(name) if device in sheets else []
        return opening + table_of(figures, CHOICE_COLUMNS if name == "auto" else COLUMNS) + closing

    return TABLE.sub(filled, page)


def update_page():
    PAGE.write_text(updated(PAGE.read_text(encoding="utf-8"), STORED), encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", nargs="?", type=Path, help="print the page with this folder's figures instead"
    )
    folder = parser.parse_args().folder
    if not folder:
        update_page()
    elif any((folder / f"{device}.json").exists() for device in DEVICES):
        print(updated(PAGE.read_text(encoding="utf-8"), folder), end="")
    else:
        parser.error(f"{folder} has neither cpu.json nor cuda.json.")


if __name__ == "__main__":
    main()
