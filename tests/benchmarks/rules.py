"""The workloads of map_algebra and automaton."""

import json
import os
import shutil

from figures import Figure
from harness import DATA, GEOTIFF, algebra, require, require_near

SIDE = 4000
RATIO = "(a - b) / (a + b)"


def time_ratio(bench):
    inputs, theirs = [bench.terrain(SIDE), bench.noisy_terrain(SIDE)], bench.out / "theirs.tif"
    ours = algebra(RATIO, inputs, "--data-type=float32", "--output", bench.ours)
    a, b = (f'"{each.stem}@1"' for each in inputs)
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    qgis = ["qgis_process", "--no-python", "run", "native:rastercalc", "--", f"OUTPUT={theirs}"]
    qgis += [*(f"LAYERS={each}" for each in inputs), f"EXPRESSION=({a} - {b}) / ({a} + {b})"]
    gdal = ["gdal", "raster", "calc", "-q", "-i", f"a={inputs[0]}", "-i", f"b={inputs[1]}"]
    gdal += [f"--calc={RATIO}", "--ot=Float32", "-o", theirs, *(f"--co={each}" for each in GEOTIFF)]
    plain = [*ours, "--creation-options=COMPRESS=NONE"]
    for title, mine, name, peer in [
        ("", ours, "`gdal raster calc`", gdal),
        (", not compressed", plain, "QGIS's calculator", qgis),
    ]:
        if shutil.which(peer[0]):
            our, their = bench.in_turn(mine, peer)
            check = require_near(bench.ours, theirs, 1e-9)
            workload = f"A ratio of two rasters, terrain {SIDE}, files{title}"
            yield Figure("rules", workload, our.seconds, our.megabytes, check, name, their.seconds)


def time_examples(bench):
    def command(tool, *words):
        return ["terracast", tool, "--json", "--output", bench.ours, *words]

    [julia] = bench.in_turn(command("map-algebra", "--example=julia", "--cols=1024"))
    total = json.loads(julia.printed)["mean_value"] * 1024**2
    require(round(total) == 288_101_550, f"The Julia set sums to {total}.")
    yield Figure("rules", "Julia set, 1024, files", julia.seconds, julia.megabytes, "the known sum")

    [life] = bench.in_turn(command("automaton", "--example=life", "--cols=4000", "--steps=100"))
    alive = json.loads(life.printed)["mean_value"]
    require(0.08 < alive < 0.11, f"{alive} of Life's cells are alive.")
    check = f"{alive:.1%} alive"
    yield Figure("rules", "Life, 4000, 100 steps, files", life.seconds, life.megabytes, check)

    [least] = bench.in_turn(command("automaton", "--example=life", "--cols=17", "--steps=1"))
    yield Figure("rules", "Life, 17, 1 step, files", least.seconds, least.megabytes)

    dem, source = (DATA / f"flow/tessina_{name}.tif" for name in ("dem", "source"))
    typed = command("automaton", "--example=sciddica", f"--inputs={dem},{source}", "--steps=4000")
    settings = ["--source", source, "--steps=4000", "--spreading=minimise", "--boundary=wall"]
    our, their = bench.in_turn(typed, bench.tool("flow", dem, *settings, output="theirs.tif"))
    check = require_near(bench.ours, bench.out / "theirs.tif", 1e-9)
    workload = "SciddicaT as a rule, Tessina, 4000 steps, files"
    yield Figure("rules", workload, our.seconds, our.megabytes, check, "`flow`", their.seconds)


def time_kernels(bench):
    def kernel(title, *words):
        return bench.kernel("rules", title, "rules_bench", words[0], bench.device, *words[1:])

    side = 12_000 if bench.on_gpu else 2000
    yield kernel(f"Julia set, {side}, kernel", "julia", side)
    for title, *words in [
        ("Life, 4000, 100 steps", "soup", 4000, 100),
        ("Life from the R-pentomino, 700, 1103 steps", "pentomino", 700, 1103),
    ]:
        figure = kernel(f"{title}, kernel", "typed", *words)
        figure.peer, figure.peer_seconds = "Life in C++", kernel("", "built-in", *words).seconds
        yield figure
    if bench.on_gpu:
        for name in ("life", "sciddica"):
            yield kernel(f"Compiling the example `{name}`, with no cache", "start", name)


def figures(bench):
    yield from time_kernels(bench)
    if not bench.on_gpu:
        yield from time_ratio(bench)
        yield from time_examples(bench)
