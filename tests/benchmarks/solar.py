"""The terrain and sunlight workloads."""

import os

from harness import ask, grass_on, in_turn, row, table, terrain_of, timed


def time_kernels(device, dem, city):
    """Each run also checks a sample of its cells against the reference."""
    side = 2500 if device == "cuda" else 500
    workloads = [
        (f"Sky view, 360 directions, terrain {side}", dem, 30, "sky_view", 360),
        ("The same, level ground", "level", 30, "sky_view", 360),
        ("The same, a city surface of 1 m cells", city, 1, "sky_view", 360),
        (f"Horizons, 36 directions, terrain {side}", dem, 30, "horizon", 36),
        (f"Irradiance, one instant, terrain {side}", dem, 30, "instant", 1),
        (f"Irradiation, a year by the hour, terrain {side}", dem, 30, "hours", 8760),
    ]
    table("Kernel", f"Time on {device}")
    for name, ground, cell_size, *work in workloads:
        if ground == "level" or ground.exists():
            result = ask("solar_bench", "kernel", ground, side, cell_size, device, *work)
            row(name, f"{1000 * result['seconds']:.1f} ms")


def tool(name, device, terrain, output, *words):
    files = ["--input", terrain, "--output", output, "--overwrite"]
    return ["terracast", name, *files, "--device", device, *words]


def day_of(start, end, *words):
    return ["--start", start, "--end", end, "--utc-offset", -8, *words]


def report(name, our, peer, their, check):
    times = f"{their.seconds / our.seconds:.1f}"
    row(name, f"{our.seconds:.2f} s", f"{peer} {their.seconds:.2f} s", times, check)


def time_horizons(terrain, peers, grass):
    """WhiteboxTools takes one azimuth a run, and compresses with DEFLATE as we do."""
    folder = terrain.parent
    whitebox = (
        'for a in $(seq 0 10 350); do "$0" -r=HorizonAngle -i="$1" -o="$2/w$a.tif" --azimuth=$a;'
        " done"
    )
    our, by_whitebox, by_grass = in_turn(
        tool("horizon", "cpu", terrain, folder / "ours.tif", "--directions", 36, "--no-curvature"),
        ["sh", "-ec", whitebox, peers / "whitebox_tools", terrain, folder],
        [*grass, "r.horizon", "-dc", "elevation=dem", "step=10", "output=r", "--overwrite"],
    )
    for peer, their, result in [
        ("WhiteboxTools", by_whitebox, "w120.tif"),
        ("`r.horizon`", by_grass, "r_330.tif"),  # It counts anticlockwise from east.
    ]:
        apart = ask("solar_bench", "compare", folder / "ours.tif", 13, folder / result, 1)["median"]
        if apart > 2:
            raise SystemExit(f"The horizons are {apart} degrees from those of {peer}.")
        report("Horizons, 36 directions", our, peer, their, f"{apart:.2f} degrees")


def time_a_day(terrain, grass):
    """r.sun is given its slopes and aspects. Ours also finds those, and the sky view."""
    folder = terrain.parent
    timed([*grass, "r.slope.aspect", "elevation=dem", "slope=slope", "aspect=aspect"])
    settings = ["elevation=dem", "slope=slope", "aspect=aspect", "day=80", "step=0.5"]
    day = day_of("2023-03-21", "2023-03-22", "--step", 30)
    our, their = in_turn(
        tool("irradiation", "cpu", terrain, folder / "ours.tif", *day),
        [*grass, "r.sun", *settings, f"nprocs={os.cpu_count()}", "glob_rad=sun", "--overwrite"],
    )
    apart = ask("solar_bench", "compare", folder / "ours.tif", 1, folder / "sun.tif", 0.001)
    if apart["median"] > 1:
        raise SystemExit(f"The day's light is {apart['median']} kWh/m2 from that of r.sun.")
    report("A day by the half hour", our, "`r.sun`", their, f"{apart['median']:.2f} kWh/m2")


def measure_memory(device, terrain):
    output = terrain.parent / "ours.tif"
    table(f"Peak memory on {device}, terrain 500", "Few", "Many")
    for name, few, many in [
        ("horizon", ["--directions", 36], ["--directions", 720]),
        ("sky-view", ["--directions", 36], ["--directions", 720]),
        ("irradiance", day_of("2023-01-01", "2023-01-02"), day_of("2023-01-01", "2023-01-31")),
        ("irradiation", day_of("2023-01-01", "2023-01-02"), day_of("2023-01-01", "2023-04-01")),
    ]:
        runs = [timed(tool(name, device, terrain, output, *words)) for words in (few, many)]
        row(f"`{name}`", *(f"{run.megabytes:.0f} MB" for run in runs))


def time_files(device, dem, peers, folder):
    terrain = terrain_of(dem, 500, folder)
    if device == "cuda":
        large = terrain_of(dem, 2500, folder)
        year = day_of("2023-01-01", "2024-01-01", "--step", 60)
        table("Files, terrain 2500", "Time on cuda", "Peak memory")
        for name, words in [("sky-view", ["--directions", 360]), ("irradiation", year)]:
            [our] = in_turn(tool(name, device, large, folder / "ours.tif", *words))
            row(f"`{name}`", f"{our.seconds:.2f} s", f"{our.megabytes:.0f} MB")
    elif peers:
        grass = grass_on(peers / "grass", terrain)
        table("Files, terrain 500", "Time on cpu", "Peer", "Times faster", "Median difference")
        time_horizons(terrain, peers, grass)
        time_a_day(terrain, grass)
    measure_memory(device, terrain)
