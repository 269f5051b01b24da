"""The flow workloads, on the Tessina landslide. Results are checked against the published one."""

from figures import Figure
from harness import DATA, ask, timed

TESSINA = DATA / "flow"
CELLS = 496 * 610
OPERATIONS = 4000 * 3674 * 60
"""Of one run: its steps, the cells that move in a mean step, and those of each."""
PUBLISHED = "--spreading=minimise"
"""Selects the published rule and its settings."""


def kernel(bench, table, name, *words, runs=1, cells=CELLS, device=None, **fields):
    floor = bench.floor(bytes=32 * cells, doubles=runs * OPERATIONS)
    words = ["flow_bench", TESSINA, device or bench.device, *words]
    return bench.kernel(table, name, *words, floor_seconds=floor, **fields)


def time_kernels(bench):
    name = "Tessina, 4000 steps, kernel"
    figure = kernel(bench, "others", name, "tessina")
    figure.growth = kernel(bench, "", "", "roomy").seconds / figure.seconds
    yield figure
    if bench.has_avx512:
        yield kernel(bench, "unfavourable", f"{name}: AVX2", "tessina", device="avx2")

    table, runs = ("main", 1000) if bench.on_gpu else ("others", 20)
    name = "Flow, large grid, 4000 steps, kernel"
    figure = kernel(bench, table, name, "large", 3730, 100, runs=100, cells=3593 * 3730)
    figure.growth = figure.seconds / kernel(bench, "", "", "large", 411, 10).seconds
    yield figure
    name = f"{runs:,} Tessina runs, kernel"
    figure = kernel(bench, table, name, "runs", runs, runs=runs, cells=runs * CELLS)
    figure.growth = figure.seconds / kernel(bench, "", "", "runs", runs // 10).seconds
    yield figure


def tool(bench, name, *words, **choices):
    source = ["--source", TESSINA / "tessina_source.tif", PUBLISHED]
    return bench.tool(name, TESSINA / "tessina_dem.tif", *source, *words, **choices)


def ensemble(bench, members, **choices):
    return tool(bench, "flow-ensemble", "--members", members, "--volume-range=0.5,1.5", **choices)


def in_ten_times_the_ground(bench):
    roomy = {name: bench.folder / f"roomy_{name}.tif" for name in ("dem", "source")}
    for name, path in roomy.items():
        timed(
            ["gdal_translate", "-srcwin", 0, 0, 1569, 1929, TESSINA / f"tessina_{name}.tif", path]
        )
    return bench.in_turn(bench.tool("flow", roomy["dem"], "--source", roomy["source"], PUBLISHED))[
        0
    ]


def time_against_loops(bench):
    loops = [["flow_bench", TESSINA, "cpu", loop] for loop in ("baseline", "skipping")]
    our, whole, skipping = bench.in_turn(tool(bench, "flow"), *loops)
    ask("flow_bench", TESSINA, "check", bench.ours)
    ours = ("Tessina, 4000 steps, files", our.seconds, our.megabytes, "the published MD5")
    yield Figure(
        "main",
        *ours,
        "the whole-grid loop",
        whole.seconds,
        floor_seconds=bench.floor_of_files(doubles=OPERATIONS),
        growth=in_ten_times_the_ground(bench).seconds / our.seconds,
    )
    yield Figure("others", *ours, "the loop that skips dry cells", skipping.seconds)


def measure_memory(bench):
    members = 1000 if bench.on_gpu else 20
    [run] = bench.round_of(ensemble(bench, members))
    yield Figure("memory", f"`flow_ensemble`, {members:,} members", run.seconds, run.megabytes)


def figures(bench):
    if not TESSINA.exists():
        print(f"The flows are left out, since {TESSINA} is absent.")
        return
    yield from time_kernels(bench)
    if not bench.on_gpu:
        yield from time_against_loops(bench)
    yield from measure_memory(bench)
