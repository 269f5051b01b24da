"""Values that mark voids, in DEMs that do not say so."""

import numpy as np
import pytest

import terracast
from dems import (
    OBSERVER,
    TRANSFORM,
    UTM,
    assert_same,
    centre_of,
    plain_heights,
    read,
    with_void,
    write,
)
from slides import VALLEY, raster, slide

pytestmark = pytest.mark.filterwarnings("ignore:.*taken as nodata")


def slopes_of(heights, **options):
    summary = terracast.slope_aspect(terracast.Raster(heights, TRANSFORM, UTM), **options)
    return summary["output"].array, summary["warnings"]


@pytest.mark.parametrize(
    "marker",
    [
        -32768,
        -32767,
        -9999,
        -9999.9,
        -999,
        -999.9,
        -99999,
        -55555,
        9999,
        32767,
        65535,
        -3.4e38,
        1e20,
    ],
)
def test_an_untagged_marker_is_nodata_with_a_warning(marker):
    dem = terracast.Raster(with_void(marker), TRANSFORM, UTM)
    summary = terracast.viewshed(dem, OBSERVER, required_height=True)
    assert_same(summary["required_height"].array, plain_heights(with_void(np.nan)))
    [warning] = summary["warnings"]
    assert float(warning.rpartition("set `nodata` to ")[2][:-1]) == pytest.approx(marker)
    assert terracast.viewshed(dem, OBSERVER, nodata=marker)["warnings"] == []
    with pytest.raises(terracast.InputError, match="stands on nodata"):
        terracast.viewshed(dem, centre_of(72, 50))


@pytest.mark.parametrize(("marker", "unit"), [(-9999, "metre"), (-999, "metre"), (9999, "foot")])
def test_a_marker_that_the_ground_leads_to_is_ground(marker, unit):
    trench = np.minimum(abs(np.indices((40, 600))[1] - 300) - 20, 250).clip(0) * 30.0
    slopes, warnings = slopes_of(marker - np.sign(marker) * trench, z_unit=unit)
    assert (np.isnan(slopes).any(), warnings) == (False, [])


def test_a_hole_in_a_sea_floor_is_nodata():
    assert np.isnan(
        slopes_of(np.where(np.isnan(with_void(np.nan)), -9999, with_void(0) - 5000))[0][50, 72]
    )


def test_the_verdict_does_not_depend_on_the_window(tmp_path):
    heights = np.full((700, 700), 300, np.int16)
    heights[100:500, 100:200] = heights[600:, 600:] = -9999
    heights[690, 690] = -9900
    dem = write(tmp_path / "dem.tif", heights)
    whole = terracast.slope_aspect(dem)["output"].array
    assert (np.isnan(whole[300, 150]), whole[620, 620]) == (True, 0)
    terracast.slope_aspect(dem, output=tmp_path / "tiled.tif", resume=True)
    np.testing.assert_array_equal(read(tmp_path / "tiled.tif"), whole)
    x, y = centre_of(620, 620)
    assert terracast.slope_aspect(dem, extent=(x - 1, x + 1, y - 1, y + 1))["mean_slope"] == 0


def test_a_flow_does_not_fall_into_a_void():
    holed = VALLEY.copy()
    holed[:, 35:37] = -32768
    untagged, tagged = slide(input=raster(holed)), slide(input=raster(holed), nodata=-32768)
    np.testing.assert_array_equal(untagged["output"].array, tagged["output"].array)
    assert "taken as nodata" in untagged["warnings"][0]
