"""Timing, tables and GRASS, for each family's benchmarks."""

import json
import os
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

DATA = Path(os.environ.get("TERRACAST_TEST_DATA", Path(__file__).parents[3] / "shared" / "data"))
GEOTIFF = ["COMPRESS=DEFLATE", "ZLEVEL=1", "TILED=YES", "NUM_THREADS=ALL_CPUS"]
ROUNDS = 5


@dataclass
class Timing:
    seconds: float
    megabytes: float


def ask(*words):
    answer = subprocess.run(list(map(str, words)), check=True, stdout=subprocess.PIPE)
    return json.loads(answer.stdout)


def timed(command):
    start = time.perf_counter()
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise subprocess.CalledProcessError(status, command)
    return Timing(time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6)


def in_turn(*commands):
    """The median time and the greatest memory of each, after a round to warm the caches."""
    rounds = [[timed(command) for command in commands] for _ in range(ROUNDS + 1)][1:]
    return [
        Timing(statistics.median(run.seconds for run in runs), max(run.megabytes for run in runs))
        for runs in zip(*rounds, strict=True)
    ]


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def table(*headings):
    print()
    row(*headings)
    row(*["---"] * len(headings))


def terrain_of(dem, side, folder):
    terrain = folder / f"terrain{side}.tif"
    if not terrain.exists():
        ask("viewshed_bench", "terrain", dem, side, terrain)
    return terrain


def grass_on(grass, terrain):
    """The start of a command in a project that has the terrain as `dem`, and writes GeoTIFFs beside
    it. It is made beforehand, and links to the files with no import or export."""
    project = terrain.with_suffix(".grass")
    module = [grass, project / "PERMANENT", "--exec"]
    link_out = [f"directory={terrain.parent}", "format=GTiff", "extension=.tif"]
    for command in [
        [grass, "-e", "-c", terrain, project],
        [*module, "r.external", f"input={terrain}", "output=dem"],
        [*module, "r.external.out", *link_out, f"options={','.join(GEOTIFF)}"],
    ]:
        timed(command)
    return module
