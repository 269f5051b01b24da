"""Societal risk, and the people that it takes."""

import numpy as np
import pytest

import terracast
from airports import EXTENT, RD, TRAFFIC, X, Y, box, point, read_features
from dems import write

GRID = (EXTENT[0], 100, 0, EXTENT[3], 0, -100)
TOWN = np.zeros((50, 90))
TOWN[24:32, 52:60] = np.random.default_rng(4).uniform(0, 60, (8, 8))


def people(array=TOWN, transform=GRID):
    return terracast.Raster(array, transform, RD)


def societal(airport, **changes):
    return airport.run("societal_risk", **{"population": people(), "output": True} | changes)


def test_expected_deaths_are_risk_times_people_and_the_sum_of_the_curve(airport):
    summary = societal(airport, group_sizes=range(1, 100), contribution=True)
    expected = (airport.risk() * TOWN).sum()
    assert summary["expected_deaths"] == pytest.approx(expected, rel=1e-12)
    assert summary["output"]["frequency"].sum() == pytest.approx(expected, rel=1e-12)
    assert summary["contribution"].array.sum() == pytest.approx(expected, rel=1e-12)


def test_the_table_says_what_it_counts(airport, out):
    societal(airport, output=out / "fn.csv")
    rows = read_features(out / "fn.csv")
    assert [int(row["group_size"]) for row in rows] == [1, 3, 5, 10, 20, 40, 100, 200, 400, 1000]
    assert (rows[0]["deaths"], rows[0]["model"]) == ("N or more", "illustrative")
    more = societal(airport, counting="more_than", group_sizes=[2, 0])["output"]
    assert list(more["deaths"]) == ["more than N"] * 2
    assert more["frequency"] == pytest.approx([float(row["frequency"]) for row in rows[:2]])


def test_the_map_can_share_out_one_group_size(airport):
    summary = societal(airport, contribution=True, contribution_size=10)
    assert summary["contribution"].array.sum() == pytest.approx(summary["output"]["frequency"][3])
    assert summary["contribution"].array[:22].sum() == 0


def test_each_period_meets_its_own_people(airport):
    table = societal(airport, night_population=people(3 * TOWN), split_by="period")["output"]
    whole, day, night = table["frequency"].reshape(3, -1)
    assert list(table["period"][::10]) == ["all", "day", "night"]
    np.testing.assert_allclose(day + night, whole, rtol=1e-12)
    alone = societal(airport, population=people(3 * TOWN), traffic=airport.table(TRAFFIC[1:3]))
    np.testing.assert_allclose(night, alone["output"]["frequency"], rtol=1e-12)
    with pytest.raises(terracast.InputError, match="row 2: it needs a period"):
        societal(airport, night_population=people(), traffic=airport.table([[*TRAFFIC[0][:7], ""]]))


def test_people_in_any_form_give_one_result(airport):
    even = np.zeros_like(TOWN)
    even[26:30, 52:56] = 25  # 400 m square, from 200 m past the runway.
    plain = societal(airport, population=people(even))
    centres = [(250 + 100 * col, 50 + 100 * row) for col in range(4) for row in range(4)]
    corner = (X + 200, Y + 400)
    forms = [
        airport.layer(["Population"], [(box(200, 0, 400, 400), 400)], name="area.gpkg"),
        airport.layer(["day", "night"], [(point(*at), 25, 25) for at in centres]),
        airport.table([[X + x, Y + y, 25] for x, y in centres], ["x", "y", "people"]),
        people(np.array([[400.0]]), (corner[0], 400, 0, corner[1], 0, -400)),
        people(np.ones((20, 20)), (corner[0], 20, 0, corner[1], 0, -20)),
        people(np.ones((20, 20)), (corner[0], 20, 0, Y, 0, 20)),
    ]
    for form in forms:
        summary = societal(airport, population=form)
        assert summary["people"] == pytest.approx(400, rel=1e-9)
        np.testing.assert_allclose(
            summary["output"]["frequency"], plain["output"]["frequency"], rtol=1e-7, atol=1e-20
        )


@pytest.mark.parametrize(
    ("crs", "transform"),
    [
        (RD, (X + 13, 37, 0, Y + 611, 0, -41)),
        ("EPSG:4326", (5.38, 1e-3, 0, 52.17, 0, -1e-3)),
        ("EPSG:32631", (662_000, 7, 0, 5_781_000, 0, -7)),
    ],
)
def test_a_raster_on_another_grid_keeps_its_total(airport, crs, transform):
    counts = np.random.default_rng(5).integers(0, 90, (23, 31)).astype(np.int16)
    counts[3, 4] = -1
    path = write(airport.folder / "people.tif", counts, crs=crs, transform=transform, nodata=-1)
    assert societal(airport, population=path)["people"] == pytest.approx(counts.sum() + 1, rel=1e-9)


def test_only_the_part_of_a_polygon_on_the_grid_counts(airport):
    ring = box(3000, 100, 2000, 730).removesuffix(")")
    hole = box(3100, 211, 100, 100).removeprefix("POLYGON(")
    layer = airport.layer(["bewoners"], [(f"{ring},{hole}", 1450)])
    assert societal(airport, population=layer, population_field="Bewoners")[
        "people"
    ] == pytest.approx(720)
    with pytest.raises(terracast.InputError, match=r"set `population_field`\. It has: bewoners"):
        societal(airport, population=layer)


def test_fields_for_day_and_night_can_be_named(airport):
    town = airport.layer(["dag", "night"], [(box(200, 0, 400, 400), 900, 30)])
    named = societal(airport, population=town, population_field="dag,night")
    twice = societal(airport, population=town, night_population=town, population_field="dag,night")
    by_day = societal(airport, population=town, population_field="dag")
    assert named["expected_deaths"] == twice["expected_deaths"] < by_day["expected_deaths"]
    with pytest.raises(terracast.InputError, match="only one of the fields day and night"):
        societal(airport, population=town)


def test_a_small_extent_and_an_empty_night_are_warned_of(airport):
    warnings = societal(airport, night_population=people(0 * TOWN))["warnings"]
    assert "Nobody is on the grid by night" in warnings[1]
    assert "falls outside the grid" in warnings[2]
    partial, _ = societal(airport, extent=None)["warnings"]
    assert "`population` covers about 3%" in partial


def test_bad_people_and_sizes_are_refused(airport):
    secret = airport.layer(["population"], [(point(0, 0), 5), (point(9, 9), -99997)])
    risk = secret.with_name("risk.tif")
    airport.run(output=risk)
    for changes, cause in [
        ({"population": risk}, "is a result of Terracast"),
        ({"population": people(TOWN - 9999)}, "holds -9999, which is no count"),
        ({"population": secret}, "row 2, .* is no count"),
        ({"population": people(0 * TOWN)}, "has nobody within"),
        ({"group_sizes": [1, 2.5]}, "whole numbers"),
        ({"group_sizes": 0}, "from 1"),
        ({"contribution_size": 7}, "among `group_sizes`"),
    ]:
        with pytest.raises(terracast.InputError, match=cause):
            societal(airport, **changes)


def test_the_report_has_the_curve_on_log_axes_and_the_contours(airport):
    page = societal(airport, report=True)["report"]
    for words in (
        "FN curve",
        ">1e-6</text>",
        ">100</text>",
        "N or more",
        "Above 10⁻⁶",
        ">People</th>",
    ):
        assert words in page
