"""train_detector on real tree crowns and made-up mounds, and score_detections."""

import csv

import mound_runs
import numpy as np
import pytest
from cascades import write_boxes
from osgeo import gdal

import terracast
from terracast import InputError, InputWarning

LEFT, TOP = 528_000, 4_979_000


def scores_of(image, detector, reference, folder, **options):
    found = folder / "found.gpkg"
    terracast.detect_objects(image, detector, output=found, overwrite=True, **options)
    return terracast.score_detections(found, reference, area=options.get("area"))


@pytest.mark.parametrize(("turns", "f1", "precision"), [(False, 0.60, 0.55), (True, 0.48, 0.42)])
def test_tree_crowns_on_ground_that_it_has_not_seen(real_data, tmp_path, turns, f1, precision):
    image, crowns = (real_data / f"imagery/yell_train.{kind}" for kind in ("tif", "geojson"))
    upper = write_boxes(tmp_path / "upper.csv", [(LEFT, TOP - 120, LEFT + 230, TOP)])
    lower = write_boxes(tmp_path / "lower.csv", [(LEFT, TOP - 180, LEFT + 230, TOP - 120)])
    trained = terracast.train_detector(image, crowns, area=upper, turns=turns, report=True)
    assert trained["channels_used"] == "colour"
    assert "held back" in trained["report"]
    found = scores_of(image, trained["output"], crowns, tmp_path, area=lower, min_score=0)
    assert found["hits"] + found["misses"] == 122
    assert found["best_f1"] >= f1
    assert found["average_precision"] >= precision


@pytest.fixture(scope="module")
def mounds(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mounds")
    mound_runs.write_inputs(folder, None)
    files = {"input": "dem.tif", "examples": "mounds.csv", "area": "surveyed.csv"}
    return {key: folder / name for key, name in files.items()} | {"stages": 3}


@pytest.fixture(scope="module")
def detector(mounds):
    return terracast.train_detector(**mounds)["output"]


def test_mounds_are_found_in_feet_and_on_finer_cells(mounds, detector, tmp_path):
    assert "<channels>terrain" in detector
    finer = tmp_path / "finer.tif"
    with gdal.Translate(
        str(finer),
        str(mounds["input"]),
        widthPct=200,
        heightPct=200,
        scaleParams=[[0, 0.3048, 0, 1]],
    ) as dem:
        dem.GetRasterBand(1).SetUnitType("ft")
    unseen = mounds["area"].with_name("unseen.csv")
    for dem in (mounds["input"], finer):
        assert scores_of(dem, detector, mounds["examples"], tmp_path, area=unseen)["f1"] > 0.9


def test_one_seed_gives_one_file(mounds, detector, tmp_path):
    header, *rows = mounds["examples"].read_text().splitlines()
    (tmp_path / "reversed.csv").write_text("\n".join([header, *rows[::-1]]))
    again = mounds | {"examples": tmp_path / "reversed.csv", "threads": 3}
    assert terracast.train_detector(**again)["output"] == detector
    assert terracast.train_detector(**mounds, seed=2)["output"] != detector


def test_points_need_a_size_and_false_alarms_can_be_fed_back(mounds, detector, tmp_path):
    found, centres, outcomes = (
        tmp_path / f"{name}.gpkg" for name in ("found", "centres", "outcomes")
    )
    terracast.detect_objects(mounds["input"], detector, output=found, centres=centres)
    with pytest.raises(InputError, match="it is a point, so set `size`"):
        terracast.train_detector(**mounds | {"examples": centres})
    assert terracast.train_detector(**mounds | {"examples": centres}, size=36)["f1"] > 0.8

    # With a third of the mounds as the reference, the others are false alarms.
    west = mounds["examples"].read_text().splitlines()
    (tmp_path / "west.csv").write_text("\n".join(west[: len(west) // 3]))
    terracast.score_detections(found, tmp_path / "west.csv", output=outcomes)
    taught = terracast.train_detector(**mounds, counter_examples=outcomes)["output"]
    counts = [
        terracast.detect_objects(mounds["input"], each, min_score=0)["windows_passed"]
        for each in (detector, taught)
    ]
    assert counts[1] < 0.9 * counts[0]


@pytest.mark.parametrize(
    ("count", "east", "side", "message"),
    [(9, 0, 30, "needs at least 10"), (20, 5000, 30, "off the image"), (20, 0, 8, "smaller one")],
)
def test_examples_that_cannot_serve(mounds, tmp_path, count, east, side, message):
    x, y = mound_runs.LEFT + east + 100, mound_runs.TOP - 900
    boxes = [(x, y + 40 * step, x + side, y + 40 * step + side) for step in range(count)]
    job = mounds | {"examples": write_boxes(tmp_path / "few.csv", boxes)}
    with pytest.raises(InputError, match=message):
        terracast.run("train_detector", job, warn=print)


def test_few_examples_no_area_and_another_sun_are_warned_of(real_data, tmp_path):
    image, crowns = (real_data / f"imagery/osbs_grey.{kind}" for kind in ("tif", "geojson"))
    half = tmp_path / "half.gpkg"
    gdal.VectorTranslate(str(half), str(crowns), limit=30)
    with pytest.warns(InputWarning) as warnings:
        trained = terracast.train_detector(image, half, stages=2)["output"]
    said = " ".join(str(each.message) for each in warnings)
    assert "only 30 objects" in said
    assert "With no `area`" in said
    part = tmp_path / "part.tif"
    gdal.Translate(str(part), str(image), srcWin=(0, 0, 300, 300))
    with pytest.warns(InputWarning, match="learnt the shadows"):
        terracast.detect_objects(part, trained, min_score=0)
    with pytest.raises(InputError, match="need red, green and blue"):
        terracast.train_detector(image, crowns, channels="colour")


@pytest.mark.filterwarnings("ignore::terracast.InputWarning")
def test_a_detector_keeps_its_bands_its_stretch_and_its_score_on_its_own_ground(
    real_data, tmp_path
):
    image, crowns = (real_data / f"imagery/osbs_grey.{kind}" for kind in ("tif", "geojson"))
    dull, clipped = tmp_path / "dull.tif", tmp_path / "clipped.tif"
    scales = [[0, 255, 0, 0], [0, 255, 100, 140]]
    gdal.Translate(str(dull), str(image), bandList=[1, 1], scaleParams=scales)
    gdal.Translate(str(clipped), str(dull), srcWin=(0, 0, 398, 400))
    trained = terracast.train_detector(dull, crowns, bands=2, stretch="100,140", stages=3)
    for raster in (dull, clipped):
        scores = terracast.detect_objects(raster, trained["output"])["output"]["score"]
        assert len(scores) > 20
        assert scores.min() >= trained["min_score"]


def test_scores_by_hand(tmp_path):
    """The second detection repeats the first, and the fourth overlaps by a third."""
    truth = write_boxes(tmp_path / "truth.csv", [(x, 0, x + 6, 6) for x in (0, 10, 20, 30)])
    boxes = [(x, 0, x + 6, 6) for x in (33, 1, 0, 10, 50)]
    found = write_boxes(tmp_path / "found.csv", boxes, score=[2, 5, 4, 3, 1])
    scores = terracast.score_detections(found, truth, curve=tmp_path / "curve.csv", plot=True)
    assert list(scores["output"]["outcome"]) == [
        "hit",
        "false alarm",
        "hit",
        "false alarm",
        "false alarm",
        "miss",
        "miss",
    ]
    expected = {"precision": 0.4, "recall": 0.5, "f1": 4 / 9, "best_f1": 4 / 7, "best_score": 3}
    assert {key: scores[key] for key in expected} == pytest.approx(expected)
    assert scores["average_precision"] == pytest.approx(0.25 + 0.25 * 2 / 3)
    with (tmp_path / "curve.csv").open() as curve:
        recalls = [float(row["recall"]) for row in csv.DictReader(curve)]
    np.testing.assert_allclose(recalls, [0.25, 0.25, 0.5, 0.5, 0.5])
    assert terracast.score_detections(found, truth, min_overlap=0.3)["hits"] == 3

    (tmp_path / "stems.csv").write_text('WKT,name\n"MULTIPOINT(3 3,52 1,70 0)",stems\n')
    assert terracast.score_detections(found, tmp_path / "stems.csv")["hits"] == 2


def test_no_detections_score_nothing(tmp_path):
    truth = write_boxes(tmp_path / "truth.csv", [(x, 0, x + 6, 6) for x in (0, 10)])
    gdal.VectorTranslate(str(tmp_path / "none.gpkg"), str(truth), where="name = 'b'").Close()
    scores = terracast.score_detections(tmp_path / "none.gpkg", truth)
    assert (scores["hits"], scores["misses"], scores["recall"]) == (0, 2, 0)


def test_a_dem_takes_its_unit_and_its_voids_as_in_any_tool(mounds, detector):
    with gdal.Open(str(mounds["input"])) as dem:
        heights, grid, crs = dem.ReadAsArray(), dem.GetGeoTransform(), dem.GetProjection()
    heights[300:420, 100:260] = np.nan
    expected = terracast.detect_objects(terracast.Raster(heights, grid, crs), detector)
    feet = terracast.Raster(np.nan_to_num(heights / 0.3048, nan=-9999), grid, crs)
    with pytest.warns(InputWarning, match="-9999"):
        found = terracast.detect_objects(feet, detector, z_unit="foot")
    assert found["objects"] == expected["objects"] > 50


@pytest.fixture(scope="module")
def crowns(real_data):
    """An image, a detector without turns, and the true crowns."""
    image, boxes = (real_data / f"imagery/yell_train.{kind}" for kind in ("tif", "geojson"))
    upper = terracast.run("train_detector", {"input": image, "examples": boxes}, warn=print)
    return image, upper["output"], boxes


@pytest.mark.filterwarnings("ignore::terracast.InputWarning")
@pytest.mark.parametrize(
    ("crs", "options"),
    [("EPSG:3413", {}), (None, {"scale_step": 1.05}), (None, {"scale_step": 1.3})],
)
def test_the_defaults_hold_in_a_polar_crs_and_for_another_scan(crowns, crs, options, tmp_path):
    image, detector, boxes = crowns
    usual = scores_of(image, detector, boxes, tmp_path)["f1"]
    if crs:
        gdal.Warp(str(tmp_path / "polar.tif"), str(image), dstSRS=crs, dstAlpha=True).Close()
        centres = tmp_path / "centres.gpkg"
        terracast.detect_objects(tmp_path / "polar.tif", detector, centres=centres)
        utm = tmp_path / "utm.gpkg"
        gdal.VectorTranslate(
            str(utm),
            str(centres),
            dstSRS=gdal.Info(str(image), format="json")["coordinateSystem"]["wkt"],
        ).Close()
        assert terracast.score_detections(utm, boxes)["f1"] > 0.9 * usual
    else:
        assert scores_of(image, detector, boxes, tmp_path, **options)["f1"] > 0.9 * usual


@pytest.mark.filterwarnings("ignore::terracast.InputWarning")
def test_the_count_holds_on_a_part_of_the_image_and_with_rotations(crowns, tmp_path):
    image, detector, _ = crowns
    lower = write_boxes(tmp_path / "lower.csv", [(LEFT, TOP - 180, LEFT + 230, TOP - 120)])
    usual = terracast.detect_objects(image, detector, area=lower)["objects"]
    gdal.Translate(str(tmp_path / "part.tif"), str(image), srcWin=(0, 1100, 2299, 692)).Close()
    for raster, options in [(tmp_path / "part.tif", {}), (image, {"rotations": "-10,-5,0,5,10"})]:
        found = terracast.detect_objects(raster, detector, area=lower, **options)
        assert found["objects"] == pytest.approx(usual, rel=0.25)


def test_a_collar_of_zeros_does_not_flatten_the_examples(mounds):
    with gdal.Open(str(mounds["input"])) as dem:
        heights, grid, crs = dem.ReadAsArray(), dem.GetGeoTransform(), dem.GetProjection()
    heights[:, :12] = 0
    assert (
        terracast.train_detector(**mounds | {"input": terracast.Raster(heights, grid, crs)})["f1"]
        > 0.8
    )
