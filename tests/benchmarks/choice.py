"""`auto` beside both back ends, at sizes around those where a GPU begins to pay."""

import json
from functools import partial

import flow
import risk
from figures import Figure
from harness import EYE, X, Y, ask, require, require_same
from observers import scattered
from report import time
from solar import period

DEVICES = ["cpu", "cuda", "auto"]


def required_height(bench, side, words, device, output):
    """Each device has a file of its own, since replacing a large one takes time."""
    words = [*words, "--required-height", bench.out / f"heights_{output}"]
    return bench.tool("viewshed", bench.terrain(side), *words, device=device, output=output)


def societal_risk(bench, size, device, output):
    """Its map is the result that is compared, as with the next two."""
    words = ["societal-risk", risk.LARGE, size, "--contribution", bench.out / output]
    return risk.tool(bench, *words, device=device, output=f"{device}.csv")


def siting(bench, sites, device, output):
    words = [*sites, "--count=10", "--max-distance=15000", "--coverage", bench.out / output]
    terrain = bench.terrain(2001)
    return bench.tool("site-observers", terrain, *words, device=device, output=f"{device}.gpkg")


def calibration(bench, samples, device, output):
    observed = flow.TESSINA / "tessina_ref_h4000.tif"
    words = ["--observed", observed, "--samples", samples, "--comparison", bench.out / output]
    return flow.tool(bench, "flow-calibrate", *words, device=device, output=f"{device}.csv")


def sight_lines(bench, count, device, output):
    """It has no map. Writing its lines takes most of the time, on any device."""
    words = ["--observers", scattered(bench, 2001, count), "--observer-height", EYE]
    terrain = bench.terrain(2001)
    return bench.tool("intervisibility", terrain, *words, device=device, output=f"{output}.gpkg")


def jobs(bench):
    """The name of each, and what makes its command from a device and an output."""

    def on(side, tool, *words):
        return partial(bench.tool, tool, bench.terrain(side), *words)

    observer = ["--observer", f"{X},{Y}", "--observer-height", EYE]
    yield "R2, terrain 16001", on(16001, "viewshed", *observer, "--algorithm=r2")
    for side in (5061, 16001):
        yield f"R3, terrain {side}", on(side, "viewshed", *observer)
    high = [*observer[:-1], 1500]
    yield "R3, eye 1,500 m up, terrain 16001", on(16001, "viewshed", *high)
    for side in (5061, 8001):
        job = partial(required_height, bench, side, observer)
        yield f"R3 with required height, terrain {side}", job
    for count in (20, 100):
        crowd = ["--observers", scattered(bench, 2001, count), "--observer-height", EYE]
        yield f"{count} observers, terrain 2001", on(2001, "cumulative-viewshed", *crowd)
    for count in (200, 800):
        sites = ["--candidates", scattered(bench, 2001, count), "--observer-height", EYE]
        yield f"Siting among {count}, range 15 km, terrain 2001", partial(siting, bench, sites)
    yield "Intervisibility of 300, terrain 2001", partial(sight_lines, bench, 300)
    for side in (200, 500):
        yield f"Total viewshed, terrain {side}", on(side, "total-viewshed")
    for side in (500, 1200):
        yield f"Sky view, terrain {side}", on(side, "sky-view")
    yield "Sky view to 300 m, terrain 1200", on(1200, "sky-view", "--max-distance=300")
    yield "Horizons, terrain 1200", on(1200, "horizon")
    for side in (500, 1200):
        noon = "--time=2023-06-01T12:00-08:00"
        yield f"Irradiance at noon, terrain {side}", on(side, "irradiance", noon)
    for days in (3, 20):
        days_of = period("2023-06-01", f"2023-06-{1 + days:02}")
        yield f"Irradiation, {days} days, terrain 500", on(500, "irradiation", *days_of)
    for name, side, *job in [
        ("R2", 16001, "viewshed", *observer, "--algorithm=r2"),
        ("R3", 5061, "viewshed", *observer),
        ("Sky view", 200, "sky-view"),
        ("Sky view", 500, "sky-view"),
    ]:
        yield f"{name}, terrain {side}, 2 threads", on(side, *job, "--threads=2")
    for size in (100, 40):
        job = partial(risk.tool, bench, "individual-risk", risk.LARGE, size)
        yield f"Individual risk at {size} m", job
    for size in (200, 100):
        yield f"Societal risk at {size} m", partial(societal_risk, bench, size)
    if flow.TESSINA.exists():
        yield "Tessina", partial(flow.tool, bench, "flow")
        yield "Tessina, 20,000 steps", partial(flow.tool, bench, "flow", "--steps=20000")
        ask("flow_bench", flow.TESSINA, "write", bench.folder)
        large = [bench.folder / "dem.tif", "--source", bench.folder / "source.tif", "--steps=1000"]
        yield "Large grid, 1000 steps", partial(bench.tool, "flow", *large, flow.PUBLISHED)
        for members in (12, 80):
            yield f"An ensemble of {members}", partial(flow.ensemble, bench, members)
        yield "Calibration in 16 runs", partial(calibration, bench, 4)


def warm_jobs(bench):
    """The name and the arguments of each. These are smaller, as the GPU has started already."""
    eye = {"observer": f"{X},{Y}", "observer_height": EYE}
    for side in (200, 1200, 5061):
        yield f"R3, terrain {side}", {"tool": "viewshed", "input": bench.terrain(side), **eye}
    for side in (50, 200):
        yield f"Sky view, terrain {side}", {"tool": "sky_view", "input": bench.terrain(side)}
    if flow.TESSINA.exists():
        files = {"input": "tessina_dem.tif", "source": "tessina_source.tif"}
        job = {"tool": "flow", "spreading": "minimise"}
        yield "Tessina", job | {key: flow.TESSINA / files[key] for key in files}


def figure_of(bench, name, runs):
    """The runs are those on DEVICES, each with its seconds and the device that it used."""
    on_cpu, on_gpu, chosen = runs
    better, worse = sorted([on_cpu, on_gpu], key=lambda run: run["seconds"])
    same = on_cpu if chosen["device"] == "cpu" else on_gpu
    if (bench.out / "auto.tif").exists():
        require_same(bench.out / "auto.tif", bench.out / f"{DEVICES[runs.index(same)]}.tif")
    else:
        require(chosen["seen_pairs"] == same["seen_pairs"], f"{name} differs with `auto`.")

    def label(run):
        return "CPU" if run is on_cpu else "GPU"

    check = f"{label(same)}; the worse takes {time(worse['seconds'], 2)}"
    return Figure("auto", name, chosen["seconds"], None, check, label(better), better["seconds"])


def figures(bench):
    if not bench.on_gpu:
        print("The choice of device is left out, since it is measured with --device cuda.")
        return
    for name, job in jobs(bench):
        commands = [[*job(device=each, output=f"{each}.tif"), "--json"] for each in DEVICES]
        timings = bench.in_turn(*commands)
        runs = [json.loads(each.printed) | {"seconds": each.seconds} for each in timings]
        yield figure_of(bench, name, runs)
    for name, job in warm_jobs(bench):
        on_each = (job | {"device": each, "output": bench.out / f"{each}.tif"} for each in DEVICES)
        texts = (json.dumps({key: str(each[key]) for key in each}) for each in on_each)
        yield figure_of(bench, f"{name}, GPU warm", ask("warm_bench", *texts))
