"""What a study adds to a risk grid: placed people, districts, addresses, a comparison, a report."""

import base64
import re

import numpy as np
import pytest
from osgeo import gdal

import terracast
from airports import RD, TRAFFIC, X, Y, box, point
from dems import write

pytestmark = pytest.mark.filterwarnings("ignore::terracast.InputWarning")

GRID = (X, 10, 0, Y + 1000, 0, -10)


def ramp(reach):
    """Over 1 km2, a risk that falls to the east, and is 1e-6 at `reach` metres."""
    east = 10 * np.arange(100) + 5.0
    return terracast.Raster(np.tile(1e-6 * (1 + (reach - east) / 2000), (100, 1)), GRID, RD)


def cone(radius):
    row, col = np.mgrid[:100, :100]
    away = 10 * np.hypot(row - 49.5, col - 49.5)
    return terracast.Raster(1e-6 * np.maximum(0, 2 - away / radius), GRID, RD)


def people_within(**job):
    return terracast.risk_contours(ramp(400), levels=1e-6, **job)["output"]["people"][0]


@pytest.fixture
def district(airport):
    """It has 1,200 people, and half of it lies north of the grid."""
    return airport.layer(["population"], [(box(0, 0, 1000, 2000), 1200)], name="district.gpkg")


HOUSES = [(100, 100, 20, 10), (390, 500, 20, 10), (700, 100, 20, 20), (100, 1500, 20, 20)]
"""Of their 1,200 m2, 300 lie inside the contour."""


def test_people_are_placed_on_buildings_by_their_area(airport, district):
    assert people_within(population=district) == pytest.approx(240)
    houses = airport.layer(["kind"], [(box(*each), "house") for each in HOUSES], "EPSG:4326")
    assert people_within(population=district, population_mask=houses) == pytest.approx(
        300, rel=1e-3
    )


def test_people_are_shared_equally_among_points(airport, district):
    homes = airport.layer(["kind"], [(point(*each[:2]), "home") for each in HOUSES])
    assert people_within(population=district, population_mask=homes) == pytest.approx(600)


def test_a_raster_of_people_is_placed_on_a_raster_of_built_ground(out):
    people = terracast.Raster(np.array([[100.0, 50], [10, 0]]), (X, 500, 0, Y + 1000, 0, -500), RD)
    built = np.zeros((100, 100))
    built[10:20, 35:50] = built[10:20, 70:80] = 7
    job = {
        "population": people,
        "population_mask": write(out / "built.tif", built, crs=RD, transform=GRID),
    }
    summary = terracast.risk_contours(ramp(400), levels=1e-6, **job)
    assert summary["output"]["people"][0] == pytest.approx(100 / 3 + 0.8 * 10)
    assert "10 of 160 people are in districts or cells where" in summary["warnings"][0]


def test_societal_risk_counts_the_people_where_they_were_placed(airport):
    town = airport.layer(["population"], [(box(0, -1000, 2000, 2000), 900)], name="town.gpkg")
    flats = airport.layer(["population"], [(box(300, -50, 100, 100), 900)], name="flats.gpkg")
    spread, placed, direct = (
        airport.run("societal_risk", contours=True, **job)
        for job in (
            {"population": town},
            {"population": town, "population_mask": flats},
            {"population": flats},
        )
    )
    assert placed["output"]["frequency"] == pytest.approx(direct["output"]["frequency"], rel=1e-9)
    assert placed["expected_deaths"] > 5 * spread["expected_deaths"]
    assert ["are larger than" in " ".join(each["warnings"]) for each in (spread, placed)] == [
        True,
        False,
    ]


def test_a_code_for_withheld_can_be_declared(airport):
    rows = [(box(0, 0, 100, 100), 70), (box(100, 0, 100, 100), -99_999_999)]
    layer = airport.layer(["population"], rows)
    raster = terracast.Raster(
        np.array([[70, -99_999_999]], np.int32), (X, 100, 0, Y + 100, 0, -100), RD
    )
    with pytest.raises(terracast.InputError, match=r"row 2, .* set `population_nodata` to it"):
        people_within(population=layer)
    for population in (layer, raster):
        assert people_within(population=population, population_nodata="-99999999") == pytest.approx(
            70
        )


def test_counts_by_district_and_type_add_up(airport, district):
    towns = [
        (box(0, 0, 1000, 300), "South"),
        (box(0, 300, 500, 700), "North"),
        (box(500, 300, 500, 700), "North"),
    ]
    kinds = [
        (50, 50, "home"),
        (60, 50, "school"),
        (50, 900, "home"),
        (60, 900, "home"),
        (900, 50, "home"),
    ]
    job = {
        "districts": airport.layer(["gemeente"], towns, name="towns.gpkg"),
        "buildings": airport.layer(["use"], [(box(x, y, 8, 8), kind) for x, y, kind in kinds]),
    }
    job |= {"population": district, "building_field": "use", "levels": 1e-6, "counts": True}
    with pytest.raises(terracast.InputError, match=r"set `district_field`\. It has: gemeente"):
        terracast.risk_contours(ramp(400), **job)
    table = terracast.risk_contours(ramp(400), district_field="Gemeente", **job)["counts"]
    assert list(
        zip(table["district"], table["building_type"], table["buildings"], strict=True)
    ) == [
        ("all", "all", 4),
        ("all", "home", 3),
        ("all", "school", 1),
        ("North", "all", 2),
        ("North", "home", 2),
        ("South", "all", 2),
        ("South", "home", 1),
        ("South", "school", 1),
    ]
    whole = np.array(table["building_type"]) == "all"
    assert np.array(table["area_km2"])[whole] == pytest.approx([0.4, 0.28, 0.12])
    assert np.array(table["people"])[whole] == pytest.approx([240, 168, 72])


def test_addresses_keep_their_fields_and_get_the_risk_between_the_cells(airport):
    rows = [
        ["Main Street 1", "007", X + 123, Y + 500],
        ["=Far", "", X + 777, Y + 1],
        ["Off", "", X - 50, Y],
    ]
    addresses = airport.table(rows, ["address", "Risk", "x", "y"])
    summary = terracast.risk_contours(ramp(400), addresses=addresses, address_risk=True)
    table = summary["address_risk"]
    assert table["risk"] == pytest.approx(
        [1.1385e-6, 0.8115e-6, np.nan], rel=1e-9, abs=0, nan_ok=True
    )
    assert (list(table["zone"]), table["Risk_in"][0]) == (["1e-6", "1e-7", ""], "007")
    assert "1 of 3 have no place or lie off the grid" in " ".join(summary["warnings"])


def test_a_comparison_gives_the_difference_and_the_changes(airport):
    everyone = airport.layer(["population"], [(box(0, 0, 1000, 1000), 10_000)])
    summary = terracast.compare_risk(
        cone(300), cone(200), population=everyone, output=True, changes=True, exceedance=True
    )
    assert np.array_equal(summary["output"].array, cone(300).array - cone(200).array)
    ring = np.pi * (0.3**2 - 0.2**2)
    figures = [summary[key] for key in ("area_change_km2", "outside_km2", "people_change")]
    assert figures == pytest.approx([ring, ring, 10_000 * ring], rel=0.002)
    row = list(summary["changes"]["label"]).index("1e-6")
    assert summary["changes"]["baseline_area_km2"][row] == pytest.approx(np.pi * 0.04, rel=0.002)
    assert summary["changes"]["change_people"][row] == summary["people_change"]
    assert (summary["stays_inside"], summary["largest_fall"]) == ("no", 0)
    assert list(summary["exceedance"]["area_km2"]) == [summary["outside_km2"]]


def test_a_scenario_is_tested_against_the_permitted_contour(airport, out):
    def verdict(scenario, permitted, **options):
        summary = terracast.compare_risk(scenario, cone(100), permitted=permitted, **options)
        return summary["stays_inside"], summary["outside_km2"]

    assert verdict(cone(200), airport.layer(["name"], [(box(290, 290, 420, 420), "a")])) == (
        "yes",
        0,
    )
    half = airport.layer(["name"], [(box(0, 0, 500, 1000), "a")])
    assert verdict(cone(200), half) == ("no", pytest.approx(np.pi * 0.02, rel=0.002))
    assert verdict(cone(200), half, permitted_level=3e-6) == ("yes", 0)
    everywhere = airport.layer(["name"], [(box(-5000, -5000, 9000, 9000), "a")])
    assert verdict(ramp(400), everywhere) == ("unknown", 0)

    terracast.risk_contours(cone(200), output=out / "permit.gpkg")
    gdal.VectorTranslate(out / "permit.geojson", out / "permit.gpkg", dstSRS="EPSG:4326").Close()
    assert verdict(cone(200), out / "permit.geojson") == ("yes", 0)
    assert verdict(cone(201), out / "permit.geojson")[0] == "no"


def test_a_baseline_on_other_cells_is_interpolated_where_it_has_any():
    coarse = ramp(300).array[::2, :60:2] - 2.5e-9
    baseline = terracast.Raster(coarse, (X, 20, 0, Y + 1000, 0, -20), RD)
    summary = terracast.compare_risk(ramp(400), baseline)
    assert summary["output"].array[:, 1:59] == pytest.approx(5e-8, rel=1e-6, abs=0)
    assert np.isnan(summary["output"].array[:, 60:]).all()
    assert re.search("covers about 60%.*interpolated", " ".join(summary["warnings"]))


@pytest.fixture
def town(airport):
    return airport.layer(["population"], [(box(200, -200, 600, 400), 2_251_640)], name="town.gpkg")


def text_of(page):
    return re.sub(r"<style>.*?</style>|<[^>]*>", " ", page, flags=re.S)


def test_a_comparison_of_two_runs_draws_both_curves(airport, town, out):
    doubled = airport.table([[*row[:6], 2 * row[6], row[7]] for row in TRAFFIC])
    for name, job in [("old", {}), ("new", {"traffic": doubled, "split_by": "phase"})]:
        airport.run(output=out / f"{name}.tif", **job)
        airport.run("societal_risk", population=town, output=out / f"{name}.csv", **job)
    job = {"fn": out / "new.csv", "baseline_fn": out / "old.csv", "report": True}
    job |= {"scenario": "Growth", "baseline_name": "Permit", "criterion_frequency": 0.001}
    summary = terracast.compare_risk(out / "new.tif", out / "old.tif", **job)
    text = text_of(summary["report"])
    assert summary["caveat"] == "illustrative"
    assert "Growth does not stay inside the contour of Permit." in text
    growth, permit = (
        float(each.replace(",", "")) for each in re.findall(r"at ([\d,.]+) times", text)
    )
    assert growth == pytest.approx(2 * permit, rel=0.1)

    airport.run("societal_risk", population=town, output=out / "over.csv", counting="more_than")
    with pytest.raises(terracast.InputError, match="same `counting`"):
        terracast.compare_risk(out / "new.tif", out / "old.tif", **job | {"fn": out / "over.csv"})


def test_the_report_is_named_rounded_and_sourced(airport, town):
    job = {"title": "Lelystad <2030>", "scenario": "Growth", "date": "1 May 2030", "report": True}
    job |= {"location_model": "ntsb_light,illustrative", "criterion_frequency": 0.001}
    summary = airport.run("societal_risk", population=town, output=True, **job)
    page, text = summary["report"], text_of(summary["report"])
    assert "<h1>Lelystad &lt;2030&gt; (illustrative)</h1>" in page
    for words in ["Growth · 1 May 2030", "2,250,000", "exceeds the criterion 0.001 / N²"]:
        assert words in text
    for words in ["National Transportation Safety Board", "not a statutory model", "Regeling"]:
        assert words in text
    assert {"09", "27"} <= set(re.findall(r"paint-order[^>]*>(\w+)<", page))
    assert re.findall(r"\d\.\d{5,}|\de[-+]\d{2,}|" + re.escape(str(airport.folder)), text) == []
    table = summary["output"]
    worst = max(np.array(table["frequency"]) * np.array(table["group_size"]) ** 2 / 0.001)
    assert summary["criterion_ratio"] == pytest.approx(worst)


@pytest.mark.parametrize("kind", ["colour", "palette", "grey"])
def test_the_background_lies_under_the_map_in_any_crs(airport, out, kind):
    """It is dark to the west of the runway's middle, and light to the east."""
    bands = 3 if kind == "colour" else 1
    with gdal.GetDriverByName("MEM").Create("", 400, 400, bands) as picture:
        picture.SetGeoTransform((X - 21_000, 100, 0, Y + 20_000, 0, -100))
        picture.SetProjection(RD)
        for band in range(bands):
            values = (20, 230) if kind == "colour" else (1, 2)
            picture.GetRasterBand(band + 1).WriteArray(np.tile(np.repeat(values, 200), (400, 1)))
        if kind == "palette":
            palette = gdal.ColorTable()
            palette.CreateColorRamp(1, (20, 20, 20, 255), 2, (230, 230, 230, 255))
            picture.GetRasterBand(1).SetColorTable(palette)
        gdal.Warp(out / "photo.tif", picture, dstSRS="EPSG:3857").Close()
    traffic = airport.table(
        [[each, "", "landing", "light", "", 1000, 9000, ""] for each in ("09", "27")]
    )
    page = airport.run(traffic=traffic, background=out / "photo.tif", report=True)["report"]
    (out / "map.jpg").write_bytes(base64.b64decode(re.search(r'base64,([^"]*)', page)[1]))
    row = gdal.Open(str(out / "map.jpg")).ReadAsArray()[0, 640]
    assert row[:720].max() < 40
    assert row[800:].min() > 210


def test_a_mask_that_was_cut_off_does_not_gather_a_whole_district(airport, district, out):
    corner = write(out / "corner.tif", np.ones((10, 10)), crs=RD, transform=GRID)
    assert people_within(population=district, population_mask=corner) == pytest.approx(240)
    clipped = airport.layer(["kind"], [(box(*HOUSES[0]), "house")])
    summary = terracast.risk_contours(ramp(400), population=district, population_mask=clipped)
    assert "If it was clipped" in summary["warnings"][0]


def test_nested_permitted_contours_need_their_levels(airport, out):
    rings = [(box(0, 0, 1000, 1000), 1e-8), (box(400, 400, 200, 200), 1e-6)]
    permitted = airport.layer(["pr"], rings)
    with pytest.raises(terracast.InputError, match=r"row 2: .* within each other.*`level_field`"):
        terracast.compare_risk(cone(200), cone(100), permitted=permitted)
    summary = terracast.compare_risk(cone(200), cone(100), permitted=permitted, level_field="pr")
    assert summary["stays_inside"] == "no"

    higher = terracast.Raster(10 * cone(200).array, GRID, RD)
    terracast.risk_contours(higher, levels=1e-5, weather_margin=20, output=out / "margin.gpkg")
    summary = terracast.compare_risk(higher, higher, permitted=out / "margin.gpkg")
    assert "drawn with 20% more traffic" in summary["warnings"][0]


def test_a_lower_scenario_is_not_outside_a_baseline_that_covers_half():
    half = terracast.Raster(cone(300).array[:, :50], GRID, RD)
    summary = terracast.compare_risk(cone(200), half)
    assert (summary["stays_inside"], summary["outside_km2"]) == ("unknown", 0)
