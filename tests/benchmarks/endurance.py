"""Memory over many runs in one process, and how soon every tool notices a cancel.

Unlike the other families it needs the Python package and GDAL's, and so is a script of its own.
"""

import contextlib
import itertools
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "support"))

import terracast
from sample_site import (
    GRID,
    ON_A_GRID,
    TOOLS,
    grid_for,
    grid_name_for,
    job_for,
    many_lines,
    write_finer,
    write_site,
)

SIDE = 4000
PATIENCE = 25
"""Seconds after which a run is cancelled."""


def row(*cells):
    print(" | ".join(cells), flush=True)


def table(*headings):
    print()
    row(*headings)


def jobs_as_text(site, folder):
    jobs = ({"tool": tool} | job_for(tool, site, folder / tool) for tool in TOOLS)
    return json.dumps([{key: str(value) for key, value in job.items()} for job in jobs])


def time_memory(device, site, folder):
    command = ["endurance_bench", device, "24"]
    rounds = json.loads(subprocess.check_output(command, input=jobs_as_text(site, folder).encode()))
    table(f"All tools in turn on {device}", "Resident", "Free on the GPU")
    for index in (2, 12, 24):
        used = rounds[index - 1]
        row(
            f"After {index * len(TOOLS)} runs",
            f"{used['resident']:.0f} MB",
            f"{used['free_on_gpu']:.0f} MB",
        )


def large_job(tool, site, folder):
    """The site's own, on cells 50 times finer."""
    job = job_for(tool, site, folder / f"large_{tool}")
    if tool not in ON_A_GRID:
        extent = f"{GRID[0]},{GRID[0] + 2000},{GRID[3] - 2000},{GRID[3]}"
        larger = {"cell_size": 1, "extent": extent}
        return job | {key: larger[key] for key in larger.keys() & job.keys()}
    job["input"] = folder / f"large_{grid_name_for(tool)}.tif"
    if not job["input"].exists():
        write_finer(job["input"], grid_for(tool), SIDE // 80)
    return job


def waits_in(tool, job):
    """The seconds between reports, which a cancel waits for, and the share at each start."""
    reports = [(time.perf_counter(), 0)]

    def report(share):
        reports.append((time.perf_counter(), share))
        return reports[-1][0] - reports[0][0] < PATIENCE

    with contextlib.suppress(terracast.Cancelled):
        terracast.run(tool, job, progress=report, warn=lambda message: None)
    report(1)
    return [(end - start, share) for (start, share), (end, _) in itertools.pairwise(reports)]


def time_cancels(site, folder, tools):
    table("Tool", "Run", "Longest wait for a cancel", "At")
    jobs = [(tool, tool, large_job(tool, site, folder)) for tool in tools]
    for suffix in ["csv", "gpkg", "geojson", "xlsx", "ods"] if "intervisibility" in tools else []:
        job = many_lines(site, folder / f"lines.{suffix}")
        jobs.append((f"79,800 lines as .{suffix}", "intervisibility", job))
    for name, tool, job in jobs:
        waits = waits_in(tool, job)
        longest, share = max(waits)
        row(name, f"{sum(wait for wait, _ in waits):.1f} s", f"{longest:.2f} s", f"{share:.0%}")


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "site").mkdir()
        site = write_site(folder / "site")
        for device in terracast.devices()[:2]:
            if device.usable and not sys.argv[1:]:
                time_memory(device.device, site, folder)
        time_cancels(site, folder, sys.argv[1:] or TOOLS)


if __name__ == "__main__":
    main()
