"""flock on real terrain, in any CRS, and with its tables. tests/kernels has single steps."""

import numpy as np
import pytest
from osgeo import gdal, ogr
from pyproj import Geod, Transformer
from scipy.ndimage import map_coordinates

import terracast
from airports import write_layer, write_table
from dems import UTM, write
from terracast import InputError, InputWarning, Raster

X, Y = 499_000, 5_000_000
LEVEL = Raster(np.full((40, 100), 300, np.float32), (X, 20, 0, Y + 400, 0, -20), UTM)
ALONE = {"sight": 0.1, "separation": 0.01, "wander": 0}
"""Birds that heed no other fly straight."""
GANNET = {"name": "gannet", "speed": 14.9, "length": 0.94, "wingspan": 1.72, "flight": "gliding"}
TURBINE = {"hub_height": 90, "rotor_diameter": 115, "rpm": 9.9, "chord": 4.21, "pitch": 15}


def table_of(path, *rows):
    columns = list(dict.fromkeys(key for row in rows for key in row))
    return write_table(path, [[row.get(key, "") for key in columns] for row in rows], columns)


def layer_of(path, wkt, **fields):
    return write_layer(path, list(fields), [(wkt, *fields.values())], UTM, UTM)


@pytest.fixture
def front(tmp_path):
    """Gannets spread over 200 x 140 m fly east at one turbine."""
    return ALONE | {
        "release": layer_of(
            tmp_path / "front.gpkg", f"LINESTRING({X + 500} {Y - 100},{X + 500} {Y + 100})"
        ),
        "turbines": layer_of(tmp_path / "turbine.gpkg", f"POINT({X + 1000} {Y})", **TURBINE),
        "species": table_of(tmp_path / "species.csv", GANNET),
        **{"heading": 90, "height": 90, "height_spread": 140, "count": 1000, "members": 8},
        **{"duration": 60, "time_step": 0.5, "wind_direction": 270, "transits": True},
    }


def test_flocks_cross_big_tujunga_without_touching_it(real_dems):
    path = real_dems / "bigtujunga_srtm30m_utm11.tif"
    with gdal.Open(str(path)) as dem:
        ground, (west, size, _, north, *_) = dem.ReadAsArray(), dem.GetGeoTransform()
    release = [(west + 1500, north - 3000 * each) for each in range(1, 6)]
    goal = [(x + 27_000, y) for x, y in release]
    found = terracast.flock(
        path, release, count=150, goal=goal, sample=150, positions=True, heights=True, interval=4
    )
    assert (found["arrived"], found["lifts"], found["behaviour"]) == (150, 0, "assumed")
    birds = found["positions"]
    cells = [(north - birds["y"]) / size - 0.5, (birds["x"] - west) / size - 0.5]
    heights = birds["altitude"] - map_coordinates(ground.astype(float), cells, order=1)
    assert heights.min() > 40
    assert np.abs(heights - birds["height"]).max() < 0.1
    assert 27 < found["flown_km"] / 150 < 35
    assert found["output"].array.sum() * 0.03**2 == pytest.approx(found["flown_km"], rel=1e-3)
    assert found["heights"]["km"].sum() == pytest.approx(found["flown_km"])


@pytest.mark.parametrize(
    ("crs", "cell"),
    [("EPSG:4326", 0.002), ("EPSG:3857", 200), ("EPSG:3413", 100), ("EPSG:2263", 300)],
)
def test_a_bird_flies_ground_metres_from_true_north_with_the_wind(crs, cell):
    lon, lat = (-74, 41) if crs == "EPSG:2263" else (20, 68)
    to_map = Transformer.from_crs(4326, crs, always_xy=True)
    x, y = to_map.transform(lon, lat)
    dem = Raster(
        np.zeros((100, 100), np.float32),
        (x - 50 * cell, cell, 0, y + 50 * cell, 0, -cell),
        crs,
        unit="m",
    )
    job = ALONE | {"count": 1, "heading": 0, "speed": 12, "wind_speed": 5, "wind_direction": 270}
    found = terracast.flock(
        dem, [(x, y)], **job, duration=200, tracks=True, start="2024-10-01T06:00Z"
    )
    line = ogr.CreateGeometryFromWkt(found["tracks"]["wkt"][0])
    azimuth, _, length = Geod(ellps="WGS84").inv(
        lon, lat, *to_map.transform(*line.GetPoint_2D(200), direction="INVERSE")
    )
    assert length == pytest.approx(13 * 200, abs=1)
    assert azimuth == pytest.approx(np.degrees(np.arctan2(5, 12)), abs=0.02)
    assert line.GetZ(200) == pytest.approx(80, abs=0.1)
    assert line.GetM(200) == 1_727_762_400 + 200


@pytest.mark.parametrize("wind", [270, 90, 210])
def test_a_front_crosses_a_rotor_by_its_area_with_bands_chance(front, wind):
    found = terracast.flock(LEVEL, **front | {"wind_direction": wind}, rotor_density=True)
    row = {key: values[0] for key, values in found["transits"].items()}
    share = np.pi * 57.5**2 * abs(np.sin(np.radians(wind))) / (200 * 140)
    spread = np.sqrt(1000 * share * (1 - share))
    assert row["transits"] == pytest.approx(1000 * share, abs=3 * spread / np.sqrt(8))
    assert 0.4 * spread < row["sd"] < 1.8 * spread
    assert row["upwind"] == (row["transits"] if wind == 90 else 0)
    assert row["chance"] == pytest.approx(0.0759263489, abs=1e-10)
    assert (row["collisions"] > row["chance"] * row["transits"]) == (wind == 90)
    assert found["rotor_density"].array.sum() / found["output"].array.sum() == pytest.approx(
        115 / 140, abs=0.02
    )


def test_that_share_of_birds_avoids_a_rotor(front):
    none, most, all_birds = (
        terracast.flock(LEVEL, **front, avoidance=each)["all_transits"] for each in (0, 0.7, 1)
    )
    assert all_birds == 0
    assert most / none == pytest.approx(0.3, abs=0.03)


def test_one_seed_gives_one_result_for_any_threads(front):
    job = front | {"sight": 30, "separation": 4, "wander": 0.5, "members": 2}
    one, two, other = (
        terracast.flock(LEVEL, **job, **each)["output"].array
        for each in ({"threads": 1}, {}, {"seed": 2})
    )
    assert np.array_equal(one, two)
    assert not np.array_equal(one, other)


def test_predators_hunt_and_prey_flee(tmp_path):
    def near_misses(predator, predator_distance):
        rows = [
            {"name": "=dunlin", "count": 100},
            {"name": "merlin", "count": 3, "predator": predator},
        ]
        job = {"species": table_of(tmp_path / "birds.csv", *rows), "species_distance": 0.1}
        job |= {"predator_distance": predator_distance, "box_size": 100, "duration": 200}
        birds = terracast.flock(**job, sample=103, positions=True)["positions"]
        places = np.stack([birds[key] for key in ("x", "y", "altitude")], 1).reshape(103, -1, 3)
        assert places.min() >= 0
        assert places.max() <= 100
        assert birds["species"][0] == "=dunlin"
        return (np.linalg.norm(places[:100, None] - places[100:], axis=3) < 8).sum()

    assert near_misses("yes", 0.1) > 2 * max(near_misses("no", 0.1), near_misses("yes", 50))


def test_birds_start_within_a_polygon_and_not_over_nodata(tmp_path):
    heights = LEVEL.array.copy()
    heights[:, 10:15] = np.nan
    dem = write(tmp_path / "dem.tif", heights, transform=LEVEL.transform)
    roost = layer_of(
        tmp_path / "roost.gpkg", f"POLYGON(({X} {Y},{X + 300} {Y},{X} {Y + 300},{X} {Y}))"
    )
    with pytest.warns(InputWarning, match="About 1.% of `release` lies off"):
        found = terracast.flock(
            dem, roost, count=900, heading=90, sample=900, duration=40, positions=True, interval=20
        )
    birds = found["positions"]
    first = birds["start"] == birds["start"][0]
    assert first.sum() == 900
    assert (birds["x"] - X + birds["y"] - Y)[first].max() < 300.01
    assert birds["x"][first].max() < X + 200.01
    assert np.abs(birds["altitude"] - 380).max() < 15


def test_what_is_flown_over_nodata_is_mapped_but_has_no_height(tmp_path):
    heights = LEVEL.array.copy()
    heights[:, 50:] = np.nan
    dem = Raster(heights, LEVEL.transform, UTM)
    rotors = {"rotor_density": True, "rotor_bottom": 0, "rotor_top": 200}
    with pytest.warns(InputWarning, match="^6.* of the distance was flown over nodata"):
        found = terracast.flock(dem, [(X + 500, Y)], count=10, heading=90, **rotors)
    assert found["output"].array.sum() * 0.02**2 == pytest.approx(found["flown_km"], rel=1e-3)
    assert np.isnan(found["rotor_density"].array[:, 50:]).all()


def test_the_lowest_height_is_that_of_any_step():
    heights = LEVEL.array.copy()
    heights[:, 50] += 40
    job = {"release": [(X + 500, Y)], "count": 5, "heading": 90, "tracks": True, "positions": True}
    dem = Raster(heights, LEVEL.transform, UTM)
    coarse, fine = (terracast.flock(dem, **job, interval=each) for each in (35, 0.1))
    steps = fine["positions"]
    lowest = [steps["height"][steps["bird"] == bird].min() for bird in range(1, 6)]
    assert coarse["tracks"]["lowest"].tolist() == lowest


def test_wkt_in_degrees_is_read_so_on_a_projected_dem(tmp_path):
    to_degrees = Transformer.from_crs(UTM, 4326, always_xy=True).transform
    lines = {
        key: table_of(
            tmp_path / f"{key}.csv",
            {"WKT": "LINESTRING({} {},{} {})".format(*to_degrees(x, Y), *to_degrees(x, Y + 99))},
        )
        for key, x in [("release", X + 500), ("goal", X + 1500)]
    }
    with pytest.warns(InputWarning, match="only as WGS 84 degrees"):
        assert terracast.flock(LEVEL, **lines, count=9)["arrived"] == 9


def test_species_with_no_count_share_the_parameter(tmp_path):
    rows = [{"name": "a", "count": 50, "speed_ms": 9}, {"name": "b"}, {"name": "c"}]
    species = table_of(tmp_path / "species.csv", *rows)
    found = terracast.flock(species=species, count=11, duration=1, sample=99, tracks=True)
    assert np.unique(found["tracks"]["species"], return_counts=True)[1].tolist() == [50, 6, 5]


def test_turbines_keep_their_names_and_unused_sizes_are_warned_of(front, tmp_path):
    rows = [{"Turbine": f"WTG{n}", "x": X + 100 * n, "y": Y, "hub": 140} for n in (7, 9)]
    job = front | {"species": None, "members": 1, "hub_height": 90, "rotor_diameter": 100}
    with pytest.warns(InputWarning, match="'hub', which sets nothing"):
        found = terracast.flock(LEVEL, **job | {"turbines": table_of(tmp_path / "t.csv", *rows)})
    assert found["transits"]["turbine"].tolist() == ["WTG7", "WTG9"]
    twice = table_of(tmp_path / "twice.csv", *[{"x": X + 700, "y": Y}] * 2)
    with pytest.raises(InputError, match="in the same place"):
        terracast.flock(LEVEL, **job | {"turbines": twice})


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"heading": 90, "wind_speed": 12, "wind_direction": 100}, "headwind of 11.8 m/s"),
        ({"goal": [(X + 9000, Y)]}, "9 of 9 birds left the DEM"),
    ],
)
def test_birds_that_cannot_get_there_are_warned_of(options, cause):
    with pytest.warns(InputWarning, match=cause):
        terracast.flock(LEVEL, [(X + 500, Y)], count=9, **options)


def test_a_goal_in_the_wrong_crs_is_refused():
    with pytest.raises(InputError, match=r"`goal` lies 5\d+ km from the DEM"):
        terracast.flock(LEVEL, [(X + 500, Y)], goal=[(15, 45.15)])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"release": [(X - 5000, Y)]}, "release.*(outside|off)"),
        ({"release": None}, "`release`"),
        ({"goal": [(X + 900, Y)]}, "either `goal` or `heading`"),
        ({"wind_direction": None}, "`wind_direction`"),
        ({"count": 10**8}, "limit"),
        ({"duration": 1e7, "time_step": 0.001}, "limit"),
        ({"start": "2024-10-01T06:00"}, "`utc_offset`"),
        ({"turbines": [(X + 900, Y)]}, "hub_height"),
        ({"turbines": [(X + 900, Y)], "hub_height": 40, "rotor_diameter": 100}, "do not fit"),
    ],
)
def test_refusals(front, options, cause):
    with pytest.raises(InputError, match=cause):
        terracast.flock(LEVEL, **front | options)


def test_a_line_off_the_dem_is_refused(tmp_path):
    line = layer_of(tmp_path / "far.gpkg", f"LINESTRING({X - 900} {Y},{X - 100} {Y})")
    with pytest.raises(InputError, match="Hardly any of `release`"):
        terracast.flock(LEVEL, line)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"speed": 30}, "row 2.*`speed` is 30 m/s.*`max_speed`"),
        ({"speed": "fast"}, "speed"),
        ({"view": 400}, "from 1 to 360"),
        ({"separation": 50}, "beyond `sight`"),
        ({"max_climb": 15}, "above `speed`"),
        ({"height": 20, "height_spread": 60}, "`height_spread`"),
        ({"count": 2.5}, "whole number"),
        ({"predator": "sometimes"}, "predator"),
        ({"wingspan": 172, "length": 94}, "length"),
        ({"length": 0.9}, "wingspan"),
        ({"speed (km/h)": 54}, "km/h"),
    ],
)
def test_an_impossible_species_is_refused(tmp_path, row, cause):
    with pytest.raises(InputError, match=cause):
        terracast.flock(species=table_of(tmp_path / "birds.csv", {"name": "roc"} | row))
