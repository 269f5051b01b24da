"""The cumulative viewshed against single ones, and how it reads its observers."""

import numpy as np
import pytest
from osgeo import gdal
from pyproj import Transformer

import terracast
from airports import read_features, write_table
from dems import HILLS, TRANSFORM, UTM, assert_same, centre_of, level, read
from observers import CELL_KM2, CELLS, DEM, POINTS, VOID, seen_from, table_of, with_voids

EVERYTHING = dict.fromkeys(["required_height", "nearest_observer", "visible_height", "areas"], True)
HEIGHTS = [10, 150, 2.5, 40, 80, 0, 33, 200]


def counts(observers, dem=DEM, **settings):
    return terracast.cumulative_viewshed(dem, observers, **settings)["output"].array


@pytest.mark.parametrize("algorithm", ["r3", "r2"])
def test_every_output_is_made_of_single_viewsheds(algorithm):
    woods = terracast.Raster(HILLS + 15 * (HILLS % 7 == 3), TRANSFORM, UTM)
    settings = {"observer_height": 60, "target_height": 2, "max_distance": 1500}
    settings |= {"algorithm": algorithm, "screening": woods}
    summary = terracast.cumulative_viewshed(DEM, POINTS, **settings, **EVERYTHING)
    singles = [
        terracast.viewshed(DEM, at, **settings, required_height=True, source_height=True)
        for at in POINTS
    ]
    seen = np.array([each["output"].array == 1 for each in singles])
    required, source = (
        np.fmin.reduce([each[key].array for each in singles])
        for key in ("required_height", "source_height")
    )
    assert_same(summary["output"].array, with_voids(seen.sum(0)))
    assert_same(summary["required_height"].array, required)
    assert_same(summary["visible_height"].array, with_voids(np.fmax(60 - source, 0)))

    row, col = np.indices(HILLS.shape)
    metres = np.where(seen, [np.hypot(col - x, row - y) for x, y in CELLS], np.inf)
    nearest = summary["nearest_observer"].array
    assert_same(np.isfinite(nearest), seen.any(0))
    named = np.take_along_axis(metres, np.nan_to_num(nearest - 1).astype(int)[None], 0)[0]
    assert_same(named, metres.min(0))

    assert list(summary["areas"]["seen_cells"]) == [each["seen_cells"] for each in singles]
    assert_same(summary["areas"]["seen_km2"], [each["seen_km2"] for each in singles], 1e-12)
    assert summary["seen_km2"] == pytest.approx(seen.any(0).sum() * CELL_KM2, rel=1e-5)
    assert (summary["observer_count"], summary["max_count"]) == (8, seen.sum(0).max())


def test_each_observer_has_its_own_ground_scale_in_degrees():
    transform = (10, 0.02, 0, 72, 0, -0.02)
    dem = terracast.Raster(level(300), transform, "EPSG:4326")
    points = [centre_of(150, row, transform) for row in (30, 150, 270)]
    settings = {"observer_height": 30, "max_distance": 25_000}
    seen = np.array([seen_from(at, dem, **settings) for at in points])
    summary = terracast.cumulative_viewshed(dem, points, areas=True, **settings)
    assert_same(summary["output"].array, seen.sum(0))
    cells, km2 = summary["areas"]["seen_cells"], summary["areas"]["seen_km2"]
    assert cells[0] > 1.2 * cells[2]
    assert km2[0] == pytest.approx(km2[2], rel=0.03)
    assert summary["seen_km2"] == pytest.approx(km2.sum(), rel=1e-4)


@pytest.mark.parametrize("copies", [300, 66_000])
def test_large_counts_reach_the_file(copies, tmp_path):
    observers = write_table(tmp_path / "o.csv", [POINTS[0]] * copies + [POINTS[5]], ["x", "y"])
    paths = {"output": tmp_path / "count.tif", "nearest_observer": tmp_path / "nearest.tif"}
    terracast.cumulative_viewshed(DEM, observers, max_distance=100, **paths)
    first, last = (seen_from(POINTS[index], max_distance=100) for index in (0, 5))
    assert_same(read(paths["output"]), with_voids(copies * first + last))
    assert np.nanmax(read(paths["nearest_observer"])) == copies + 1


@pytest.mark.filterwarnings("ignore:The field 'Weight'")
def test_fields_give_each_observer_its_settings(tmp_path):
    fields = {
        "observer_height": HEIGHTS,
        "observer_altitude": ["", 900, *[""] * 6],
        "target_height": [0, 1, 2, 3, "", 5, 6, 7],
        "min_distance": [0, 300] * 4,
        "max_distance": [700, "", 900, 2000] * 2,
        "azimuth_start": [0, 315, 10, 200] * 2,
        "azimuth_end": [360, 45, 100, 100] * 2,
        "min_pitch": [-90, -20] * 4,
        "max_pitch": [90, 90, 90, 1] * 2,
    }
    weights = [0.1, 1e7 + 1, 3, 0, 5, 6, 7, 8]
    expected = 0.0
    for index, at in enumerate(POINTS):
        own = {key: values[index] for key, values in fields.items() if values[index] != ""}
        expected += weights[index] * seen_from(at, **{"target_height": 9} | own)

    by_name = table_of(tmp_path / "a.csv", **fields, Weight=weights)
    assert_same(counts(by_name, target_height=9), with_voids(expected), 1e-8)
    others = table_of(tmp_path / "b.csv", **{key[::-1]: fields[key] for key in fields}, w=weights)
    named = {f"{key}_field": key[::-1].upper() for key in fields}
    assert_same(
        counts(others, target_height=9, weight_field="w", **named), with_voids(expected), 1e-8
    )
    assert_same(counts(by_name, match_fields=False), counts(POINTS))


def test_a_features_height_replaces_the_altitude_of_all(tmp_path):
    table = table_of(tmp_path / "a.csv", POINTS[:2], observer_height=[5, ""])
    expected = 1 * seen_from(POINTS[0], observer_height=5) + seen_from(
        POINTS[1], observer_altitude=800
    )
    assert_same(counts(table, observer_altitude=800), with_voids(expected))


@pytest.mark.parametrize("name", ["o.gpkg", "o.shp", "o.geojson"])
@pytest.mark.filterwarnings("ignore:Normalized/laundered", "ignore:The field 'observer_h'")
def test_observers_in_another_crs(name, tmp_path):
    table = table_of(tmp_path / "a.csv", observer_height=HEIGHTS)
    text = gdal.OpenEx(str(table), open_options=["X_POSSIBLE_NAMES=x", "Y_POSSIBLE_NAMES=y"])
    gdal.VectorTranslate(tmp_path / name, text, srcSRS=UTM, dstSRS="EPSG:4326")
    assert_same(counts(tmp_path / name), counts(table))


def test_a_table_as_a_spreadsheet_saves_it(tmp_path):
    to_degrees = Transformer.from_crs(UTM, "EPSG:4326", always_xy=True).transform
    rows = [
        f"{h};{lon};{lat}"
        for h, (lon, lat) in zip(HEIGHTS, (to_degrees(*at) for at in POINTS), strict=True)
    ]
    text = "\ufeffMasts\r\n\r\n Observer Height (m);Lon;Lat\r\n" + "\r\n".join(rows)
    (tmp_path / "b.csv").write_text(text.replace(".", ","))
    expected = counts(table_of(tmp_path / "a.csv", observer_height=HEIGHTS))
    assert_same(counts(tmp_path / "b.csv"), expected)


def test_lines_are_sampled_in_ground_metres(tmp_path):
    def along(wkt, dem=DEM, **settings):
        layer = write_table(tmp_path / "l.csv", [[wkt, "road"]], ["WKT", "name"])
        return terracast.cumulative_viewshed(dem, layer, areas=True, **settings)["areas"]

    x, y = POINTS[0]
    road = along(f"LINESTRING({x} {y},{x + 250} {y},{x + 250} {y},{x + 250} {y - 200})")
    assert_same(road["x"] - x, [0, 99.96, 199.92, 250, 250], 0.01)
    assert_same(y - road["y"], [0, 0, 0, 49.88, 149.84], 0.01)
    assert list(road["observer"]) == [1, 2, 3, 4, 5]
    assert set(road["name"]) == {"road"}

    plain = terracast.Raster(level(50), (0, 10, 0, 500, 0, -10), "local")
    assert len(along("LINESTRING(5 5,205 5)", plain)["x"]) == 3
    assert len(along("LINESTRING(5 5,105 5,105 105,5 105,5 5)", plain)["x"]) == 4
    assert len(along("MULTILINESTRING((5 5,25 5),(5 95,25 95))", plain)["x"]) == 2
    pieces = ",".join(f"({x} 5,{x + 20} 5)" for x in range(5, 405, 20))
    assert_same(along(f"MULTILINESTRING({pieces})", plain, spacing=150)["x"], [5, 155, 305], 1e-9)
    with pytest.warns(terracast.InputWarning, match="shorter than `spacing`"):
        along(f"MULTILINESTRING({pieces.replace(' 5)', ' 6)')})", plain)
    with pytest.warns(terracast.InputWarning, match=r"Left out 15 .*: road at 505,5\.$"):
        along("LINESTRING(5 5,1950 5)", plain)
    arc = along("CIRCULARSTRING(100 100,200 200,300 100)", plain, spacing=50)
    assert_same(np.hypot(arc["x"] - 200, arc["y"] - 100), [100] * 7, 0.1)
    north = terracast.Raster(level(50), (10, 0.001, 0, 60.02, 0, -0.001), "EPSG:4326")
    assert len(along("LINESTRING(10.01 60,10.03 60)", north)["x"]) == 12  # It is 1,116 m long.


def test_those_off_the_ground_are_named_and_keep_their_numbers(tmp_path):
    table = table_of(tmp_path / "a.csv", [(1, 2), centre_of(72, 50), POINTS[0]])
    with pytest.warns(terracast.InputWarning) as warnings:
        summary = terracast.cumulative_viewshed(DEM, table, **EVERYTHING)
    assert [str(each.message).split(": ")[-1] for each in warnings] == ["P1 at 1,2.", "P2."]
    assert list(summary["areas"]["observer"]) == [3]
    assert np.nanmin(summary["nearest_observer"].array) == 3
    assert_same(summary["output"].array, counts(POINTS[0]))


@pytest.mark.parametrize(
    ("fields", "settings", "message"),
    [
        (
            {"observer_height": [2, "tall"]},
            {},
            r"row 3 \(P2\).*'observer_height': 'tall' is not a n",
        ),
        ({"h": [2, -1]}, {"observer_height_field": "h"}, r"\(P2\).*'-1' must be from 0 to 1000"),
        ({"weight": [2, "inf"]}, {}, r"\(P2\), column 'weight'"),
        ({"observer_altitude": [900, 3]}, {}, r"\(P2\): `observer_altitude` is 3 m, below"),
        ({"min_distance": [0, 600]}, {"max_distance": 500}, r"\(P2\): `min_distance` \(600 m\) is"),
        ({"observer_height (ft)": [2, 3]}, {}, "must be in m"),
        *(
            ({name: [2, 3]}, {"observer_height_field": name}, "must be in m")
            for name in ["tip_ft", "HeightFt", "height (ft AGL)", "feet_agl"]
        ),
        ({"h": [2, 3]}, {"observer_height_field": "tip"}, "has only: name, x, y, h"),
    ],
)
@pytest.mark.filterwarnings("ignore:The field 'weight'")
def test_bad_fields_are_named(fields, settings, message, tmp_path):
    with pytest.raises(terracast.InputError, match=message):
        counts(table_of(tmp_path / "a.csv", POINTS[:2], **fields), **settings)


def test_a_field_that_may_be_meant_is_pointed_out(tmp_path):
    table = table_of(tmp_path / "a.csv", Height=HEIGHTS)
    with pytest.warns(
        terracast.InputWarning, match="'Height' .* not used.* `observer_height_field`"
    ):
        assert_same(counts(table), counts(POINTS))
    assert_same(counts(table, observer_height=5), counts(POINTS, observer_height=5))


@pytest.mark.parametrize("algorithm", ["r3", "r2"])
def test_an_extent_or_a_crop_changes_no_cell(algorithm):
    settings = {"max_distance": 600, "observer_height": 30, "algorithm": algorithm}
    whole = counts(POINTS, **settings)
    (left, top), (right, bottom) = centre_of(25, 35), centre_of(90, 60)
    assert_same(counts(POINTS, extent=(left, right, bottom, top), **settings), whole[35:61, 25:91])
    two = [POINTS[0], POINTS[5]]
    assert_same(counts(two, crop=True, **settings), counts(two, **settings)[5:50, 1:70])
    with pytest.raises(terracast.InputError, match="beyond the `max_distance` of all `observers`"):
        counts(POINTS[4], extent=(left, right, bottom, top), **settings)


def test_files_have_styles_and_the_table_its_rows(out):
    paths = {key: out / f"{key}.tif" for key in ["output", *EVERYTHING]} | {"areas": out / "a.gpkg"}
    summary = terracast.cumulative_viewshed(DEM, POINTS, **paths)
    assert f'maximumValue="{summary["max_count"]:.0f}"' in (out / "output.qml").read_text()
    assert len(list(out.glob("*.qml"))) == 4
    assert [row["observer"] for row in read_features(out / "a.gpkg")] == list(range(1, 9))
    assert np.isnan(read(paths["output"])[VOID]).all()


def test_a_long_run_is_cancelled_and_a_large_one_refused(slow_job, out):
    job = {key: value for key, value in slow_job.items() if key != "observer"}
    job |= {"observers": slow_job["observer"], "output": out / "count.tif"}
    with pytest.raises(terracast.Cancelled):
        terracast.cumulative_viewshed(**job, progress=lambda share: share <= 0.2)
    with pytest.raises(terracast.InputError, match=r"needs 15\d MB"):
        terracast.cumulative_viewshed(**job, memory_limit=100)
    assert list(out.iterdir()) == []


@pytest.mark.parametrize(
    ("fields", "settings", "message"),
    [
        ({"observer_h": [2, 3]}, {}, "'observer_h' .* taken as .* `observer_height` in m"),
        ({"Weight": [2, 3]}, {}, "'Weight' .* taken as"),
        ({"TipHeight": [2, 3]}, {}, "not used"),
        ({"hub_ht": [2, 3]}, {}, "not used"),
        ({"h": ["", ""]}, {"observer_height_field": "h"}, "empty in every row"),
    ],
)
def test_doubtful_fields_get_a_warning(fields, settings, message, tmp_path):
    with pytest.warns(terracast.InputWarning, match=message):
        counts(table_of(tmp_path / "a.csv", POINTS[:2], **fields), **settings)


def test_a_named_height_beats_a_matched_altitude(tmp_path):
    table = table_of(tmp_path / "a.csv", POINTS[:1], mast=[9], observer_altitude=[3000])
    assert_same(counts(table, observer_height_field="mast"), counts(POINTS[0], observer_height=9))


def test_a_line_keeps_its_course_in_another_crs(tmp_path):
    (tmp_path / "l.json").write_text(
        '{"type": "LineString", "coordinates": [[14.5, 45.15], [15.5, 45.15]]}'
    )
    with pytest.warns(terracast.InputWarning, match="Left out"):
        table = terracast.cumulative_viewshed(DEM, tmp_path / "l.json", areas=True)["areas"]
    _, latitudes = Transformer.from_crs(UTM, "EPSG:4326", always_xy=True).transform(
        table["x"], table["y"]
    )
    assert_same(latitudes, 45.15, 2e-6)
