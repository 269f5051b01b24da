"""The workloads with many observers."""

import os
import random
from pathlib import Path

from harness import GEOTIFF, ask, in_turn, row, table, terrain_of, timed
from viewshed import EYE, X, Y


def time_kernels(device, dem, city):
    count = 1000 if device == "cuda" else 20
    table("Kernel", f"Time on {device}")
    for name, *settings in [
        (f"{count} observers, R3, radius 1,000 cells, terrain 8001", "r3", "count"),
        ("The same, with the least required height", "r3", "required"),
        ("The same, with the visible height", "r3", "visible"),
        ("The same count by R2", "r2", "count"),
    ]:
        result = ask("observers_bench", "crowd", dem, 8001, device, *settings, count, 1000)
        row(name, f"{result['seconds']:.3f} s")

    table("Total viewshed, 360 directions", f"Time on {device}", "Mean error", "95% are within")
    for ground in filter(Path.exists, [dem, city]):
        total = ask("observers_bench", "total", ground, device, 1.7, 0)
        if total["mean_error"] > 0.03:
            raise SystemExit(f"The total viewshed is unlike R3's areas: {total}")
        errors = (f"{total[key]:.1%}" for key in ("mean_error", "error_95"))
        row(ground.stem, f"{total['seconds']:.3f} s", *errors)


def write_observers(path, side, cells):
    """Terrain `side` has X, Y in its middle."""
    places = (
        (X + 30 * col - 15 * (side - 1), Y - 30 * line + 15 * (side - 1)) for col, line in cells
    )
    path.write_text("x,y\n" + "".join(f"{x},{y}\n" for x, y in places))
    return path


def command(tool, terrain, device, output, *words):
    settings = ["--observer-height", EYE, "--device", device, "--overwrite"]
    return ["terracast", tool, "--input", terrain, "--output", output, *settings, *words]


def time_against_gdal(device, dem, folder):
    side, spacing = 1200, 110
    terrain, ours, theirs = (
        terrain_of(dem, side, folder),
        folder / "ours.tif",
        folder / "theirs.tif",
    )
    steps = range(0, side, spacing)
    grid = write_observers(folder / "grid.csv", side, [(a, b) for a in steps for b in steps])
    gdal = ["gdal_viewshed", "-q", "-om", "ACCUM", "-os", spacing, "-oz", EYE, "-cc", 6 / 7]
    gdal += ["-j", min(os.cpu_count() + 1, 255)]  # Its default, of 3, on two cores.
    gdal += [*(word for each in GEOTIFF for word in ("-co", each)), terrain, theirs]

    table("Files", f"Time on {device}", "Peer", "Times faster", "Seen by one side only")
    for algorithm in ("r2", "r3"):
        words = ["--observers", grid, "--algorithm", algorithm]
        our, their = in_turn(command("cumulative-viewshed", terrain, device, ours, *words), gdal)
        cells = ask("viewshed_bench", "compare", ours, theirs)
        if cells["different"] > 0.25 * cells["seen"]:
            raise SystemExit(f"The result is unlike GDAL's: {cells}")
        row(
            f"{algorithm.upper()}, 121 observers, terrain {side}",
            f"{our.seconds:.2f} s",
            f"`gdal_viewshed -om ACCUM` {their.seconds:.2f} s",
            f"{their.seconds / our.seconds:.1f}",
            f"{cells['different'] / cells['seen']:.1%}",
        )


def time_files(device, dem, peers, folder):
    time_against_gdal(device, dem, folder)

    side = 2001
    terrain = terrain_of(dem, side, folder)
    table("Files, range 3 km, terrain 2001", f"Time on {device}", "Peak memory")
    for tool, key, count, output, *more in [
        ("cumulative-viewshed", "observers", 100, "count.tif"),
        ("cumulative-viewshed", "observers", 10_000, "count.tif"),
        ("cumulative-viewshed", "observers", 100_000, "count.tif"),
        ("intervisibility", "observers", 10_000, "lines.gpkg"),
        ("site-observers", "candidates", 10_000, "sites.gpkg", "--count", 100),
    ]:
        dice = random.Random(1)
        cells = [(dice.randrange(side), dice.randrange(side)) for _ in range(count)]
        points = write_observers(folder / "points.csv", side, cells)
        words = [f"--{key}", points, "--max-distance", 3000, *more]
        run = timed(command(tool, terrain, device, folder / output, *words))
        row(f"`{tool}`, {count:,} {key}", f"{run.seconds:.2f} s", f"{run.megabytes:.0f} MB")
