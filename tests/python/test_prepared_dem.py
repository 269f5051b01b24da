"""One DEM for many viewsheds."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import terracast
from dems import HILLS, OBSERVER, TRANSFORM, UTM, assert_same, centre_of, plain_verdicts, read
from observers import DEM, POINTS, seen_from


@pytest.mark.parametrize("algorithm", ["r3", "r2"])
def test_it_gives_the_tools_results(algorithm):
    fixed = {"screening": terracast.Raster(HILLS + 9 * (HILLS % 7 == 3), TRANSFORM, UTM)}
    prepared = terracast.PreparedDem(DEM, **fixed)
    settings = {"observer_height": 30, "max_distance": 800, "crop": True, "algorithm": algorithm}
    settings |= {"required_height": True, "source_height": True}
    for at in POINTS:
        actual = prepared.viewshed(at, **settings)
        expected = terracast.viewshed(DEM, at, **fixed, **settings)
        assert actual["output"].transform == expected["output"].transform
        assert (actual["seen_km2"], actual["device"]) == (expected["seen_km2"], prepared.device)
        for key in ("output", "required_height", "source_height"):
            assert_same(actual[key].array, expected[key].array)


def test_it_needs_its_file_no_more_but_does_not_replace_it(dem, out):
    prepared = terracast.PreparedDem(dem)
    with pytest.raises(terracast.InputError, match="is also an input"):
        prepared.viewshed(OBSERVER, output=dem, overwrite=True)
    dem.unlink()
    prepared.viewshed(OBSERVER, output=out / "seen.tif")
    assert_same(read(out / "seen.tif"), plain_verdicts())


def test_threads_share_it():
    prepared = terracast.PreparedDem(DEM)
    with ThreadPoolExecutor(4) as threads:
        for at, summary in zip(POINTS, threads.map(prepared.viewshed, POINTS), strict=True):
            assert_same(summary["output"].array == 1, seen_from(at))


def test_errors_and_cancels_leave_it_usable():
    prepared = terracast.PreparedDem(DEM)
    for observer, settings, message in [
        ((1, 2), {}, "outside the DEM"),
        (centre_of(72, 50), {}, "stands on nodata"),
        (OBSERVER, {"z_unit": "foot"}, "`z_unit` is fixed"),
        (OBSERVER, {"height": 3}, "no parameter `height`"),
    ]:
        with pytest.raises(terracast.InputError, match=message):
            prepared.viewshed(observer, **settings)
    with pytest.raises(terracast.Cancelled):
        prepared.viewshed(OBSERVER, progress=lambda share: False)
    assert_same(prepared.viewshed(OBSERVER)["output"].array == 1, seen_from(OBSERVER))
    with pytest.raises(terracast.InputError, match="`max_distance` is given to each viewshed"):
        terracast.PreparedDem(DEM, max_distance=5)
