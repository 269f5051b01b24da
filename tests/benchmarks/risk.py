"""The airport risk workloads. They need no DEM."""

import tempfile
from pathlib import Path

from harness import ask, in_turn, row, table, timed

LARGE = (125, 20, 4738)  # Routes, the segments of each, and rows of traffic.


def airport(parent, routes, segments, rows):
    folder = parent / f"airport_{routes}_{segments}_{rows}"
    if not folder.exists():
        folder.mkdir()
        ask("risk_bench", "write", folder, routes, segments, rows)
    return folder


def time_kernels(device, dem, city):
    """With the transfers. Each run also checks a cell against the reference, and the expected
    deaths against the individual risk."""
    workloads = [("Large airport, 25 m", LARGE, 25, 3)]
    if device == "cuda":
        workloads += [
            ("Large airport, 10 m", LARGE, 10, 3),
            ("500 tracks, 25 m", (500, 200, 500), 25, 1),
            ("5,000 tracks, 25 m", (5000, 200, 5000), 25, 1),
        ]
    table(f"Kernel on {device}", "Densities", "Individual", "Societal", "Card", "Difference")
    with tempfile.TemporaryDirectory() as parent:
        for name, size, cell_size, rounds in workloads:
            folder = airport(Path(parent), *size)
            found = ask("risk_bench", "kernel", folder, cell_size, device, rounds)
            times = [f"{found[key]:.3f} s" for key in ("individual", "societal")]
            row(name, found["densities"], *times, f"{found['card_mb']} MB", f"{found['worst']:.0e}")


def tool(name, folder, cell_size, device, output, *words):
    files = {
        "runways": "runways.csv",
        "routes": "routes.csv",
        "traffic": "traffic.csv",
        "consequences": "consequences.toml",
        "terrain": "terrain.tif",
        "output": output,
    }
    return [
        *("terracast", name, *(f"--{key}={folder / file}" for key, file in files.items())),
        *("--location-model=illustrative", "--rates=schiphol_2014", f"--cell-size={cell_size}"),
        *("--extent=84000,140000,454000,510000", f"--device={device}", "--overwrite", *words),
    ]


def time_against_reference(parent):
    folder = airport(parent, *LARGE[:2], 500)
    [our] = in_turn(tool("individual-risk", folder, 100, "cpu", "ours.tif"))
    their = ask("risk_bench", "reference", folder, 100, folder / "ours.tif")
    table("Files on cpu", "Terracast", "The reference", "Times faster", "Difference")
    times = [f"{our.seconds:.2f} s", f"{their['seconds']:.1f} s"]
    ratio = f"{their['seconds'] / our.seconds:.0f}"
    row("Individual risk, 100 m, 500 rows", *times, ratio, f"{their['worst']:.0e}")


def time_files(device, dem, peers, parent):
    if device == "cpu":
        time_against_reference(parent)
    folder = airport(parent, *LARGE)
    people = [f"--population={folder / 'day.tif'}", f"--night-population={folder / 'night.tif'}"]
    timings = in_turn(
        tool("individual-risk", folder, 25, device, "risk.tif"),
        tool("societal-risk", folder, 25, device, "fn.csv", *people),
    )
    names = ["Individual risk, large airport", "Societal risk, large airport"]
    for tracks, cell_size in [(500, 25), (5000, 25), (5000, 10)] if device == "cuda" else []:
        folder = airport(parent, tracks, 200, tracks)
        names.append(f"Individual risk, {tracks:,} tracks, {cell_size} m")
        timings.append(timed(tool("individual-risk", folder, cell_size, device, "risk.tif")))
    table(f"Files on {device}", "Time", "Peak memory")
    for name, timing in zip(names, timings, strict=True):
        row(name, f"{timing.seconds:.2f} s", f"{timing.megabytes:.0f} MB")
