"""The airport risk workloads. They need no DEM."""

from figures import Figure
from harness import ask

LARGE = (125, 20, 4738)  # Routes, the segments of each, and rows of traffic.
DENSITIES, DISCS, GROUPS = 173, 240, 10  # Of the large airport.
SIDE = 56_000  # Metres.


def airport(bench, routes, segments, rows):
    folder = bench.folder / f"airport_{routes}_{segments}_{rows}"
    if not folder.exists():
        folder.mkdir()
        ask("risk_bench", "write", folder, routes, segments, rows)
    return folder


def work_of(cell_size, risks):
    each = {"individual": DENSITIES, "both": 2 * DENSITIES + DISCS * GROUPS}[risks]
    cells = (SIDE / cell_size) ** 2
    return {"bytes": (9 if risks == "individual" else 26) * cells, "doubles": each * cells}


def kernel(bench, table, name, size, cell_size, risks, device=None):
    words = [airport(bench, *size), cell_size, device or bench.device, risks]
    case = ": AVX2" if device == "avx2" else ""
    return bench.kernel(table, f"{name}, kernel{case}", "risk_bench", "kernel", *words)


def time_kernels(bench):
    """With the transfers."""
    cell_size = 25 if bench.on_gpu else 80
    name = f"Individual and societal risk, large airport at {cell_size} m"
    figure = kernel(bench, "others", name, LARGE, cell_size, "both")
    if bench.on_gpu:
        figure.table = "main"
    figure.floor_seconds = bench.floor(**work_of(cell_size, "both"))
    figure.growth = figure.seconds / kernel(bench, "", "", LARGE, 3.2 * cell_size, "both").seconds
    yield figure
    if bench.on_gpu:
        name = "Individual risk, 500 tracks of 200 vertices at 25 m"
        yield kernel(bench, "unfavourable", name, (500, 200, 500), 25, "individual")
    if bench.has_avx512:
        yield kernel(bench, "unfavourable", name, LARGE, cell_size, "both", "avx2")


def tool(bench, name, size, cell_size, *words, output="ours.tif", device=None):
    folder = airport(bench, *size)
    files = {key: f"{key}.csv" for key in ("runways", "routes", "traffic")}
    files |= {"consequences": "consequences.toml", "terrain": "terrain.tif"}
    if name == "societal-risk":
        files |= {"population": "day.tif", "night-population": "night.tif"}
    return [
        *("terracast", name, *(f"--{key}={folder / file}" for key, file in files.items())),
        *("--location-model=illustrative", "--rates=schiphol_2014", f"--cell-size={cell_size}"),
        *("--extent=84000,140000,454000,510000", f"--device={device or bench.device}"),
        *(f"--output={bench.out / output}", *words),
    ]


def time_files(bench):
    """On a GPU one cell is checked, and on the CPU all, by the reference that is the peer."""
    size, cell_size = (LARGE, 25) if bench.on_gpu else ((*LARGE[:2], 500), 100)
    [our] = bench.in_turn(tool(bench, "individual-risk", size, cell_size))
    check = "sample" if bench.on_gpu else "reference"
    found = ask("risk_bench", check, airport(bench, *size), cell_size, bench.ours)
    figure = Figure(
        "main",
        f"Individual risk, large airport at {cell_size} m, {size[2]:,} rows, files",
        our.seconds,
        our.megabytes,
        f"{'one cell' if bench.on_gpu else 'every cell'} within {found['worst']:.0e}",
        floor_seconds=bench.floor_of_files(**work_of(cell_size, "individual")),
    )
    [finer] = bench.in_turn(tool(bench, "individual-risk", size, cell_size / 3.125))
    figure.growth = finer.seconds / our.seconds
    if not bench.on_gpu:
        figure.peer, figure.peer_seconds = "the reference", found["seconds"]
    yield figure

    [run] = bench.round_of(tool(bench, "societal-risk", LARGE, 25, output="fn.csv"))
    yield Figure("memory", "`societal_risk`, large airport at 25 m", run.seconds, run.megabytes)
    for tracks in (500, 5000) if bench.on_gpu else ():
        [run] = bench.round_of(tool(bench, "individual-risk", (tracks, 200, tracks), 25))
        name = f"`individual_risk`, {tracks:,} tracks at 25 m"
        yield Figure("memory", name, run.seconds, run.megabytes)


def figures(bench):
    yield from time_kernels(bench)
    yield from time_files(bench)
