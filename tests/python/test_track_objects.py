"""track_objects on real series, against trackpy's tracks, and with the files that people bring."""

import subprocess
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from osgeo import gdal, ogr
from pyproj import Geod

import terracast
from airports import read_features, write_table
from dems import UTM, read, write
from terracast import InputError, InputWarning, Raster

RAIN = {"threshold": 10, "min_cells": 4, "max_distance": 8000, "max_gap": 1, "min_frames": 1}
GRID = (499_000, 100, 0, 5_000_000, 0, -100)
METRES_PER_CELL = 100 / 0.9996
NOON = datetime(2024, 6, 21, 12, tzinfo=UTC)
SQUARES = {"threshold": 1, "max_distance": 500, "objects": True, "steps": True}


@pytest.fixture(scope="module")
def rain(real_data):
    return real_data / "tracking/mrms_rain_20190610.tif"


@pytest.fixture(scope="module")
def table(real_data):
    return np.genfromtxt(real_data / "tracking/mrms_rain_objects.csv", delimiter=",", names=True)


def squares(*frames, size=(30, 40)):
    """Each frame lists the first column and row of its squares of 2 x 2."""
    cells = np.zeros((len(frames), *size), np.float32)
    for band, corners in zip(cells, frames, strict=True):
        for col, row in corners:
            band[row : row + 2, np.arange(col, col + 2) % size[1]] = 5
    return cells


EASTWARDS = squares(*([(3 + 2 * frame, 10)] for frame in range(4)))


def series(cells=EASTWARDS, minutes=None, grid=GRID, crs=UTM):
    times = [(NOON + timedelta(minutes=each), None) for each in minutes or range(len(cells))]
    return Raster(cells, grid, crs, times=times)


@pytest.mark.parametrize(("linking", "count"), [("optimal", 213), ("nearest", 215)])
def test_the_rain_has_the_tracks_of_the_table(rain, table, linking, count):
    found = terracast.track_objects(rain, **RAIN, linking=linking, objects=True)
    objects = found["objects"]
    assert (found["objects_found"], found["tracks"]) == (1443, count)
    assert objects["track"].tolist() == (table[linking] + 1).tolist()
    assert objects["cells"].tolist() == table["cells"].tolist()
    assert objects["frame"].tolist() == (table["frame"] + 1).tolist()
    with gdal.Open(str(rain)) as dataset:
        west, width, _, north, _, height = dataset.GetGeoTransform()
    assert np.allclose((objects["x"] - west) / width - 0.5, table["col"], atol=1e-4)
    assert np.allclose((objects["y"] - north) / height - 0.5, table["row"], atol=1e-4)


def test_the_figures_of_the_rain(rain):
    found = terracast.track_objects(rain, **RAIN)
    assert [found[key] for key in ("links", "gaps", "splits", "merges")] == [1230, 30, 77, 66]
    assert found["length"] == pytest.approx(1_086_000, abs=50)
    assert found["median_speed"] == pytest.approx(4.26, abs=0.005)
    assert terracast.track_objects(rain, **RAIN | {"max_gap": 0})["tracks"] == 240
    assert terracast.track_objects(rain, **RAIN, connectivity=4)["objects_found"] == 1550


def test_the_layers_of_the_rain_agree(rain, out):
    files = {key: out / f"{key}.gpkg" for key in ("output", "steps", "outlines")}
    terracast.track_objects(rain, **RAIN, **files, labels=out / "labels.tif")
    tracks, steps, outlines = (read_features(each) for each in files.values())
    labels, wgs84 = read(out / "labels.tif"), Geod(ellps="WGS84")
    assert (labels > 0).sum() == 50_106
    for each in outlines[::7]:
        assert (labels[each["frame"] - 1] == each["track"]).sum() == each["cells"]
        assert each["shape"].IsValid()
        assert each["shape"].GeodesicArea() == pytest.approx(each["area"], rel=1e-3)
    for step in steps[::7]:
        line = step["shape"]
        azimuth, _, length = wgs84.inv(*line.GetPoint_2D(0), *line.GetPoint_2D(1))
        assert step["length"] == pytest.approx(length, abs=1e-3)
        assert length == 0 or abs((step["azimuth"] - azimuth + 180) % 360 - 180) < 1e-3
        assert line.GetM(1) - line.GetM(0) == step["seconds"] == 120 * (1 + step["gap"])
    assert tracks[0]["start"] == "2019/06/10 00:00:00+00"
    assert sum(each["length"] for each in tracks) == pytest.approx(
        sum(each["length"] for each in steps)
    )


def test_the_spheres_diffuse_as_theory_says(real_data):
    cell = 1e-6 / 2.85
    found = terracast.track_objects(
        real_data / "tracking/latex_spheres.tif",
        **{"cell_size": cell, "smoothing": cell, "background": 5 * cell, "max_distance": 5 * cell},
        **{"threshold": -3, "dark": True, "min_cells": 4, "max_gap": 3, "min_frames": 10},
        **{"interval": 1 / 24, "objects": True, "displacement": True, "max_lag": 10},
    )
    assert (found["objects_found"], found["tracks"]) == (6088, 168)
    assert (found["objects"]["frame"] == 1).sum() == 148
    slope = np.polyfit(found["displacement"]["seconds"], found["displacement"]["msd"], 1)[0]
    assert slope == pytest.approx(1.77e-12, abs=0.01e-12)


def as_files(rain, folder):
    """The latest first, so that they must be sorted."""
    return [
        gdal.Translate(str(folder / f"{band}.tif"), rain, bandList=[band]).GetDescription()
        for band in range(24, 0, -1)
    ]


def as_netcdf(rain, folder):
    with gdal.Translate("", rain, format="MEM") as copy:
        times = ",".join(str(2 * band) for band in range(24))
        copy.SetMetadata(
            {
                "NETCDF_DIM_EXTRA": "{time}",
                "NETCDF_DIM_time_DEF": "{24,6}",
                "NETCDF_DIM_time_VALUES": f"{{{times}}}",
                "time#units": "minutes since 2019-06-10 00:00:00",
            }
        )
        for band in range(24):
            copy.GetRasterBand(band + 1).SetDescription("")
            copy.GetRasterBand(band + 1).SetMetadata(
                {"NETCDF_VARNAME": "rain", "NETCDF_DIM_time": str(2 * band)}
            )
        gdal.GetDriverByName("netCDF").CreateCopy(str(folder / "rain.nc"), copy).Close()
    return folder / "rain.nc"


def as_grib(rain, folder):
    options = [
        f"BAND_{band + 1}_IDS=REF_TIME=2019-06-10T00:{2 * band:02}:00Z" for band in range(24)
    ]
    with gdal.Translate("", rain, format="MEM", unscale=True, outputType=gdal.GDT_Float32) as copy:
        gdal.GetDriverByName("GRIB").CreateCopy(
            str(folder / "rain.grb2"), copy, options=[*options, "DATA_ENCODING=IEEE_FLOATING_POINT"]
        ).Close()
    (folder / "rain.grb2.aux.xml").unlink(missing_ok=True)
    return folder / "rain.grb2"


def as_pixels(rain, folder):
    return gdal.Translate(
        str(folder / "rain.tif"),
        rain,
        creationOptions=["INTERLEAVE=PIXEL", "TILED=YES", "COMPRESS=LZW"],
    ).GetDescription()


@pytest.mark.parametrize("saved", [as_files, as_netcdf, as_grib, as_pixels])
def test_the_rain_in_any_format(rain, table, saved, tmp_path):
    objects = terracast.track_objects(saved(str(rain), tmp_path), **RAIN, objects=True)["objects"]
    assert objects["track"].tolist() == (table["optimal"] + 1).tolist()
    assert objects["start"][-1].startswith("2019-06-10T00:46")


@pytest.mark.parametrize("ending", ["gpkg", "csv", "geojson"])
def test_its_own_objects_link_again_as_points(rain, table, out, ending):
    terracast.track_objects(rain, **RAIN, objects=out / f"objects.{ending}")
    job = {key: RAIN[key] for key in ("max_distance", "max_gap", "min_frames")}
    job |= {"points": out / f"objects.{ending}", "time_field": "start", "crs": "EPSG:4326"}
    objects = terracast.track_objects(**job, objects=True)["objects"]
    assert objects["track"].tolist() == (table["optimal"] + 1).tolist()
    assert objects["feature"].tolist() == sorted(objects["feature"])


def test_strips_and_threads_change_nothing(rain):
    cells = np.tile(read(rain)[:3], (1, 5, 5))
    job = RAIN | {
        "threshold": 60,
        "smoothing": 150,
        "background": 600,
        "max_distance": 800,
        "objects": True,
    }
    whole = terracast.track_objects(series(cells), **job)["objects"]
    strips = terracast.track_objects(series(cells), **job, memory_limit=60, threads=1)["objects"]
    assert len(whole["track"]) > 2000
    np.testing.assert_equal(strips, whole)


def test_times_may_be_uneven_and_out_of_order():
    steps = terracast.track_objects(series(EASTWARDS[[2, 0, 3, 1]], [3, 0, 4, 1]), **SQUARES)[
        "steps"
    ]
    assert steps["seconds"].tolist() == [60, 120, 60]
    assert steps["speed"] == pytest.approx(2 * METRES_PER_CELL / steps["seconds"])
    assert steps["azimuth"] == pytest.approx(90, abs=0.01)


def test_an_object_crosses_the_date_line_in_one_piece():
    cells = squares(*([(357 + frame, 89)] for frame in range(5)), size=(180, 360))
    globe = series(cells, grid=(-180, 1, 0, 90, 0, -1), crs="EPSG:4326")
    found = terracast.track_objects(globe, threshold=1, max_distance=150_000, outlines=True)
    assert found["outlines"]["cells"].tolist() == [4] * 5
    assert found["outlines"]["clipped"].tolist() == [0] * 5
    assert found["output"]["length"] == pytest.approx([4 * 111_319.5], rel=1e-5)
    assert ogr.CreateGeometryFromWkt(found["output"]["wkt"][0]).GetEnvelope()[:2] == (178, 182)


def test_a_split_and_a_merge_name_their_tracks():
    joined, apart = [(10, 10), (12, 10), (14, 10), (16, 10)], [(10, 10), (12, 10), (16, 10)]
    found = terracast.track_objects(
        series(squares(joined, apart, apart, joined)), **SQUARES, events=True
    )
    assert (found["splits"], found["merges"]) == (1, 1)
    assert (
        found["output"]["split_from"].tolist() == found["output"]["merged_into"].tolist() == [0, 1]
    )
    events = zip(
        *(found["events"][key].tolist() for key in ("event", "whole", "part", "cells")), strict=True
    )
    assert list(events) == [
        ("split", 1, 1, 8),
        ("split", 1, 2, 4),
        ("merge", 1, 1, 8),
        ("merge", 1, 2, 4),
    ]


def test_nodata_clips_an_object_and_stays_in_the_labels():
    cells = EASTWARDS.copy()
    cells[2, 12, 9] = np.nan
    found = terracast.track_objects(series(cells), **SQUARES, labels=True)
    assert found["objects"]["clipped"].tolist() == [0, 0, 1, 0]
    assert np.argwhere(found["labels"].array == found["labels"].nodata).tolist() == [[2, 12, 9]]


def test_runs_and_tumbles(tmp_path):
    places = [(0, 0), (10, 0), (20, 0), (20, 1), (19, 1), (19, 11), (19, 21), (19, 22)]
    points = write_table(
        tmp_path / "cell.csv",
        [[frame, *at] for frame, at in enumerate(places)],
        ["frame", "x", "y"],
    )
    job = {"interval": 0.1, "cell_size": 1, "max_distance": 20, "stop_speed": 50, "turn_rate": 300}
    found = terracast.track_objects(points=points, **job, steps=True)
    assert "".join(each[0] for each in found["steps"]["motion"]) == "rrttrrr"
    assert found["output"]["tumbles"].tolist() == [1]
    assert [found[key] for key in ("run_speed", "run_seconds", "tumble_seconds")] == pytest.approx(
        [82, 0.25, 0.2]
    )


def test_a_frame_with_no_point_counts_as_a_gap(tmp_path):
    points = write_table(
        tmp_path / "seen.csv",
        [[frame, frame, 0] for frame in (7, 0, 1, 2, 4, 8)],
        ["frame", "x", "y"],
    )
    found = terracast.track_objects(
        points=points, interval=1, cell_size=1, max_distance=9, max_gap=1
    )
    assert found["output"]["frames"].tolist() == [4, 2]


@pytest.mark.parametrize(("field", "times"), [("time", (0, 119, 241)), ("frame", (5, 10, 15))])
def test_whole_numbers_that_are_far_apart_are_no_gaps(tmp_path, field, times):
    points = write_table(tmp_path / "seen.csv", [[each, 0, 0] for each in times], [field, "x", "y"])
    found = terracast.track_objects(points=points, interval=1, cell_size=1, max_distance=9)
    assert (found["links"], found["gaps"]) == (2, 0)


def test_tracks_go_on_over_a_frame_that_is_all_nodata():
    cells = EASTWARDS.copy()
    cells[2] = np.nan
    with pytest.warns(InputWarning, match="all nodata: 1, first that of 2024-06-21T12:02"):
        found = terracast.track_objects(series(cells), **SQUARES, labels=True)
    assert found["steps"]["seconds"].tolist() == [60, 120]
    assert found["labels"].array[3].max() == 1


@pytest.mark.parametrize("layout", ["", "BIGTIFF=YES", "ENDIANNESS=BIG"])
def test_the_pages_of_a_tiff_are_frames(tmp_path, layout):
    path = tmp_path / "stack.tif"
    for index, cells in enumerate(EASTWARDS):
        options = ["APPEND_SUBDATASET=YES"] if index else layout.split()
        with gdal.GetDriverByName("GTiff").Create(path, 40, 30, options=options) as page:
            page.WriteArray(cells)
            if index == 0:
                page.BuildOverviews("NEAREST", [2])
    found = terracast.track_objects(path, **SQUARES, interval=1, cell_size=1)
    assert found["objects"]["x"].tolist() == [4, 6, 8, 10]
    with gdal.Open(path, gdal.GA_Update) as stack:
        stack.SetMetadataItem("TIFFTAG_IMAGEDESCRIPTION", "ImageJ=1.54\nchannels=2\nframes=2")
    with pytest.raises(InputError, match="mix times, channels or depths"):
        terracast.track_objects(path, **SQUARES, interval=1, cell_size=1)


def test_a_shell_lists_frames_by_the_alphabet(tmp_path):
    for number, cells in zip((8, 9, 10, 11), EASTWARDS, strict=True):
        write(tmp_path / f"f{number}.tif", cells, transform=GRID)
    job = f"--threshold 1 --max-distance 500 --interval 1 --output {tmp_path / 't.gpkg'} --json"
    command = ["terracast", "track-objects", "--input", *sorted(tmp_path.iterdir()), *job.split()]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "taken by the numbers in their names" in done.stdout + done.stderr
    assert read_features(tmp_path / "t.gpkg")[0]["length"] == pytest.approx(6 * METRES_PER_CELL)


def test_too_short_a_distance_for_the_rain_is_warned_of(rain):
    with pytest.warns(InputWarning, match="end within twice `max_distance`"):
        terracast.track_objects(rain, threshold=10, min_cells=4, max_distance=2000)


def test_links_near_the_limit_are_warned_of():
    with pytest.warns(InputWarning, match="over 0.9 of `max_distance`"):
        terracast.track_objects(series(), threshold=1, max_distance=210)


def test_no_object_gives_empty_layers(out):
    with pytest.warns(InputWarning, match="No object"):
        terracast.track_objects(series(), threshold=9, max_distance=500, output=out / "none.gpkg")
    assert read_features(out / "none.gpkg") == []


@pytest.mark.parametrize(
    ("frames", "options", "cause"),
    [
        (series(minutes=[0, 1, 1, 2]), {}, "12:01.* is on both band 2 .* and band 3"),
        (Raster(EASTWARDS, GRID, UTM), {}, "no time on band 1.*`interval`"),
        ([series(), Raster(EASTWARDS[0], GRID, UTM)], {}, "no time on"),
        ([series(), series(minutes=[5, 6, 7, 8], grid=(499_050, *GRID[1:]))], {}, "one grid"),
        ([series(), series(minutes=[5, 6, 7, 8], crs="EPSG:32632")], {}, "one grid"),
        ([series(), series(EASTWARDS[:, 1:], [5, 6, 7, 8])], {}, "40 x 30 cells.*40 x 29 cells"),
        (series(EASTWARDS[:1]), {}, "only one time"),
        (series(), {"cell_size": 5}, "no CRS"),
        (series(), {"threshold": None}, "`threshold`"),
        (series(), {"smoothing": 1e5}, "`smoothing` comes to"),
        (series(), {"background": 500, "dark": True}, "below 0"),
        (
            Raster(EASTWARDS, GRID, UTM),
            {"interval": 1, "start": "2024-06-21T12:00"},
            "`utc_offset`",
        ),
    ],
)
def test_refusals(frames, options, cause):
    with pytest.raises(InputError, match=cause):
        terracast.track_objects(frames, **SQUARES | options)


def test_pictures_in_colour_need_a_band(tmp_path):
    frames = [
        write(
            tmp_path / f"{index}.png",
            np.stack([cells] * 3).astype(np.uint8),
            crs=None,
            transform=None,
        )
        for index, cells in enumerate(EASTWARDS)
    ]
    job = {"threshold": 1, "max_distance": 1.5, "cell_size": 0.5, "interval": 2}
    with pytest.raises(InputError, match=r"in colour\. Set `band`"):
        terracast.track_objects(frames, **job)
    assert terracast.track_objects(frames, **job, band=2)["median_speed"] == 0.5
