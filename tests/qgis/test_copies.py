"""Layers that only QGIS can reach: in its memory, or in a format that the engine lacks."""

import json
from pathlib import Path

import numpy as np
import processing
import pytest
from file_server import serving
from osgeo import gdal
from qgis.core import (
    QgsApplication,
    QgsAuthMethodConfig,
    QgsProcessingException,
    QgsRasterLayer,
    QgsRasterRange,
    QgsVectorLayer,
)

import split_jobs
from dems import HILLS, OBSERVER, assert_same, plain_verdicts, read, with_void, write
from qgis_runs import Log, run, verdicts
from terracast_qgis.engines import ENGINES

pytestmark = pytest.mark.usefixtures("application")


@pytest.fixture
def memory():
    yield "/vsimem/terracast"
    gdal.RmdirRecursive("/vsimem/terracast")


@pytest.fixture
def without(monkeypatch):
    """Starts an engine that lacks some drivers."""

    def start(drivers):
        ENGINES.close_idle()
        with monkeypatch.context() as patch:
            patch.setenv("GDAL_SKIP", drivers)
            with ENGINES.borrowed():
                pass

    yield start
    ENGINES.close_idle()


def count(dem, observers):
    job = {"INPUT": str(dem), "OBSERVERS": observers, "OUTPUT": "TEMPORARY_OUTPUT"}
    return read(processing.run("terracast:cumulative_viewshed", job)["OUTPUT"])


def test_a_dem_in_memory_keeps_its_unit_scale_and_the_layers_nodata(memory, tmp_path):
    path = write(tmp_path / "dem.tif", with_void(900) * 2, scale=(0.5, 0))
    with gdal.Translate(f"{memory}/dem.tif", str(path)) as copy:
        copy.GetRasterBand(1).SetUnitType("ft")
    layer = QgsRasterLayer(f"{memory}/dem.tif")
    layer.dataProvider().setUserNoDataValue(1, [QgsRasterRange(900, 900)])
    assert_same(verdicts(layer), plain_verdicts(with_void(np.nan), z_unit="foot"))


def test_a_mosaic_on_disk_of_tiles_in_memory(memory, dem, tmp_path):
    gdal.CopyFile(str(dem), f"{memory}/tile.tif")
    gdal.BuildVRT(str(tmp_path / "mosaic.vrt"), [f"{memory}/tile.tif"]).Close()
    assert_same(verdicts(tmp_path / "mosaic.vrt"), plain_verdicts())


def test_messages_name_the_layer_and_not_its_copy(memory, tmp_path):
    gdal.CopyFile(str(write(tmp_path / "dem.tif", with_void(-9999))), f"{memory}/dem.tif")
    log = Log()
    run(f"{memory}/dem.tif", feedback=log)
    assert f"'{memory}/dem.tif'" in log.warnings[0]


def test_a_result_in_memory_has_its_style_and_feeds_the_next_tool(memory, dem):
    job = {"INPUT": str(dem), "OUTPUT": f"{memory}/slope.tif"}
    slope = processing.run("terracast:slope_aspect", job)["OUTPUT"]
    assert slope == f"{memory}/slope.tif"
    assert sorted(gdal.ReadDir(memory)) == ["slope.qml", "slope.tif"]
    assert_same(verdicts(slope, Z_UNIT="metre"), plain_verdicts(read(slope)))
    with pytest.raises(QgsProcessingException, match="exists"):
        processing.run("terracast:slope_aspect", job | {"OVERWRITE": False})


def test_tables_in_memory(memory, dem):
    points = "x,y\n{},{}\n".format(*OBSERVER)
    gdal.FileFromMemBuffer(f"{memory}/points.csv", points)
    assert_same(count(dem, f"{memory}/points.csv"), plain_verdicts())
    job = {"INPUT": str(dem), "OBSERVERS": f"{memory}/points.csv", "OUTPUT": "TEMPORARY_OUTPUT"}
    areas = processing.run("terracast:cumulative_viewshed", job | {"AREAS": f"{memory}/a.gpkg"})
    assert QgsVectorLayer(areas["AREAS"]).featureCount() == 1


def test_formats_that_the_engine_lacks(without, tmp_path):
    dem = tmp_path / "dem.img"
    gdal.Translate(str(dem), str(write(tmp_path / "dem.tif", HILLS))).Close()
    points = tmp_path / "points.geojson"
    crs = {"type": "name", "properties": {"name": "EPSG:32633"}}
    points.write_text(json.dumps({"type": "Point", "coordinates": OBSERVER, "crs": crs}))
    without("HFA,GeoJSON")
    assert_same(count(dem, str(points)), plain_verdicts())


def test_a_tile_index_of_a_format_that_the_engine_lacks(without, dem, tmp_path):
    gdal.Translate(str(tmp_path / "tile.img"), str(dem)).Close()
    gdal.TileIndex(str(tmp_path / "all.gti.gpkg"), [str(tmp_path / "tile.img")], noData=-1).Close()
    without("HFA")
    assert_same(verdicts(tmp_path / "all.gti.gpkg"), plain_verdicts())


def test_open_options_leave_the_unit(dem):
    with gdal.Open(str(dem), gdal.GA_Update) as dataset:
        dataset.GetRasterBand(1).SetUnitType("ft")
    layer = QgsRasterLayer(f"{dem}|option:NUM_THREADS=2")
    assert_same(verdicts(layer), plain_verdicts(z_unit="foot"))


@pytest.mark.parametrize("how", ["options", "mosaic", "nested mosaic", "memory"])
def test_no_file_behind_a_copy_is_overwritten(how, memory, dem):
    gdal.CopyFile(str(dem), f"{memory}/dem.tif")
    gdal.BuildVRT(f"{memory}/inner.vrt", [str(dem)]).Close()
    gdal.BuildVRT(f"{memory}/outer.vrt", [f"{memory}/inner.vrt"]).Close()
    source, output = {
        "options": (f"{dem}|option:NUM_THREADS=2", dem),
        "mosaic": (f"{memory}/inner.vrt", dem),
        "nested mosaic": (f"{memory}/outer.vrt", dem),
        "memory": (f"{memory}/dem.tif", f"{memory}/dem.tif"),
    }[how]
    with pytest.raises(QgsProcessingException, match="is also an input"):
        run(QgsRasterLayer(source), OUTPUT=str(output))
    assert_same(read(output), HILLS)


@pytest.mark.parametrize("warped", [False, True])
def test_gaps_in_a_copied_mosaic_are_not_taken_for_ground(warped, memory, dem):
    west, south, east, north = QgsRasterLayer(str(dem)).extent().toRectF().getCoords()
    make, source = (gdal.Warp, str(dem)) if warped else (gdal.BuildVRT, [str(dem)])
    make(f"{memory}/wide.vrt", source, outputBounds=(west, south, east + 300, north)).Close()
    with pytest.raises(QgsProcessingException, match="would be read as 0"):
        run(f"{memory}/wide.vrt")


def test_no_secret_of_a_copied_raster_is_shown(without, tmp_path):
    gdal.Translate(
        str(tmp_path / "dem.img"), str(write(tmp_path / "a.tif", with_void(-9999)))
    ).Close()
    without("HFA")
    log = Log()
    with serving(tmp_path) as host:
        source = f"/vsicurl/http://me:SECRET@{host}/dem.img?sig=SECRET"
        result = run(QgsRasterLayer(source, "Terrain"), feedback=log)["OUTPUT"]
        with pytest.raises(QgsProcessingException, match=f"{host}/dem.img") as refusal:
            run(QgsRasterLayer(source, "Terrain"), BAND=3)
    assert f"{host}/dem.img" in log.warnings[0]
    assert "SECRET" not in repr([log.warnings, refusal.value, gdal.Info(result)])


def test_a_login_that_qgis_has_stored(tmp_path):
    write(tmp_path / "private.tif", with_void(-9999))
    login = QgsAuthMethodConfig("Basic")
    login.setName("Survey")
    login.setConfigMap({"username": "me", "password": "SECRET"})
    assert QgsApplication.authManager().setMasterPassword("master", True)
    _, login = QgsApplication.authManager().storeAuthenticationConfig(login)
    log = Log()
    with serving(tmp_path) as host:
        layer = QgsRasterLayer(f"/vsicurl/http://{host}/private.tif authcfg='{login.id()}'")
        result = run(layer, feedback=log)["OUTPUT"]
    assert_same(read(result), plain_verdicts(with_void(np.nan)))
    assert f"{host}/private.tif" in log.warnings[0]
    assert "SECRET" not in repr([log.warnings, gdal.Info(result)])


def test_a_run_on_a_copy_resumes(memory, mountains, tmp_path):
    gdal.CopyFile(str(mountains), f"{memory}/dem.tif")
    job = split_jobs.job_in(tmp_path / "job", "sky_view", mountains) | {"resume": True}
    job = {key.upper(): str(each) for key, each in (job | {"input": f"{memory}/dem.tif"}).items()}
    first, second, said = Log(), Log(), []
    first.progressChanged.connect(lambda percent: percent < 60 or first.cancel())
    with pytest.raises(QgsProcessingException, match="Cancelled"):
        processing.run("terracast:sky_view", job, feedback=first)
    second.pushInfo = said.append
    processing.run("terracast:sky_view", job, feedback=second)
    assert "were resumed" in "".join(said)
    assert list(Path(QgsApplication.qgisSettingsDirPath()).glob("cache/terracast/dem-*")) == []
