"""`auto` beside both back ends, at sizes around those where a card begins to pay."""

import json
from functools import partial

import flow
import risk
from figures import Figure
from harness import EYE, X, Y, ask, require_same
from observers import scattered
from solar import period

DEVICES = ["cpu", "cuda", "auto"]


def societal_risk(bench, size, device, output):
    """Its map is the result that is compared."""
    words = ["societal-risk", risk.LARGE, size, "--contribution", bench.out / output]
    return risk.tool(bench, *words, device=device, output=f"{device}.csv")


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
        heights = ["--required-height", bench.out / "heights.tif", "--overwrite"]
        yield f"R3 with required height, terrain {side}", on(side, "viewshed", *observer, *heights)
    for count in (20, 100):
        crowd = ["--observers", scattered(bench, 2001, count), "--observer-height", EYE]
        yield f"{count} observers, terrain 2001", on(2001, "cumulative-viewshed", *crowd)
    for side in (200, 500):
        yield f"Total viewshed, terrain {side}", on(side, "total-viewshed")
    for side in (500, 1200):
        yield f"Sky view, terrain {side}", on(side, "sky-view")
    yield "Sky view to 300 m, terrain 1200", on(1200, "sky-view", "--max-distance=300")
    yield "Horizons, terrain 1200", on(1200, "horizon")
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
        yield "Large grid, 1000 steps", partial(bench.tool, "flow", *large)
        for members in (12, 80):
            yield f"An ensemble of {members}", partial(flow.ensemble, bench, members)


def figures(bench):
    for name, job in jobs(bench) if bench.on_card else ():
        commands = [[*job(device=each, output=f"{each}.tif"), "--json"] for each in DEVICES]
        on_cpu, on_card, chosen = bench.in_turn(*commands)
        (better, best), (_, worst) = sorted(
            [("CPU", on_cpu), ("GPU", on_card)], key=lambda each: each[1].seconds
        )
        device = json.loads(chosen.printed)["device"].split(":")[0]
        require_same(bench.out / "auto.tif", bench.out / f"{device}.tif")
        choice = "CPU" if device == "cpu" else "GPU"
        check = f"{choice}; the worse takes {worst.seconds:.2f} s"
        yield Figure("auto", name, chosen.seconds, None, check, better, best.seconds)
