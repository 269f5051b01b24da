"""Individual risk: known answers, splits, models and results."""

import csv
import tomllib

import numpy as np
import pytest
from osgeo import gdal

import terracast
from airports import (
    COLUMNS,
    FAR_TRAFFIC,
    MODELS,
    RD,
    RUNWAYS,
    TRAFFIC,
    X,
    Y,
    box,
    line,
    point,
    read_features,
    turn,
)
from dems import read, write

BY_TERRAIN = ('aircraft = "heavy"\na = 83', 'aircraft = "heavy"\na = [83, 166, 40, 83]')
HELICOPTER_COLUMNS = [*COLUMNS, "crash_area_m2", "sector_start", "sector_end"]


def assert_close(ours, theirs, within=1e-9):
    np.testing.assert_allclose(ours, theirs, rtol=within, atol=1e-20)


def test_the_area_integral_and_the_total_risk_weight(airport):
    wide = (X - 40_000, X + 40_000, Y - 40_000, Y + 40_000)
    summary = airport.run(traffic=airport.table(FAR_TRAFFIC), extent=wide, cell_size=25)
    assert summary["output"].array.sum() * 25**2 == pytest.approx(8.0355, rel=1e-3)
    assert summary["area_integral_m2"] == pytest.approx(summary["output"].array.sum() * 25**2)
    assert summary["total_risk_weight_t"] == pytest.approx(0.34825, rel=1e-12)
    assert summary["least_share_on_grid"] == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(
    ("category", "generation", "kg", "rates", "per_million", "area", "lethality"),
    [
        ("light", "", 1499, "nl_regional_2012", 5.53, 145, 0.13),
        ("light", "", 1500, "nl_regional_2012", 5.53, 78 * 1.5 + 28, 0.13),
        ("pax", 3, 5699, "nl_regional_2012", 5.53, 78 * 5.699 + 28, 0.13),
        ("pax", 3, 5700, "nl_regional_2012", 0.73 + 0.17, 83 * 5.7, 0.278),
        ("cargo", "", 9000, "nl_regional_2012", 3.51 + 3.51, 83 * 9, 0.278),
        ("cargo", 2, 9000, "nl_regional_2012", 1.45 + 1.45, 83 * 9, 0.278),
        ("business_jet", 1, 9000, "nl_regional_2012", 4.58 + 4.58, 83 * 9, 0.278),
        ("business_jet", 1, 9000, "schiphol_2014", 0.251 + 0.753, 83 * 9, 0.278),
    ],
)
def test_each_aircraft_takes_its_own_rate_and_consequences(
    airport, category, generation, kg, rates, per_million, area, lethality
):
    traffic = airport.table([["09", "", "landing", category, generation, kg, 1e6, ""]])
    summary = airport.run(traffic=traffic, rates=rates, extent=None)
    assert summary["total_risk_weight_t"] == pytest.approx(per_million * kg / 1000)
    assert summary["area_integral_m2"] == pytest.approx(per_million * area * lethality, rel=0.01)


def test_the_built_in_rates_are_the_published_ones(real_data):
    ours = {
        (model, entry["source"].split("), ")[1], key): value
        for model in ("nl_regional_2012", "schiphol_2014", "helicopters")
        for entry in tomllib.loads((MODELS / f"{model}.toml").read_text())["rates"]
        for key, value in entry.items()
    }
    with (real_data / "risk" / "accident_rates.csv").open() as file:
        for row in csv.DictReader(file):
            model, name, group = row["set"], row["category"], "light"
            if model == "schiphol_rmi_2014":
                model, name = "schiphol_2014", "class 4" if name == "4" else f"generation {name}"
            elif model == "nl_heli_2012":
                model, group = "helicopters", "helicopter"
            elif name.startswith("Licht"):
                name = "Licht1500 and Licht5700"
            kind, phase = row["accident_type"], row["phase"]
            key = f"{group}_{phase}" if kind == "all" else f"{phase}_{kind}"
            assert ours[model, name, key] == float(row["per_million"])


def test_accidents_lie_where_the_model_puts_them(airport):
    runways = airport.layer(["runway", "displaced_threshold"], [(RUNWAYS[0][0], "09", 400)])
    result = airport.run(
        runways=runways, traffic=airport.table(FAR_TRAFFIC), split_by="accident_type", cell_size=200
    )["output"]
    edges = result.transform[0] - X + 200 * np.arange(result.array.shape[2])
    for name, band in zip(result.bands[1:], result.array[1:], strict=True):
        hit = edges[band.sum(axis=0) > 0]
        assert hit.max() + 200 == -1600 if "undershoot" in name else hit.min() == 0, name


def test_the_grid_has_round_edges_and_is_40_km_by_default(airport):
    result = airport.run(extent=None, cell_size=200)["output"]
    assert result.array.shape == (200, 200)
    assert result.transform == (X - 21_000, 200, 0, Y + 20_000, 0, -200)
    ragged = airport.run(extent=(X - 1010, X + 30, Y - 170, Y + 1))["output"]
    assert (ragged.transform[0], ragged.transform[3]) == (X - 1100, Y + 100)
    assert np.array_equal(ragged.array, airport.risk()[29:32, 39:51])


@pytest.mark.parametrize(
    ("keys", "parts"),
    [
        ("period", 2),
        ("runway", 2),
        ("weight_class", 2),
        ("generation", 3),
        ("phase", 2),
        ("Accident type", 5),
        ("category", 4),
        ("route", 2),
        ("row", 5),
        ("runway,phase", 4),
    ],
)
def test_the_parts_of_a_split_sum_to_the_whole(airport, keys, parts):
    bands = airport.risk(split_by=keys)
    assert len(bands) == 1 + parts
    assert np.array_equal(bands[0], airport.risk())
    assert_close(bands[1:].sum(axis=0), bands[0], 1e-12)


def test_a_part_is_its_own_traffic_alone(airport):
    result = airport.run(split_by=["runway", "phase"])["output"]
    band = result.bands.index("runway=09, phase=landing (illustrative)")
    assert_close(result.array[band], airport.risk(traffic=airport.table(TRAFFIC[1:2])))


def test_several_tables_add_up_each_with_its_own_rates(airport):
    tables = [airport.table(TRAFFIC[:2], name="a,b.csv"), airport.table(TRAFFIC[2:])]
    rates = ["schiphol_2014", "nl_regional_2012"]
    apart = [airport.risk(traffic=one, rates=own) for one, own in zip(tables, rates, strict=True)]
    assert_close(airport.risk(traffic=tables, rates=rates), sum(apart))
    with pytest.raises(terracast.InputError, match="one for each of the 1 tables"):
        airport.run(rates=rates)


def test_an_arc_and_200_short_pieces_give_one_contour(airport):
    busy = airport.table([[*TRAFFIC[0][:6], 500_000, ""]])
    options = {"traffic": busy, "cell_size": 25, "contours": True, "levels": 1e-6}
    pieces = airport.route(line((0, 0), *turn(200)))
    [curved] = airport.run(**options)["contours"]["area_km2"]
    [broken] = airport.run(routes=pieces, **options)["contours"]["area_km2"]
    [straight] = airport.run(routes=airport.route(line((0, 0), (9, 0))), **options)["contours"][
        "wkt"
    ]
    assert curved == pytest.approx(broken, rel=0.01)
    assert straight != airport.run(**options)["contours"]["wkt"][0]


def test_the_crash_area_follows_the_terrain_that_is_hit(airport):
    options = {
        "traffic": airport.table(FAR_TRAFFIC),
        "consequences": airport.model("consequences", *BY_TERRAIN),
    }
    plain = airport.risk(**options)
    east = airport.layer(["terrain"], [(box(-1000, -9000, 20_000, 20_000), 2)])
    by_polygons = airport.risk(terrain=east, **options)
    assert np.array_equal(by_polygons[:, :35], plain[:, :35])
    assert by_polygons[:, 45:].sum() == pytest.approx(2 * plain[:, 45:].sum(), rel=2e-3)

    classes = np.ones((20, 20), np.uint8)
    classes[:, 9:] = 2
    place = (X - 10_000, 1000, 0, Y + 10_000, 0, -1000)
    raster = write(airport.folder / "terrain.tif", classes, crs=RD, transform=place)
    assert np.array_equal(airport.risk(terrain=raster, **options), by_polygons)
    assert "`terrain` has no effect" in airport.run(terrain=raster)["warnings"][1]
    with pytest.raises(terracast.InputError, match=r"holds 5\. Its classes must be 1 to 4"):
        airport.run(terrain=terracast.Raster(classes + 3, place, RD))


def test_helicopters_fill_their_sector_about_the_pad(airport):
    row = ["H", "", "landing", "helicopter_met", "", 3000, 1e6, "", 200]
    options = {
        "helipads": airport.layer(["helipad"], [(point(0, 0), "H")]),
        "extent": (X - 9000, X + 9000, Y - 9000, Y + 9000),
    }
    everywhere = airport.run(traffic=airport.table([[*row, "", ""]], HELICOPTER_COLUMNS), **options)
    assert everywhere["area_integral_m2"] == pytest.approx(1.608 * 200 * 0.17, rel=0.005)
    north_west = airport.risk(
        traffic=airport.table([[*row, 270, 0]], HELICOPTER_COLUMNS), **options
    )
    assert_close(north_west[:85, :85], 4 * everywhere["output"].array[:85, :85], 1e-6)
    assert north_west[92:].sum() == north_west[:, 92:].sum() == 0
    with pytest.raises(terracast.InputError, match=r"row 2: .* crash_area_m2"):
        airport.run(traffic=airport.table([row[:8]]), **options)


def test_every_output_says_that_it_is_illustrative(airport, out):
    files = {
        "output": "risk.tif",
        "contours": "zones.gpkg",
        "report": "r.html",
        "densities": "d.csv",
    }
    with pytest.warns(terracast.InputWarning, match="made up"):
        summary = terracast.individual_risk(
            **airport.arguments, **{key: out / name for key, name in files.items()}
        )
    assert summary["caveat"] == "illustrative"
    with gdal.Open(str(out / "risk.tif")) as raster:
        band = raster.GetRasterBand(1)
        assert (band.DataType, band.GetUnitType()) == (gdal.GDT_Float64, "per year")
        assert band.GetDescription() == "Individual risk (illustrative)"
        assert "made up" in raster.GetMetadataItem("TERRACAST_CAVEAT")
    with gdal.OpenEx(str(out / "zones.gpkg")) as zones:
        assert zones.GetLayer().GetName() == "individual_risk_illustrative"
        assert "made up" in zones.GetLayer().GetMetadataItem("TERRACAST_CAVEAT")
    assert "<h1>Individual risk (illustrative)</h1>" in (out / "r.html").read_text()
    assert {row["model"] for row in read_features(out / "d.csv")} == {"illustrative"}
    assert np.array_equal(read(out / "risk.tif"), airport.risk())
    assert (out / "risk.qml").exists()
    assert (out / "zones.qml").exists()


def test_a_model_of_ones_own_is_not_marked_and_its_offset_moves_the_risk(airport):
    own = airport.model("illustrative", "illustrative = true")
    summary = airport.run(location_model=own)
    assert "caveat" not in summary
    assert summary["warnings"] == []
    own.write_text(own.read_text().replace("offset = 0", "offset = 300"))
    takeoffs = airport.table(FAR_TRAFFIC[:1])
    moved = airport.risk(location_model=own, traffic=takeoffs)
    assert_close(moved[:, 3:], airport.risk(traffic=takeoffs)[:, :-3])


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("location_template", 'name = ""', 'name = "x"', r"line 2\d: 'share' is an empty slot"),
        ("illustrative", "beta = 1.1", 'beta = ""', r"line 1\d: 'beta' is an empty slot"),
        ("illustrative", "beta = 1.1", "beta = ", r"line 1\d, is not TOML .* empty slot"),
        ("illustrative", "beta = 1.1, ", "", r"line 1\d: 'beta' is missing"),
        ("illustrative", "eta = 2500", "eta = -1", "'eta' must be from 0.1"),
        ("illustrative", "eta = 2500", "eta = nan", "'eta' must be from 0.1"),
        ("illustrative", "eta = 2500", 'eta = "2500"', "must be a number"),
        ("illustrative", "offset = 0", "ofset = 9", "'ofset' has no meaning"),
        ("illustrative", "share = 0.7", "share = 0.6", "takeoff_overshoot add up to 0.9"),
        ("illustrative", '"onward"', '"backward"', "must be onward on a take-off"),
        ("illustrative", "format_version = 2", "format_version = 3", "later Terracast"),
        ("nl_regional_2012", "= 1.58", "= 1.58e-6", "for a million movements"),
        ("nl_regional_2012", "generation = 2", "generation = 1", "repeats an earlier entry"),
    ],
)
def test_a_bad_model_is_refused_with_its_line(airport, name, old, new, cause):
    key = "rates" if name == "nl_regional_2012" else "location_model"
    with pytest.raises(terracast.InputError, match=cause):
        airport.run(**{key: airport.model(name, old, new)})


def test_an_unknown_model_is_told_the_built_in_ones(airport):
    with pytest.raises(
        terracast.InputError, match="no file, and is not ntsb_light, helicopters or"
    ):
        airport.run(location_model="official")


def test_a_contour_near_the_edge_is_warned_of(airport):
    tight = airport.run(extent=(X - 2300, X + 300, Y - 900, Y + 900))
    assert "within 200 m of the grid's edge" in tight["warnings"][-1]


def test_a_job_that_is_too_large_is_refused_at_once(airport):
    with pytest.raises(terracast.InputError, match=r"`memory_limit` is 500 MB.*`cell_size`"):
        airport.run(cell_size=1, extent=None, memory_limit=500)


def test_the_report_is_one_file_with_sources_and_escaped_names(airport):
    name = "<script>alert(1)</script>"
    routes = airport.layer(["route"], [(line((0, 0), *turn(9)), name)])
    traffic = airport.table([["09", name, *TRAFFIC[0][2:]]])
    page = airport.run(routes=routes, traffic=traffic, split_by="route", report=True)["report"]
    for words in (
        "Regeling burgerluchthavens",
        "weibull(beta 1.1, eta 2500)",
        "<svg",
        "Above 10⁻⁶",
    ):
        assert words in page
    assert "&lt;script&gt;" in page
    assert not any(words in page for words in ("<script", "src=", "href="))
