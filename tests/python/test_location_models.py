"""The built-in crash-location models, the choice among several, and fitting one."""

import numpy as np
import pytest

import terracast
from airports import COLUMNS, MODELS, TRAFFIC, X, Y, line, point, write_table
from location_models import ACCIDENT_COLUMNS, densities_in, density, light_stages, simulated

pytestmark = pytest.mark.filterwarnings("ignore::terracast.InputWarning")

NTSB_LIGHT = (MODELS / "ntsb_light.toml").read_text()
LIGHT = [["09", "", phase, "light", "", 1000, 10_000, "day"] for phase in ("takeoff", "landing")]
QUICK = {"bootstrap": 0, "folds": 2}


@pytest.fixture
def airfield(airport):
    """A runway of 1,200 m that starts at (X, Y), with light traffic and no model."""
    runways = airport.layer(["runway"], [(line((0, 0), (1200, 0)), "09")], name="field.gpkg")
    airport.arguments |= {"runways": runways, "routes": None, "location_model": None}
    airport.arguments |= {"traffic": airport.table(LIGHT, name="light.csv"), "cell_size": 25}
    return airport


def risk_at(summary, along, across):
    raster = summary["output"]
    west, size, _, north, *_ = raster.transform
    return raster.array[int((north - Y - across) // size), int((X + along - west) // size)]


def test_light_traffic_takes_ntsb_light_and_gives_the_known_answer(airfield):
    summary = airfield.run()
    places = [(-512.5, 12.5), (1712.5, 12.5), (612.5, 312.5)]
    assert [risk_at(summary, *each) for each in places] == pytest.approx(
        [4.683e-7, 2.599e-7, 8.236e-8], rel=0.02
    )
    assert (summary["location_model"], summary["caveat"], summary["warnings"]) == (
        "ntsb_light",
        "for screening",
        [],
    )


def test_contours_of_a_stored_grid_keep_its_caveat(airfield, out):
    airfield.run(output=out / "risk.tif")
    assert terracast.risk_contours(out / "risk.tif")["caveat"] == "for screening"
    airfield.run(output=out / "made_up.tif", location_model="illustrative")
    assert terracast.risk_contours(out / "made_up.tif")["caveat"] == "illustrative"


def test_helicopters_need_no_model(airport):
    pads = airport.layer(["helipad"], [(point(0, 500), "pad")], name="pads.gpkg")
    rows = [["pad", "", "takeoff", "helicopter_met", "", 2900, 3000, "day", 500]]
    job = {"helipads": pads, "traffic": airport.table(rows, [*COLUMNS, "crash_area_m2"])}
    summary = airport.run(**job, location_model=None)
    assert (summary["location_model"], "caveat" in summary) == ("helicopters", False)
    assert np.array_equal(summary["output"].array, airport.risk(**job))


def test_heavy_traffic_has_no_default_and_is_told_the_ways(airport):
    ways = "location_template.toml.*official values.*fit_location_model.*illustrative"
    with pytest.raises(terracast.InputError, match=rf"row 2: heavy .*{ways}.* rows 3, 4, 6\.$"):
        airport.run(location_model=None)
    with pytest.raises(terracast.InputError, match="ntsb_light has no density for takeoff_overrun"):
        airport.run(location_model="ntsb_light")


def test_each_accident_type_comes_from_the_first_model_that_has_it(airport):
    heavy = airport.table([*TRAFFIC[:3], TRAFFIC[4]], name="heavy.csv")
    light = airport.table(TRAFFIC[3:4], name="light.csv")
    parts = airport.risk(traffic=heavy) + airport.risk(traffic=light, location_model="ntsb_light")
    both = airport.run(location_model="ntsb_light,illustrative")
    np.testing.assert_allclose(both["output"].array, parts, rtol=1e-9)
    assert (both["location_model"], both["caveat"]) == ("illustrative, ntsb_light", "illustrative")
    assert np.array_equal(airport.risk(location_model="illustrative,ntsb_light"), airport.risk())

    each_its_own = airport.run(traffic=[heavy, light], location_model="illustrative,ntsb_light")
    np.testing.assert_allclose(each_its_own["output"].array, parts, rtol=1e-9)
    assert any(
        "table 2 takes ntsb_light, not illustrative" in each for each in each_its_own["warnings"]
    )


def test_the_model_may_still_be_given_by_position(airport):
    job = airport.arguments
    rest = {key: job[key] for key in ("routes", "extent", "cell_size")}
    summary = terracast.individual_risk(job["runways"], job["traffic"], "illustrative", **rest)
    assert np.array_equal(summary["output"].array, airport.risk())


def test_routes_that_the_model_ignores_are_warned_of(airport):
    traffic = airport.table([["09", "north", *LIGHT[0][2:]]])
    assert (
        "`routes` have no effect"
        in airport.run(traffic=traffic, location_model=None)["warnings"][0]
    )


PLACES = np.array(
    [(x, y) for x in (-2000, -500, -100, 600, 1300, 1700, 3200) for y in (0, 100, 400)]
).T


def ratios(text, truth, accident):
    ours, theirs = (density(densities_in(each, accident), 1200, *PLACES) for each in (text, truth))
    return ours[theirs > 1e-8] / theirs[theirs > 1e-8]


@pytest.fixture(scope="module")
def ntsb_fit(real_data):
    accidents = real_data / "risk" / "accident_positions_ntsb.csv"
    return terracast.fit_location_model(
        accidents, output=True, scores=True, report=True, bootstrap=20
    )


def test_the_ntsb_accidents_give_ntsb_light(ntsb_fit):
    assert (ntsb_fit["accident_count"], ntsb_fit["past_runway_count"]) == (3582, 753)
    for accident in ("light_takeoff", "light_landing"):
        assert ratios(ntsb_fit["output"], NTSB_LIGHT, accident) == pytest.approx(1, abs=0.02)


def test_the_held_out_scores_are_those_of_the_published_fit(ntsb_fit):
    scores = {name: values[0] for name, values in ntsb_fit["scores"].items()}
    assert (scores["log_density"], ntsb_fit["uniform_score"]) == pytest.approx(
        (-15.00, -17.03), abs=0.03
    )
    shares = ["in_50_region", "in_90_region", "predicted_near_axis", "observed_near_axis"]
    assert [scores[name] for name in shares] == pytest.approx([0.49, 0.86, 0.40, 0.37], abs=0.025)
    assert ntsb_fit["report"].count("<svg") == 6
    assert "Sampling alone moves a density by up to" in ntsb_fit["output"]


def test_the_shares_may_be_those_of_all_accidents(real_data):
    accidents = real_data / "risk" / "accident_positions_ntsb.csv"
    text = terracast.fit_location_model(accidents, shares="all", **QUICK)["output"]
    shares = [each["share"] for stage in light_stages(text).values() for each in stage]
    assert shares == pytest.approx([0.276, 0.724, 0.078, 0.131, 0.058, 0.733], abs=0.003)


def test_the_heavy_accidents_are_too_few(real_data):
    with pytest.raises(
        terracast.InputError, match=r"too few .* 11 in take-off, 0 in climb.* needs 30"
    ):
        terracast.fit_location_model(
            real_data / "risk" / "accident_positions_ntsb.csv", aircraft="heavy"
        )


KNOWN = """
[[density]]
accident = "light_takeoff"
share = 0.6
origin = "end"
direction = "onward"
along = { beta = 1.3, eta = 2600 }
across = [
    { form = "gauss", p = 0.5, sigma0 = 40, sigma1 = 0.05 },
    { form = "laplace", a0 = 300, a1 = 0.9, b = 1 },
]
[[density]]
accident = "light_takeoff"
share = 0.4
origin = "start"
direction = "onward"
along = { beta = 2, eta = 900 }
across = [{ form = "dirac", p = 0.4, w = 100 }, { form = "laplace", a0 = 70, a1 = 0, b = 2 }]
"""
"""A sixth of its accidents lie beyond the window."""
TAKEOFFS = {"takeoff": densities_in(KNOWN, "light_takeoff")}


@pytest.mark.parametrize("with_direction", [False, True])
def test_a_known_model_is_recovered_from_its_accidents(with_direction, tmp_path):
    rows = simulated(TAKEOFFS, 20_000, 1, with_direction)
    for row in rows[::2]:  # Half of those on the strip have no position.
        past = max(-row[3], row[3] - row[1]) if with_direction else row[3]
        row[3:] = ["", ""] if past < 0 and row[4] < 150 else row[3:]
    columns = [
        name.replace("along", "from_start") if with_direction else name for name in ACCIDENT_COLUMNS
    ]
    summary = terracast.fit_location_model(write_table(tmp_path / "a.csv", rows, columns), **QUICK)
    assert ratios(summary["output"], KNOWN, "light_takeoff") == pytest.approx(1, abs=0.12)
    assert "beyond the `window`" in summary["warnings"][0]


def test_a_fitted_file_runs_as_its_formula_says(airfield, out):
    rows = simulated(light_stages(NTSB_LIGHT), 900, 2)
    accidents = write_table(out / "a.csv", rows, ACCIDENT_COLUMNS)
    name = 'Our "own"\\ fit é'
    terracast.fit_location_model(accidents, output=out / "m.toml", name=name, **QUICK)
    summary = airfield.run(location_model=out / "m.toml")
    per_m2 = sum(
        rate * density(densities_in((out / "m.toml").read_text(), accident), 1200, -512.5, 112.5)
        for accident, rate in [("light_takeoff", 1.58e-6), ("light_landing", 5.53e-6)]
    )
    assert risk_at(summary, -512.5, 112.5) == pytest.approx(10_000 * per_m2 * 145 * 0.13, rel=0.01)
    assert (summary["location_model"], summary["caveat"]) == (name, "for screening")


def test_a_model_for_heavy_aircraft_has_their_accident_types(airport, out):
    short = {**TAKEOFFS["takeoff"][0], "origin": "threshold", "direction": "backward"}
    stages = dict.fromkeys(["takeoff_overrun", "climb", "landing"], TAKEOFFS["takeoff"][:1])
    rows = simulated(stages | {"undershoot": [short]}, 1200, 3)
    accidents = write_table(out / "a.csv", rows, ACCIDENT_COLUMNS)
    terracast.fit_location_model(accidents, aircraft="heavy", output=out / "m.toml", **QUICK)
    [entry] = densities_in((out / "m.toml").read_text(), "landing_undershoot")
    assert (entry["share"], entry["direction"]) == (1, "backward")
    assert entry["along"]["eta"] == pytest.approx(2600, rel=0.2)
    assert airport.run(location_model=out / "m.toml")["location_model"] == "fitted, ntsb_light"


def test_the_bootstrap_gives_the_spread_that_new_samples_have(tmp_path):
    def fitted(seed, **options):
        path = write_table(tmp_path / "a.csv", simulated(TAKEOFFS, 600, seed), ACCIDENT_COLUMNS)
        return terracast.fit_location_model(path, output=True, **QUICK | options)["output"]

    places = np.array([(1700, 0), (3200, 0), (1700, 300)]).T
    found = [
        density(densities_in(fitted(seed), "light_takeoff")[:1], 1200, *places)
        for seed in range(25)
    ]
    widest = (np.std(found, axis=0, ddof=1) / np.mean(found, axis=0)).max()
    stated = int(fitted(0, bootstrap=60).partition("by up to ")[2].partition("%")[0])
    assert stated == pytest.approx(100 * widest, rel=0.4)


@pytest.mark.parametrize(
    ("change", "options", "cause"),
    [
        (lambda rows: rows[:40], {}, "too few accidents .* in take-off and climb"),
        (lambda rows: [[*row[:3], 700, 20] for row in rows], {}, "does not converge .* all alike"),
        (lambda rows: rows, {"max_iterations": 3}, "does not converge .* Raise `max_iterations`"),
        (lambda rows: rows, {"shares": "severe"}, "needs a column severe"),
        (lambda rows: [["A", *row[1:]] for row in rows], {}, "has 1 airports"),
        (lambda rows: [[*rows[0][:4], ""], *rows], {}, "row 2: it must have both of its distances"),
        (lambda rows: [["A", 900, "takeoff", -800, 5], *rows], {}, "row 2, .* runway's middle"),
    ],
)
def test_a_fit_that_cannot_be_made_says_why(change, options, cause, out, tmp_path):
    accidents = write_table(
        tmp_path / "a.csv", change(simulated(TAKEOFFS, 300, 1)), ACCIDENT_COLUMNS
    )
    with pytest.raises(terracast.InputError, match=cause):
        terracast.fit_location_model(accidents, output=out / "m.toml", **QUICK | options)
    assert list(out.iterdir()) == []


def test_a_table_without_the_accidents_on_the_runway_is_warned_of(tmp_path):
    rows = simulated({"takeoff": TAKEOFFS["takeoff"][:1]}, 200, 1)
    summary = terracast.fit_location_model(
        write_table(tmp_path / "a.csv", rows, ACCIDENT_COLUMNS), **QUICK
    )
    assert "only 0 accidents on the runway's strip" in " ".join(summary["warnings"])
