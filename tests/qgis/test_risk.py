"""What the risk tools need of QGIS: layers of lines and of traffic, and polygons as results."""

import subprocess

import numpy as np
import processing
import pytest
from qgis.core import (
    QgsFeature,
    QgsGeometry,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingModelAlgorithm,
    QgsProcessingModelChildAlgorithm,
    QgsProcessingModelChildParameterSource,
    QgsProject,
    QgsVectorLayer,
)

from airports import COLUMNS, EXAMPLE, NORTH, RD, TRAFFIC, box, read_features, write_table
from dems import read

pytestmark = pytest.mark.usefixtures("application")


def run(airport, tool="individual_risk", project=None, **changes):
    context = QgsProcessingContext()
    context.setProject(project)
    parameters = {key.upper(): str(value).strip("()") for key, value in airport.arguments.items()}
    parameters |= {"OUTPUT": "TEMPORARY_OUTPUT"} | changes
    return processing.run(f"terracast:{tool}", parameters, context=context)


def unsaved(source, name, rows, wkt=None):
    layer = QgsVectorLayer(source, name, "memory")
    layer.startEditing()
    for row in rows:
        feature = QgsFeature(layer.fields())
        feature.setAttributes([None if value == "" else value for value in row])
        if wkt:
            feature.setGeometry(QgsGeometry.fromWkt(wkt))
        layer.addFeature(feature)
    return layer


def traffic_layer(rows):
    kinds = ["integer", "string", "string", "string", "integer", "integer", "double", "string"]
    fields = "&".join(f"field={name}:{kind}" for name, kind in zip(COLUMNS, kinds, strict=True))
    return unsaved(f"None?{fields}", "Flights", [[int(row[0]), *row[1:]] for row in rows])


def test_unsaved_layers_with_arcs_give_the_result_of_files(airport):
    routes = unsaved(f"CompoundCurve?crs={RD}&field=route:string", "Routes", [["north"]], NORTH)
    results = run(airport, ROUTES=routes, TRAFFIC=traffic_layer(TRAFFIC))
    np.testing.assert_allclose(read(results["OUTPUT"]), airport.risk(), rtol=1e-9, atol=1e-20)


def test_a_layer_by_its_id_and_a_file_add_up(airport):
    project = QgsProject()
    layer = project.addMapLayer(traffic_layer(TRAFFIC[:2]))
    results = run(airport, project=project, TRAFFIC=[layer.id(), str(airport.table(TRAFFIC[2:]))])
    assert np.array_equal(read(results["OUTPUT"]), airport.risk())


@pytest.mark.parametrize("title", ["", "Verkeer;;;;;;;\n"])
def test_a_dutch_csv_that_is_loaded_as_a_layer(airport, title):
    path = airport.folder / "verkeer.csv"
    text = airport.arguments["traffic"].read_text().replace(",", ";").replace(".", ",")
    path.write_text(title + text.replace("09;", "9;"))
    results = run(airport, TRAFFIC=[QgsVectorLayer(str(path), "verkeer")])
    assert np.array_equal(read(results["OUTPUT"]), airport.risk())


def test_a_message_names_the_layer(airport):
    with pytest.raises(QgsProcessingException, match=r"\(TRAFFIC\) 'Flights', row 2, .*'18'"):
        run(airport, TRAFFIC=[traffic_layer([TRAFFIC[0], ["18", *TRAFFIC[1][1:]]])])


def test_societal_risk_and_contours_take_a_layer_of_people(airport, out):
    town = unsaved(f"Polygon?crs={RD}&field=people:integer", "Town", [[900]], box(0, -50, 90, 100))
    results = run(airport, "societal_risk", POPULATION=town, OUTPUT=str(out / "fn.csv"))
    assert results["PEOPLE"] == pytest.approx(900)
    assert float(read_features(out / "fn.csv")[0]["frequency"]) > 0

    parameters = {"INPUT": run(airport)["OUTPUT"], "POPULATION": town}
    processing.run("terracast:risk_contours", parameters | {"OUTPUT": str(out / "zones.gpkg")})
    assert read_features(out / "zones.gpkg")[0]["people"] == pytest.approx(900)


def run_as_a_model(steps, path, environment):
    """Each step is a tool's name and its values. A pair is an earlier tool and its output."""
    source = QgsProcessingModelChildParameterSource
    model = QgsProcessingModelAlgorithm("Study")
    for tool, values in steps.items():
        step = QgsProcessingModelChildAlgorithm(f"terracast:{tool}")
        step.setChildId(tool)
        for key, value in values.items():
            is_link = isinstance(value, tuple)
            made = source.fromChildOutput(*value) if is_link else source.fromStaticValue(str(value))
            step.addParameterSources(key, [made])
        model.addChildAlgorithm(step)
    assert model.toFile(str(path))
    subprocess.run(["qgis_process", "run", path], env=environment, check=True)


def test_one_model_takes_real_tracks_to_contours_and_a_report(real_data, out, qgis_environment):
    fixes = [
        row.split(",") for row in (real_data / "risk/adsb_tracks.csv").read_text().splitlines()
    ]
    columns, *rows = ([*fix[:2], *fix[4:]] for fix in fixes)
    assert not {"runway", "phase"} & set(columns)
    place = {"RUNWAYS": real_data / "risk/runways_nl_ourairports.csv", "AIRPORT": "EHAM"}
    aircraft = {"CATEGORY": "pax", "GENERATION": 3, "MTOW_KG": 70_000, "MOVEMENTS": 52_000}
    tracks = {"TRACKS": write_table(out / "adsb.csv", rows, columns)}
    made = {
        "ROUTES": ("routes_from_tracks", "OUTPUT"),
        "TRAFFIC": ("routes_from_tracks", "TRAFFIC"),
    }
    results = {
        "OUTPUT": out / "risk.tif",
        "CONTOURS": out / "contours.gpkg",
        "REPORT": out / "report.html",
    }
    steps = {
        "routes_from_tracks": place | aircraft | tracks,
        "individual_risk": place | made | results | {"LOCATION_MODEL": "illustrative"},
    }
    run_as_a_model(steps, out / "study.model3", qgis_environment)
    areas = {each["label"]: each["area_km2"] for each in read_features(out / "contours.gpkg")}
    assert 0.5 < areas["1e-6"] < 3
    assert '>4,000</td><td class="number">48,000<' in (out / "report.html").read_text()


def test_a_fitted_model_feeds_the_risk_in_a_model(airport, out, qgis_environment):
    light = airport.table([["09", "", "landing", "light", "", 1000, 9000, ""]])
    steps = {
        "fit_location_model": {
            "ACCIDENTS": EXAMPLE / "made_up_accidents.csv",
            "NAME": "ours",
            "BOOTSTRAP": 0,
        },
        "individual_risk": {
            "RUNWAYS": airport.arguments["runways"],
            "TRAFFIC": light,
            "LOCATION_MODEL": ("fit_location_model", "OUTPUT"),
            "DENSITIES": out / "densities.csv",
        },
    }
    run_as_a_model(steps, out / "fit.model3", qgis_environment)
    assert {each["model"] for each in read_features(out / "densities.csv")} == {"ours"}
