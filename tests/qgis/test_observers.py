"""Layers of observers as QGIS holds them."""

import processing
import pytest
from osgeo import gdal
from qgis.core import (
    QgsProcessingException,
    QgsProcessingFeatureSourceDefinition,
    QgsProject,
    QgsVectorLayer,
)

from airports import read_features
from dems import UTM
from observers import table_of

pytestmark = pytest.mark.usefixtures("application")


@pytest.fixture
def masts(tmp_path):
    table = table_of(tmp_path / "masts.csv", geom=["lattice"] * 8, mast=[*range(7), "tall"])
    text = gdal.OpenEx(str(table), open_options=["X_POSSIBLE_NAMES=x", "Y_POSSIBLE_NAMES=y"])
    gdal.VectorTranslate(tmp_path / "masts.shp", text, dstSRS=UTM, reproject=False)
    yield QgsProject.instance().addMapLayer(QgsVectorLayer(str(tmp_path / "masts.shp"), "masts"))
    QgsProject.instance().clear()


def test_a_selection_keeps_its_features_ids(dem, masts, out):
    parameters = {"INPUT": str(dem), "OBSERVER_HEIGHT_FIELD": "mast", "AREAS": str(out / "a.gpkg")}
    parameters["OBSERVERS"] = QgsProcessingFeatureSourceDefinition(masts.id(), True)
    parameters["OUTPUT"] = "TEMPORARY_OUTPUT"
    masts.selectByIds([0, 4])
    processing.run("terracast:cumulative_viewshed", parameters)
    rows = read_features(out / "a.gpkg")
    assert [(row["feature"], row["name"]) for row in rows] == [(0, "P1"), (4, "P5")]
    masts.selectByIds([2, 7])
    with pytest.raises(QgsProcessingException, match=r"'masts', row 7 \(P8\).*'tall'"):
        processing.run("terracast:cumulative_viewshed", parameters)


@pytest.mark.parametrize("selected", [False, True])
def test_an_output_does_not_replace_the_file_of_an_input_layer(dem, masts, selected):
    masts.selectAll()
    source = QgsProcessingFeatureSourceDefinition(masts.id(), True) if selected else masts.id()
    parameters = {"INPUT": str(dem), "CANDIDATES": source, "OUTPUT": masts.source()}
    with pytest.raises(QgsProcessingException, match="is also an input"):
        processing.run("terracast:site_observers", parameters)
    assert len(read_features(masts.source())) == 8
