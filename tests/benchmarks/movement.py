"""Tracking beside trackpy, and flocks beside SciPy's search for neighbours."""

from pathlib import Path

from harness import DATA, ask, require

SERIES = {
    "spheres": DATA / "tracking/latex_spheres.tif",
    "rain": DATA / "tracking/mrms_rain_20190610.tif",
}
BIRDS = 327_680


def beside(bench, figure, peer, *words):
    """Returns what the peer has found, if it runs."""
    if not bench.peers or bench.on_gpu:
        return None
    theirs = ask(bench.peers / "python", Path(__file__).with_name("movement_peer.py"), *words)
    figure.peer, figure.peer_seconds = peer, theirs["seconds"]
    return theirs["check"]


def series(bench, name, side, frames, work, *saved):
    label = f"{name.title()}, {side} x {side} x {frames:,}, "
    label += {"label": "labels", "link": "labels and links"}[work]
    words = [name, SERIES[name], side, frames, work, bench.device, *saved]
    return bench.kernel("tracking", label, "tracking_bench", *words)


def walkers(bench, count, side, frames, *saved):
    label = f"Links of {count:,} walkers in a square of {side:,}, {frames} frames"
    return bench.kernel("tracking", label, "tracking_bench", "walkers", side, count, frames, *saved)


def tracking(bench):
    if bench.on_gpu:
        yield series(bench, "spheres", 512, 4100, "label")
        yield series(bench, "rain", 4000, 24, "link")
        return
    saved = bench.folder / "input.raw"
    figure = series(bench, "spheres", 512, 200, "link", saved)
    beside(bench, figure, "trackpy", "spheres", saved, 512)
    yield figure
    figure = series(bench, "rain", 4000, 24, "link", saved)
    theirs = beside(bench, figure, "OpenCV and trackpy", "rain", saved, 4000)
    require(theirs in (None, figure.check), f"OpenCV and trackpy find {theirs}.")
    yield figure
    figure = walkers(bench, 10_000, 2000, 100, saved)
    theirs = beside(bench, figure, "trackpy", "walkers", saved, 10_000)
    require(theirs in (None, figure.check), f"trackpy finds {theirs}.")
    figure.growth = figure.seconds / walkers(bench, 1000, 632, 100).seconds
    yield figure
    figure = walkers(bench, 10_000, 400, 100)
    figure.growth = figure.seconds / walkers(bench, 1000, 126, 100).seconds
    yield figure


def flocks(bench):
    steps = 10_000 if bench.on_gpu else 20
    for kind, label in [("box", "in a box"), ("dense", "in one flock"), ("hills", "over hills")]:
        own = steps // 10 if bench.on_gpu and kind != "box" else steps
        figure = bench.kernel(
            "flock",
            f"{BIRDS:,} birds {label}, {own:,} steps",
            *["flock_bench", kind, BIRDS, own, bench.device],
        )
        tenth = ask("flock_bench", kind, BIRDS // 10, own, bench.device)
        figure.growth = figure.seconds / tenth["seconds"]
        if kind == "box" and beside(bench, figure, "SciPy's mates alone", "mates", BIRDS):
            figure.peer_seconds *= own
        yield figure


def figures(bench):
    if all(path.exists() for path in SERIES.values()):
        yield from tracking(bench)
    yield from flocks(bench)
