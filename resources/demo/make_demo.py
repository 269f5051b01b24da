"""Runs the tools through qgis_process, and leaves a QGIS project: make_demo.py FOLDER"""

import functools
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from matplotlib import cbook
from osgeo import gdal, gdal_array
from qgis.core import (
    QgsApplication,
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsHillshadeRenderer,
    QgsMarkerSymbol,
    QgsProject,
    QgsRasterLayer,
    QgsReferencedRectangle,
    QgsVectorLayer,
)

OBSERVER = (-84.2658, 36.5858)
METRES_PER_DEGREE = 100_000  # Near enough for a hillshade.
MORNING = "2024-12-21T09:00-05:00"
LAYERS = [
    ("slope", "Slope"),
    ("aspect", "Aspect"),
    ("horizon", "Horizon to the north"),
    ("sky_view", "Sky view"),
    ("shadow", "Shadow at 09:00"),
    ("irradiance", "Irradiance, hour by hour"),
    ("irradiation", "Irradiation on 21 December"),
    ("sun_hours", "Sun hours"),
    ("source_height", "Source height"),
    ("required_height", "Required height"),
]


def write_dem(path: Path) -> None:
    """The Jacksboro fault in Tennessee, from matplotlib's sample data. It is in degrees."""
    sample: Any = cbook.get_sample_data("jacksboro_fault_dem.npz")
    top = max(sample["ymin"], sample["ymax"])
    dem = gdal_array.OpenArray(sample["elevation"])
    dem.SetGeoTransform(
        [float(sample["xmin"]), float(sample["dx"]), 0, top, 0, -float(sample["dy"])]
    )
    gdal.Translate(str(path), dem, outputSRS="EPSG:4326")


def write_observer(path: Path) -> None:
    path.write_text(json.dumps({"type": "Point", "coordinates": OBSERVER}))


def run_tool(name: str, **parameters: object) -> dict[str, Any]:
    command = ["qgis_process", "--json", "run", f"terracast:{name}", "--"]
    command += [f"{key.upper()}={value}" for key, value in parameters.items()]
    print(" ".join(command), flush=True)
    answer = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True)
    results: dict[str, Any] = json.loads(answer.stdout)["results"]
    return results


def run_viewshed(folder: Path) -> None:
    results = run_tool(
        "viewshed",
        input=folder / "dem.tif",
        observer="{},{}".format(*OBSERVER),
        observer_height=30,
        output=folder / "viewshed.tif",
        required_height=folder / "required_height.tif",
        source_height=folder / "source_height.tif",
    )
    print(f"A 30 m tower sees {results['SEEN_KM2']:.0f} km2 (computed on {results['DEVICE']}).")


def run_sunlight(folder: Path) -> None:
    run = functools.partial(run_tool, input=folder / "dem.tif")
    points = folder / "observer.geojson"
    sky = folder / "sky_view.tif"
    run("slope_aspect", output=folder / "slope.tif", aspect=folder / "aspect.tif")
    run("sky_view", output=sky)
    run("shadow", time=MORNING, output=folder / "shadow.tif")
    run("horizon", points=points, output=folder / "horizon.tif", plot=folder / "horizon.svg")
    run(
        "spectrum",
        points=points,
        time=MORNING,
        output=folder / "spectrum.csv",
        plot=folder / "spectrum.svg",
    )
    run(
        "irradiance",
        start="2024-12-21T08:00",
        end="2024-12-21T17:00",
        utc_offset=-5,
        sky_view=sky,
        output=folder / "irradiance.tif",
    )
    results = run(
        "irradiation",
        start="2024-12-21",
        end="2024-12-22",
        utc_offset=-5,
        step=10,
        sky_view=sky,
        output=folder / "irradiation.tif",
        sun_hours=folder / "sun_hours.tif",
    )
    print(f"A clear 21 December brings {results['MEAN_KWH_M2']:.1f} kWh/m2 on average.")


def write_project(folder: Path) -> None:
    project = QgsProject()
    project.setCrs(QgsCoordinateReferenceSystem("EPSG:32616"))

    terrain = QgsRasterLayer(str(folder / "dem.tif"), "Terrain")
    hillshade = QgsHillshadeRenderer(terrain.dataProvider(), 1, 315, 45)
    hillshade.setZFactor(1 / METRES_PER_DEGREE)
    terrain.setRenderer(hillshade)
    observer = QgsVectorLayer(str(folder / "observer.geojson"), "Observer")
    observer.renderer().setSymbol(QgsMarkerSymbol.createSimple({"color": "red", "size": "3"}))

    # Each result takes its style from the .qml beside it. Later layers lie on top.
    for layer, shown in [
        (terrain, True),
        *((QgsRasterLayer(str(folder / f"{file}.tif"), name), False) for file, name in LAYERS),
        (QgsRasterLayer(str(folder / "viewshed.tif"), "Viewshed"), True),
        (observer, True),
    ]:
        if layer.name().startswith("Irradiance"):
            layer.temporalProperties().setIsActive(True)
        project.addMapLayer(layer, addToLegend=False)
        project.layerTreeRoot().insertLayer(0, layer).setItemVisibilityChecked(shown)

    to_map = QgsCoordinateTransform(terrain.crs(), project.crs(), project)
    view = QgsReferencedRectangle(to_map.transformBoundingBox(terrain.extent()), project.crs())
    project.viewSettings().setDefaultViewExtent(view)
    if not project.write(str(folder / "demo.qgz")):
        sys.exit(project.error())


def main(folder: Path) -> None:
    gdal.UseExceptions()
    folder.mkdir(exist_ok=True)
    write_dem(folder / "dem.tif")
    write_observer(folder / "observer.geojson")
    run_viewshed(folder)
    run_sunlight(folder)

    application = QgsApplication([], False)
    application.initQgis()
    write_project(folder.resolve())
    application.exitQgis()
    print(f"Wrote {folder / 'demo.qgz'}. Open it with `make qgis`.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
