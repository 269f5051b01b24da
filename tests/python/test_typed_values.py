"""Python's values reach the engine as what they are, and mean what their text means."""

from pathlib import Path

import numpy as np
import pytest
from pyproj import Transformer

import terracast
from dems import OBSERVER, UTM, centre_of
from terracast import Coordinates, InputError

POINTS = np.array([centre_of(3, 4), centre_of(20, 9), centre_of(11, 17)])


def distances(dem, observers):
    return terracast.intervisibility(dem, observers)["output"]["distance"].tolist()


def test_points_in_every_form(dem):
    typed = ";".join(f"{x},{y}" for x, y in POINTS)
    forms = POINTS, np.asfortranarray(POINTS), POINTS.tolist(), iter(POINTS), typed.split(";")
    expected = distances(dem, typed)
    assert [distances(dem, form) for form in forms] == [expected] * len(forms)
    degrees = np.transpose(Transformer.from_crs(UTM, 4326, always_xy=True).transform(*POINTS.T))
    assert distances(dem, Coordinates(degrees, 4326)) == pytest.approx(expected, abs=1e-3)


def test_a_point_and_an_extent_with_a_crs(dem):
    x, y = centre_of(9, 9)
    summary = terracast.viewshed(
        dem, Coordinates((x, y), UTM), extent=Coordinates((x - 1, x + 1, y - 1, y + 1), UTM)
    )
    assert (summary["observer_x"], summary["output"].array.shape) == (x, (1, 1))


def test_a_path_that_looks_like_points_is_a_path(dem, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("1,2.csv").write_text("x,y\n" + "".join(f"{x},{y}\n" for x, y in POINTS))
    assert distances(dem, Path("1,2.csv")) == distances(dem, POINTS)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"observer": (1, 2, 3)}, "`observer` must be x,y .* not '1,2,3'"),
        ({"observer": Coordinates([[1], [2, 3]])}, "`observer` must be numbers"),
        ({"observer_height": True}, "`observer_height` must be a number"),
        ({"observer_height": [1, 2]}, "`observer_height` must be a number"),
        ({"curvature": 2}, "`curvature` must be true or false"),
        ({"threads": 1.5}, "`threads` must be a whole number"),
    ],
)
def test_a_value_of_the_wrong_type(dem, change, message):
    with pytest.raises(InputError, match=message):
        terracast.viewshed(dem, **{"observer": OBSERVER} | change)
