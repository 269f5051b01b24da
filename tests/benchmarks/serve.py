"""What the plugin pays for its separate process, beside the same calls in Python's own.

serve.py [DEM]
"""

import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from osgeo import gdal

import terracast
from harness import DATA
from terracast_qgis.engine.catalogue import tools
from terracast_qgis.engine.client import Engine, Feedback, Raster
from terracast_qgis.engine.values import IN_MEMORY
from terracast_qgis.live.screen import Screen

ROUNDS = 21
PROGRAM = Path(shutil.which("terracast"))


def compare(name, in_process, served):
    """The medians of rounds in which the two take turns."""
    times = [[], []]
    for _ in range(ROUNDS):
        for call, taken in zip((in_process, served), times, strict=True):
            start = time.perf_counter()
            call()
            taken.append(1000 * (time.perf_counter() - start))
    print("| {} | {:.1f} ms | {:.1f} ms |".format(name, *map(statistics.median, times)))


def time_tool(name, job, engine):
    def served():
        running = engine or Engine(PROGRAM)
        running.unreadable_parts(job["input"], Feedback())  # As the plugin asks before each run
        running.run(tools()[name], job, Feedback())

    label = f"`{name}`, file to file" + ("" if engine else ", starting the engine")
    compare(label, lambda: terracast.run(name, job), served)


def time_frames(path, middle, screen):
    tool, dem, engine = tools()["viewshed"], terracast.PreparedDem(path), Engine(PROGRAM)
    engine.prepare(tool, {"input": path}, Feedback())
    for metres in (2000, 10_000):
        settings = {
            "observer": middle,
            "observer_height": 100,
            "max_distance": metres,
            "crop": True,
        }

        def in_process(settings=settings):
            seen = dem.viewshed(**settings)["output"]
            rows, cols = seen.array.shape
            screen.picture_of(Raster(cols, rows, seen.transform, seen.crs, seen.array.data))

        def served(settings=settings):
            result = engine.viewshed(tool, settings | {"output": IN_MEMORY}, Feedback())
            screen.picture_of(result["summary"]["output"])

        compare(f"A frame of the live viewshed, {metres // 1000} km", in_process, served)


def main(path):
    gdal.UseExceptions()
    with gdal.Open(path) as dem:
        x, across, _, y, _, down = dem.GetGeoTransform()
        width, height = across * dem.RasterXSize, down * dem.RasterYSize
        screen = Screen(1200, 800, (x, width / 1200, 0, y, 0, height / 800), dem.GetProjection())
    middle = (x + width / 2, y + height / 2)
    print("| Workload | In process | Through `serve` |\n| --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        job = {"input": path, "output": f"{folder}/result.tif", "overwrite": True}
        time_tool("viewshed", job | {"observer": middle}, Engine(PROGRAM))
        time_tool("slope_aspect", job, Engine(PROGRAM))
        time_tool("viewshed", job | {"observer": middle}, None)
    time_frames(path, middle, screen)


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else str(DATA / "dem/bigtujunga_srtm30m_utm11.tif"))
