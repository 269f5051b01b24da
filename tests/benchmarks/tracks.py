"""Routes from a year of made-up tracks, and the fit of a crash-location model, on the CPU."""

import json

from figures import Figure
from harness import DATA, ask, require

FLIGHTS, POINTS = 500_000, 100


def routes_of(bench, flights):
    tracks, runways = bench.folder / "tracks.csv", bench.folder / "runways.csv"
    ends = ask("tracks_bench", "write", tracks, flights, POINTS)
    start, end = ("{} {}".format(*ends[key]) for key in ("start", "end"))
    runways.write_text(
        f'runway,WKT\n06,"LINESTRING({start},{end})"\n24,"LINESTRING({end},{start})"\n'
    )
    runways.with_suffix(".prj").write_text("EPSG:4326")
    files = {"tracks": tracks, "runways": runways}
    files |= {"output": bench.out / "routes.gpkg", "traffic": bench.out / "traffic.csv"}
    words = [f"--{key}={path}" for key, path in files.items()]
    [run] = bench.round_of(["terracast", "routes-from-tracks", "--json", *words])
    tracks.unlink()
    summary = json.loads(run.printed)
    found = summary["takeoff_count"], summary["landing_count"]
    require(found == (flights / 2, flights / 2), f"{found} of {flights} flights were found.")
    return run, summary


def time_routes(bench):
    tenth, _ = routes_of(bench, FLIGHTS // 10)
    run, summary = routes_of(bench, FLIGHTS)
    return Figure(
        "main",
        f"Routes from {FLIGHTS:,} tracks of {POINTS} points, files",
        run.seconds,
        run.megabytes,
        f"every flight found; {summary['route_count']} routes",
        growth=run.seconds / tenth.seconds,
    )


def time_fit(bench):
    words = [f"--accidents={DATA / 'risk/accident_positions_ntsb.csv'}"]
    words += [f"--output={bench.out / 'model.toml'}", f"--report={bench.out / 'fit.html'}"]
    [run] = bench.in_turn(["terracast", "fit-location-model", "--json", *words])
    score = json.loads(run.printed)["held_out_score"]
    require(score > -15.05, f"The fit scores {score}.")
    name = "A crash-location model from 3,582 accidents, with 55 refits, files"
    return Figure("main", name, run.seconds, run.megabytes, f"held-out score {score:.2f}")


def figures(bench):
    if bench.on_gpu:
        return
    yield time_routes(bench)
    if (DATA / "risk").exists():
        yield time_fit(bench)
