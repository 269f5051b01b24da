"""Runs the tools through qgis_process, and leaves three QGIS projects: make_demo.py FOLDER"""

import functools
import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from matplotlib import cbook
from osgeo import gdal, gdal_array, ogr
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
UTM = "EPSG:32616"
RELEASE = (744_850, 4_052_500)
SLIDE_AREA = (743_500, 4_050_500, 747_500, 4_054_500)
SLIDE_LAYERS = [
    ("comparison", "Best fit to the simulated footprint"),
    ("chance", "Probability"),
    ("snapshots", "Snapshots"),
    ("arrival", "Arrival step"),
    ("deposit", "Final thickness"),
    ("peak", "Peak thickness"),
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


def run_flows(folder: Path, dem: Path) -> None:
    """A made-up release below the observer's summit. A flow needs square cells."""
    folder.mkdir(exist_ok=True)
    gdal.Warp(
        str(folder / "dem.tif"),
        str(dem),
        dstSRS=UTM,
        outputBounds=SLIDE_AREA,
        xRes=20,
        yRes=20,
        resampleAlg="cubic",
        outputType=gdal.GDT_Float32,
    )
    release = ogr.CreateGeometryFromWkt("POINT({} {})".format(*RELEASE)).Buffer(90)
    (folder / "release.csv").write_text(f'WKT,depth\n"{release.ExportToWkt()}",10\n')
    run = functools.partial(
        run_tool,
        input=folder / "dem.tif",
        source=folder / "release.csv",
        spreading="slope",
        steps=20_000,
    )
    results = run(
        "flow",
        friction_angle=6,
        output=folder / "deposit.tif",
        peak_thickness=folder / "peak.tif",
        arrival_step=folder / "arrival.tif",
        footprint=folder / "footprint.gpkg",
        snapshots=folder / "snapshots.tif",
    )
    run("flow_ensemble", friction_range="4,14", volume_range="0.5,2", output=folder / "chance.tif")
    run(
        "flow_calibrate",
        observed=folder / "footprint.gpkg",
        friction_range="3,13",
        samples=6,
        output=folder / "scores.csv",
        comparison=folder / "comparison.tif",
    )
    print(f"A made-up landslide covers {results['FOOTPRINT_M2'] / 1e4:.0f} ha.")


def hillshade_of(dem: Path, z_factor: float = 1) -> QgsRasterLayer:
    terrain = QgsRasterLayer(str(dem), "Terrain")
    hillshade = QgsHillshadeRenderer(terrain.dataProvider(), 1, 315, 45)
    hillshade.setZFactor(z_factor)
    terrain.setRenderer(hillshade)
    return terrain


def slide_layers(folder: Path) -> list[tuple[QgsMapLayer, bool]]:
    layers = {
        file: QgsRasterLayer(str(folder / f"{file}.tif"), name) for file, name in SLIDE_LAYERS
    }
    layers["snapshots"].temporalProperties().setIsActive(True)
    return [
        (hillshade_of(folder / "dem.tif"), True),
        *((layer, file == "peak") for file, layer in layers.items()),
        (QgsVectorLayer(str(folder / "footprint.gpkg"), "Footprint of a made-up slide"), True),
    ]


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
    terrain = hillshade_of(folder / "dem.tif", 1 / METRES_PER_DEGREE)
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
    run_flows(folder / "slide", folder / "dem.tif")

    application = QgsApplication([], False)
    application.initQgis()
    folder = folder.resolve()
    write_project(folder / "demo.qgz", UTM, terrain_layers(folder))
    write_project(folder / "airport.qgz", "EPSG:28992", airport_layers(folder / "airport"))
    write_project(folder / "slide.qgz", UTM, slide_layers(folder / "slide"))
    application.exitQgis()
    print(f"Wrote demo.qgz, airport.qgz and slide.qgz in {folder}. `make qgis` opens the first.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
