"""Outputs that are no plain file, the user's default formats, and the project's datum shifts."""

import numpy as np
import processing
import pytest
from osgeo import gdal
from qgis.core import (
    QgsApplication,
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsDatumTransform,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingOutputLayerDefinition,
    QgsProject,
    QgsRasterLayer,
    QgsSettings,
    QgsVectorLayer,
)

import terracast
from airports import write_layer
from dems import HILLS, UTM, assert_same, centre_of, read, write

POINTS = [centre_of(20 * index + 5, 15 * index + 3) for index in range(4)]


@pytest.fixture(autouse=True)
def project(application):
    yield QgsProject.instance()
    QgsProject.instance().clear()


@pytest.fixture
def huts(tmp_path):
    rows = [("POINT({} {})".format(*at), f"Hut {index}") for index, at in enumerate(POINTS)]
    return write_layer(tmp_path / "huts.gpkg", ["name"], rows, UTM, UTM)


def lines(dem, huts, output, **more):
    huts = huts if isinstance(huts, QgsVectorLayer) else str(huts)
    parameters = {"INPUT": str(dem), "OBSERVERS": huts, "OUTPUT": output, **more}
    return processing.run("terracast:intervisibility", parameters)["OUTPUT"]


def assert_holds_the_lines(layer, dem):
    layer = layer if isinstance(layer, QgsVectorLayer) else QgsVectorLayer(layer)
    expected = terracast.intervisibility(dem, POINTS)["output"]
    features = list(layer.getFeatures())
    assert [float(each["clearance"]) for each in features] == pytest.approx(expected["clearance"])
    assert all(each.geometry().length() > 0 for each in features)


def test_a_memory_layer(dem, huts):
    layer = lines(dem, huts, "memory:")
    assert (layer.providerType(), layer.crs().authid()) == ("memory", UTM)
    assert layer.fields().names()[0] == "observer"
    assert_holds_the_lines(layer, dem)


def test_a_table_in_memory(dem, huts):
    parameters = {"INPUT": str(dem), "OBSERVERS": str(huts), "OUTPUT": "TEMPORARY_OUTPUT"}
    areas = processing.run("terracast:cumulative_viewshed", parameters | {"AREAS": "memory:"})[
        "AREAS"
    ]
    assert [row["name"] for row in areas.getFeatures()] == [f"Hut {index}" for index in range(4)]


def test_a_table_of_the_inputs_own_geopackage(dem, huts):
    for _ in range(2):
        result = lines(
            dem, f"{huts}|layername=layer", f"ogr:dbname='{huts}' table=\"links\" (geom)"
        )
    assert result == f"{huts}|layername=links"
    assert_holds_the_lines(result, dem)
    assert QgsVectorLayer(f"{huts}|layername=layer").featureCount() == 4
    for source in (f"{huts}|layername=layer", QgsVectorLayer(str(huts))):
        with pytest.raises(QgsProcessingException, match="also an input"):
            lines(dem, source, f"ogr:dbname='{huts}' table=\"layer\" (geom)")


@pytest.mark.parametrize("suffix", ["kml", "gml", "sqlite"])
def test_a_format_that_only_qgis_writes(dem, huts, out, suffix):
    assert_holds_the_lines(lines(dem, huts, str(out / f"a.{suffix}")), dem)
    with pytest.raises(QgsProcessingException, match=r"exists|other layers"):
        lines(dem, huts, str(out / f"a.{suffix}"), OVERWRITE=suffix == "sqlite")


def loaded_by(tool, parameters, project):
    context = QgsProcessingContext()
    context.setProject(project)
    algorithm = QgsApplication.processingRegistry().algorithmById(f"terracast:{tool}")
    results, succeeded = algorithm.run(parameters, context, QgsProcessingFeedback())
    assert succeeded
    return results, context.layersToLoadOnCompletion()


@pytest.mark.parametrize("output", ["memory:", "TEMPORARY_OUTPUT", "{}/other.gpkg"])
def test_the_new_layer_is_the_one_that_is_loaded(dem, huts, tmp_path, project, output):
    gdal.VectorTranslate(tmp_path / "other.gpkg", huts).Close()
    parameters = {"INPUT": str(dem), "OBSERVERS": str(huts)}
    parameters["OUTPUT"] = QgsProcessingOutputLayerDefinition(output.format(tmp_path), project)
    results, layers = loaded_by("intervisibility", parameters, project)
    assert list(layers) == [results["OUTPUT"]]
    assert layers[results["OUTPUT"]].postProcessor()
    assert ("|layername=intervisibility" in results["OUTPUT"]) == output.endswith("gpkg")


def test_a_batchs_blank_output_is_not_loaded(dem, out, project):
    parameters = {"INPUT": str(dem), "ASPECT": QgsProcessingOutputLayerDefinition("", project)}
    parameters["OUTPUT"] = QgsProcessingOutputLayerDefinition(str(out / "a.tif"), project)
    assert list(loaded_by("slope_aspect", parameters, project)[1]) == [str(out / "a.tif")]


@pytest.fixture
def default_formats():
    keys = [f"qgis/configuration/default-output-{kind}-ext" for kind in ("vector", "raster")]

    def choose(*extensions):
        for key, extension in zip(keys, extensions, strict=True):
            QgsSettings().setValue(key, extension)

    yield choose
    for key in keys:
        QgsSettings().remove(key)


@pytest.mark.parametrize(("vector", "raster"), [("shp", "img"), ("kml", "png"), ("csv", "vrt")])
def test_the_users_default_formats(dem, huts, default_formats, vector, raster):
    default_formats(vector, raster)
    parameters = {"INPUT": str(dem), "POINTS": str(huts), "DIRECTIONS": 4}
    temporary = dict.fromkeys(["OUTPUT", "PROFILE"], "TEMPORARY_OUTPUT")
    results = processing.run("terracast:horizon", parameters | temporary)
    assert results["OUTPUT"].endswith(".img" if raster == "img" else ".tif")
    assert read(results["OUTPUT"]).shape[0] == 4
    assert QgsVectorLayer(results["PROFILE"]).featureCount() == 16
    result = lines(dem, huts, "TEMPORARY_OUTPUT")
    assert result.endswith(".shp" if vector == "shp" else ".gpkg")
    assert_holds_the_lines(result, dem)


def test_a_raster_with_credential_options(dem):
    layer = QgsRasterLayer(f"{dem}|credential:AWS_NO_SIGN_REQUEST=YES")
    result = processing.run(
        "terracast:slope_aspect", {"INPUT": layer, "OUTPUT": "TEMPORARY_OUTPUT"}
    )
    assert_same(read(result["OUTPUT"]), terracast.slope_aspect(dem)["output"].array)


def test_the_projects_datum_shift_places_points_and_layers(tmp_path, project):
    british, degrees = map(QgsCoordinateReferenceSystem, ("EPSG:27700", "EPSG:4326"))
    operations = QgsDatumTransform.operations(british, degrees)
    [chosen] = [each for each in operations if "OSGB36 to WGS 84 (4)" in each.name]
    shifts = project.transformContext()
    shifts.addCoordinateOperation(british, degrees, chosen.proj)
    project.setTransformContext(shifts)
    shown = QgsCoordinateTransform(degrees, british, shifts).transform(-2, 52.6)
    grid = (round(shown.x()) - 66, 1, 0, round(shown.y()) + 50, 0, -1)
    dem = write(tmp_path / "dem.tif", HILLS / 30, crs="EPSG:27700", transform=grid)
    expected = terracast.viewshed(dem, (shown.x(), shown.y()))["output"].array
    assert (expected != terracast.viewshed(dem, "-2,52.6 [EPSG:4326]")["output"].array).any()

    job = {"INPUT": str(dem), "OUTPUT": "TEMPORARY_OUTPUT"}
    results, _ = loaded_by("viewshed", job | {"OBSERVER": "-2,52.6 [EPSG:4326]"}, project)
    assert_same(read(results["OUTPUT"]), expected)
    layer = write_layer(tmp_path / "p.gpkg", [], [("POINT(-2 52.6)",)], "EPSG:4326", "EPSG:4326")
    for observers in (str(layer), QgsVectorLayer(str(layer))):
        results, _ = loaded_by("cumulative_viewshed", job | {"OBSERVERS": observers}, project)
        assert_same(read(results["OUTPUT"]), np.float32(expected))


def test_the_tables_of_another_database(dem, huts, out):
    path = out / "u.sqlite"
    gdal.VectorTranslate(path, huts, layerName="huts").Close()
    table = f"ogr:dbname='{path}' table=\"huts\" (geom)"
    with pytest.raises(QgsProcessingException, match="also an input"):
        lines(dem, f"{path}|layername=huts", table)
    with pytest.raises(QgsProcessingException, match="exists"):
        lines(dem, huts, table, OVERWRITE=False)
    assert QgsVectorLayer(f"{path}|layername=huts").featureCount() == 4


def test_a_kml_file_with_several_layers_stays(dem, huts, out):
    gdal.VectorTranslate(huts, huts, layerName="more", accessMode="update").Close()
    gdal.VectorTranslate(out / "m.kml", huts).Close()
    with pytest.raises(QgsProcessingException, match="other layers"):
        lines(dem, f"{huts}|layername=layer", str(out / "m.kml"))
