"""Flows with momentum, on the avalanche of Wolfsgrube. Nine models check the footprints."""

import shutil

from figures import Figure
from harness import DATA, algebra, ask, on_ranks, require, require_same, timed

CASE = DATA / "flow"
DEM, VOTES = CASE / "wolfsgrube_dem.tif", CASE / "wolfsgrube_votes.tif"
OPERATIONS = 2900 * 30_000 * 400
"""Of one run: its steps, the cells that move in a mean step, and those of each."""


def overlap_of(bench, peaks):
    def share(joined):
        words = ["--overwrite", "--output", bench.folder / "overlap.tif"]
        expression = f"(coalesce(a, 0) >= 5) {joined} (coalesce(b, 0) > 0.5)"
        return ask(*algebra(expression, [VOTES, peaks], *words))["mean_value"]

    overlap = share("and") / share("or")
    require(overlap > 0.8, f"{peaks} overlaps the published footprints by {overlap:.2f}.")
    return overlap


def tool(bench, name, *words, dem=DEM, output=None):
    source = ["--source", CASE / "wolfsgrube_release.tif", "--material=snow"]
    return bench.tool(name, dem, *source, *words, output=output)


def run_avaframe(bench, program):
    """Once, since it takes up to minutes."""
    project = bench.folder / program
    (project / "Inputs/REL").mkdir(parents=True)
    for empty in ("ENT", "RES", "SECREL", "LINES", "RASTERS"):
        (project / "Inputs" / empty).mkdir()
    timed(["gdal_translate", DEM, project / "Inputs/dem.asc"])
    timed(["ogr2ogr", project / "Inputs/REL/release.shp", CASE / "wolfsgrube_release.geojson"])
    found = ask(
        bench.peers / "python",
        __file__.replace("momentum.py", "avaframe_peer.py"),
        program,
        project,
    )
    overlap = overlap_of(bench, found["peaks"])
    shutil.rmtree(project)
    return found["seconds"], overlap


def time_files(bench):
    outputs = [f"--{key}={bench.out / key}.tif" for key in ("peak-speed", "peak-pressure")]
    command = tool(bench, "momentum-flow", *outputs)
    [our] = bench.in_turn(command)
    check = f"overlap {overlap_of(bench, bench.ours):.2f} with nine models"
    ours = ("Wolfsgrube, files", our.seconds, our.megabytes)
    if not bench.on_gpu:
        [alone] = bench.in_turn([*command, "--threads=1"])
        yield Figure("momentum", "Wolfsgrube, files, one thread", alone.seconds, alone.megabytes)
    if bench.on_gpu or not bench.peers:
        yield Figure("momentum", *ours, check)
        return
    for program in ("MoT-Voellmy", "com1DFA"):
        seconds, overlap = run_avaframe(bench, program)
        yield Figure("momentum", *ours, f"{check}; the peer's is {overlap:.2f}", program, seconds)


def measure_memory(bench):
    """The DEM has 10,000 times the cells, nearly all of them nodata."""
    vast = bench.folder / "vast.vrt"
    timed(["gdal_translate", "-srcwin", -20_000, -20_000, 49_000, 55_500, DEM, vast])
    [run] = bench.round_of(tool(bench, "momentum-flow", "--crop", dem=vast))
    yield Figure(
        "momentum", "Wolfsgrube in 49,000 x 55,500 cells, files", run.seconds, run.megabytes
    )


def time_ranks(bench):
    finer = bench.folder / "finer.tif"
    timed(["gdal_translate", "-tr", 2.5, 2.5, "-r", "bilinear", DEM, finer])

    def on(ranks):
        words = tool(bench, "momentum-flow", "--threads=1", dem=finer, output=f"{ranks}.tif")
        return on_ranks(ranks, words)

    one, two = bench.round_of(on(1), on(2))
    check = require_same(bench.out / "2.tif", bench.out / "1.tif")
    name = "Wolfsgrube on cells of 2.5 m, 2 ranks of one thread"
    yield Figure("momentum", name, two.seconds, None, check, "1 rank", one.seconds)


def figures(bench):
    if not DEM.exists():
        print(f"Flows with momentum are left out, since {DEM} is absent.")
        return
    words = ["momentum_bench", CASE, bench.device]
    yield bench.kernel(
        "momentum", "Wolfsgrube, kernel", *words, floor_seconds=bench.floor(floats=OPERATIONS)
    )
    yield from time_files(bench)
    yield from measure_memory(bench)
    members = 1000 if bench.on_gpu else 10
    ranges = ["--mu-range=0.15,0.3", "--xi-range=1000,3000", f"--members={members}"]
    [run] = bench.round_of(tool(bench, "momentum-flow-ensemble", *ranges))
    yield Figure("momentum", f"Wolfsgrube, {members:,} members, files", run.seconds, run.megabytes)
    if not bench.on_gpu and shutil.which("terracast-mpi"):
        yield from time_ranks(bench)
