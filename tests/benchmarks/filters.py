"""The workloads of convolution and of focal statistics."""

import os
import shutil
from pathlib import Path

from figures import Figure
from harness import DATA, GEOTIFF, a_tenth, ask, options, require_near, timed

SIDE = 4000
OPERATIONS = {"sobel": 2 * 6 + 3, "gaussian": 2 * 41}
"""For a cell and pass: one for each weight that is not 0, and three for a gradient's length."""
SOBEL_X = ["-1,0,1", "-2,0,2", "-1,0,1"]


def kernel(bench, title, side, name, passes=1):
    cells = passes * side**2
    floor = bench.floor(bytes=8 * cells, floats=OPERATIONS[name] * cells)
    words = ["filters_bench", "kernel", bench.dem, side, bench.device, name, passes]
    return bench.kernel("main", f"{title}, terrain {side}, kernel", *words, floor_seconds=floor)


def beside_opencv(bench, figure, name):
    if bench.peers:
        script = Path(__file__).with_name("opencv_peer.py")
        found = ask(bench.peers / "python", script, bench.noisy_terrain(SIDE), name)
        figure.peer, figure.peer_seconds = f"OpenCV {found['version']}", found["seconds"]
    return figure


def time_kernels(bench):
    for title, name in [("Sobel", "sobel"), ("Gaussian of 5 cells", "gaussian")]:
        figure = kernel(bench, title, SIDE, name)
        if not bench.on_gpu:  # There, a tenth is too quick to tell from the transfers.
            figure.growth = figure.seconds / kernel(bench, "", a_tenth(SIDE), name).seconds
            beside_opencv(bench, figure, name)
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


FOCAL = {
    "Median 5 x 5": ("median", "square", 2),
    "Mean in a circle of 15": ("mean", "circle", 15),
    "Median in a circle of 15": ("median", "circle", 15),
}


def time_focal_kernels(bench):
    for title, words in FOCAL.items():
        side = 1000 if words == ("median", "circle", 15) else SIDE
        command = ["filters_bench", "focal", bench.noisy_terrain(side), *words, bench.device]
        kind = "with transfers" if bench.on_gpu else "kernel"
        figure = bench.kernel("filters", f"{title}, noisy terrain {side}, {kind}", *command)
        has_peer = side == SIDE and not bench.on_gpu
        yield beside_opencv(bench, figure, words[0]) if has_peer else figure


def time_focal_files(bench):
    theirs, grass = bench.out / "theirs.tif", None
    for title, (statistic, shape, radius) in FOCAL.items():
        side = SIDE if shape == "square" else 1000
        terrain = bench.noisy_terrain(side)
        window = [f"--statistics={statistic}", f"--shape={shape}", f"--radius-cells={radius}"]
        ours = bench.tool("focal-statistics", terrain, *window)
        if shape == "square":
            name = "`gdal raster neighbors`"
            peer = ["gdal", "raster", "neighbors", "-q", "--kernel=equal", "--size=5"]
            peer += ["--method=median", "--ot=Float32", *options("--co", GEOTIFF), terrain, theirs]
        elif bench.peers:
            if not grass:
                bench.link_results(grass := bench.grass_on(terrain))
            name, method = "`r.neighbors`", statistic.replace("mean", "average")
            peer = [*grass, "r.neighbors", "-c", "--overwrite", "input=dem", "output=theirs"]
            peer += [f"size={2 * radius + 1}", f"method={method}", f"nprocs={os.cpu_count()}"]
        else:
            continue
        our, their = bench.in_turn(ours, peer)
        check = require_near(bench.ours, theirs, 2e-4, radius)
        workload = f"{title}, noisy terrain {side}, files"
        yield Figure("filters", workload, our.seconds, our.megabytes, check, name, their.seconds)


GRASS_METHODS = {
    "mean": "average",
    "sum": "sum",
    "min": "minimum",
    "max": "maximum",
    "range": "range",
    "std": "stddev",
    "median": "median",
    "majority": "mode",
    "variety": "diversity",
}


def time_voids(bench):
    """GRASS gives a void the value of its window, as `fill` does."""
    tile = bench.folder / "voids.tif"
    # In floats, since GRASS declares the wrong nodata value for the integers that it writes.
    srtm = f"/vsizip/{DATA}/dem/N42E001.hgt.zip/N42E001.hgt"
    timed(["gdal_translate", "-q", "-ot", "Float32", srtm, tile])
    bench.link_results(grass := bench.grass_on(tile))
    window = ["--statistics", ",".join(GRASS_METHODS), "--radius-cells=5", "--holes=fill"]
    peer = [*grass, "r.neighbors", "-c", "--overwrite", "input=dem", "size=11"]
    peer += [f"output={','.join(GRASS_METHODS)}", f"method={','.join(GRASS_METHODS.values())}"]
    peer.append(f"nprocs={os.cpu_count()}")
    our, their = bench.in_turn(bench.tool("focal-statistics", tile, *window), peer)
    # A window with no value has a variety of 0 in GRASS, and is nodata for us.
    timed(["gdal", "raster", "edit", "--nodata=0", bench.out / "variety.tif"])
    for band, name in enumerate(GRASS_METHODS, 1):
        require_near(bench.ours, bench.out / f"{name}.tif", 1e-9, band=band)
    workload = "Nine statistics in a circle of 5, an SRTM tile with voids, files"
    check = "within 1e-09 of the peer"
    return Figure(
        "filters", workload, our.seconds, our.megabytes, check, "`r.neighbors`", their.seconds
    )


def figures(bench):
    yield from time_kernels(bench)
    yield time_files(bench)
    yield from time_focal_kernels(bench)
    if not bench.on_gpu:
        yield from time_focal_files(bench)
        if bench.peers:
            yield time_voids(bench)
