"""Shows figures as they come, and stores them beside those of earlier runs."""

import report
from figures import STORED, Sheet


def earlier_families(sheet, folder):
    """The figures that a run of some families keeps. They must be from the same machine and DEM.
    The run may lack some of their peers, whose versions then stay on the sheet."""
    if not (path := folder / f"{sheet.device}.json").exists():
        return {}
    earlier = Sheet.read(path)
    same_programs = set(sheet.versions.split(", ")) <= set(earlier.versions.split(", "))
    if (earlier.hardware, earlier.dem) != (sheet.hardware, sheet.dem) or not same_programs:
        raise SystemExit(
            f"{path} is from another machine or DEM. Give another folder as --into, or no --family."
        )
    sheet.versions = earlier.versions
    return earlier.families


def record(sheet, families, into):
    """Without a folder, the docs change once all are in, so a run cut short leaves them whole."""
    for name, figures in families.items():
        found = []
        for figure in figures:
            cells = filter(None, (cell(figure) for cell in report.COLUMNS.values()))
            print(" | ".join(cells), flush=True)
            found.append(figure)
        sheet.families |= {name: found} if found else {}
        if into:
            sheet.write(into)
    if not into:
        sheet.write(STORED)
        if report.PAGE.exists():
            report.update_page()
