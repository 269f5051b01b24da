"""detect_objects against OpenCV, and with the rasters and the cascades that people bring."""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from cascades import bright_spots, corners_of, windows_of, write_boxes
from osgeo import gdal, gdal_array
from pyproj import Transformer

import terracast
from dems import UTM, skip_unless_ci, write
from terracast import InputError, InputWarning, Raster

WHEELS = Path(__file__).parents[2] / "build" / "wheels"
OPENCV = """import cv2, json, sys, numpy
cascade, grey = cv2.CascadeClassifier(sys.argv[1]), numpy.load(sys.argv[2])
boxes, _, scores = cascade.detectMultiScale3(grey, 1.25, 0, outputRejectLevels=True)
print(json.dumps([[*map(int, box), float(score)] for box, score in zip(boxes, scores)]))"""
UNMERGED = {"merge": False, "scale_step": 1.25}
GRID = (500_000, 0.5, 0, 4_000_000, 0, -0.5)
SPOTS = [(40, 50), (250, 62), (258, 255), (120, 300), (520, 200), (400, 490)]


def by_opencv(cascade, grey, folder):
    if not (WHEELS / "cv2").exists():
        skip_unless_ci("`make test` installs OpenCV in build/wheels.")
    np.save(folder / "grey.npy", grey)
    command = [sys.executable, "-c", OPENCV, cascade, folder / "grey.npy"]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(WHEELS)})
    return {tuple(box): score for *box, score in json.loads(printed)}


def assert_same_windows(found, expected):
    assert found.keys() == expected.keys()
    assert max(abs(found[box] - expected[box]) for box in found) < 1e-3


def by_us(cascade, grey, **options):
    job = UNMERGED | {"opencv_scan": True} | options
    found = terracast.detect_objects(Raster(grey, GRID, UTM), detector=cascade, **job)
    return windows_of(found["output"], GRID)


@pytest.fixture(scope="module")
def imagery(real_data):
    return real_data / "imagery"


@pytest.fixture(scope="module")
def green(imagery):
    with gdal.Open(str(imagery / "yell_train.tif")) as photograph:
        return photograph.GetRasterBand(2).ReadAsArray(0, 0, 900, 1000)


@pytest.mark.parametrize(
    ("name", "count"), [("crowns_haar", 404), ("made_up_tilted", 779), ("made_up_lbp", 3161)]
)
def test_the_stored_windows_of_opencv(imagery, name, count):
    with (imagery / "osbs_windows.csv").open() as table:
        rows = [row for row in csv.reader(table) if row[0] == name]
    job = UNMERGED | {"input": imagery / "osbs_grey.tif", "detector": imagery / f"{name}.xml"}
    with gdal.Open(str(job["input"])) as image:
        found = windows_of(
            terracast.detect_objects(**job, opencv_scan=True)["output"], image.GetGeoTransform()
        )
    assert_same_windows(found, {tuple(map(int, row[1:5])): float(row[5]) for row in rows})
    assert terracast.detect_objects(**job)["objects"] == count


@pytest.mark.parametrize("name", ["frontalface_default", "smile", "license_plate_rus_16stages"])
def test_opencvs_own_cascades(green, tmp_path, name):
    """The last has the old layout."""
    cascade = WHEELS / f"cv2/data/haarcascade_{name}.xml"
    expected = by_opencv(cascade, green, tmp_path)
    assert_same_windows(by_us(cascade, green), expected)


@pytest.mark.filterwarnings("ignore::terracast.InputWarning")
def test_opencv_runs_a_grey_detector_of_ours(imagery, green, tmp_path):
    cascade, files = (
        tmp_path / "crowns.xml",
        (imagery / "osbs_grey.tif", imagery / "osbs_grey.geojson"),
    )
    terracast.train_detector(*files, stages=4, output=cascade)
    expected = by_opencv(cascade, green[:300, :400], tmp_path)
    assert_same_windows(by_us(cascade, green[:300, :400], min_size=0, max_size=1000), expected)


@pytest.mark.parametrize("options", [{}, {"rotations": "0,30,90"}, {"opencv_scan": True}])
def test_tiles_and_threads_change_nothing(imagery, green, options):
    job = {
        "input": Raster(green, GRID, UTM),
        "detector": imagery / "crowns_haar.xml",
        "max_size": 30,
    }
    whole = terracast.detect_objects(**job, **options, threads=1)
    tiled = terracast.detect_objects(
        **job,
        **options,
        threads=3,
        memory_limit={"rotations": 9, "opencv_scan": 10}.get(next(iter(options), ""), 7),
    )
    assert tiled["parts"]["all"] > 2
    assert whole["objects"] > 10
    np.testing.assert_equal(tiled["output"], whole["output"])


def spotted(shape=(540, 600), half=(6, 6)):
    row, col = np.mgrid[: shape[0], : shape[1]] + 0.5
    spots = sum((abs(col - x) < half[0]) & (abs(row - y) < half[1]) for x, y in SPOTS)
    return (60 + 35 * np.sin(col / 2) * np.sin(row / 3) + 120 * spots).astype(np.uint8)


def detect(image, **options):
    job = {"detector": bright_spots(), "min_size": 15, "max_size": 22, "centres": True} | options
    return terracast.detect_objects(image, **job)


def assert_at_the_spots(summary, spots=SPOTS, to_grid=lambda place: place):
    places = [to_grid(each[0]) for each in corners_of(summary["centres"])]
    cells = [((x - GRID[0]) / 0.5, (GRID[3] - y) / 0.5) for x, y in places]
    np.testing.assert_allclose(
        sorted(cells, key=lambda at: at[1]), sorted(spots, key=lambda at: at[1]), atol=1.6
    )
    np.testing.assert_allclose(summary["output"]["width_m"], 18, rtol=0.15)


def test_objects_have_their_place_their_size_and_their_maps():
    found = detect(Raster(spotted(), GRID, UTM), score_map=True, density=True, density_size=100)
    assert_at_the_spots(found)
    assert [found["score_map"].array[y, x] > 0 for x, y in [*SPOTS, (0, 0)]] == [True] * 6 + [False]
    assert found["score_map"].array.max() == found["output"]["score"][0]
    assert found["density"].array.sum() * 0.25 / 1e4 == pytest.approx(6, rel=0.002)


@pytest.mark.parametrize(
    "form", ["16 bits", "floats", "south-up", "transposed", "oblong", "alpha", "palette"]
)
def test_the_same_picture_in_another_form(tmp_path, form):
    grey, (x, _, _, y, *_) = spotted(), GRID
    grey[-10:] = 255  # A stretch leaves out only the brightest 0.5%.
    path = tmp_path / "image.tif"
    cells, grid = {
        "16 bits": (grey * np.uint16(16) + 900, GRID),
        "floats": (grey / np.float32(255), GRID),
        "south-up": (grey[::-1], (x, 0.5, 0, y - 270, 0, 0.5)),
        "transposed": (grey.T, (x, 0, 0.5, y, -0.5, 0)),
        "oblong": (grey.repeat(2, axis=1), (x, 0.25, 0, y, 0, -0.5)),
        "alpha": (np.array([grey, grey, grey, 0 * grey + 255]), GRID),
        "palette": (255 - grey, GRID),
    }[form]

    image = gdal_array.OpenArray(np.ascontiguousarray(cells))
    image.SetGeoTransform(grid)
    if form == "palette":
        colours = gdal.ColorTable()
        colours.CreateColorRamp(0, (255, 255, 255), 255, (0, 0, 0))
        image.GetRasterBand(1).SetColorTable(colours)
        image.GetRasterBand(1).SetColorInterpretation(gdal.GCI_PaletteIndex)
    gdal.Translate(str(path), image, outputSRS=UTM)
    assert_at_the_spots(detect(path))


@pytest.mark.parametrize("crs", ["EPSG:4326", "EPSG:3857"])
def test_sizes_are_ground_metres_in_any_crs(tmp_path, crs):

    warped = tmp_path / "warped.tif"
    gdal.Warp(
        str(warped),
        str(write(tmp_path / "utm.tif", spotted(), transform=GRID)),
        dstSRS=crs,
        resampleAlg="bilinear",
    )
    back = Transformer.from_crs(crs, UTM, always_xy=True)
    assert_at_the_spots(detect(warped), to_grid=lambda place: back.transform(*place))


def test_no_window_lies_on_nodata_or_outside_the_area(tmp_path):
    cells = spotted().astype(np.float32)
    cells[56:60, 243:247] = cells[50, 40] = np.nan
    area = write_boxes(tmp_path / "area.csv", [(GRID[0], GRID[3] - 200, GRID[0] + 300, GRID[3])])
    found = detect(Raster(cells, GRID, UTM), area=area, density=True)
    assert_at_the_spots(found, [SPOTS[0], *SPOTS[2:5]])
    assert np.isnan(found["density"].array).sum() == 17 + 140 * 600


def test_a_colour_is_nodata_only_in_all_its_bands():
    bands = np.array([spotted()] * 3)
    bands[0, ::3, ::3] = 255
    found, expected = (
        detect(Raster(bands, GRID, UTM, nodata=tag))["output"] for tag in (255, None)
    )
    assert len(expected["score"]) == 6
    np.testing.assert_equal(found, expected)


def test_rotations_find_an_object_on_its_side():
    job = {"detector": bright_spots(24, 9, 2.5), "min_size": 30, "max_size": 42}
    image = Raster(spotted(half=(4.5, 12)), GRID, UTM)
    with pytest.warns(InputWarning, match="No object was found"):
        detect(image, **job)
    found = detect(image, **job, rotations=4)["output"]
    assert len(found["score"]) == 6
    assert set(found["rotation"]) <= {90, 270}
    width, height = np.ptp(corners_of(found)[0], axis=0)
    assert height == pytest.approx(width * 24 / 9, rel=0.05)


def test_dull_windows_and_small_sizes_are_warned_of():
    with pytest.warns(InputWarning) as warnings:
        detect(Raster(spotted() // 8, GRID, UTM), min_size=2)
    said = " ".join(str(each.message) for each in warnings)
    assert "too little contrast" in said
    assert "nothing under 6 m" in said
    assert_at_the_spots(detect(Raster(spotted() // 8, GRID, UTM), stretch="0,32"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (">HAAR<", ">HOG<", "its features are HOG"),
        ("</cascade>", "", "not whole XML"),
        ("<width>12", "<width>1200", "width is 1200"),
        ("4 4 4 4", "9 4 4 4", "leaves the window"),
        ("4 4 4 4", "-4 4 4 4", "corner or side is -4"),
        ("0 -1 0 2.40", "0 -1 7 2.40", "index of a feature is 7"),
        ("0 -1 0 2.40", "0 -2 0 2.40", "index of a leaf is 2"),
        ("0 -1 0 2.40", "1 -1 0 2.40", "node of a branch"),
        ("0 -1 0 2.40", "0 -1 0 nan", "finite number"),
        ("<stages>", "<stageNum>9</stageNum><stages>", "<stageNum> is 9"),
        ("</cascade>", "</cascade><terracast><version>2</version></terracast>", "format version 2"),
        ("opencv_storage", "svg", "no cascade"),
    ],
)
def test_a_damaged_cascade_is_refused_with_its_cause(old, new, message):
    with pytest.raises(InputError, match=message):
        detect(Raster(spotted(), GRID, UTM), detector=bright_spots().replace(old, new))


def test_stages_that_branch_are_refused():
    old = (Path(__file__).parents[1] / "fuzz/inputs/cascade/good_old_layout").read_text()
    with pytest.raises(InputError, match="stages branch"):
        detect(Raster(spotted(), GRID, UTM), detector=old.replace("<next>-1", "<next>1"))


def test_too_many_windows_are_refused_and_not_cut_off():
    with pytest.raises(InputError, match="windows pass the detector"):
        detect(
            Raster(spotted(), GRID, UTM),
            detector=bright_spots(least=-99),
            min_size=0,
            memory_limit=20,
        )


def test_a_collar_with_no_tag_stays_out_of_the_stretch():
    cells = spotted() * np.uint16(8) + 20_000
    cells[-10:], cells[:, -30:] = 22_040, 0
    found = detect(Raster(cells, GRID, UTM))
    assert_at_the_spots(found)
