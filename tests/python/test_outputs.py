"""What is written, and that nothing is left or lost when a run fails."""

import subprocess
import xml.etree.ElementTree as ET
import zipfile

import numpy as np
import pytest
from osgeo import gdal, ogr

import terracast
from dems import (
    HILLS,
    OBSERVER,
    OBSERVER_TEXT,
    TRANSFORM,
    assert_same,
    plain_heights,
    plain_verdicts,
    read,
    run_with_room,
    write,
)
from terracast import InputError, InputWarning


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize("max_distance", [None, 500])
def test_a_result_describes_itself(dem, out, max_distance):
    outputs = {"output": out / "seen.tif", "required_height": out / "need.tif"}
    terracast.viewshed(dem, OBSERVER, target_height=3, max_distance=max_distance, **outputs)
    assert names_in(out) == ["need.qml", "need.tif", "seen.qml", "seen.tif"]
    assert ET.parse(out / "seen.qml").find(".//rasterrenderer").get("type") == "paletted"

    with gdal.Open(str(dem)) as source, gdal.Open(str(out / "need.tif")) as result:
        band = result.GetRasterBand(1)
        assert result.GetGeoTransform() == source.GetGeoTransform()
        assert result.GetProjection() == source.GetProjection()
        assert (band.GetUnitType(), band.GetDescription()) == ("m", "Required height")
        assert np.isnan(band.GetNoDataValue())
        assert band.GetBlockSize() == [256, 256]
        assert result.GetMetadataItem("COMPRESSION", "IMAGE_STRUCTURE") == "DEFLATE"
        metadata = result.GetMetadata()
    assert metadata["TERRACAST_VERSION"] == terracast.__version__
    assert metadata["TERRACAST_METADATA_VERSION"] == "1"
    assert metadata["TERRACAST_TOOL"] == "viewshed"
    assert metadata["TERRACAST_TARGET_HEIGHT"] == "3"
    assert_same(read(out / "need.tif"), plain_heights(max_distance=max_distance))


@pytest.mark.parametrize(
    ("asked", "block"), [(None, [512, 512]), ("BLOCKXSIZE=128,BLOCKYSIZE=64", [128, 64])]
)
def test_a_large_result_has_larger_blocks_unless_others_are_asked_for(tmp_path, asked, block):
    large = write(tmp_path / "large.tif", np.resize(HILLS, (4097, 4097)))
    job = {"input": large, "observer": OBSERVER, "max_distance": 900}
    terracast.viewshed(**job, output=tmp_path / "seen.tif", creation_options=asked)
    with gdal.Open(str(tmp_path / "seen.tif")) as result:
        assert result.GetRasterBand(1).GetBlockSize() == block
    assert_same(read(tmp_path / "seen.tif"), terracast.viewshed(**job)["output"].array)


def test_the_metadata_is_enough_to_run_it_again(dem, out):
    settings = {"azimuth_end": 200, "curvature": False, "algorithm": "r2", "nodata": "-5:0"}
    terracast.viewshed(dem, OBSERVER, output=out / "first.tif", **settings)
    metadata = gdal.Info(str(out / "first.tif"), format="json")["metadata"][""]
    keys = terracast.tools()["viewshed"].parameters
    arguments = {key: metadata.get(f"TERRACAST_{key.upper()}") for key in keys}
    again = terracast.run("viewshed", arguments | {"output": True})["output"]
    assert_same(again.array, read(out / "first.tif"))


@pytest.mark.parametrize(
    ("name", "format_name"),
    [
        ("a.asc", "AAIGrid"),
        ("a.img", "HFA"),
        ("a.nc", "netCDF"),
        ("a.png", "PNG"),
        ("é 山.TIF", "GTiff"),
    ],
)
def test_the_format_follows_the_name(dem, out, name, format_name):
    terracast.viewshed(dem, OBSERVER, max_distance=900, output=out / name)
    assert gdal.Info(str(out / name), format="json")["driverShortName"] == format_name
    assert_same(read(out / name), plain_verdicts(max_distance=900))
    assert not [name for name in names_in(out) if name.startswith(".")]


@pytest.mark.parametrize("name", ["need.gpkg", "need.asc", "need.img", "need.nc"])
def test_heights_in_other_formats_have_a_plain_nodata_value(dem, out, name):
    terracast.viewshed(dem, OBSERVER, max_distance=900, required_height=out / name)
    assert gdal.Info(str(out / name), format="json")["bands"][0]["noDataValue"] == -9999
    assert_same(read(out / name), np.nan_to_num(plain_heights(max_distance=900), nan=-9999))


def test_an_input_of_the_same_stem_is_not_restyled(dem, tmp_path):
    with pytest.warns(InputWarning, match="no style beside it"):
        terracast.viewshed(dem, OBSERVER, output=tmp_path / "dem.img")
    assert not (tmp_path / "dem.qml").exists()


def test_a_prj_is_replaced_only_if_no_other_layer_shares_it(dem, out):
    options = {"output": out / "site.asc", "overwrite": True}
    terracast.viewshed(dem, OBSERVER, **options)
    terracast.viewshed(dem, OBSERVER, crs="EPSG:25833", **options)
    with ogr.GetDriverByName("ESRI Shapefile").CreateDataSource(str(out / "site.shp")) as shapes:
        shapes.CreateLayer("site")
    with pytest.raises(InputError, match=r"would replace .*site\.prj"):
        terracast.viewshed(dem, OBSERVER, **options)
    assert "ETRS" in (out / "site.prj").read_text()


@pytest.mark.parametrize(("raster", "points"), [("a.tif", "a.shp"), ("a.bil", "a.gpkg")])
def test_outputs_of_one_stem_are_replaced_together(dem, out, raster, points):
    write(out / "a.img", HILLS)
    for height in (2, 20):
        job = {"input": dem, "candidates": [OBSERVER], "observer_height": height, "overwrite": True}
        job |= {"coverage": out / raster, "output": out / points}
        terracast.run("site_observers", job, warn=print)
    assert (read(out / raster) == plain_verdicts(observer_height=20)).all()


def test_a_text_grid_that_lacks_its_last_digit_is_not_kept(dem, out):
    command = ["terracast", "slope-aspect", "--input", dem, "--output", out / "a.xyz"]
    subprocess.run(command, check=True)
    whole = (out / "a.xyz").read_bytes()
    assert run_with_room(len(whole) - 2, [*command, "--overwrite"]).returncode == 1
    assert (out / "a.xyz").read_bytes() == whole


def test_creation_options(dem, out):
    terracast.viewshed(dem, OBSERVER, output=out / "a.tif", creation_options={"COMPRESS": "LZW"})
    assert "COMPRESSION=LZW" in gdal.Info(str(out / "a.tif"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"output": "seen.jpg"}, "would change the result's values"),
        ({"output": "seen.tif", "creation_options": "COMPRESS=JPEG"}, "would change"),
        ({"output": "seen.tif", "creation_options": "COMPRES=LZW"}, "`creation_options`.*COMPRES"),
        ({"output": "seen.tif", "required_height": "need.png"}, "need.png.*Float32"),
        ({"output": "seen.vrt"}, "raster format"),
        ({"output": "seen.shp"}, "raster format"),
        ({"output": "seen"}, "raster format"),
        ({"output": "nowhere/seen.tif"}, "folder that does not exist"),
        ({"output": "."}, "is a folder"),
        ({"output": "/proc/seen.tif"}, "cannot be written"),
        ({"output": "a.tif", "source_height": "./a.tif"}, "the same file"),
        ({"output": "a.tif", "source_height": "a.img"}, "share one style"),
        ({"output": "a.tif", "source_height": "b.kmz"}, "b.kmz"),
        ({"output": "../dem.tif", "overwrite": True}, "also an input"),
    ],
)
def test_bad_outputs_are_refused(dem, out, monkeypatch, arguments, message):
    monkeypatch.chdir(out)
    with pytest.raises(InputError, match=message):
        terracast.viewshed(dem, OBSERVER, **arguments)
    assert names_in(out) == []
    assert_same(read(dem), HILLS)


@pytest.mark.parametrize("name", ["seen.tif", "seen.asc"])
def test_an_archive_is_neither_made_nor_changed(dem, out, name):
    with zipfile.ZipFile(out / "old.zip", "w") as archive:
        archive.writestr("notes.txt", "Keep me.")
    before = (out / "old.zip").read_bytes()
    for archive in ["new.zip", "old.zip"]:
        with pytest.raises(InputError, match="is in an archive"):
            terracast.viewshed(dem, OBSERVER, output=f"/vsizip/{out / archive}/{name}")
    assert names_in(out) == ["old.zip"]
    assert (out / "old.zip").read_bytes() == before


def test_an_input_is_known_behind_a_link_or_a_mosaic(dem, tmp_path):
    (tmp_path / "link.tif").symlink_to(dem)
    gdal.BuildVRT(str(tmp_path / "inner.vrt"), [str(dem)]).Close()
    gdal.BuildVRT(str(tmp_path / "outer.vrt"), [str(tmp_path / "inner.vrt")]).Close()
    gdal.TileIndex(str(tmp_path / "tiles.gti.gpkg"), [str(dem)]).Close()
    for source in ["link.tif", "inner.vrt", "outer.vrt", "tiles.gti.gpkg"]:
        with pytest.raises(InputError, match="also an input"):
            terracast.viewshed(tmp_path / source, OBSERVER, output=dem, overwrite=True)


def test_an_older_file_is_replaced_only_when_asked(dem, out):
    path = write(out / "seen.tif", HILLS)
    gdal.Info(str(path), stats=True)
    with pytest.raises(InputError, match=r"exists.*`overwrite`"):
        terracast.viewshed(dem, OBSERVER, output=path)
    assert names_in(out) == ["seen.tif", "seen.tif.aux.xml"]
    terracast.viewshed(dem, OBSERVER, output=path, overwrite=True)
    assert names_in(out) == ["seen.qml", "seen.tif"]
    assert_same(read(path), plain_verdicts())


def test_a_geopackage_with_other_layers_is_not_replaced(dem, out):
    with ogr.GetDriverByName("GPKG").CreateDataSource(str(out / "project.gpkg")) as package:
        package.CreateLayer("roads")
    with pytest.raises(InputError, match="other layers"):
        terracast.viewshed(dem, OBSERVER, output=out / "project.gpkg", overwrite=True)


def test_another_files_companions_survive(out):
    source = write(out / "site.bil", HILLS, format="EHdr")
    (out / "site.qml").write_text("the DEM's style")
    with pytest.warns(InputWarning, match="did not write"):
        terracast.viewshed(source, OBSERVER, output=out / "site.tif")
    with pytest.warns(InputWarning, match="did not write"):
        terracast.viewshed(source, OBSERVER, output=out / "site.tif", overwrite=True)
    assert (out / "site.qml").read_text() == "the DEM's style"
    (out / "site.qml").unlink()
    job = {"input": source, "observer": OBSERVER, "crs": "EPSG:25833"}
    with pytest.raises(InputError, match=r"would replace .*site\.prj"):
        terracast.run("viewshed", job | {"output": out / "site.asc"}, warn=print)


def test_a_cancel_at_any_report_leaves_the_older_files(dem, out):
    outputs = {"output": out / "a.tif", "required_height": out / "b.tif", "overwrite": True}
    shares = []
    terracast.viewshed(dem, OBSERVER, progress=shares.append, **outputs)
    before = {path: path.read_bytes() for path in out.iterdir()}
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)

    for limit in (0, 0.2, 0.8, 1):
        with pytest.raises(terracast.Cancelled):
            terracast.viewshed(
                dem,
                OBSERVER,
                observer_height=50,
                progress=lambda share, at=limit: share < at,
                **outputs,
            )
        assert {path: path.read_bytes() for path in out.iterdir()} == before


@pytest.mark.parametrize("threads", ["1", "2"])
@pytest.mark.parametrize("room", [5_000, 10_000, 40_000])
def test_a_full_disk_leaves_no_file_and_harms_none(dem, out, room, threads):
    (out / "need.tif").write_text("older")
    command = ["terracast", "viewshed", "--input", dem, "--observer", OBSERVER_TEXT, "--overwrite"]
    command += ["--output", out / "seen.tif", "--required-height", out / "need.tif"]
    command += ["--threads", threads]
    answer = run_with_room(room, command)
    assert answer.returncode == 1
    assert "need.tif' failed" in answer.stderr
    assert names_in(out) == ["need.tif"]
    assert (out / "need.tif").read_text() == "older"


@pytest.mark.parametrize(
    ("key", "name"),
    [
        ("output", "h.tif"),
        ("plot", "h.svg"),
        *(("profile", f"h.{x}") for x in ("csv", "gpkg", "xlsx", "ods")),
    ],
)
def test_a_disk_that_fills_among_bands_or_rows_or_at_their_end(dem, out, key, name):
    command = ["terracast", "horizon", "--input", dem, f"--{key}", out / name, "--overwrite"]
    command += [] if key == "output" else ["--points", OBSERVER_TEXT]
    subprocess.run(command, check=True, capture_output=True)
    before = {path: path.read_bytes() for path in out.iterdir()}
    size = len(before[out / name])
    for room in (size // 2, size - 8):
        answer = run_with_room(room, command)
        assert answer.returncode == 1, room
        assert f"{name}' failed" in answer.stderr
        assert {path: path.read_bytes() for path in out.iterdir()} == before


def test_crop_cuts_to_the_range_on_the_same_cells(dem):
    cropped = terracast.viewshed(dem, OBSERVER, max_distance=310, crop=True)["output"]
    assert cropped.transform == (TRANSFORM[0] + 74 * 30, 30, 0, TRANSFORM[3] - 42 * 30, 0, -30)
    assert_same(cropped.array, plain_verdicts(max_distance=310)[42:63, 74:95])
    assert (cropped.array != 255).sum() == (plain_verdicts(max_distance=310) != 255).sum()
