"""A small DEM with far terrain, against one DEM that holds both."""

import numpy as np
import pytest
from osgeo import gdal

import terracast
from dems import assert_same, read

WINDOW = (520, 300, 17, 17)
"""A valley floor in Big Tujunga."""
WINTER = {"start": "2023-12-15", "end": "2023-12-28", "utc_offset": -8}


@pytest.fixture(scope="module")
def whole(real_dems):
    return real_dems / "bigtujunga_srtm30m_utm11.tif"


@pytest.fixture(scope="module")
def tile(whole, tmp_path_factory):
    path = tmp_path_factory.mktemp("far") / "tile.tif"
    gdal.Translate(path, whole, srcWin=WINDOW).Close()
    return path


@pytest.fixture(scope="module")
def extent(tile):
    corners = gdal.Info(str(tile), format="json")["cornerCoordinates"]
    (west, south), (east, north) = corners["lowerLeft"], corners["upperRight"]
    return (west + 1, east - 1, south + 1, north - 1)


def inner(summary, key="output"):
    """The tile's outermost cells have one-sided slopes."""
    return summary[key].array[..., 2:-2, 2:-2]


def test_far_terrain_on_the_same_grid_gives_the_same_horizons(whole, tile, extent):
    expected = terracast.horizon(whole, extent=extent, directions=25)["output"].array
    assert np.mean(expected - terracast.horizon(tile, directions=25)["output"].array) > 1
    assert_same(
        terracast.horizon(tile, far_terrain=whole, directions=25)["output"].array, expected, 0.01
    )


@pytest.mark.parametrize(
    "wall", [{}, {"receiver": "panel", "panel_tilt": 90, "panel_azimuth": 180}]
)
@pytest.mark.parametrize("when", [{"time": "2023-12-21T12:00-08:00"}, WINTER], ids=["noon", "bins"])
def test_a_mountain_in_shade_reflects_little(when, wall):
    heights = np.maximum(0, 48.0 * (np.mgrid[:80, :81][0] - 45))
    whole = terracast.Raster(heights, (400_000, 30, 0, 3_800_000, 0, -30), 32611)
    tile = terracast.Raster(heights[30:41, 35:46], (401_050, 30, 0, 3_799_100, 0, -30), 32611)
    tool = terracast.irradiance if "time" in when else terracast.irradiation
    job = {**when, **wall, "reflected": True}
    expected = tool(whole, **job)["reflected"].array[35, 40]
    assert tool(tile, **job, far_terrain=whole)["reflected"].array[5, 5] == pytest.approx(
        expected, rel=0.03
    )


def test_trees_in_the_far_terrain_make_no_wall_around_the_dem():
    lidar = np.zeros((120, 120))
    lidar[30:70, 40:80] = np.nan  # A pond.
    tile = terracast.Raster(lidar, (400_300, 1, 0, 3_799_700, 0, -1), 32611)
    radar = terracast.Raster(np.full((30, 30), 15.0), (400_000, 30, 0, 3_800_000, 0, -30), 32611)
    assert np.nanmin(terracast.sky_view(tile, far_terrain=radar)["output"].array) == 1


def test_far_terrain_in_degrees_shades_a_winter(whole, tile, extent, tmp_path):
    coarse = tmp_path / "coarse.tif"
    gdal.Warp(
        coarse, whole, dstSRS="EPSG:4326", xRes=0.0005, yRes=0.0005, resampleAlg="bilinear"
    ).Close()
    job = {**WINTER, "sun_hours": True}
    expected = terracast.irradiation(whole, **job, extent=extent)
    alone = terracast.irradiation(tile, **job)
    both = terracast.irradiation(tile, **job, far_terrain=coarse)
    for key in ("output", "sun_hours"):
        error, before = (
            np.abs(inner(each, key) - inner(expected, key)).mean() for each in (both, alone)
        )
        assert error < 0.2 * before


def test_every_tool_takes_it(whole, tile, extent):
    dusk = {"time": "2023-12-21T16:10-08:00"}
    for tool, job in [(terracast.shadow, dusk), (terracast.sky_view, {})]:
        expected = inner(tool(whole, **job, extent=extent)).astype(float)
        assert np.abs(inner(tool(tile, **job, far_terrain=whole)) - expected).mean() < 0.01
    point = (np.mean(extent[:2]), np.mean(extent[2:]))
    spectrum = terracast.spectrum(tile, point, **dusk, far_terrain=whole)["mean_w_m2"]
    mapped = terracast.irradiance(tile, **dusk, far_terrain=whole)["output"].array[8, 8]
    assert spectrum == pytest.approx(mapped, abs=0.1)


def test_it_counts_only_where_the_dem_has_no_heights(whole, tile, tmp_path):
    tower = gdal.Translate(tmp_path / "tower.tif", whole)
    tower.WriteArray(np.full((2, 2), 3000), WINDOW[0] + 8, WINDOW[1] + 8)
    tower.Close()
    plain = terracast.sky_view(tile, far_terrain=whole)["output"].array
    assert_same(terracast.sky_view(tile, far_terrain=tmp_path / "tower.tif")["output"].array, plain)


def test_far_terrain_that_does_not_fit(whole, tile, tmp_path):
    with pytest.raises(terracast.InputError, match="`far_terrain` must cover the DEM"):
        terracast.sky_view(whole, far_terrain=tile)
    with pytest.warns(terracast.InputWarning, match="casts no shadow"):
        terracast.sky_view(tile, far_terrain=tile)
    with gdal.Translate(tmp_path / "feet.tif", whole) as feet:
        feet.WriteArray(read(whole) / 0.3048)
    with pytest.warns(terracast.InputWarning, match="above the DEM where they overlap"):
        terracast.sky_view(tile, far_terrain=tmp_path / "feet.tif")
    in_feet = terracast.sky_view(tile, far_terrain=tmp_path / "feet.tif", far_terrain_z_unit="foot")
    assert_same(
        in_feet["output"].array, terracast.sky_view(tile, far_terrain=whole)["output"].array, 1e-3
    )


@pytest.mark.parametrize("shift", [(0.01, 0), (0, -0.01), (-0.01, 0.01)])
def test_a_centimetre_between_the_grids_raises_no_wall_at_the_seam(shift):
    heights = np.zeros((40, 41))
    heights[:15] = 300  # A cliff along the tile's northern edge.
    tile = terracast.Raster(heights[15:26, 15:26], (400_450, 30, 0, 3_799_550, 0, -30), 32611)

    def sky_view(east, north):
        far = terracast.Raster(heights, (400_000 + east, 30, 0, 3_800_000 + north, 0, -30), 32611)
        return terracast.sky_view(tile, far_terrain=far)["output"].array

    assert_same(sky_view(*shift), sky_view(0, 0), 0.01)
