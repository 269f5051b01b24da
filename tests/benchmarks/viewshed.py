"""The viewshed's workloads."""

from harness import GEOTIFF, ask, grass_on, in_turn, row, table, terrain_of

X, Y, EYE = 500_000, 3_800_000, 10


def time_kernels(device, dem, city):
    """Each run also checks a sample of its cells against the reference."""
    side = 8001 if device == "cuda" else 2001
    r2_side = 16001 if device == "cuda" else 8001
    workloads = [
        (f"R2, terrain {r2_side}", dem, r2_side, "r2", "verdicts", EYE, 30),
        (f"R3, seen or hidden, terrain {side}", dem, side, "r3", "verdicts", EYE, 30),
        (f"R3 with required height, terrain {side}", dem, side, "r3", "heights", EYE, 30),
        ("The same, eye 1,500 m up", dem, side, "r3", "heights", 1500, 30),
        ("The same, level ground", "level", side, "r3", "heights", EYE, 30),
        ("The same, a city surface of 1 m cells", city, side, "r3", "heights", EYE, 1),
        (f"R3 with source height, terrain {side}", dem, side, "r3", "source", EYE, 30),
    ]
    table("Kernel", f"Time on {device}")
    for name, ground, cells, *settings in workloads:
        if ground == "level" or ground.exists():
            result = ask("viewshed_bench", "kernel", ground, cells, device, *settings)
            row(name, f"{1000 * result['seconds']:.1f} ms")


def gdal_viewshed(terrain, output):
    command = ["gdal_viewshed", "-q", "-ox", X, "-oy", Y, "-oz", EYE, "-vv", 1, "-cc", 6 / 7]
    return [*command, *(word for each in GEOTIFF for word in ("-co", each)), terrain, output]


def r_viewshed(grass, terrain, output):
    module = grass_on(grass, terrain)
    settings = [f"coordinates={X},{Y}", f"observer_elevation={EYE}", "memory=8000", "--overwrite"]
    return [*module, "r.viewshed", "-bcr", "input=dem", f"output={output.stem}", *settings]


def time_files(device, dem, peers, folder):
    workloads = [("r2", 8001, "gdal_viewshed"), ("r2", 16001, "gdal_viewshed")]
    workloads += [("r3", 16001, "gdal_viewshed")]
    if peers:
        workloads.append(("r3", 2001, "r.viewshed"))

    table("Files", f"Time on {device}", "Peer", "Times faster", "Differs on", "Peak memory", "Data")
    ours, theirs = folder / "ours.tif", folder / "theirs.tif"
    for algorithm, side, peer in workloads:
        terrain = terrain_of(dem, side, folder)
        theirs.unlink(missing_ok=True)
        command = ["terracast", "viewshed", "--input", terrain, "--output", ours, "--overwrite"]
        command += ["--observer", f"{X},{Y}", "--observer-height", EYE]
        command += ["--algorithm", algorithm, "--device", device]
        our, their = in_turn(
            command,
            r_viewshed(peers / "grass", terrain, theirs)
            if peer == "r.viewshed"
            else gdal_viewshed(terrain, theirs),
        )
        cells = ask("viewshed_bench", "compare", ours, theirs)
        if cells["different"] > 0.25 * cells["seen"]:
            raise SystemExit(f"The result is unlike {peer}'s: {cells}")
        row(
            f"{algorithm.upper()}, terrain {side}",
            f"{our.seconds:.2f} s",
            f"`{peer}` {their.seconds:.2f} s",
            f"{their.seconds / our.seconds:.1f}",
            f"{cells['different'] / cells['seen']:.1%}",
            f"{our.megabytes:.0f} MB",
            f"{5 * side * side / 1e6:.0f} MB",
        )
