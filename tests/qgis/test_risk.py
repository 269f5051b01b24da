"""What the risk tools need of QGIS: layers of lines and of traffic, and polygons as results."""

import numpy as np
import processing
import pytest
from qgis.core import (
    QgsFeature,
    QgsGeometry,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProject,
    QgsVectorLayer,
)

from airports import COLUMNS, NORTH, RD, TRAFFIC, box, read_features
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
