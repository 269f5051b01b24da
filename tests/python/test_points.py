"""Points as inputs, and tables and plots as outputs."""

import csv
import json
from xml.etree import ElementTree

import numpy as np
import pytest
from osgeo import gdal
from pyproj import Transformer

import terracast
from dems import HILLS, TRANSFORM, UTM, assert_same, centre_of, with_void

DEM = terracast.Raster(HILLS, TRANSFORM, UTM)
CELLS = [(20, 30), (100, 70)]
POINTS = [centre_of(*cell) for cell in CELLS]
DEGREES = [Transformer.from_crs(UTM, "EPSG:4326", always_xy=True).transform(*at) for at in POINTS]


def profile(points, dem=DEM, **options):
    return terracast.horizon(dem, points=points, profile=True, directions=4, **options)["profile"]


def geojson(path, geometries, names=("a", "b", "c")):
    features = [
        {"type": "Feature", "properties": {"Name": name}, "geometry": geometry}
        for name, geometry in zip(names, geometries, strict=False)
    ]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return path


def point(at):
    return {"type": "Point", "coordinates": at}


def test_a_profile_is_the_rasters_bands_with_distances():
    summary = terracast.horizon(DEM, points=POINTS, profile=True, output=True, directions=4)
    table = summary["profile"]
    assert list(table) == ["point", "name", "x", "y", "azimuth", "horizon", "distance"]
    assert list(table["point"]) == [1] * 4 + [2] * 4
    assert list(table["azimuth"]) == [0, 90, 180, 270] * 2
    assert (table["x"][-1], table["y"][-1]) == POINTS[1]
    bands = summary["output"].array
    assert_same(table["horizon"], np.concatenate([bands[:, row, col] for col, row in CELLS]))

    wall = terracast.Raster(np.array([[0, 0, 0, 30, 0]]), (0, 10, 0, 1000, 0, -10), "local")
    table = profile((5, 995), wall, curvature=False)
    assert_same(table["horizon"], [-90, 45, -90, -90], 1e-4)
    assert_same(table["distance"], [np.nan, 30, np.nan, np.nan], 1e-4)


def test_a_profile_alone_has_every_degree_and_no_raster():
    summary = terracast.horizon(DEM, points=POINTS[0], profile=True)
    assert "output" not in summary
    assert list(summary["profile"]["azimuth"]) == list(range(360))


def test_points_in_every_form(tmp_path):
    (x1, y1), (x2, y2) = POINTS
    (lon1, lat1), (lon2, lat2) = DEGREES
    (tmp_path / "a.csv").write_text(f"\ufeffX, Y \r\n{x1},{y1}\r\n,\r\n{x2},{y2}\r\n")
    (tmp_path / "b.csv").write_text(f"Lat;Lon\n{lat1};{lon1}\n{lat2};{lon2}\n".replace(".", ","))
    many = {"type": "MultiPoint", "coordinates": [(*at, 99) for at in DEGREES]}
    gdal.VectorTranslate(tmp_path / "d.gpkg", geojson(tmp_path / "c.json", [many]), dstSRS=UTM)
    expected = profile(POINTS)["horizon"]
    for points in [
        np.array(POINTS),
        f"{lon1},{lat1}; {lon2},{lat2} [EPSG:4326]",
        *(tmp_path / name for name in ["a.csv", "b.csv", "c.json", "d.gpkg"]),
        f"{tmp_path}/d.gpkg|layername=c",
    ]:
        assert_same(profile(points)["horizon"], expected)


def test_points_off_the_ground_are_named_and_left_out(tmp_path):
    layer = geojson(tmp_path / "p.json", [point(DEGREES[0]), point((3, 4)), None])
    with pytest.warns(terracast.InputWarning, match="2 of `points`.* b at 3,4; c with no position"):
        assert set(profile(layer)["name"]) == {"a"}

    voided = terracast.Raster(with_void(np.nan), TRANSFORM, UTM)
    with pytest.warns(terracast.InputWarning, match="1 of `points`, on nodata in the DEM: 1"):
        assert set(profile([centre_of(72, 50), POINTS[0]], voided)["point"]) == {2}
    with pytest.raises(terracast.InputError, match="All of `points` lie on nodata"):
        profile(centre_of(72, 50), voided)
    with pytest.raises(terracast.InputError, match="outside the DEM, which covers x 498000"):
        profile(DEGREES)


def test_layers_that_are_refused(tmp_path):
    line = geojson(tmp_path / "line.json", [{"type": "LineString", "coordinates": DEGREES}])
    (tmp_path / "words.csv").write_text("a,b\n1,2\n")
    for name in "ab":
        mode = "update" if name == "b" else None
        gdal.VectorTranslate(tmp_path / "two.gpkg", line, layerName=name, accessMode=mode)
    for name, message in [
        ("line.json", r"row 1 \(a\): it is a line, and must be a point"),
        ("words.csv", "x and y, lon and lat, or WKT"),
        ("two.gpkg", "has the layers a, b"),
        ("absent.shp", "cannot be opened"),
    ]:
        with pytest.raises(terracast.InputError, match=message):
            profile(tmp_path / name)
    terracast.horizon(DEM, points=POINTS, profile=tmp_path / "two.gpkg", overwrite=True)
    with pytest.raises(terracast.InputError, match="has the layers a, b, horizon"):
        profile(tmp_path / "two.gpkg")


@pytest.mark.parametrize("extension", ["csv", "gpkg", "xlsx", "ods"])
def test_tables_in_files(out, extension):
    path = out / f"profile.{extension}"
    for _ in range(2):
        terracast.horizon(DEM, points=POINTS, profile=path, directions=4, overwrite=True)
    with gdal.OpenEx(str(path)) as file:
        angles = [float(row["horizon"]) for row in file.GetLayer()]
    assert_same(angles, profile(POINTS)["horizon"], 1e-5)
    assert list(out.iterdir()) == [path]


def test_outputs_that_are_refused(tmp_path):
    (tmp_path / "p.csv").write_text("x,y\n{},{}\n".format(*POINTS[0]))
    for key, name, message in [
        ("profile", "p.csv", "is also an input"),
        ("profile", "p.tif", "must end in .csv"),
        ("plot", "p.png", "must end in .svg"),
    ]:
        with pytest.raises(terracast.InputError, match=message):
            terracast.horizon(
                DEM, points=tmp_path / "p.csv", overwrite=True, **{key: tmp_path / name}
            )


def test_names_stay_text(tmp_path, out):
    name = '=1+1 <b>&"Zürich"'
    layer = geojson(tmp_path / "p.json", [point(DEGREES[0])], [name])
    terracast.horizon(DEM, points=layer, profile=out / "h.csv", plot=out / "h.svg")
    with (out / "h.csv").open() as file:
        assert next(csv.DictReader(file))["name"] == "'" + name
    words = list(ElementTree.parse(out / "h.svg").getroot().itertext())
    assert {name, "21 June", "21 December", "Terrain", "12"} <= set(words)


def test_columns_that_only_look_like_shapes_or_names(tmp_path):
    x, y = POINTS[0]
    (tmp_path / "a.csv").write_text(f"x,y,geom\n{x},{y},0101000020\n")
    assert_same(profile(tmp_path / "a.csv")["horizon"], profile(POINTS[0])["horizon"])
    (tmp_path / "b.csv").write_text(f"x,y,name\n{x},{y},Höhe\n", encoding="latin-1")
    with pytest.raises(terracast.InputError, match="not in UTF-8"):
        profile(tmp_path / "b.csv")
    with pytest.raises(terracast.InputError, match="`points` is empty"):
        profile([])
