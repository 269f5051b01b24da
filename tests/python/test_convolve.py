"""The convolve tool, against SciPy, on a real photograph and on real terrain."""

import contextlib

import numpy as np
import pytest
from osgeo import gdal
from scipy import ndimage

import terracast
from dems import read
from ranks import on_ranks
from split_jobs import summary_of, words_for
from terracast import InputError, InputWarning, Raster

SOBEL = np.array([[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]])


@pytest.fixture(scope="module")
def photograph(real_data):
    return real_data / "imagery/yell_train.tif"


def convolved(cells, **options):
    return terracast.convolve(Raster(np.asanyarray(cells)), **options)["output"].array


@pytest.mark.parametrize("edge", ["nearest", "mirror", "wrap"])
def test_a_blurred_photograph_is_scipys(photograph, edge):
    pixels = read(photograph)
    assert (pixels.dtype, len(pixels)) == (np.uint8, 3)
    blurred = terracast.convolve(photograph, sigma=2.5, edge=edge)["output"].array
    expected = ndimage.gaussian_filter(pixels.astype(float), (0, 2.5, 2.5), mode=edge)
    np.testing.assert_allclose(blurred, expected, rtol=0, atol=2e-4)


def test_the_edges_of_a_photograph_are_scipys(photograph):
    summary = terracast.convolve(photograph, kernel="sobel", gradient_x=True, gradient_y=True)
    pixels = read(photograph).astype(float)
    x, y = (ndimage.correlate(pixels, each[None], mode="nearest") for each in (SOBEL, -SOBEL.T))
    np.testing.assert_array_equal(summary["gradient_x"].array, x)
    np.testing.assert_array_equal(summary["gradient_y"].array, y)
    np.testing.assert_allclose(summary["output"].array, np.hypot(x, y), rtol=1e-7)


def test_values_on_big_tujunga(real_dems):
    dem = real_dems / "bigtujunga_srtm30m_utm11.tif"
    sobel = terracast.convolve(dem, kernel="sobel", gradient_x=True, gradient_y=True)
    assert [sobel[key].array[300, 600] for key in ("gradient_x", "gradient_y")] == [-98, 32]
    blurred = terracast.convolve(dem, sigma=2)["output"].array
    assert blurred[300, 600] == pytest.approx(1206.425927, abs=3e-4)


@pytest.mark.parametrize("edge", ["shrink", "mirror", "wrap"])
def test_a_photograph_has_the_same_bytes_in_tiles_and_on_ranks(photograph, edge, out):
    job = {"input": photograph, "sigma": 2, "passes": 3, "edge": edge, "data_type": "uint8"}
    assert "parts" not in terracast.convolve(**job, output=out / "whole.tif")
    assert terracast.convolve(**job, output=out / "tiled.tif", memory_limit=6)["parts"]["all"] > 3
    shared = summary_of(on_ranks(3, *words_for("convolve", job | {"output": out / "ranks.tif"})))
    assert len(shared["parts"]["by_rank"]) == 3
    for name in ("tiled.tif", "ranks.tif"):
        np.testing.assert_array_equal(read(out / name), read(out / "whole.tif"), strict=True)
    with gdal.Open(out / "ranks.tif") as ours, gdal.Open(photograph) as given:
        assert ours.GetGeoTransform() == given.GetGeoTransform()
        bands = [ours.GetRasterBand(number) for number in (1, 2, 3)]
        assert [band.GetColorInterpretation() for band in bands] == [3, 4, 5]
        assert [band.GetNoDataValue() for band in bands] == [None] * 3
    assert 'type="multibandcolor"' in (out / "ranks.qml").read_text()


def test_a_picture_with_no_place_and_with_transparency(tmp_path, out):
    pixels = np.full((4, 30, 40), 200, np.uint8)
    pixels[:3], pixels[3, 0] = 255, 255
    pixels[:, 10:20, 10:20] = 0
    with gdal.GetDriverByName("MEM").Create("", 40, 30, 4) as picture:
        picture.WriteArray(pixels)
        gdal.GetDriverByName("PNG").CreateCopy(tmp_path / "a.png", picture).Close()
    terracast.convolve(tmp_path / "a.png", data_type="uint8", output=out / "b.png")
    np.testing.assert_array_equal(read(out / "b.png"), pixels)
    terracast.convolve(
        tmp_path / "a.png", data_type="uint8", holes="fill", sigma=2, output=out / "c.tif"
    )
    np.testing.assert_array_equal(read(out / "c.tif"), np.where(pixels > 0, pixels, 255))
    with gdal.Open(out / "b.png") as written:
        assert written.GetGeoTransform(can_return_null=True) is None
        assert written.GetRasterBand(4).GetColorInterpretation() == gdal.GCI_AlphaBand
    with pytest.raises(InputError, match="`extent` needs a raster that is georeferenced"):
        terracast.convolve(tmp_path / "a.png", extent=(0, 5, 0, 5))


def test_a_fourth_band_does_not_become_transparency(out):
    terracast.convolve(
        Raster(np.ones((4, 5, 5), np.uint8)), data_type="uint8", output=out / "a.tif"
    )
    with gdal.Open(out / "a.tif") as written:
        assert written.GetRasterBand(1).GetMaskFlags() == gdal.GMF_ALL_VALID


def test_a_palette_is_refused(tmp_path):
    with gdal.GetDriverByName("GTiff").Create(tmp_path / "a.tif", 4, 4) as classes:
        colours = gdal.ColorTable()
        colours.SetColorEntry(0, (1, 2, 3))
        classes.GetRasterBand(1).SetColorTable(colours)
    with pytest.raises(InputError, match="palette"):
        terracast.convolve(tmp_path / "a.tif")


@pytest.mark.parametrize(
    ("holes", "expected"),
    [
        ("ignore", [1.5, 1.5, np.nan, 6, 6]),
        ("fill", [1.5, 1.5, 3, 6, 6]),
        ("spread", [1.5, np.nan, np.nan, np.nan, 6]),
    ],
)
def test_holes(holes, expected):
    result = convolved([[1, 2, np.nan, 4, 8]], kernel="1,1,1", holes=holes)
    np.testing.assert_array_equal(result, [expected])


@pytest.mark.parametrize(
    "kernel", ["0,1,0;0,0,2;0,0,0", "0 1 0; 0  0 2; 0 0 0;", [[0, 1, 0], [0, 0, 2], [0, 0, 0]]]
)
def test_a_matrix_lies_as_it_is_typed(kernel):
    cells = np.arange(9).reshape(3, 3)
    assert convolved(cells, kernel=kernel, normalise=False, edge="wrap")[1, 1] == 1 + 2 * 5


@pytest.mark.parametrize(
    ("kernel", "cause"),
    [
        ("gauss", "must be gaussian.*'gauss'"),
        ("1,1", "must be odd"),
        ("1,2,3;4;5,6,7", "rows of 3 and of 1"),
        ("0,5 1 0,5", "not '5 1 0'"),
        ("1,nan,1", "not 'nan'"),
        ("0", "only zeros"),
        ("1," * 202 + "1", "at most 201"),
    ],
)
def test_a_bad_kernel(kernel, cause):
    with pytest.raises(InputError, match=f"`kernel`.*{cause}"):
        convolved([[1]], kernel=kernel)


def test_integers_are_rounded_and_clipped_with_a_warning():
    with pytest.warns(InputWarning, match="2 values .* were clipped"):
        sharp = convolved(
            np.array([[9, 9, 250, 250]], np.uint8), kernel="sharpen", data_type="uint8"
        )
    np.testing.assert_array_equal(sharp, np.array([[9, 0, 255, 250]], np.uint8), strict=True)
    result = terracast.convolve(Raster(np.array([[-1.6, np.nan]])), kernel="1", data_type="int16")
    assert (result["output"].array.tolist(), result["output"].nodata) == ([[-2, -32768]], -32768)


@pytest.mark.parametrize(("nodata", "white"), [(0, 255), (8, 255), (300, 254)])
def test_a_picture_keeps_its_nodata_value(nodata, white):
    cells = Raster(np.array([[0, 1, 8, 255]], np.uint8), nodata=nodata)
    result = terracast.convolve(cells, kernel="1", data_type="uint8")["output"]
    assert result.nodata == min(nodata, 255)
    assert result.array.tolist() == [[0, 1, 8, white]]


def test_a_valid_cell_steps_off_the_nodata_value():
    cells = Raster(np.array([[7, 9, 9]], np.uint8), nodata=8)
    result = terracast.convolve(cells, kernel="1,1,1", data_type="uint8")["output"]
    assert result.array.tolist() == [[9, 9, 9]]


def test_rows_of_two_are_ranges_of_nodata():
    np.testing.assert_array_equal(
        convolved([[0, 20, 50, 51]], kernel="1", nodata=[(0, 50)]), [[np.nan] * 3 + [51]]
    )


def test_colours_last_are_refused():
    with pytest.raises(InputError, match="moveaxis"):
        convolved(np.zeros((40, 30, 3)))


@pytest.mark.parametrize("margin", [0, 4])
def test_white_stays_white_in_a_mosaic_with_or_without_gaps(tmp_path, margin):
    tile = str(tmp_path / "white.tif")
    with gdal.GetDriverByName("GTiff").Create(tile, 8, 8, 3, options=["PHOTOMETRIC=RGB"]) as white:
        white.SetGeoTransform((0, 1, 0, 8, 0, -1))
        white.WriteArray(np.full((3, 8, 8), 255, np.uint8))
    gdal.BuildVRT(str(tmp_path / "all.vrt"), [tile], outputBounds=(0, 0, 8 + margin, 8)).Close()
    terracast.convolve(tmp_path / "all.vrt", data_type="uint8", output=tmp_path / "blurred.tif")
    blurred = read(tmp_path / "blurred.tif")
    assert len(blurred) == (4 if margin else 3)
    assert (blurred[:, :, :8] == 255).all()
    assert not blurred[3:, :, 8:].any()
    # NetCDF has no alpha, so there the gap takes a nodata value.
    terracast.convolve(
        tmp_path / "all.vrt", data_type="uint8", output=tmp_path / "as_netcdf.nc", crs="EPSG:3857"
    )
    again = terracast.convolve(tmp_path / "as_netcdf.nc", kernel="1")["output"].array
    assert np.isnan(again).sum() == 3 * 8 * margin


def test_each_band_of_a_picture_keeps_its_own_holes(photograph):
    kept = terracast.convolve(photograph, kernel="1", data_type="uint8", nodata=255)["output"]
    assert kept.nodata == 255
    np.testing.assert_array_equal(kept.array, read(photograph))


@pytest.mark.parametrize("extension", ["nc", "grd", "tif"])
@pytest.mark.parametrize("in_mosaic", [False, True])
def test_no_part_of_a_netcdf_files_name_is_run(tmp_path, monkeypatch, extension, in_mosaic):
    monkeypatch.chdir(tmp_path)
    cells = gdal.GetDriverByName("MEM").Create("", 8, 8)
    cells.SetGeoTransform((0, 1, 0, 8, 0, -1))
    gdal.Translate("plain.nc", cells, creationOptions=["FORMAT=NC4"]).Close()
    gdal.BuildVRT("all.vrt", ["plain.nc"]).Close()
    name = f"a;touch ran;.{extension}"
    (tmp_path / "plain.nc").rename(name)
    mosaic = tmp_path / "all.vrt"
    mosaic.write_text(mosaic.read_text().replace("plain.nc", name))
    with contextlib.suppress(InputError):  # A mended libnetcdf may read it.
        terracast.convolve(mosaic if in_mosaic else name)
    with contextlib.suppress(InputError):
        terracast.convolve(f"vrt://{name}")
    assert not (tmp_path / "ran").exists()
