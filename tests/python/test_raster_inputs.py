"""The same ground, spelt another way, gives the same result. What is unclear is refused."""

import zipfile

import numpy as np
import pytest
from osgeo import gdal

import terracast
from dems import (
    HILLS,
    OBSERVER,
    OBSERVER_CELL,
    TRANSFORM,
    assert_same,
    centre_of,
    cut_off,
    heights_from,
    level,
    plain_heights,
    with_void,
    write,
)
from terracast import InputError, InputWarning

FOOT = 0.3048
US_FOOT = 1200 / 3937
UTM_IN_FEET = "+proj=utm +zone=33 +datum=WGS84 +units=us-ft"


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("dem.tif", {"outputType": gdal.GDT_Int16}),
        ("dem.tif", {"outputType": gdal.GDT_Float64}),
        ("dem.tif", {"creationOptions": ["TILED=YES", "BLOCKXSIZE=16", "BLOCKYSIZE=16"]}),
        ("dem.tif", {"creationOptions": ["ENDIANNESS=BIG"]}),
        ("dem.tif", {"format": "COG"}),
        ("dem.asc", {}),
        ("dem.nc", {}),
        ("dem.img", {}),
        ("dem.gpkg", {}),
        ("dem.dat", {"format": "ENVI"}),
        ("höhe 高さ.tif", {}),
    ],
)
def test_formats(tmp_path, name, options):
    assert_same(heights_from(write(tmp_path / name, HILLS, **options)), plain_heights())


def test_a_mosaic_and_an_archive(tmp_path, dem):
    halves = [str(tmp_path / "west.tif"), str(tmp_path / "east.tif")]
    gdal.Translate(halves[0], dem, srcWin=[0, 0, 60, 101])
    gdal.Translate(halves[1], dem, srcWin=[60, 0, 73, 101])
    gdal.BuildVRT(str(tmp_path / "mosaic.vrt"), halves).Close()
    assert_same(heights_from(tmp_path / "mosaic.vrt"), plain_heights())

    with zipfile.ZipFile(tmp_path / "dem.zip", "w") as archive:
        archive.write(dem, "dem.tif")
    assert_same(heights_from(f"/vsizip/{tmp_path}/dem.zip/dem.tif"), plain_heights())

    (tmp_path / "west.tif").unlink()
    with pytest.raises(InputError, match=r"west\.tif"):
        heights_from(tmp_path / "mosaic.vrt")


@pytest.mark.parametrize("layout", [[], ["TILED=YES", "COMPRESS=DEFLATE"]])
def test_a_dem_read_in_many_pieces(tmp_path, layout):
    heights = np.tile(HILLS, (12, 12))
    path = write(tmp_path / "dem.tif", heights, creationOptions=layout)
    options = {"observer": centre_of(900, 700), "max_distance": 16_000, "algorithm": "r2"}
    assert_same(heights_from(path, **options), plain_heights(heights, **options))


def test_a_band_other_than_the_first(tmp_path):
    path = write(tmp_path / "dem.tif", np.stack([0 * HILLS, HILLS]))
    assert_same(heights_from(path, band=2), plain_heights())
    with pytest.raises(InputError, match=r"`band` is 3, but .* has 2"):
        heights_from(path, band=3)


def test_scale_and_offset(tmp_path):
    stored = ((HILLS - 300) * 10).astype(np.int16)
    stored[np.isnan(with_void(np.nan))] = -1
    path = write(tmp_path / "dem.tif", stored, scale=(0.1, 300), nodata=-1)
    assert_same(
        heights_from(path, observer_altitude=520),
        plain_heights(with_void(np.nan), observer_altitude=520),
    )


@pytest.mark.parametrize(
    ("metres", "declared", "given"),
    [
        (FOOT, {"unit": "ft"}, {}),
        (0.01, {"unit": "cm"}, {}),
        (US_FOOT, {"crs": "EPSG:32633+6360"}, {}),
        (US_FOOT, {}, {"z_unit": "us_foot"}),
        (FOOT, {"unit": "m"}, {"z_unit": "foot"}),
    ],
)
def test_height_units(tmp_path, metres, declared, given):
    path = write(tmp_path / "dem.tif", HILLS.astype(float) / metres, **declared)
    assert_same(heights_from(path, **given), plain_heights(), 0.01)


def test_a_map_in_feet_must_say_what_its_heights_are_in(tmp_path):
    transform = [number / US_FOOT for number in TRANSFORM]
    path = write(tmp_path / "dem.tif", HILLS, crs=UTM_IN_FEET, transform=transform)
    observer = centre_of(*OBSERVER_CELL, transform)
    with pytest.raises(InputError, match=r"US survey foot.*`z_unit`"):
        heights_from(path, observer)
    options = {"max_distance": 1000}
    assert_same(
        heights_from(path, observer, z_unit="metre", **options), plain_heights(**options), 1e-3
    )


@pytest.mark.parametrize(
    ("value", "dtype"),
    [
        (32767, np.int16),
        (-9999, np.float32),
        (np.nan, np.float32),
        (np.finfo(np.float32).min, np.float32),
        (np.finfo(np.float64).min, np.float64),
        (2**32 - 1, np.uint32),
        (0, np.uint16),
    ],
)
def test_tagged_nodata(tmp_path, value, dtype):
    heights = heights_from(
        write(tmp_path / "dem.tif", with_void(value, dtype), nodata=float(value))
    )
    assert_same(heights, plain_heights(with_void(np.nan)))
    assert np.isnan(heights).sum() == 15 * 6


def test_a_tag_with_too_few_digits(tmp_path):
    path = write(tmp_path / "dem.tif", with_void(np.finfo(np.float32).min), nodata=-3.402e38)
    assert_same(heights_from(path), plain_heights(with_void(np.nan)))


@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf])
def test_what_is_no_number_is_nodata(tmp_path, value):
    assert_same(
        heights_from(write(tmp_path / "dem.tif", with_void(value))),
        plain_heights(with_void(np.nan)),
    )


def test_a_mask(tmp_path):
    path = write(tmp_path / "dem.tif", with_void(5000))
    with gdal.Open(str(path), gdal.GA_Update) as dataset:
        dataset.CreateMaskBand(gdal.GMF_PER_DATASET)
        dataset.GetRasterBand(1).GetMaskBand().WriteArray(255 * (with_void(5000) != 5000))
    assert_same(heights_from(path), plain_heights(with_void(np.nan)))


def test_a_height_of_zero_is_ground(tmp_path):
    assert not np.isnan(heights_from(write(tmp_path / "dem.tif", with_void(0)))).any()


def test_a_range_of_nodata(tmp_path):
    path = write(tmp_path / "dem.tif", with_void(-7))
    assert_same(heights_from(path, nodata="-inf:0"), plain_heights(with_void(np.nan)))


X, SIZE, _, Y, _, _ = TRANSFORM
BOTTOM, RIGHT = Y - 101 * SIZE, X + 133 * SIZE


@pytest.mark.parametrize(
    ("turn", "transform"),
    [
        pytest.param(np.flipud, (X, SIZE, 0, BOTTOM, 0, SIZE), id="south-up"),
        pytest.param(np.fliplr, (RIGHT, -SIZE, 0, Y, 0, -SIZE), id="mirrored"),
        pytest.param(np.transpose, (X, 0, SIZE, Y, -SIZE, 0), id="transposed"),
        pytest.param(np.rot90, (RIGHT, 0, -SIZE, Y, -SIZE, 0), id="turned"),
    ],
)
def test_turned_grids(tmp_path, turn, transform):
    path = write(tmp_path / "dem.tif", turn(HILLS).copy(), transform=transform)
    options = {"azimuth_start": 20, "azimuth_end": 250, "max_distance": 1400}
    assert_same(heights_from(path, **options), turn(plain_heights(**options)), 1e-3)


@pytest.mark.parametrize("degrees", [0, 30])
def test_oblong_cells_at_an_angle(tmp_path, degrees):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    transform = (500e3, 10 * cos, 25 * sin, 5e6, 10 * sin, -25 * cos)
    path = write(tmp_path / "dem.tif", level(301), transform=transform)
    summary = terracast.viewshed(
        path, centre_of(150, 150, transform), max_distance=1000, azimuth_start=10, azimuth_end=100
    )
    rows, cols = np.nonzero(summary["output"].array == 1)
    east = (cols - 150) * transform[1] + (rows - 150) * transform[2]
    north = (cols - 150) * transform[4] + (rows - 150) * transform[5]
    azimuths = np.degrees(np.arctan2(east, north))[np.hypot(east, north) > 0]
    assert (azimuths.min(), azimuths.max()) == pytest.approx((10, 100), abs=0.2)
    assert summary["seen_km2"] == pytest.approx(np.pi / 4, rel=0.01)


def test_azimuths_are_true_on_a_polar_grid(tmp_path):
    transform = (1_500_000 - 1515, 30, 0, 1515, 0, -30)  # At 90 E, where north is to the right.
    path = write(tmp_path / "dem.tif", level(101), crs="EPSG:3031", transform=transform)
    seen = terracast.viewshed(path, (1_500_000, 0), azimuth_start=350, azimuth_end=10)["output"]
    assert (seen.array[50, 100], seen.array[0, 50]) == (1, 255)


def test_no_crs_means_metres_with_a_warning(tmp_path):
    path = write(tmp_path / "dem.tif", HILLS, crs=None)
    with pytest.warns(InputWarning, match="no CRS.*metres"):
        heights = heights_from(path)
    assert_same(heights, plain_heights(), 0.01)
    assert_same(heights_from(path, crs="local"), heights)
    assert_same(heights_from(path, crs=32633), plain_heights())
    with pytest.raises(InputError, match="`crs`"):
        heights_from(path, "15,45 [EPSG:4326]", crs="local")


def test_degrees_with_no_crs_are_refused(tmp_path):
    transform = (7, 0.001, 0, 44, 0, -0.001)
    path = write(tmp_path / "dem.tif", HILLS, crs=None, transform=transform)
    with pytest.raises(InputError, match=r"look like degrees.*`crs`"):
        heights_from(path, (7.05, 43.95))
    assert np.nanmax(heights_from(path, (7.05, 43.95), crs="EPSG:4326")) > 0


def test_degrees_under_a_projected_crs_are_warned_of(tmp_path):
    path = write(tmp_path / "dem.tif", HILLS, transform=(7, 0.001, 0, 44, 0, -0.001))
    with pytest.warns(InputWarning, match="look like degrees, but its CRS is projected"):
        heights_from(path, (7.05, 43.95), snap="centre")


def test_a_raster_with_no_position_is_refused(tmp_path):
    with pytest.raises(InputError, match="no valid position and cell size"):
        heights_from(write(tmp_path / "dem.tif", HILLS, crs=None, transform=None), (5, 5))


def test_a_long_range_in_degrees_warns_only_with_r2(tmp_path):
    path = write(
        tmp_path / "dem.tif", level(801), crs="EPSG:4326", transform=(10, 0.003, 0, 71, 0, -0.003)
    )
    with pytest.warns(InputWarning, match=r"stray up to \d+ m"):
        terracast.viewshed(path, (11, 70), algorithm="r2")
    assert terracast.viewshed(path, (11, 70), algorithm="r2", max_distance=20_000)["warnings"] == []
    assert terracast.viewshed(path, (11, 70))["warnings"] == []


@pytest.mark.parametrize("keep", [0.0002, 0.6, 0.97])
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("dem.tif", {}),
        ("dem.tif", {"creationOptions": ["TILED=YES", "COMPRESS=DEFLATE"]}),
        ("dem.asc", {}),
        ("dem.nc", {}),
        ("dem.bil", {"format": "EHdr"}),
        ("dem.dat", {"format": "ENVI"}),
        ("dem.img", {}),
    ],
)
def test_a_cut_off_file_is_an_error(tmp_path, out, name, options, keep):
    path = cut_off(write(tmp_path / name, np.tile(HILLS, (3, 3)), **options), keep)
    with pytest.raises(InputError, match=rf"{name}.*cut off"):
        terracast.viewshed(path, OBSERVER, max_distance=300, output=out / "seen.tif")
    assert list(out.iterdir()) == []


def test_a_file_of_several_rasters_names_one(tmp_path):
    path = write(tmp_path / "dem.nc", np.stack([HILLS, HILLS]))
    with pytest.raises(InputError, match=r"several rasters.*NETCDF:.*Band1"):
        heights_from(path)


def test_real_files_in_feet(real_dems):
    ann_arbor = real_dems / "annarbor_dsm_2ft_zmetres.tif"
    observer = (13293604, 282508)
    with pytest.raises(InputError, match="`z_unit`"):
        terracast.viewshed(ann_arbor, observer)
    summary = terracast.viewshed(ann_arbor, observer, z_unit="metre", max_distance=100)
    judged = summary["seen_cells"] + summary["hidden_cells"]
    assert judged == pytest.approx(np.pi * (100 / (2 * FOOT)) ** 2, rel=0.005)
