"""The workloads with many observers."""

import math
import os
import random

from figures import Figure
from harness import CITY, EYE, FIRST_BLOCKER, FULL_RAY, GEOTIFF, X, Y, ask, options
from viewshed import R2_CELL, disagreement


def crowd(bench, table, title, count, algorithm, maps):
    each = R2_CELL if algorithm == "r2" else FIRST_BLOCKER if maps == "count" else FULL_RAY
    floor = bench.floor(bytes=12 * 8001**2, floats=each * count * math.pi * 1000**2)
    words = [
        "observers_bench",
        "crowd",
        bench.dem,
        8001,
        bench.device,
        algorithm,
        maps,
        count,
        1000,
    ]
    name = f"{count:,} observers, {title}, radius 1,000, terrain 8001, kernel"
    return bench.kernel(table, name, *words, floor_seconds=floor)


def total(bench, table, name, *ground):
    words = ["observers_bench", "total", ground[0], bench.device, *ground[1:]]
    return bench.kernel(table, f"Total viewshed, {name}, 360 directions, kernel", *words)


def time_kernels(bench):
    table, count = ("main", 1000) if bench.on_gpu else ("others", 20)
    figure = crowd(bench, table, "R3", count, "r3", "count")
    figure.growth = crowd(bench, "", "", 10 * count, "r3", "count").seconds / figure.seconds
    yield figure
    yield crowd(bench, "others", "least required height", count, "r3", "required")
    yield crowd(bench, "others", "visible height", count, "r3", "visible")
    yield crowd(bench, "others", "R2", count, "r2", "count")

    figure = total(bench, table, "the DEM itself", bench.dem)
    size = ask("viewshed_bench", "size", bench.dem)["cells"]
    figure.floor_seconds = bench.floor(floats=FULL_RAY * 360 * size)
    if bench.on_gpu:
        larger = total(bench, "", "", bench.dem, round(math.sqrt(10 * size)))
        figure.growth = larger.seconds / figure.seconds
    yield figure
    if CITY.exists():
        yield total(bench, "unfavourable", "Gothenburg's surface", CITY)


def write_observers(bench, side, cells):
    places = (
        (X + 30 * col - 15 * (side - 1), Y - 30 * line + 15 * (side - 1)) for col, line in cells
    )
    path = bench.folder / f"observers_{side}_{len(cells)}.csv"
    path.write_text("x,y\n" + "".join(f"{x},{y}\n" for x, y in places))
    return path


def scattered(bench, side, count):
    dice = random.Random(1)
    cells = [(dice.randrange(side), dice.randrange(side)) for _ in range(count)]
    return write_observers(bench, side, cells)


def from_a_grid(bench, side, spacing, algorithm):
    steps = range(0, side, spacing)
    grid = write_observers(bench, side, [(col, line) for col in steps for line in steps])
    words = ["--observers", grid, "--observer-height", EYE, "--algorithm", algorithm]
    return bench.tool("cumulative-viewshed", bench.terrain(side), *words)


def time_against_gdal(bench, algorithm):
    side, spacing = 1200, 110
    gdal = ["gdal_viewshed", "-q", "-om", "ACCUM", "-os", spacing, "-oz", EYE, "-cc", 6 / 7]
    gdal += ["-j", min(os.cpu_count() + 1, 255)]  # Its default, of 3, on two cores.
    gdal += [*options("-co", GEOTIFF), bench.terrain(side), bench.out / "theirs.tif"]
    our, their = bench.in_turn(from_a_grid(bench, side, spacing, algorithm), gdal)
    figure = Figure(
        "others",
        f"{algorithm.upper()} from a grid of 121 observers, terrain {side}, files",
        our.seconds,
        our.megabytes,
        disagreement(bench),
        "`gdal_viewshed -om ACCUM`",
        their.seconds,
        bench.floor_of_files(floats=R2_CELL * 121 * side**2),
    )
    if algorithm == "r2" and not bench.on_gpu:
        [larger] = bench.in_turn(from_a_grid(bench, 3795, 348, algorithm))
        figure.table = "main"
        figure.growth = larger.seconds / our.seconds
    return figure


def time_crowds(bench):
    for tool, key, count, output, *more in [
        ("cumulative-viewshed", "observers", 100, "count.tif"),
        ("cumulative-viewshed", "observers", 100_000, "count.tif"),
        ("intervisibility", "observers", 10_000, "lines.gpkg"),
        ("site-observers", "candidates", 10_000, "sites.gpkg", "--count", 100),
    ]:
        words = [f"--{key}", scattered(bench, 2001, count), "--observer-height", EYE]
        words += ["--max-distance", 3000, *more]
        [run] = bench.round_of(bench.tool(tool, bench.terrain(2001), *words, output=output))
        name = f"`{tool.replace('-', '_')}`, {count:,} {key}, range 3 km, terrain 2001"
        yield Figure("memory", name, run.seconds, run.megabytes)


def figures(bench):
    yield from time_kernels(bench)
    yield from (time_against_gdal(bench, algorithm) for algorithm in ("r2", "r3"))
    yield from time_crowds(bench)
