"""Runs each workload beside its peer and prints the tables of docs/performance.md.

It needs only the standard library, and the programs terracast, viewshed_bench and gdal_viewshed.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

DATA = Path(os.environ.get("TERRACAST_TEST_DATA", Path(__file__).parents[3] / "shared" / "data"))
X, Y, EYE = 500_000, 3_800_000, 10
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


def time_kernels(device, dem, city):
    """Each run also checks a sample of its cells against the reference."""
    side = 8001 if device == "cuda" else 2001
    r2_side = 16001 if device == "cuda" else 8001
    workloads = [
        (f"R2, terrain {r2_side}", dem, r2_side, "r2", "verdicts", EYE, 30),
        (f"R3, seen or hidden, terrain {side}", dem, side, "r3", "verdicts", EYE, 30),
        (f"R3 with required height, terrain {side}", dem, side, "r3", "heights", EYE, 30),
        ("The same, eye 1,500 m up", dem, side, "r3", "heights", 1500, 30),
        ("The same, level ground", "level", side, "r3", "heights", EYE, 30),
        ("The same, a city surface of 1 m cells", city, side, "r3", "heights", EYE, 1),
        (f"R3 with source height, terrain {side}", dem, side, "r3", "source", EYE, 30),
    ]
    table("Kernel", f"Time on {device}")
    for name, ground, cells, *settings in workloads:
        if ground == "level" or ground.exists():
            result = ask("viewshed_bench", "kernel", ground, cells, device, *settings)
            row(name, f"{1000 * result['seconds']:.1f} ms")


def gdal_viewshed(terrain, output):
    command = ["gdal_viewshed", "-q", "-ox", X, "-oy", Y, "-oz", EYE, "-vv", 1, "-cc", 6 / 7]
    return [*command, *(word for each in GEOTIFF for word in ("-co", each)), terrain, output]


def r_viewshed(grass, terrain, output):
    """The GRASS project is made beforehand, and links to the files with no import or export."""
    project = terrain.with_suffix(".grass")
    module = [grass, project / "PERMANENT", "--exec"]
    link_out = [f"directory={output.parent}", "format=GTiff", "extension=.tif"]
    for command in [
        [grass, "-e", "-c", terrain, project],
        [*module, "r.external", f"input={terrain}", "output=dem"],
        [*module, "r.external.out", *link_out, f"options={','.join(GEOTIFF)}"],
    ]:
        timed(command)
    settings = [f"coordinates={X},{Y}", f"observer_elevation={EYE}", "memory=8000", "--overwrite"]
    return [*module, "r.viewshed", "-bcr", "input=dem", f"output={output.stem}", *settings]


def time_files(device, dem, grass, folder):
    workloads = [("r2", 8001, "gdal_viewshed"), ("r2", 16001, "gdal_viewshed")]
    workloads += [("r3", 16001, "gdal_viewshed")]
    if grass:
        workloads.append(("r3", 2001, "r.viewshed"))

    table("Files", f"Time on {device}", "Peer", "Times faster", "Differs on", "Peak memory", "Data")
    ours, theirs = folder / "ours.tif", folder / "theirs.tif"
    for algorithm, side, peer in workloads:
        terrain = folder / f"terrain{side}.tif"
        if not terrain.exists():
            ask("viewshed_bench", "terrain", dem, side, terrain)
        theirs.unlink(missing_ok=True)
        command = ["terracast", "viewshed", "--input", terrain, "--output", ours, "--overwrite"]
        command += ["--observer", f"{X},{Y}", "--observer-height", EYE]
        command += ["--algorithm", algorithm, "--device", device]
        our, their = in_turn(
            command,
            r_viewshed(grass, terrain, theirs)
            if peer == "r.viewshed"
            else gdal_viewshed(terrain, theirs),
        )
        cells = ask("viewshed_bench", "compare", ours, theirs)
        if cells["different"] > 0.25 * cells["seen"]:
            raise SystemExit(f"The result is unlike {peer}'s: {cells}")
        row(
            f"{algorithm.upper()}, terrain {side}",
            f"{our.seconds:.2f} s",
            f"`{peer}` {their.seconds:.2f} s",
            f"{their.seconds / our.seconds:.1f}",
            f"{cells['different'] / cells['seen']:.1%}",
            f"{our.megabytes:.0f} MB",
            f"{5 * side * side / 1e6:.0f} MB",
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=Path, help="their folder, if not on the PATH")
    parser.add_argument("--dem", type=Path, default=DATA / "dem/bigtujunga_srtm30m_utm11.tif")
    parser.add_argument("--grass", type=Path, help="GRASS's program, to compare with r.viewshed")
    parser.add_argument("--device", choices=["cpu", "cuda"], help="by default, each that works")
    options = parser.parse_args()
    if options.programs:
        os.environ["PATH"] = f"{options.programs.resolve()}{os.pathsep}{os.environ['PATH']}"
    if not options.dem.exists():
        parser.error(f"{options.dem} is absent. Give any DEM, as in: make bench DEM=dem.tif")

    with tempfile.TemporaryDirectory() as folder:
        for device in ask("terracast", "devices", "--json")[:2]:
            name = device["device"].split(":")[0]
            if device["usable"] and options.device in (None, name):
                print(f"\n{name}: {device['description']}")
                time_kernels(name, options.dem, DATA / "dem/gothenburg_dsm_1m.tif")
                time_files(name, options.dem, options.grass, Path(folder))


if __name__ == "__main__":
    main()
