"""The convolution workloads."""

import shutil

from figures import Figure
from harness import GEOTIFF, a_tenth, ask, options

SIDE = 4000
OPERATIONS = {"sobel": 2 * 6 + 3, "gaussian": 2 * 41}
"""For a cell and pass: one for each weight that is not 0, and three for a gradient's length."""
SOBEL_X = ["-1,0,1", "-2,0,2", "-1,0,1"]


def kernel(bench, title, side, name, passes=1):
    cells = passes * side**2
    floor = bench.floor(bytes=8 * cells, floats=OPERATIONS[name] * cells)
    words = ["filters_bench", "kernel", bench.dem, side, bench.device, name, passes]
    return bench.kernel("main", f"{title}, terrain {side}, kernel", *words, floor_seconds=floor)


def time_kernels(bench):
    for title, name in [("Sobel", "sobel"), ("Gaussian of 5 cells", "gaussian")]:
        figure = kernel(bench, title, SIDE, name)
        if not bench.on_gpu:  # There, a tenth is too quick to tell from the transfers.
            figure.growth = figure.seconds / kernel(bench, "", a_tenth(SIDE), name).seconds
        yield figure
    if bench.on_gpu:
        yield kernel(bench, "100 Sobel passes", 15_000, "sobel", 100)


def gdal_neighbors(terrain, output):
    matrix = f"[[{'],['.join(SOBEL_X)}]]"
    command = ["gdal", "raster", "neighbors", "-q", "--kernel", matrix, "--method=sum"]
    return [*command, "--ot=Float32", *options("--co", GEOTIFF), terrain, output]


def time_files(bench):
    """Both find one axis, since GDAL cannot give the gradient's length in one run."""
    terrain, theirs = bench.terrain(SIDE), bench.out / "theirs.tif"
    ours = bench.tool("convolve", terrain, f"--kernel={';'.join(SOBEL_X)}")
    peers = [gdal_neighbors(terrain, theirs)] if shutil.which("gdal") else []
    our, *their = bench.in_turn(ours, *peers)
    figure = Figure(
        "main",
        f"Sobel along one axis, terrain {SIDE}, files",
        our.seconds,
        our.megabytes,
        ask("filters_bench", "check", terrain, bench.ours)["check"],
        floor_seconds=bench.floor_of_files(bytes=8 * SIDE**2),
    )
    if their:
        ask("filters_bench", "check", terrain, theirs)
        figure.peer, figure.peer_seconds = "`gdal raster neighbors`", their[0].seconds
    else:
        print("With no gdal on the PATH, the filter has no peer.")
    return figure


def figures(bench):
    yield from time_kernels(bench)
    yield time_files(bench)
