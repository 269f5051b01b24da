"""Jobs that are split: by tiles under a memory limit, and across ranks."""

import os
import shutil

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


def time_ranks(dem, folder):
    os.environ |= {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
    job = ["terracast-mpi", "irradiation", "--input", terrain_of(dem, 300, folder), "--overwrite"]
    job += ["--start", "2024-01-01T00:00Z", "--end", "2025-01-01T00:00Z"]
    job += ["--threads", 1, "--device", "cpu", "--output", folder / "year.tif"]
    one, two = in_turn(*(["mpirun", "-n", ranks, "--oversubscribe", *job] for ranks in (1, 2)))
    table("A year by the hour, terrain 300", "1 rank", "2 ranks", "Times faster")
    times = (f"{run.seconds:.2f} s" for run in (one, two))
    row("One thread each", *times, f"{one.seconds / two.seconds:.2f}")


def time_files(device, dem, peers, folder):
    time_tiles(device, dem, folder)
    if device == "cpu" and shutil.which("terracast-mpi"):
        time_ranks(dem, folder)
