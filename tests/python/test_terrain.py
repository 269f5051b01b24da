"""slope_aspect, horizon and sky_view as whole tools."""

import numpy as np
import pytest
from osgeo import gdal

import terracast
from dems import HILLS, TRANSFORM, UTM, assert_same, centre_of, read, with_void
from sunny import middle, plane

DEM = terracast.Raster(HILLS, TRANSFORM, UTM)

GRIDS = {
    "degrees": (90, -75, {}),
    "utm": (90, -75, {"crs": "EPSG:32745", "cell": 10}),
    "polar": (90, -75, {"crs": "EPSG:3031", "cell": 10}),
    "mercator": (20, 65, {"crs": "EPSG:3857", "cell": 20}),
    "albers": (-122, 47, {"crs": "EPSG:5070", "cell": 10}),
    "feet": (-118, 34, {"crs": "EPSG:2229", "cell": 30}),
    "turned": (15, 45, {"crs": UTM, "cell": 10, "turn": 30}),
}


@pytest.mark.parametrize(("lon", "lat", "grid"), GRIDS.values(), ids=GRIDS)
def test_a_plane_is_the_same_in_every_grid(lon, lat, grid):
    dem = plane(lon, lat, slope=30, aspect=70, **grid)
    both = terracast.slope_aspect(dem, aspect=True)
    assert_same(both["output"].array, 30, 0.01)
    assert_same(both["aspect"].array, 70, 0.01)

    horizon = terracast.horizon(dem, directions=8, curvature=False)
    from_upslope = np.radians(np.arange(0, 360, 45) - 250)
    expected = np.degrees(np.arctan(np.tan(np.radians(30)) * np.cos(from_upslope)))
    assert_same(middle(horizon), expected, 0.005)
    assert horizon["output"].bands[:2] == ("Azimuth 0", "Azimuth 45")

    for definition, share in [("tilted", 0.9330), ("horizontal", 0.9330), ("solid_angle", 0.8333)]:
        sky = terracast.sky_view(dem, definition=definition, directions=3600)
        assert middle(sky) == pytest.approx(share, abs=1e-4)


def test_slopes_are_gdals_where_its_grid_is_true(dem):
    ours = terracast.slope_aspect(dem, crs="local")["output"].array
    theirs = gdal.DEMProcessing("", str(dem), "slope", format="MEM").ReadAsArray()
    assert_same(ours[1:-1, 1:-1], theirs[1:-1, 1:-1], 1e-4)


@pytest.mark.parametrize("limit", [None, 400])
@pytest.mark.parametrize(
    ("tool", "options"),
    [
        ("horizon", {"directions": 7}),
        ("sky_view", {"directions": 16}),
        ("shadow", {"time": "2024-12-21T09:00Z"}),
        ("irradiation", {"start": "2024-12-21T00:00Z", "end": "2024-12-24T00:00Z"}),
    ],
)
def test_ground_outside_the_extent_still_counts(tool, options, limit):
    options = {"input": DEM, "max_distance": limit, **options}
    whole = terracast.run(tool, options)["output"].array
    (left, top), (right, bottom) = centre_of(41, 33), centre_of(77, 58)
    part = terracast.run(tool, {**options, "extent": (left, right, bottom, top), "threads": 1})
    assert_same(part["output"].array, whole[..., 33:59, 41:78])


def test_nodata_stays_nodata_and_is_no_tower():
    voided = terracast.Raster(with_void(32767), TRANSFORM, UTM, nodata=32767)
    sky = terracast.sky_view(voided, receiver="horizontal")["output"].array
    assert (np.isnan(sky) == (voided.array == 32767)).all()
    assert np.nanmin(sky - terracast.sky_view(DEM, definition="horizontal")["output"].array) > -1e-6


def test_a_higher_receiver_sees_more():
    low, high = (terracast.sky_view(DEM, receiver_height=h, openness=True) for h in (0, 50))
    assert (high["output"].array >= low["output"].array - 1e-6).all()
    assert high["mean_sky_view"] > low["mean_sky_view"] + 0.02
    assert (high["openness"].array > low["openness"].array).all()


def test_a_file_has_a_described_band_for_each_azimuth(dem, out):
    terracast.horizon(dem, directions=30, output=out / "h.tif")
    assert_same(read(out / "h.tif"), terracast.horizon(DEM, directions=30)["output"].array)
    with gdal.Open(str(out / "h.tif")) as file:
        band = file.GetRasterBand(30)
        assert (band.GetDescription(), band.GetUnitType()) == ("Azimuth 348", "degrees")
        assert np.isnan(band.GetNoDataValue())
        assert file.GetMetadataItem("TERRACAST_DIRECTIONS") == "30"
        assert file.GetGeoTransform() == TRANSFORM
    assert sorted(path.name for path in out.iterdir()) == ["h.qml", "h.tif"]


def test_bands_in_other_formats(out):
    dem = terracast.Raster(with_void(np.nan), TRANSFORM, UTM)
    expected = terracast.horizon(dem, directions=3)["output"].array
    terracast.horizon(dem, directions=3, output=out / "a.img")
    assert_same(read(out / "a.img"), np.nan_to_num(expected, nan=-9999))
    terracast.horizon(dem, directions=3, output=out / "b.tif", creation_options="INTERLEAVE=PIXEL")
    assert_same(read(out / "b.tif"), expected)
    for name in ["c.asc", "c.png", "c.gpkg"]:
        with pytest.raises(terracast.InputError, match="cannot hold 3 bands"):
            terracast.horizon(
                dem, directions=3, output=out / name, progress=lambda share: share < 0.3
            )
    assert {path.stem for path in out.iterdir()} <= {"a", "a.img.aux", "b"}


def test_a_cancel_among_the_bands_leaves_the_older_file(dem, out):
    (out / "h.tif").write_text("older")
    with pytest.raises(terracast.Cancelled):
        terracast.horizon(
            dem, directions=3600, output=out / "h.tif", overwrite=True, progress=lambda s: s < 0.3
        )
    assert [path.read_text() for path in out.iterdir()] == ["older"]


@pytest.mark.parametrize(
    ("tool", "options", "message"),
    [
        ("sky_view", {"directions": 3601}, "`directions` must be from 1 to 3600"),
        ("sky_view", {"panel_tilt": 30}, "need `receiver` to be panel"),
        ("sky_view", {"receiver": "panel", "panel_tilt": 30}, "needs both"),
        ("sky_view", {"receiver": "horizontal", "definition": "solid_angle"}, "only when"),
        ("horizon", {"profile": True}, "need `points`"),
        ("horizon", {"points": centre_of(3, 3)}, "need a `profile` or a `plot`"),
        ("horizon", {"directions": 3600, "memory_limit": 100}, "take fewer `directions`"),
    ],
)
def test_refusals(tool, options, message):
    with pytest.raises(terracast.InputError, match=message):
        terracast.run(tool, {"input": DEM, **options})
