"""Jobs that are split: by tiles under a memory limit, and across ranks."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

from harness import ask, in_turn, row, table, terrain_of, timed

PIECE = 4000


def time_kernels(device, dem, city):
    """It has none of its own."""


def mosaic_of(terrain, across, down):
    """A VRT of so many copies, as national lidar comes."""
    for index in range(across * down):  # GDAL would share one file's cache among its copies.
        link = terrain.with_name(f"piece{index}.tif")
        link.unlink(missing_ok=True)
        link.hardlink_to(terrain)
    piece = f'xSize="{PIECE}" ySize="{PIECE}"'
    sources = "".join(
        f"<SimpleSource><SourceFilename>{terrain.parent}/piece{line * across + col}.tif"
        "</SourceFilename><SourceBand>1</SourceBand>"
        f'<SrcRect xOff="0" yOff="0" {piece}/>'
        f'<DstRect xOff="{col * PIECE}" yOff="{line * PIECE}" {piece}/></SimpleSource>'
        for line in range(down)
        for col in range(across)
    )
    path = terrain.with_name("mosaic.vrt")
    path.write_text(
        f'<VRTDataset rasterXSize="{across * PIECE}" rasterYSize="{down * PIECE}">'
        "<SRS>EPSG:32611</SRS><GeoTransform>0,30,0,4400000,0,-30</GeoTransform>"
        f'<VRTRasterBand dataType="Float32" band="1">{sources}</VRTRasterBand></VRTDataset>'
    )
    return path


def time_tiles(device, dem, folder):
    table("Sky view, 8 directions, 300 m, limit 1,000 MB", f"Time on {device}", "Peak memory")
    output = folder / "sky.tif"
    for across, down in [(5, 2), (10, 10)]:
        mosaic = mosaic_of(terrain_of(dem, PIECE, folder), across, down)
        command = ["terracast", "sky-view", "--input", mosaic, "--output", output]
        command += ["--directions", 8, "--max-distance", 300, "--memory-limit", 1000]
        run = timed([*command, "--device", device])
        check = ["terracast", "sky-view", "--input", mosaic, "--overwrite", "--json"]
        check += ["--directions", 8, "--max-distance", 300, "--output", folder / "corner.tif"]
        ask(*check, "--extent", "540000,600000,4160000,4220000")
        if ask("viewshed_bench", "differing", folder / "corner.tif", output)["cells"]:
            raise SystemExit("The tiles' cells are unlike those of a plain run.")
        size = f"{across * PIECE:,} x {down * PIECE:,}"
        row(size, f"{run.seconds:.1f} s", f"{run.megabytes:.0f} MB")
        output.unlink()


def time_sectors(device, dem, folder):
    table("Viewshed from the middle, 20,000 x 20,000", f"Time on {device}", "Peak memory")
    job = ["terracast", "viewshed", "--input", mosaic_of(terrain_of(dem, PIECE, folder), 5, 5)]
    job += ["--observer", "300015,4099985", "--observer-height", 3000, "--overwrite"]
    for name, limit in [("whole", 4000), ("sectors", 500)]:
        output = ["--output", folder / f"{name}.tif"]
        run = timed([*job, "--device", device, "--memory-limit", limit, *output])
        row(f"Limit {limit:,} MB", f"{run.seconds:.1f} s", f"{run.megabytes:.0f} MB")
    if ask("viewshed_bench", "differing", folder / "whole.tif", folder / "sectors.tif")["cells"]:
        raise SystemExit("The sectors' cells are unlike those of a plain run.")


def with_a_slow_rank(command):
    """The last rank runs for a fifth of the time. Gives the seconds, and the parts of each."""
    start = time.perf_counter()
    with subprocess.Popen([*map(str, command), "--json"], stdout=subprocess.PIPE) as job:
        time.sleep(0.5)
        tasks = Path(f"/proc/{job.pid}/task").glob("*/children")
        slow = max(int(child) for task in tasks for child in task.read_text().split())
        with contextlib.suppress(ProcessLookupError):
            while job.poll() is None:
                for order, seconds in [(signal.SIGSTOP, 0.08), (signal.SIGCONT, 0.02)]:
                    os.kill(slow, order)
                    time.sleep(seconds)
        by_rank = json.load(job.stdout)["parts"]["by_rank"]
    return time.perf_counter() - start, by_rank


def time_ranks(dem, folder):
    os.environ |= {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
    alone = ["--threads", 1, "--device", "cpu", "--overwrite", "--output", folder / "out.tif"]
    year = ["irradiation", "--input", terrain_of(dem, 300, folder)]
    year += ["--start", "2024-01-01T00:00Z", "--end", "2025-01-01T00:00Z"]

    def on(ranks):
        return ["mpirun", "-n", ranks, "--oversubscribe", "terracast-mpi", *year, *alone]

    one, two = in_turn(on(1), on(2))
    table("A year by the hour, terrain 300, a thread to a rank", "Time", "Times faster")
    row("1 rank", f"{one.seconds:.1f} s", "")
    row("2 ranks", f"{two.seconds:.1f} s", f"{one.seconds / two.seconds:.2f}")
    seconds, by_rank = with_a_slow_rank(on(2))
    name = f"2 ranks, one 5 times slower: parts {by_rank}"
    row(name, f"{seconds:.1f} s", f"{one.seconds / seconds:.2f}")


def time_files(device, dem, peers, folder):
    time_tiles(device, dem, folder)
    time_sectors(device, dem, folder)
    if device == "cpu" and shutil.which("terracast-mpi"):
        time_ranks(dem, folder)
