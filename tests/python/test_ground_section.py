"""Sections of the ground along a line."""

import numpy as np
import pytest
from osgeo import gdal
from sections import rectangle

import terracast
from airports import read_features, write_layer, write_table
from dems import UTM, write
from terracast import InputError, InputWarning

X, Y = 499_500, 5_000_000
GRID = (X, 10, 0, Y + 300, 0, -10)
SCALE = 0.9996
"""Of UTM on its meridian."""
RAMP = 100 + 0.1 * (10 * np.arange(100) + 5) + np.zeros((60, 1))


@pytest.fixture
def cut(tmp_path):
    def run(line=((100, 0), (900, 0)), layers=None, heights=RAMP, **options):
        wkt = "LINESTRING({})".format(",".join(f"{X + x} {Y + y}" for x, y in line))
        job = {
            "line": write_table(tmp_path / "line.csv", [[wkt, 1]], ["wkt", "id"]),
            "cell_size": 2,
        }
        if layers:
            job["layers"] = write_table(tmp_path / "layers.csv", layers[1:], layers[0])
        dem = write(tmp_path / "dem.tif", heights, transform=GRID)
        return terracast.ground_section(dem, **job | options)

    return run


def top_of(section, speed=None):
    """The height of each column's first cell of that vp, or of any."""
    vp = section.array[0]
    first = (np.isfinite(vp) if speed is None else vp == speed).argmax(axis=0)
    return section.transform[3] - section.transform[1] * first


def test_the_ground_follows_a_line_that_bends(cut):
    found = cut(((100, -200), (500, 100), (500, 250)), depth=40)
    assert found["length_m"] == pytest.approx(650 / SCALE, abs=0.01)
    section = found["output"]
    assert section.bands == ("vp", "vs", "density")
    along = (np.arange(325) + 0.5) * 2 * SCALE
    np.testing.assert_allclose(top_of(section), np.minimum(110 + 0.08 * along, 150), atol=1.001)
    assert section.transform[3] - 2 * section.array.shape[1] == 70
    assert set(section.array[:, -1].ravel()) == {3500, 2000, 2600}


def test_layers_by_thickness_level_and_raster_under_water(cut, tmp_path):
    base = write(tmp_path / "base.tif", RAMP - 60, transform=GRID)
    gdal.Warp(tmp_path / "bedrock.tif", base, dstSRS="EPSG:4326", resampleAlg="bilinear").Close()
    layers = [
        ["Material", "Thickness (m)", "base", "vp (km/s)", "vs (km/s)", "density", "q"],
        ["Soil", 10, "", "", "", "", ""],
        ["gravel", "", 120, 0.9, 0.4, 1900, ""],
        ["rock", "", "bedrock.tif", 2.5, 1.2, "", 80],
    ]
    section = cut(layers=layers, water_level=130, depth=100)["output"]
    ground = 110 + 0.1 * (np.arange(400) + 0.5) * 2 * SCALE
    for speed, expected, where in [
        (1480, 130 + 0 * ground, ground < 127),
        (500, ground, ground > 0),
        (900, ground - 10, ground > 133),
        (2500, np.minimum(ground - 10, 120), ground < 177),
        (3500, np.minimum(ground - 60, 120), ground > 0),
    ]:
        np.testing.assert_allclose(top_of(section, speed)[where], expected[where], atol=1.01)
    q = dict(zip(section.array[0].ravel(), section.array[3].ravel(), strict=True))
    assert (q[500], q[2500], np.isnan(q[900])) == (20, 80, True)


def test_points_come_into_the_section_and_peaks_go_back_to_the_map(cut, tmp_path):
    places = [
        (f"POINT({X + x} {Y + y})", name, deep)
        for x, y, name, deep in [(300, 20, "Barn", 0), (700, -5, "Well", 25)]
    ]
    points = write_layer(tmp_path / "points.gpkg", ["name", "depth"], places, "EPSG:4326", UTM)
    found = cut(points=points, section_points=tmp_path / "in.gpkg", output=tmp_path / "section.tif")
    rows = read_features(found["section_points"])
    measured = [[row[key] for key in ("distance", "height", "offset")] for row in rows]
    np.testing.assert_allclose(measured, [[200 / SCALE, 130, 20], [600 / SCALE, 145, 5]], atol=0.01)

    job = {"input": found["output"], "frequency": 15, "duration": 0.6, "traces": True}
    peaks = tmp_path / "peaks.gpkg"
    by_map = terracast.elastic_waves(
        **job, source=f"{X + 500},{Y} [{UTM}]", receivers=points, receiver_peaks=peaks
    )
    by_section = terracast.elastic_waves(
        **job, source=(400 / SCALE, 999), receivers=found["section_points"]
    )
    for name in ("vz_Barn", "vz_Well"):
        expected = by_section["traces"][name]
        np.testing.assert_allclose(
            by_map["traces"][name], expected, atol=0.05 * abs(expected).max()
        )
    barn = read_features(peaks)[0]
    assert next(
        each for each in barn.values() if hasattr(each, "GetPoint_2D")
    ).GetPoint_2D() == pytest.approx((X + 300, Y), abs=0.01)
    assert barn["peak_vz"] == pytest.approx(abs(by_map["traces"]["vz_Barn"]).max(), rel=0.01)
    with pytest.raises(InputError, match="beyond the ends of the section's line"):
        terracast.elastic_waves(**job, source=f"{X + 990},{Y} [{UTM}]")
    with pytest.warns(InputWarning, match="up to 250 m beside"):
        terracast.elastic_waves(**job, source=(X + 500, Y + 250))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"line": ((100, 0), (1200, 0))}, r"off the DEM or on its nodata after 90\d m"),
        ({"heights": np.where(abs(RAMP - 150) < 2, np.nan, RAMP)}, "nodata after 38"),
        ({"line": ((5000, 0), (6000, 0))}, "off the DEM, which covers"),
        ({"line": ((100, 0), (100, 0))}, "no length"),
        ({"cell_size": 1e-4}, "change `cell_size`"),
        ({"layers": [["material"], ["clay"]]}, "'clay' is no known material"),
        ({"layers": [["material", "n"], ["soil", 1], ["rock", 2]]}, "row above needs a thickness"),
        ({"layers": [["material", "thickness"], ["soil", -3]]}, "thickness must be from 0"),
        ({"layers": [["material", "thickness (ft)"], ["soil", 3]]}, "must be in m"),
        ({"layers": [["material", "base"], ["soil", "no.tif"]]}, "no.tif"),
        ({"layers": [["material", "depth"], ["soil", 25]]}, "'depth', which would be ignored"),
        ({"layers": [["material", "Vs30"], ["soil", 350]]}, "'Vs30', which would be ignored"),
        ({"layers": [["material", "Qs"], ["soil", 35]]}, "'Qs', which would be ignored"),
        ({"layers": [["material", "vs_fps"], ["soil", 656]]}, "unit is none of m/s"),
        (
            {"layers": [["material", "thickness"], ["soil", 0.1]], "cell_size": None},
            "shorter `line`",
        ),
        ({"points": [(X + 300, Y)]}, "go together"),
    ],
)
def test_refusals(cut, changes, message):
    with pytest.raises(InputError, match=message):
        cut(**changes)


def test_a_base_given_as_a_depth_is_warned_of(cut):
    with pytest.warns(InputWarning, match="Layer 1 .* is an elevation"):
        cut(layers=[["material", "base"], ["soil", 300]])


def test_a_polygon_is_no_line(dem, tmp_path):
    line = write_table(tmp_path / "line.csv", [[rectangle(0, 1, 0, 1), 1]], ["wkt", "id"])
    with pytest.raises(InputError, match="must be a line"):
        terracast.ground_section(dem, line)


def test_the_usual_cells_follow_the_thinnest_layer(cut):
    layers = [["material", "thickness"], ["soil", 2]]
    section = cut(layers=layers, cell_size=None, depth=5)["output"]
    assert set((section.array[0] == 500).sum(axis=0) * section.transform[1]) == {2}
    with pytest.warns(InputWarning, match="layer of 2 m has under 4 cells.* to 0.25"):
        cut(layers=layers)
