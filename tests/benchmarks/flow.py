"""The flow workloads, on the Tessina landslide. Results are checked against the published one."""

from harness import DATA, ask, in_turn, row, table

TESSINA = DATA / "flow"


def time_kernels(device, dem, city):
    if not TESSINA.exists():
        return
    runs = "1,000" if device == "cuda" else "20"
    table(f"Kernel on {device}", "Start", "4000 steps")
    for name, workload in [
        ("Tessina", "tessina"),
        ("The same, in ten times the ground", "roomy"),
        ("Large grid", "large"),
        (f"{runs} Tessina runs, with their starts and results", "runs"),
    ]:
        found = ask("flow_bench", TESSINA, device, workload)
        row(name, f"{1000 * found['start']:.1f} ms", f"{found['seconds']:.3f} s")


def time_files(device, dem, peers, folder):
    if not TESSINA.exists():
        return
    files = ["--input", TESSINA / "tessina_dem.tif", "--source", TESSINA / "tessina_source.tif"]
    files += ["--device", device, "--overwrite"]
    members = ["--members", 1000 if device == "cuda" else 20, "--volume-range", "0.5,1.5"]
    one, many = in_turn(
        ["terracast", "flow", *files, "--output", folder / "flow.tif"],
        ["terracast", "flow-ensemble", *files, *members, "--output", folder / "chance.tif"],
    )
    ask("flow_bench", TESSINA, "check", folder / "flow.tif")
    table(f"Files on {device}", "Time", "Peak memory")
    for name, timing in [("Tessina", one), (f"An ensemble of {members[1]}", many)]:
        row(name, f"{timing.seconds:.2f} s", f"{timing.megabytes:.0f} MB")
    if device != "cpu":
        return
    table("Whole-grid loop, steps alone", "Time", "Times ours, files")
    for name, baseline in [("On every cell", "baseline"), ("Skipping dry cells", "skipping")]:
        seconds = ask("flow_bench", TESSINA, "cpu", baseline)["seconds"]
        row(name, f"{seconds:.1f} s", f"{seconds / one.seconds:.0f}")
