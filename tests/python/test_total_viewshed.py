"""The total viewshed against the areas of exact viewsheds."""

import numpy as np
import pytest

import terracast
from dems import HILLS, assert_same, centre_of
from observers import DEM, VOID


def mean_error(dem, transform, **settings):
    areas = terracast.total_viewshed(dem, **settings)["output"].array
    prepared = terracast.PreparedDem(dem)
    cells = np.random.default_rng(1).choice(np.argwhere(np.isfinite(areas)), 60)
    exact = [
        prepared.viewshed(centre_of(col, row, transform), **settings)["seen_km2"]
        for row, col in cells
    ]
    return np.abs(areas[tuple(cells.T)] / exact - 1).mean()


@pytest.mark.parametrize(
    ("transform", "crs"),
    [(DEM.transform, DEM.crs), ((10, 0.0005, 0, 65, 0, -0.0003), "EPSG:4326")],
)
@pytest.mark.parametrize(
    "settings", [{}, {"observer_height": 20, "target_height": 5, "max_distance": 900}]
)
def test_it_is_within_three_percent(transform, crs, settings):
    assert mean_error(terracast.Raster(HILLS, transform, crs), transform, **settings) < 0.03


def test_on_a_city_surface(real_dems):
    dem = real_dems / "gothenburg_dsm_1m.tif"
    assert mean_error(dem, terracast.slope_aspect(dem)["output"].transform) < 0.03


def test_the_exposure_is_the_area_that_sees_a_cell():
    small = terracast.Raster(HILLS[:30, :40], DEM.transform, DEM.crs)
    everyone = [centre_of(col, row) for row in range(30) for col in range(40)]
    settings = {"observer_height": 25, "target_height": 1}
    counts = terracast.cumulative_viewshed(small, everyone, **settings)["output"].array
    summary = terracast.total_viewshed(small, exposure=True, **settings)
    assert np.abs(summary["exposure"].array / (900e-6 * counts) - 1).mean() < 0.03
    assert np.abs(summary["output"].array / (900e-6 * counts) - 1).mean() > 0.1


def test_voids_an_extent_and_equal_heights():
    settings = {"directions": 24, "max_distance": 700, "target_height": 1.7}
    whole = terracast.total_viewshed(DEM, exposure=True, **settings)
    assert_same(np.isnan(whole["output"].array), VOID)
    assert_same(whole["exposure"].array, whole["output"].array)
    assert whole["mean_km2"] == pytest.approx(np.nanmean(whole["output"].array))
    (left, top), (right, bottom) = centre_of(40, 35), centre_of(90, 60)
    part = terracast.total_viewshed(DEM, extent=(left, right, bottom, top), **settings)
    assert_same(part["output"].array, whole["output"].array[35:61, 40:91])
