"""The provider inside PyQGIS."""

import numpy as np
import pytest
from pyproj import Transformer
from qgis.core import (
    Qgis,
    QgsApplication,
    QgsCoordinateReferenceSystem,
    QgsGeometry,
    QgsPointXY,
    QgsProcessingException,
    QgsProperty,
    QgsRasterLayer,
    QgsRasterRange,
    QgsRectangle,
    QgsReferencedPointXY,
)

import terracast
from dems import (
    HILLS,
    OBSERVER,
    OBSERVER_TEXT,
    assert_same,
    centre_of,
    cut_off,
    plain_verdicts,
    read,
    with_void,
    write,
)
from qgis_runs import Log, run, verdicts

pytestmark = pytest.mark.usefixtures("application")


def test_the_algorithm_mirrors_the_catalogue():
    algorithm = QgsApplication.processingRegistry().algorithmById("terracast:viewshed")
    tool = terracast.tools()["viewshed"]
    definitions = {each.name(): each for each in algorithm.parameterDefinitions()}
    assert list(definitions) == [key.upper() for key in tool.parameters]
    for key, parameter in tool.parameters.items():
        definition = definitions[key.upper()]
        assert definition.help() == parameter.help
        assert (
            bool(definition.flags() & Qgis.ProcessingParameterFlag.Advanced) == parameter.advanced
        )
    assert definitions["OVERWRITE"].defaultValue() is True
    assert definitions["MAX_DISTANCE"].defaultUnit() == Qgis.DistanceUnit.Meters
    assert not definitions["REQUIRED_HEIGHT"].createByDefault()
    assert algorithm.group() == "Visibility"
    assert tool.summary in algorithm.shortHelpString()
    assert algorithm.svgIconPath().endswith("terracast.svg")


def test_parameters_and_results(dem, out):
    (out / "seen.tif").write_text("an older file")
    results = run(
        dem,
        OBSERVER_HEIGHT=QgsProperty.fromExpression("10 * 2"),
        MAX_DISTANCE=1200,
        ALGORITHM="r2",
        CURVATURE=False,
        OUTPUT=str(out / "seen.tif"),
    )
    expected = plain_verdicts(
        observer_height=20, max_distance=1200, algorithm="r2", curvature=False
    )
    assert_same(read(out / "seen.tif"), expected)
    assert results["SEEN_CELLS"] == (expected == 1).sum()
    assert results["DEVICE"] == "cpu"
    assert results["SECONDS"].keys() == {"read", "compute", "write"}
    assert "REQUIRED_HEIGHT" not in results


def test_values_in_the_forms_of_qgis_own_tools(dem):
    seen = verdicts(dem, ALGORITHM=1, CREATION_OPTIONS="COMPRESS=LZW|TILED=NO")
    assert_same(seen, plain_verdicts(algorithm="r2"))


def test_every_way_to_give_a_point(dem):
    degrees = QgsCoordinateReferenceSystem("EPSG:4326")
    lon, lat = Transformer.from_crs(32633, 4326, always_xy=True).transform(*OBSERVER)
    for point in [
        OBSERVER_TEXT,  # In the DEM's CRS, and not in the project's.
        f"{OBSERVER_TEXT} [EPSG:32633]",
        f"{lon},{lat} [EPSG:4326]",
        f"{lon},{lat} []",
        "POINT({} {})".format(*OBSERVER),
        QgsPointXY(*OBSERVER),
        QgsGeometry.fromPointXY(QgsPointXY(*OBSERVER)),
        QgsReferencedPointXY(QgsPointXY(lon, lat), degrees),
    ]:
        assert_same(verdicts(dem, OBSERVER=point), plain_verdicts())


def test_every_way_to_give_an_extent(dem, tmp_path):
    corner = str(write(tmp_path / "corner.tif", HILLS[:20, :40]))
    sides = "498000,499200,5000900,5001500"
    rectangle = QgsRectangle(498000, 5000900, 499200, 5001500)
    for extent in [sides, f"{sides} [EPSG:32633]", rectangle, corner, QgsRasterLayer(corner)]:
        assert_same(verdicts(dem, EXTENT=extent), plain_verdicts()[:20, :40])


def test_a_layers_own_crs_and_nodata_are_passed_on(tmp_path):
    layer = QgsRasterLayer(str(write(tmp_path / "dem.tif", with_void(900), crs="EPSG:4326")))
    layer.setCrs(QgsCoordinateReferenceSystem("EPSG:32633"))
    layer.dataProvider().setUserNoDataValue(1, [QgsRasterRange(800, float("nan"))])
    assert_same(verdicts(layer), plain_verdicts(with_void(np.nan)))


def test_a_layers_vertical_crs_gives_the_unit_of_its_heights(tmp_path):
    path = write(tmp_path / "dem.tif", HILLS)
    layer = QgsRasterLayer(str(path))
    layer.setVerticalCrs(QgsCoordinateReferenceSystem("EPSG:6360"))
    assert_same(verdicts(layer), plain_verdicts(z_unit="us_foot"))
    assert (verdicts(layer) != plain_verdicts()).any()


def test_a_layers_nodata_is_in_the_scaled_values_that_qgis_shows(tmp_path):
    layer = QgsRasterLayer(str(write(tmp_path / "dem.tif", with_void(900) * 2, scale=(0.5, 0))))
    layer.dataProvider().setUserNoDataValue(1, [QgsRasterRange(900, 900)])
    assert layer.dataProvider().block(1, layer.extent(), 133, 101).isNoData(50, 72)
    assert_same(verdicts(layer), plain_verdicts(with_void(np.nan)))


def test_a_nodata_tag_that_is_switched_off(tmp_path):
    layer = QgsRasterLayer(str(write(tmp_path / "dem.tif", with_void(0), nodata=0)))
    layer.dataProvider().setUseSourceNoDataValue(1, False)
    assert_same(verdicts(layer), plain_verdicts(with_void(0)))


def test_a_layer_that_gdal_cannot_open(dem):
    uri = (
        "?crs=EPSG:32633&extent=498000,4998470,501990,5001500&width=133&height=101"
        f'&formula="dem@1" * 2&dem:uri={dem}&dem:provider=gdal'
    )
    layer = QgsRasterLayer(uri, "doubled", "virtualraster")
    assert_same(verdicts(layer), plain_verdicts(2 * HILLS))


def test_map_tiles_are_refused(tmp_path):
    tiles = QgsRasterLayer(
        f"type=xyz&url=file://{tmp_path}/{{z}}/{{x}}/{{y}}.png", "Streets", "wms"
    )
    with pytest.raises(QgsProcessingException, match="'Streets' is a map service"):
        run(tiles)


def test_warnings_name_the_dialogs_fields(tmp_path):
    log = Log()
    run(write(tmp_path / "dem.tif", with_void(-9999)), feedback=log)
    assert log.warnings[0].endswith('set "Further nodata values" (NODATA) to -9999.')


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"OBSERVER": "0,0"}, "outside the DEM"),
        ({"OBSERVER": "{},{}".format(*centre_of(72, 50))}, "on nodata"),
        ({"OBSERVER": "1,2 [EPSG:0]"}, "not the CRS"),
        ({"OBSERVER": None}, r"\(OBSERVER\) is required"),
        ({"OBSERVER_HEIGHT": float("nan")}, r"\(OBSERVER_HEIGHT\) must be from 0"),
        ({"OBSERVER_HEIGHT": "tall"}, "must be a number"),
        ({"OBSERVER_HIEGHT": 2}, "Did you mean OBSERVER_HEIGHT"),
        ({"MAX_DISTANCE": QgsProperty.fromExpression("5 +*")}, "MAX_DISTANCE: the expression"),
        ({"OBSERVER_HEIGHT": QgsProperty.fromField("mast")}, "mast.* has no value"),
        ({"OBSERVER": "MULTIPOINT((499000 5000000),(501000 5000000))"}, "must be x,y"),
        ({"CURVATURE": "off"}, "true or false"),
        ({"DEVICE": "cuda:77"}, "GPU cannot be used"),
    ],
)
def test_bad_input_names_its_cause(tmp_path, out, parameters, message):
    dem = write(tmp_path / "dem.tif", with_void(-1), nodata=-1)
    with pytest.raises(QgsProcessingException, match=message):
        run(dem, OUTPUT=str(out / "seen.tif"), **parameters)
    assert list(out.iterdir()) == []


@pytest.mark.parametrize("keep", [0.002, 0.6])
def test_a_cut_off_file(dem, keep):
    with pytest.raises(QgsProcessingException, match="cut off"):
        run(cut_off(dem, keep))


def test_progress_and_cancel(slow_job, out):
    log = Log()
    log.progressChanged.connect(lambda percent: percent > 20 and log.cancel())
    parameters = {key.upper(): value for key, value in slow_job.items()}
    with pytest.raises(QgsProcessingException, match="Cancelled"):
        run(slow_job["input"], feedback=log, OUTPUT=str(out / "seen.tif"), **parameters)
    assert 20 < log.progress() < 80
    assert list(out.iterdir()) == []


def test_a_file_opened_later_has_its_style(dem, out):
    run(dem, OUTPUT=str(out / "seen.tif"), SOURCE_HEIGHT=str(out / "source.tif"))
    seen, source = (QgsRasterLayer(str(out / name)) for name in ("seen.tif", "source.tif"))
    assert [label for label, _ in seen.legendSymbologyItems()] == ["Seen", "Hidden"]
    assert source.legendSymbologyItems()[-1][0] == "over 500 m"
