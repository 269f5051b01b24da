"""Damage that GDAL reads past is an error, and what a raster leaves unknown is nodata."""

import random
import subprocess
import zipfile

import numpy as np
import pytest
from osgeo import gdal

import terracast
from airports import write_layer
from dems import (
    HILLS,
    OBSERVER,
    TRANSFORM,
    UTM,
    assert_same,
    cut_off,
    heights_from,
    plain_heights,
    with_void,
    write,
)
from terracast import InputError, InputWarning

ROUGH = np.random.default_rng(1).uniform(100, 900, (600, 600)).astype(np.float32)


def slopes(dem, **options):
    return terracast.slope_aspect(dem, **options)["output"].array


def vrt_of(path, *sources):
    gdal.BuildVRT(str(path), [str(source) for source in sources]).Close()
    return path


def overwritten(path, start, new):
    content = bytearray(path.read_bytes())
    content[start : start + len(new)] = new
    path.write_bytes(content)
    return path


@pytest.mark.parametrize("depth", [1, 2])
@pytest.mark.parametrize(
    ("name", "driver"), [("d.nc", "netCDF"), ("d.dat", "ENVI"), ("d.asc", "AAIGrid")]
)
def test_a_cut_off_source_behind_a_vrt(tmp_path, name, driver, depth):
    source = mosaic = write(tmp_path / name, HILLS, format=driver)
    for level in range(depth):
        mosaic = vrt_of(tmp_path / f"{level}.vrt", mosaic)
    assert_same(heights_from(mosaic), plain_heights())
    cut_off(source)
    with pytest.raises(InputError, match=rf"{name}', a source of .* cut off or damaged"):
        slopes(mosaic)


def test_a_damaged_tile_far_from_the_job_is_not_read(tmp_path):
    far = (TRANSFORM[0] + 30_000, *TRANSFORM[1:])
    tiles = write(tmp_path / "a.nc", HILLS), write(tmp_path / "b.nc", HILLS, transform=far)
    mosaic = vrt_of(tmp_path / "m.vrt", *tiles)
    cut_off(tiles[1])
    near = {"max_distance": 600, "crop": True}
    assert_same(heights_from(mosaic, **near), plain_heights(**near))


@pytest.mark.parametrize(
    "damage",
    [
        lambda whole: whole[: len(whole) // 2].ljust(len(whole), b"\0"),
        lambda whole: whole[:-5],
        lambda whole: whole[:-40_000] + bytes(8192) + whole[-40_000 + 8192 :],
    ],
)
def test_a_damaged_geopackage_raster(tmp_path, damage):
    path = write(tmp_path / "d.gpkg", ROUGH)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match="damaged"):
        slopes(path)


def test_a_damaged_geopackage_of_points(dem, tmp_path):
    rows = [("POINT({} {})".format(*OBSERVER), "x" * 50)] * 3000
    path = write_layer(tmp_path / "p.gpkg", ["name"], rows, UTM, UTM)
    path.write_bytes(path.read_bytes()[:-5])
    with pytest.raises(InputError, match="damaged"):
        terracast.cumulative_viewshed(dem, path)


@pytest.mark.parametrize("driver", ["AAIGrid", "GSAG"])
@pytest.mark.parametrize(
    ("word", "message"),
    [
        ("", "it has 13432 values"),
        ("1 2", "it has 13434"),
        *((each, "is no number") for each in ("NA", "******", "12x")),
    ],
)
def test_an_ascii_grid_with_a_bad_value(tmp_path, driver, word, message):
    path = write(tmp_path / "d.asc", HILLS, format=driver)
    assert_same(heights_from(path, crs=UTM), plain_heights())
    lines = path.read_text().splitlines()
    lines[20] = " ".join([word, *lines[20].split()[1:]])
    path.write_text("\n".join(lines) + "\n")
    with pytest.raises(InputError, match=message):
        slopes(path, crs=UTM)


@pytest.mark.parametrize("in_a_vrt", [False, True])
@pytest.mark.parametrize("options", [["TILED=YES"], ["PREDICTOR=2"]])
def test_every_flipped_bit_of_a_deflate_geotiff_is_noticed(tmp_path, options, in_a_vrt):
    heights = np.tile(HILLS, (3, 3)).astype(np.int16)
    path = write(tmp_path / "d.tif", heights, creationOptions=["COMPRESS=DEFLATE", *options])
    source = vrt_of(tmp_path / "d.vrt", path) if in_a_vrt else path
    whole, right, dice, refused = path.read_bytes(), slopes(source), random.Random(1), 0
    for _ in range(25):
        place = dice.randrange(2000, len(whole))
        path.write_bytes(whole)
        overwritten(path, place, bytes([whole[place] ^ 1 << dice.randrange(8)]))
        try:
            assert_same(slopes(source), right)
        except InputError:
            refused += 1
    assert refused >= 20


def test_a_deflate_geotiff_of_one_strip(tmp_path):
    heights = np.tile(HILLS, (30, 1)).astype(np.uint8)
    path = write(
        tmp_path / "d.tif", heights, creationOptions=["COMPRESS=DEFLATE", "BLOCKYSIZE=3030"]
    )
    assert_same(slopes(path), slopes(terracast.Raster(heights, TRANSFORM, UTM)))


@pytest.mark.parametrize("inner", ["", "/d.tif"])
def test_a_flipped_bit_in_a_zip_file(tmp_path, inner):
    with zipfile.ZipFile(tmp_path / "d.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(write(tmp_path / "d.tif", ROUGH), "d.tif")
    path = tmp_path / "d.zip"
    source = f"/vsizip/{path}{inner}" if inner else path
    assert_same(slopes(source), slopes(tmp_path / "d.tif"))
    overwritten(path, 200_000, bytes([path.read_bytes()[200_000] ^ 1]))
    with pytest.raises(InputError, match="damaged"):
        slopes(source)


@pytest.mark.parametrize("place", [0.5, 0.99])
def test_nul_bytes_in_a_table(dem, tmp_path, place):
    text = ("x,y\n" + "{},{}\n".format(*OBSERVER) * 300).encode()
    (tmp_path / "p.csv").write_bytes(text[: int(place * len(text))].ljust(len(text), b"\0"))
    with pytest.raises(InputError, match=r"line \d+ has a NUL byte"):
        terracast.cumulative_viewshed(dem, tmp_path / "p.csv")


def tiles_around_a_gap(folder, dtype):
    """Three of HILLS's four quarters, one with a lake at 0 m."""
    heights = HILLS.astype(dtype)
    heights[10:20, 10:20] = 0
    tiles = []
    for rows, cols in [((0, 50), (0, 60)), ((0, 50), (60, 133)), ((50, 101), (60, 133))]:
        corner = (TRANSFORM[0] + 30 * cols[0], 30, 0, TRANSFORM[3] - 30 * rows[0], 0, -30)
        part = heights[slice(*rows), slice(*cols)].copy()
        tiles.append(write(folder / f"{len(tiles)}.tif", part, transform=corner))
    expected = heights.astype(np.float32)
    expected[50:, :60] = np.nan
    return tiles, expected


@pytest.mark.parametrize("dtype", [np.int16, np.float32])
@pytest.mark.parametrize("kind", ["vrt", "nested", "warped", "index"])
def test_a_mosaics_gap_is_nodata_and_its_zeros_are_ground(tmp_path, kind, dtype):
    tiles, expected = tiles_around_a_gap(tmp_path, dtype)
    mosaic = vrt_of(tmp_path / "m.vrt", *tiles)
    if kind == "nested":
        mosaic = vrt_of(tmp_path / "outer.vrt", mosaic)
    elif kind == "warped":
        gdal.Warp(str(tmp_path / "w.vrt"), str(mosaic), format="VRT").Close()
        mosaic = tmp_path / "w.vrt"
    elif kind == "index":
        mosaic = tmp_path / "i.gti.gpkg"
        subprocess.run(["gdaltindex", mosaic, *tiles], check=True, capture_output=True)
    assert_same(heights_from(mosaic), plain_heights(expected))


def test_the_gap_of_a_stored_pipeline(tmp_path):
    tiles, expected = tiles_around_a_gap(tmp_path, np.int16)
    mosaic = tmp_path / "m.gdalg.json"
    subprocess.run(["gdal", "raster", "mosaic", *tiles, mosaic], check=True, capture_output=True)
    assert_same(heights_from(mosaic), plain_heights(expected))


@pytest.mark.parametrize("resample", [gdal.Warp, gdal.Translate])
def test_an_unmarked_gap_that_is_interpolated(tmp_path, resample):
    tiles, _ = tiles_around_a_gap(tmp_path, np.float32)
    options = {"format": "VRT", "resampleAlg": "bilinear", "xRes": 7, "yRes": 7}
    resample(str(tmp_path / "a.vrt"), str(vrt_of(tmp_path / "m.vrt", *tiles)), **options).Close()
    with pytest.raises(InputError, match=r"m\.vrt.* mixes 0 into the cells"):
        slopes(tmp_path / "a.vrt")
    resample(str(tmp_path / "b.vrt"), str(vrt_of(tmp_path / "n.vrt", tiles[0])), **options).Close()
    assert np.isfinite(slopes(tmp_path / "b.vrt")).any()


@pytest.mark.parametrize(("name", "driver"), [("d.xyz", "XYZ"), ("d.map", "PCRaster")])
def test_other_sources_that_are_cut_off(tmp_path, name, driver):
    path = tmp_path / name
    gdal.Translate(path, write(tmp_path / "d.tif", HILLS), format=driver).Close()
    mosaic = tmp_path / "m.vrt"
    gdal.BuildVRT(str(mosaic), [str(path)], outputSRS=UTM).Close()
    assert np.isfinite(slopes(mosaic)).any()
    whole = path.read_bytes()
    path.write_bytes(whole[: len(whole) * 2 // 3].rpartition(b"\n")[0])
    with pytest.raises(InputError, match="cut off"):
        slopes(mosaic)


def test_a_zip_file_beside_its_unpacked_files(tmp_path):
    source = write(tmp_path / "tile.bil", HILLS, format="EHdr")
    with zipfile.ZipFile(tmp_path / "tile.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for suffix in (".bil", ".hdr", ".prj"):
            archive.write(tmp_path / f"tile{suffix}", f"tile{suffix}")
    assert_same(slopes(tmp_path / "tile.zip"), slopes(source))


def test_a_mosaic_can_ask_for_sea_in_its_gaps(tmp_path):
    tiles, expected = tiles_around_a_gap(tmp_path, np.int16)
    gdal.BuildVRT(
        str(tmp_path / "m.vrt"), list(map(str, tiles)), hideNodata=True, VRTNodata=0
    ).Close()
    assert_same(heights_from(tmp_path / "m.vrt"), plain_heights(np.nan_to_num(expected)))


def test_voids_that_gdal_masks(tmp_path):
    near = write(tmp_path / "near.tif", with_void(-9998.999), nodata=-9999)
    listed = write(tmp_path / "listed.tif", with_void(7), metadataOptions=["NODATA_VALUES=7"])
    half = write(tmp_path / "half.tif", with_void(-9999), nodata=-9999, outputType=gdal.GDT_Float16)
    for path in (near, listed, half):
        assert_same(heights_from(path), plain_heights(with_void(np.nan)))


def test_half_precisions_marker_gets_the_warning(tmp_path):
    with pytest.warns(InputWarning, match="holds the value -10000"):
        slopes(write(tmp_path / "d.tif", with_void(-9999), outputType=gdal.GDT_Float16))
