"""The demo's things that move: made-up showers, and made-up birds at the made-up wind farm."""

from pathlib import Path

import numpy as np
from osgeo import gdal, gdal_array

from runs import EXAMPLE_WIND_FARM, UTM, run_tool

LEFT, TOP, CELL, SIDE, MINUTES = 733_000, 4_066_000, 100, 260, 40
SPECIES = """name,count,speed,height,height_spread,sight,predator,length,wingspan,flight
goose,240,16,110,60,50,no,0.8,1.6,flapping
starling,600,10,50,30,30,no,0.2,0.4,flapping
falcon,4,14,70,0,200,yes,0.45,1.0,gliding
"""


def write_showers(path: Path) -> None:
    """In mm/h, with a band for each minute. They grow, drift to the north-east, and fade."""
    dice = np.random.default_rng(3)
    y, x = CELL * np.mgrid[:SIDE, :SIDE]
    rain = np.zeros((MINUTES, SIDE, SIDE), np.float32)
    for _ in range(30):
        x0, y0 = dice.uniform(0, CELL * SIDE, 2)
        east, north = dice.normal((260, 150), 60)
        peak, life, radius = dice.uniform((0, 10, 500), (MINUTES, 25, 1300))
        for minute in range(MINUTES):
            age = minute - peak
            away = np.hypot(x - x0 - east * age, y - y0 + north * age + 4 * age**2) / radius
            rain[minute] += 45 * np.exp(-((age / life) ** 2) - away**2)
    raster = gdal_array.OpenArray(np.round(rain, 1))
    raster.SetGeoTransform([LEFT, CELL, 0, TOP, 0, -CELL])
    for minute in range(MINUTES):
        raster.GetRasterBand(minute + 1).SetDescription(f"2024-06-21T15:{minute:02}Z")
    gdal.Translate(str(path), raster, outputSRS=UTM, creationOptions=["INTERLEAVE=BAND"])


def write_inputs(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    write_showers(folder / "rain.tif")
    (folder / "species.csv").write_text(SPECIES)
    (folder / "release.csv").write_text(
        'WKT,name\n"LINESTRING(-84.298 36.55,-84.298 36.59)",west\n'
    )
    header, *rows = (EXAMPLE_WIND_FARM / "made_up_turbines.csv").read_text().splitlines()
    turbines = [f"{header},rpm,chord,pitch", *(f"{row},10,4.2,15" for row in rows)]
    (folder / "turbines.csv").write_text("\n".join(turbines) + "\n")


def run_tracking(folder: Path) -> None:
    layers = ("output", "steps", "objects", "outlines", "events")
    results = run_tool(
        "track_objects",
        input=folder / "rain.tif",
        threshold=10,
        max_distance=900,
        max_gap=1,
        labels=folder / "showers_labels.tif",
        **{key: folder / f"showers_{key}.gpkg" for key in layers},
    )
    print(f"The showers move at {results['MEDIAN_SPEED']:.1f} m/s.")


def run_flock(folder: Path, dem: Path) -> None:
    results = run_tool(
        "flock",
        input=dem,
        extent="-84.30,-84.22,36.54,36.60 [EPSG:4326]",
        **{key: folder / f"{key}.csv" for key in ("release", "species", "turbines")},
        heading=90,
        wind_speed=3,
        wind_direction=250,
        members=4,
        sample=200,
        interval=5,
        **{key: folder / f"birds_{key}.tif" for key in ("output", "rotor_density")},
        **{key: folder / f"birds_{key}.gpkg" for key in ("tracks", "positions", "transits")},
    )
    print(f"Of {results['BIRDS']} made-up birds, {results['ALL_TRANSITS']:.0f} cross a rotor.")
