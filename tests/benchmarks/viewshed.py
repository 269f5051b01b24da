"""One observer's workloads."""

from figures import Figure
from harness import (
    CITY,
    EYE,
    FIRST_BLOCKER,
    FULL_RAY,
    GEOTIFF,
    X,
    Y,
    a_tenth,
    ask,
    options,
    require,
    ten_times,
)

LARGE_BLOCKS = ["BLOCKXSIZE=512", "BLOCKYSIZE=512"]
"""As ours, on a large grid."""
R2_CELL = 2 * 15
"""Operations: two lines pass each cell."""


def work_of(side, algorithm, heights=False):
    each = R2_CELL if algorithm == "r2" else FULL_RAY if heights else FIRST_BLOCKER
    return {"bytes": (9 if heights else 5) * side**2, "floats": each * side**2}


def kernel(bench, table, name, side, algorithm, maps, *, ground=None, eye=EYE, **fields):
    device = fields.pop("device", bench.device)
    words = [ground or bench.dem, side, device, algorithm, maps, eye, 1 if ground == CITY else 30]
    words += ["geodesic"] * fields.pop("in_degrees", False)
    floor = bench.floor(**work_of(side, algorithm, maps != "verdicts"))
    return bench.kernel(
        table, name, "viewshed_bench", "kernel", *words, floor_seconds=floor, **fields
    )


def time_kernels(bench):
    sides = {"r2": 16001, "r3": 8001} if bench.on_gpu else {"r2": 8001, "r3": 2001}
    for algorithm, maps, title in [
        ("r2", "verdicts", "R2"),
        ("r3", "heights", "R3 with required height"),
    ]:
        side = sides[algorithm]
        name, job = f"{title}, terrain {side}, kernel", (side, algorithm, maps)
        figure = kernel(bench, "main" if bench.on_gpu else "others", name, *job)
        figure.growth = figure.seconds / kernel(bench, "", "", a_tenth(side), *job[1:]).seconds
        yield figure
        cases = {"level ground": {"ground": "level"}, "eye 1,500 m up": {"eye": 1500}}
        cases |= {"in degrees, along geodesics": {"in_degrees": True}}
        cases |= {"city surface": {"ground": CITY}} if CITY.exists() else {}
        cases |= {"AVX2": {"device": "avx2"}} if bench.has_avx512 else {}
        for case, settings in cases.items():
            if algorithm == "r3" or case == "AVX2":  # R2 skips nothing, and never bends.
                yield kernel(bench, "unfavourable", f"{name}: {case}", *job, **settings)
    for maps, title in [("verdicts", "R3, seen or hidden"), ("source", "R3 with source height")]:
        name = f"{title}, terrain {sides['r3']}, kernel"
        yield kernel(bench, "others", name, sides["r3"], "r3", maps)


def ours(bench, terrain, algorithm, eye=EYE):
    words = ["--observer", f"{X},{Y}", "--observer-height", eye, "--algorithm", algorithm]
    return bench.tool("viewshed", terrain, *words)


def gdal_viewshed(bench, terrain, eye):
    command = ["gdal_viewshed", "-q", "-ox", X, "-oy", Y, "-oz", eye, "-vv", 1, "-cc", 6 / 7]
    return [*command, *options("-co", GEOTIFF + LARGE_BLOCKS), terrain, bench.out / "theirs.tif"]


def r_viewshed(bench, terrain, eye):
    module = bench.grass_on(terrain)
    bench.link_results(module)
    settings = [f"coordinates={X},{Y}", f"observer_elevation={eye}", "memory=8000", "--overwrite"]
    return [*module, "r.viewshed", "-bcr", "input=dem", "output=theirs", *settings]


def disagreement(bench):
    cells = ask("viewshed_bench", "compare", bench.ours, bench.out / "theirs.tif")
    share = cells["different"] / cells["seen"]
    require(share < 0.25, f"The viewshed is unlike the peer's: {cells}")
    return f"differs on {share:.1%}"


def files(bench, table, algorithm, side, case="", *, terrain=None, eye=EYE, peer=gdal_viewshed):
    terrain = terrain or bench.terrain(side)
    our, their = bench.in_turn(ours(bench, terrain, algorithm, eye), peer(bench, terrain, eye))
    return Figure(
        table,
        f"{algorithm.upper()}, terrain {side}, files{case}",
        our.seconds,
        our.megabytes,
        disagreement(bench),
        "`r.viewshed`" if peer is r_viewshed else "`gdal_viewshed`",
        their.seconds,
        bench.floor_of_files(**work_of(side, algorithm)),
    )


def around_a_pole(bench, side=2001):
    """All but the shortest lines are split."""
    cap = bench.terrain(side).with_name("cap.vrt")
    cap.write_text(
        f'<VRTDataset rasterXSize="{side}" rasterYSize="{side}"><SRS>EPSG:4326</SRS>'
        f"<GeoTransform>-180,{360 / side},0,-89,0,{-1 / side}</GeoTransform>"
        '<VRTRasterBand dataType="Float32" band="1"><SimpleSource>'
        f"<SourceFilename>{bench.terrain(side)}</SourceFilename>"
        "</SimpleSource></VRTRasterBand></VRTDataset>"
    )
    words = ["--observer", "0,-89.5", "--observer-height", 1500]
    [our] = bench.in_turn(bench.tool("viewshed", cap, *words))
    name = f"R3, terrain {side}, files: in degrees around a pole, eye 1,500 m up"
    return Figure("unfavourable", name, our.seconds, our.megabytes)


def time_files(bench):
    jobs = [("r2", 16001, gdal_viewshed), ("r3", 16001, gdal_viewshed)]
    if not bench.on_gpu:
        jobs = [("r2", 8001, gdal_viewshed)] + [("r3", 2001, r_viewshed)] * bool(bench.peers)
    for algorithm, side, peer in jobs:
        figure = files(bench, "main", algorithm, side, peer=peer)
        other = ten_times(side) if side < 5000 else a_tenth(side)
        [resized] = bench.in_turn(ours(bench, bench.terrain(other | 1), algorithm))
        figure.growth = (resized.seconds / figure.seconds) ** (1 if other > side else -1)
        yield figure

    side = 16001 if bench.on_gpu else 8001
    if not bench.on_gpu:
        yield files(bench, "others", "r3", side)
    packed = bench.terrain(side, "COMPRESS=DEFLATE", "PREDICTOR=3", "TILED=YES")
    yield files(bench, "unfavourable", "r3", side, ": input with DEFLATE", terrain=packed)
    yield files(bench, "unfavourable", "r3", side, ": eye 1,500 m up", eye=1500)
    if CITY.exists():  # Its heights are not whole, so they cross the bus as floats.
        city = bench.terrain(side, dem=CITY)
        case = ": city surface, eye 100 m up"
        yield files(bench, "unfavourable", "r3", side, case, terrain=city, eye=100)
    yield around_a_pole(bench)


def figures(bench):
    yield from time_kernels(bench)
    yield from time_files(bench)
