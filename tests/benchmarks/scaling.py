"""Jobs that are split: by tiles under a memory limit, and across ranks."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

from figures import Figure
from harness import on_ranks, require_same

PIECE = 4000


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


def time_tiles(bench):
    tenth = None
    for across, down in [(5, 2), (10, 10)]:
        mosaic = mosaic_of(bench.terrain(PIECE), across, down)
        job = ["sky-view", mosaic, "--directions", 8, "--max-distance", 300]
        run, _ = bench.round_of(
            bench.tool(*job, "--memory-limit", 1000),
            bench.tool(*job, "--extent", "540000,600000,4160000,4220000", output="corner.tif"),
        )
        check = require_same(bench.out / "corner.tif", bench.ours)
        name = f"Sky view by tiles, {across * PIECE:,} x {down * PIECE:,}, limit 1,000 MB"
        growth = tenth and run.seconds / tenth.seconds
        yield Figure("large", name, run.seconds, run.megabytes, check, growth=growth)
        tenth = run


def time_sectors(bench):
    job = ["viewshed", mosaic_of(bench.terrain(PIECE), 5, 5), "--observer", "300015,4099985"]
    job += ["--observer-height", 3000, "--memory-limit"]
    whole, split = bench.round_of(bench.tool(*job, 4000, output="whole.tif"), bench.tool(*job, 500))
    check = require_same(bench.out / "whole.tif", bench.ours)
    yield Figure("large", "R3, 20,000 x 20,000", whole.seconds, whole.megabytes)
    yield Figure(
        "large", "The same by sectors, limit 500 MB", split.seconds, split.megabytes, check
    )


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


def time_ranks(bench):
    year = ["irradiation", bench.terrain(300), "--threads", 1]
    year += ["--start", "2024-01-01T00:00Z", "--end", "2025-01-01T00:00Z"]

    def on(ranks, output):
        return on_ranks(ranks, bench.tool(*year, output=output))

    one, two = bench.in_turn(on(1, "one.tif"), on(2, "two.tif"))
    slowed, by_rank = with_a_slow_rank(on(2, "slowed.tif"))
    for name, seconds, output in [
        ("A year, terrain 300, 2 ranks of one thread", two.seconds, "two.tif"),
        (
            f"The same, with one 5 times slower: parts {by_rank[0]} and {by_rank[1]}",
            slowed,
            "slowed.tif",
        ),
    ]:
        check = require_same(bench.out / output, bench.out / "one.tif")
        yield Figure("large", name, seconds, None, check, "1 rank", one.seconds)


def figures(bench):
    yield from time_tiles(bench)
    yield from time_sectors(bench)
    if not bench.on_gpu and shutil.which("terracast-mpi"):
        yield from time_ranks(bench)
