"""One flow: its inputs, its ledger and its results."""

import hashlib

import numpy as np
import pytest
from osgeo import gdal, ogr

import terracast
from airports import RD, X, Y, box, line, write_layer
from dems import read
from slides import COL, GRID, MASS, ROW, VALLEY, raster, slide


def test_tessina_from_files_has_the_published_md5(real_data, out):
    dem, source = (real_data / "flow" / f"tessina_{name}.tif" for name in ("dem", "source"))
    summary = slide(
        input=dem, source=source, friction_angle=0, spreading="minimise", output=out / "h.tif"
    )
    thickness = read(out / "h.tif")
    assert thickness.dtype == np.float64
    assert np.isnan(thickness[600, 0])
    text = "".join("".join(f"{h:f}  " for h in row) + "\n" for row in np.nan_to_num(thickness))
    assert hashlib.md5(text.encode()).hexdigest() == "8ed78fa13180c12b4d8aeec7ce6a362a"
    assert (summary["volume_released"], summary["at_rest"]) == (555_700, 0)
    assert "still moved at step 4000" in summary["warnings"][-1]
    at_rest = slide(input=dem, source=source, friction_angle=10, spreading="minimise")
    assert (at_rest["steps_taken"], at_rest["at_rest"]) == (2337, 1)


@pytest.mark.parametrize("boundary", ["open", "wall"])
def test_the_ledger_balances_and_a_boundary_is_warned_of(boundary):
    summary = slide(input=raster(VALLEY[:, :30]), boundary=boundary)
    assert summary["volume_released"] == pytest.approx(19_200, rel=1e-3)
    left = summary["volume_remaining"] + summary["volume_lost"]
    assert left == pytest.approx(summary["volume_released"], rel=1e-9)
    assert (summary["volume_lost"] > 10_000) == (boundary == "open")
    assert "reached the DEM's edge or nodata" in summary["warnings"][-1]
    assert slide()["warnings"] == []


def test_the_track_agrees_with_the_snapshots():
    outputs = dict.fromkeys(["peak_thickness", "arrival_step", "footprint", "snapshots"], True)
    summary = slide(snapshot_every=1, threshold=0.2, **outputs)
    frames = summary["snapshots"].array
    assert len(frames) == summary["steps_taken"] + 1
    assert summary["snapshots"].bands[:2] == ("Step 0", "Step 1")
    np.testing.assert_allclose(frames[0], MASS)
    np.testing.assert_allclose(frames[-1], summary["output"].array, rtol=1e-6)
    np.testing.assert_allclose(frames.max(axis=0), summary["peak_thickness"].array, rtol=1e-6)

    covered = summary["peak_thickness"].array > 0.2
    arrival = summary["arrival_step"].array
    assert np.array_equal(np.isfinite(arrival), covered)
    assert np.array_equal(arrival[covered], (frames > 0.2).argmax(axis=0)[covered])
    shape = ogr.CreateGeometryFromWkt(summary["footprint"]["wkt"][0])
    assert shape.IsValid()
    assert (
        shape.GetArea() == 100 * covered.sum() == pytest.approx(summary["footprint_m2"], rel=1e-3)
    )
    assert shape.GetEnvelope()[1] == X + 10 * (COL[covered].max() + 1)
    assert 20 <= len(slide(snapshots=True)["snapshots"].bands) <= 25


def test_a_source_in_any_form_gives_one_flow(tmp_path):
    plain = slide()["output"].array
    area = [(box(60, 260, 60, 80), 4)]
    corner = (X + 60, 20, 0, Y + 340, 0, -20)
    for form in [
        {"source": write_layer(tmp_path / "a.gpkg", ["Depth"], area)},
        {"source": write_layer(tmp_path / "b.gpkg", ["id"], area), "depth": 4},
        {"source": raster(np.where(MASS > 0, -4.0, np.nan)), "depth_scale": -1},
        {"source": raster(MASS / 4), "depth": 4},
        {"source": terracast.Raster(MASS / 0.3048, GRID, RD, unit="ft")},
        {
            "source": write_layer(
                tmp_path / "c.gpkg", ["depth"], [(box(65, 263, 31, 42), 1), *area * 2]
            )
        },
        {"source": raster(np.full((4, 3), 4.0), corner)},
        {"source": raster(MASS[::-1], (X, 10, 0, Y, 0, 10))},
        {"input": raster(VALLEY - MASS), "dem_includes_source": False},
        {"input": raster(VALLEY / 0.3048), "z_unit": "foot", "depth": 4},
    ]:
        np.testing.assert_allclose(slide(**form)["output"].array, plain, atol=1e-6)


def test_a_source_on_another_grid_keeps_its_volume():
    fine = raster(np.full((10, 20), 2.0), (X + 53, 3, 0, Y + 311, 0, -3))
    assert slide(source=fine)["volume_released"] == pytest.approx(3600, rel=1e-3)
    degrees = raster(np.full((4, 4), 2.0), (5.389, 1e-4, 0, 52.158, 0, -1e-4), "EPSG:4326")
    assert slide(source=degrees)["volume_released"] == pytest.approx(32 * 6.843 * 11.127, rel=1e-3)
    half = slide(source=raster(np.ones((2, 4)), (X - 20, 10, 0, Y + 300, 0, -10)))
    assert "50% of the volume of `source` lies off the DEM" in half["warnings"][0]


def test_friction_as_a_raster(tmp_path):
    angles = np.where(COL < 25, np.nan, 40.0)
    assert np.array_equal(
        slide(friction_angle=raster(8.0 + 0 * COL))["output"].array, slide()["output"].array
    )
    held = slide(friction_raster=raster(angles))["output"].array
    assert held[:, 24:32].sum() > 0.9 * MASS.sum() > 10 * slide()["output"].array[:, 24:32].sum()
    with pytest.raises(terracast.InputError, match="holds 95, and must hold 0 to 80"):
        slide(friction_raster=raster(95.0 + 0 * COL))


@pytest.mark.parametrize("shift", [0, 3.7])
def test_a_diagonal_barrier_holds_until_it_is_overtopped(tmp_path, shift):
    wall = [(line((shift, 600), (600 + shift, 0)), 6)]
    options = {
        "input": raster(100 + 0.1 * (ROW - COL)[:, :60]),
        "barriers": write_layer(tmp_path / "wall.gpkg", ["height"], wall),
        "boundary": "wall",
        "friction_angle": 0,
        "steps": 4000,
        "dem_includes_source": False,
        "peak_thickness": True,
        "source": raster(1.0 * (ROW > COL + 5)[:, :60]),
    }
    beyond = (COL >= ROW)[:, :60]
    assert slide(depth=1, **options)["peak_thickness"].array[beyond].max() == 0
    assert slide(depth=7, **options)["peak_thickness"].array[beyond].max() > 1
    assert slide(depth=1, barrier_height=0.5, **options)["peak_thickness"].array[beyond].max() > 1


def test_doubtful_ground_is_warned_of(tmp_path):
    walls = [(line((115, 0), (115, 600)), 9), (line((-900, 0), (-900, 50)), 9)]
    barriers = write_layer(tmp_path / "walls.gpkg", ["height"], walls)
    for changes, words in [
        ({"barriers": barriers}, "left out 1 with no place on the DEM, the first in row 2"),
        ({"barriers": barriers}, "starts on their crest"),
        ({"source": raster(np.where(MASS > 0, MASS, 255))}, "over half of the DEM"),
        ({"friction_angle": raster(np.full((5, 5), 20))}, "which then has no friction"),
        ({"z_unit": "foot", "source": raster(-MASS), "depth_scale": -1}, "If they are feet"),
    ]:
        assert words in " ".join(slide(steps=1, **changes)["warnings"])


def test_a_format_without_doubles_is_refused_before_the_work(out):
    with pytest.raises(terracast.InputError, match=r"cannot hold 1 band of float64.*Use \.tif"):
        slide(output=out / "h.gpkg")


def test_an_extent_only_cuts_the_results():
    part = slide(extent=(X + 300, X + 500, Y + 200, Y + 400))
    assert np.array_equal(part["output"].array, slide()["output"].array[20:40, 30:50])


@pytest.mark.parametrize(
    ("changes", "advice"),
    [
        (
            {"source": raster(-MASS)},
            r"holds -4, which is a negative depth.*set `depth_scale` to -1",
        ),
        ({"source": raster(MASS, (0, *GRID[1:]))}, "lies off the DEM.* Check the CRS"),
        ({"source": raster(0 * MASS)}, "no depth above 0"),
        ({"relaxation": 0}, "must be above 0 and at most 1, not 0"),
        ({"relaxation": 1.5}, "must be above 0 and at most 1, not 1.5"),
        ({"depth": -2}, "`depth` must be from 0.001"),
        (
            {"input": raster(VALLEY, (*GRID[:5], -12)), "spreading": "minimise"},
            "10 by 12 m .* gdalwarp -tr 11 11 .*-dstnodata",
        ),
        (
            {"input": raster(VALLEY, (5, 1e-4, 0, 52, 0, -1e-4), 4326), "spreading": "minimise"},
            "gdalwarp -t_srs EPSG:32631",
        ),
        ({"input": raster(VALLEY, (X, 10, 2, Y + 600, 0, -10))}, "11 degrees off square"),
    ],
)
def test_bad_input_says_what_to_do(changes, advice):
    with pytest.raises(terracast.InputError, match=advice):
        slide(**changes)


def test_a_negative_depth_of_a_polygon_names_its_row(tmp_path):
    source = write_layer(tmp_path / "a.gpkg", ["depth"], [(box(60, 260, 60, 80), -4)])
    with pytest.raises(terracast.InputError, match="row 1, column 'depth': '-4' is a negative"):
        slide(source=source)


def test_snapshots_are_never_labelled_as_time(out):
    slide(snapshots=out / "frames.tif", snapshot_every=100)
    with gdal.Open(str(out / "frames.tif")) as frames:
        assert frames.GetRasterBand(2).GetDescription() == "Step 100"
    assert '<temporal enabled="1"' in (out / "frames.qml").read_text()


def test_a_long_flow_can_be_cancelled():
    with pytest.raises(terracast.Cancelled):
        terracast.flow(
            raster(VALLEY), raster(MASS), steps=10**7, progress=lambda share: share < 0.2
        )
