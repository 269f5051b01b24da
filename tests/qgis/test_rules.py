"""What the rule tools and focal statistics need of QGIS: ordered layers, lines and lists."""

import subprocess

import numpy as np
import processing
import pytest
from osgeo import gdal
from qgis.core import (
    QgsProcessingContext,
    QgsProcessingException,
    QgsProject,
    QgsRasterLayer,
    QgsRasterRange,
)
from qgis.PyQt.QtCore import QSize

import terracast
from dems import HILLS, read, write

pytestmark = pytest.mark.usefixtures("application")


def run(tool, project=None, **parameters):
    context = QgsProcessingContext()
    context.setProject(project)
    parameters["OUTPUT"] = "TEMPORARY_OUTPUT"
    return processing.run(f"terracast:{tool}", parameters, context=context)


@pytest.fixture
def levels(tmp_path):
    """Rasters of ones, twos and threes, whose names sort the other way."""
    return [
        str(write(tmp_path / f"{name}.tif", np.full((4, 5), value, np.float32)))
        for value, name in enumerate("zyx", 1)
    ]


def test_layers_ids_and_files_are_named_in_their_order(levels):
    project = QgsProject()
    second = project.addMapLayer(QgsRasterLayer(levels[1], "twos"))
    inputs = [QgsRasterLayer(levels[0]), second.id(), levels[2]]
    lines = "tens = 100 * a + 10 * b\r\ntens + c  # größer"
    results = run("map_algebra", project, INPUTS=inputs, EXPRESSION=lines)
    assert (read(results["OUTPUT"]) == 123).all()


def test_a_missing_raster_does_not_rename_the_later_ones(levels):
    with pytest.raises(QgsProcessingException, match=r"gone\.tif"):
        run("map_algebra", INPUTS=["gone.tif", *levels], EXPRESSION="a + b")


def test_each_layer_keeps_its_own_nodata(levels):
    layers = [QgsRasterLayer(path) for path in levels[:2]]
    layers[0].dataProvider().setUserNoDataValue(1, [QgsRasterRange(2, 2)])
    assert (read(run("map_algebra", INPUTS=layers, EXPRESSION="a + b")["OUTPUT"]) == 3).all()


def test_one_bands_nodata_is_not_applied_to_another(tmp_path):
    with gdal.Translate(tmp_path / "two.tif", write(tmp_path / "one.tif", HILLS), bandList=[1, 1]):
        pass
    layer = QgsRasterLayer(str(tmp_path / "two.tif"))
    layer.dataProvider().setUserNoDataValue(1, [QgsRasterRange(-1e9, 1e9)])
    with pytest.raises(QgsProcessingException, match="different additional nodata"):
        run("map_algebra", INPUTS=[layer], EXPRESSION="a@2")


def test_two_unlike_layers_of_one_file_are_not_mixed_up(levels):
    project = QgsProject()
    masked, _ = project.addMapLayers([QgsRasterLayer(levels[0], name) for name in ("m", "p")])
    masked.dataProvider().setUserNoDataValue(1, [QgsRasterRange(1, 1)])
    with pytest.raises(QgsProcessingException, match="cannot tell them apart"):
        run("map_algebra", project, INPUTS=levels[:1], EXPRESSION="a")


@pytest.mark.parametrize(
    ("options", "renderer"),
    [
        ("-b 1", "paletted"),
        ("-expand rgb", "multibandcolor"),
        ("-expand gray", "singlebandpseudocolor"),
    ],
)
def test_a_focal_result_is_styled_like_its_input(options, renderer, tmp_path):
    with gdal.Open(write(tmp_path / "cover.tif", np.tri(9, dtype="u1")), gdal.GA_Update) as cover:
        palette = gdal.ColorTable()
        palette.CreateColorRamp(0, (0, 0, 0), 1, (99, 99, 99))
        cover.GetRasterBand(1).SetColorTable(palette)
        gdal.Translate(tmp_path / "in.tif", cover, options=options).Close()
    results = run("focal_statistics", INPUT=str(tmp_path / "in.tif"), STATISTICS=["majority"])
    layer = QgsRasterLayer(results["OUTPUT"])
    assert layer.renderer().type() == renderer
    picture = layer.previewAsImage(QSize(9, 9))
    assert picture.pixel(0, 8) != picture.pixel(8, 0)


def test_a_mistake_is_shown_with_its_place(levels):
    with pytest.raises(QgsProcessingException, match=r"line 2, column 5.*Did you mean sqrt"):
        run("map_algebra", INPUTS=levels[:1], EXPRESSION="v = a\n1 + sqr(v)")


def test_an_example_runs_with_no_input_and_its_snapshots_play():
    results = run("automaton", EXAMPLE="heat", COLS=40, STEPS=6, SNAPSHOTS="TEMPORARY_OUTPUT")
    expected = terracast.automaton(example="heat", cols=40, steps=6)["output"].array
    np.testing.assert_array_equal(read(results["OUTPUT"]), expected)
    layer = QgsRasterLayer(results["SNAPSHOTS"])
    assert len(layer.temporalProperties().fixedRangePerBand()) == layer.bandCount() == 7


def test_statistics_are_ticked_or_typed(tmp_path, qgis_environment):
    dem, typed = write(tmp_path / "dem.tif", HILLS), tmp_path / "typed.tif"
    expected = terracast.focal_statistics(dem, statistics=["min", "median"])["output"].array
    ticked = run("focal_statistics", INPUT=str(dem), STATISTICS=["min", "median"])
    np.testing.assert_array_equal(read(ticked["OUTPUT"]), expected)
    words = [f"INPUT={dem}", "STATISTICS=min,median", f"OUTPUT={typed}"]
    command = ["qgis_process", "run", "terracast:focal_statistics", "--", *words]
    subprocess.run(command, env=qgis_environment, check=True)
    np.testing.assert_array_equal(read(typed), expected)
