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
    expected = inner(terracast.horizon(whole, extent=extent, directions=25))
    alone = inner(terracast.horizon(tile, directions=25))
    both = inner(terracast.horizon(tile, far_terrain=whole, directions=25))
    assert np.mean(expected - alone) > 1
    # Only the crossings between the tile's edge and the cells beyond it are lost.
    assert np.mean(np.abs(both - expected) < 0.01) > 0.95
    assert (both <= expected + 0.01).all()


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
