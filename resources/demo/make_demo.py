"""Runs the tools through qgis_process, and leaves two QGIS projects: make_demo.py FOLDER"""

import functools
import json
import shutil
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
    QgsMapLayer,
    QgsMarkerSymbol,
    QgsProject,
    QgsRasterLayer,
    QgsReferencedRectangle,
    QgsSimpleLineSymbolLayer,
    QgsVectorLayer,
)
from qgis.PyQt.QtGui import QColor

OBSERVER = (-84.2658, 36.5858)
EXAMPLE_AIRPORT = Path(__file__).parents[1] / "risk" / "example"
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


def run_risk(folder: Path) -> None:
    shutil.copytree(EXAMPLE_AIRPORT, folder, dirs_exist_ok=True)
    population = folder / "made_up_population.geojson"
    run = functools.partial(
        run_tool,
        runways=folder / "runways.geojson",
        routes=folder / "made_up_routes.csv",
        traffic=folder / "made_up_traffic.csv",
        location_model="illustrative",
    )
    run("individual_risk", output=folder / "risk.tif")
    run_tool(
        "risk_contours",
        input=folder / "risk.tif",
        population=population,
        output=folder / "contours.gpkg",
    )
    results = run(
        "societal_risk",
        population=population,
        output=folder / "fn.csv",
        contribution=folder / "contribution.tif",
        report=folder / "report.html",
    )
    print(f"The made-up airport has {results['EXPECTED_DEATHS']:.3f} expected deaths a year.")


def airport_layers(folder: Path) -> list[tuple[QgsMapLayer, bool]]:
    def outlined(file: str, name: str, colour: str, width: float) -> QgsVectorLayer:
        layer = QgsVectorLayer(str(folder / file), name)
        line = QgsSimpleLineSymbolLayer(QColor(colour), width)
        layer.renderer().symbol().changeSymbolLayer(0, line)
        return layer

    def raster(file: str, name: str) -> QgsRasterLayer:
        return QgsRasterLayer(str(folder / file), f"{name} (illustrative)")

    return [
        (outlined("made_up_population.geojson", "Made-up people", "grey", 0.3), True),
        (raster("contribution.tif", "Where the risk arises"), False),
        (raster("risk.tif", "Individual risk"), True),
        (outlined("made_up_routes.csv", "Made-up routes", "steelblue", 0.3), True),
        (QgsVectorLayer(str(folder / "contours.gpkg"), "Risk contours (illustrative)"), True),
        (outlined("runways.geojson", "Runways", "black", 1), True),
    ]


def terrain_layers(folder: Path) -> list[tuple[QgsMapLayer, bool]]:
    terrain = QgsRasterLayer(str(folder / "dem.tif"), "Terrain")
    hillshade = QgsHillshadeRenderer(terrain.dataProvider(), 1, 315, 45)
    hillshade.setZFactor(1 / METRES_PER_DEGREE)
    terrain.setRenderer(hillshade)
    observer = QgsVectorLayer(str(folder / "observer.geojson"), "Observer")
    observer.renderer().setSymbol(QgsMarkerSymbol.createSimple({"color": "red", "size": "3"}))

    # Each result takes its style from the .qml beside it.
    hidden = {file: QgsRasterLayer(str(folder / f"{file}.tif"), name) for file, name in LAYERS}
    hidden["irradiance"].temporalProperties().setIsActive(True)
    layers = [(terrain, True), *((layer, False) for layer in hidden.values())]
    layers += [(QgsRasterLayer(str(folder / "viewshed.tif"), "Viewshed"), True), (observer, True)]
    return layers


def write_project(path: Path, crs: str, layers: list[tuple[QgsMapLayer, bool]]) -> None:
    """Later layers lie on top, and the view opens on the first."""
    project = QgsProject()
    project.setCrs(QgsCoordinateReferenceSystem(crs))
    for layer, shown in layers:
        if not layer.isValid():
            sys.exit(f"{layer.source()} cannot be opened.")
        project.addMapLayer(layer, addToLegend=False)
        project.layerTreeRoot().insertLayer(0, layer).setItemVisibilityChecked(shown)

    first = layers[0][0]
    to_map = QgsCoordinateTransform(first.crs(), project.crs(), project)
    view = QgsReferencedRectangle(to_map.transformBoundingBox(first.extent()), project.crs())
    project.viewSettings().setDefaultViewExtent(view)
    if not project.write(str(path)):
        sys.exit(project.error())


def main(folder: Path) -> None:
    gdal.UseExceptions()
    folder.mkdir(exist_ok=True)
    write_dem(folder / "dem.tif")
    write_observer(folder / "observer.geojson")
    run_viewshed(folder)
    run_sunlight(folder)
    run_risk(folder / "airport")

    application = QgsApplication([], False)
    application.initQgis()
    folder = folder.resolve()
    write_project(folder / "demo.qgz", "EPSG:32616", terrain_layers(folder))
    write_project(folder / "airport.qgz", "EPSG:28992", airport_layers(folder / "airport"))
    application.exitQgis()
    print(f"Wrote demo.qgz and airport.qgz in {folder}. `make qgis` opens the first.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
