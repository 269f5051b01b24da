"""A small made-up airport, written as users' files are."""

import csv
import math
import shutil
from pathlib import Path

from osgeo import ogr, osr

import terracast

EXAMPLE = Path(__file__).parents[2] / "resources" / "risk" / "example"
MODELS = EXAMPLE.parent
RD = "EPSG:28992"
X, Y = 155_000, 463_000
"""The far end of runway 09, which is 2 km long."""
EXTENT = (X - 5000, X + 4000, Y - 2000, Y + 3000)
COLUMNS = ["runway", "route", "phase", "category", "generation", "mtow_kg", "movements", "period"]
TRAFFIC = [
    ["09", "north", "takeoff", "pax", 3, 70_000, 5000.5, "day"],
    ["09", "", "landing", "pax", 3, 70_000, 4000, "night"],
    ["27", "north", "landing", "cargo", 2, 150_000, 300, "night"],
    ["27", "", "takeoff", "light", "", 1200, 2000, "day"],
    ["27", "", "landing", "business_jet", "", 9000, 100, "day"],
]
FAR_TRAFFIC = [["09", "", phase, "pax", 3, 70_000, 5000, "day"] for phase in ("takeoff", "landing")]


def points_text(points):
    return ",".join(f"{X + x} {Y + y}" for x, y in points)


def line(*points):
    return f"LINESTRING({points_text(points)})"


def box(left, bottom, width, height):
    right, top = left + width, bottom + height
    ring = [(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)]
    return f"POLYGON(({points_text(ring)}))"


def point(x, y):
    return f"POINT({points_text([(x, y)])})"


def turn(pieces):
    """A quarter of a circle of 2 km to the left, from 500 m past the runway."""
    angles = (math.pi / 2 * piece / pieces for piece in range(pieces + 1))
    return [(500 + 2000 * math.sin(angle), 2000 - 2000 * math.cos(angle)) for angle in angles]


NORTH = f"COMPOUNDCURVE(({points_text([(0, 0), (500, 0)])}),CIRCULARSTRING({points_text(turn(2))}))"
RUNWAYS = [(line((-2000, 0), (0, 0)), "09"), (line((0, 0), (-2000, 0)), "27")]


def reference_of(crs):
    reference = osr.SpatialReference()
    reference.SetFromUserInput(crs)
    reference.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    return reference


def write_layer(path, fields, rows, crs=RD, drawn_in=RD):
    """Each row is its WKT in RD, then its values. They are transformed to `crs`."""
    Path(path).unlink(missing_ok=True)
    driver = {".gpkg": "GPKG", ".shp": "ESRI Shapefile"}[Path(path).suffix]
    with ogr.GetDriverByName(driver).CreateDataSource(str(path)) as dataset:
        layer = dataset.CreateLayer("layer", reference_of(crs) if crs else None)
        for name, value in zip(fields, rows[0][1:], strict=True):
            kind = ogr.OFTString if isinstance(value, str) else ogr.OFTReal
            layer.CreateField(ogr.FieldDefn(name, kind))
        for wkt, *values in rows:
            feature = ogr.Feature(layer.GetLayerDefn())
            shape = ogr.CreateGeometryFromWkt(wkt, reference_of(drawn_in))
            if crs and crs != drawn_in:
                shape.TransformTo(reference_of(crs))
            feature.SetGeometry(shape)
            for index, value in enumerate(values):
                feature.SetField(index, value)
            layer.CreateFeature(feature)
    return path


def write_table(path, rows, columns=COLUMNS):
    with Path(path).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([columns, *rows])
    return path


def read_features(path):
    with ogr.Open(str(path)) as dataset:
        return [
            each.items() | {"shape": each.geometry() and each.geometry().Clone()}
            for each in dataset.GetLayer()
        ]


def copy_example(folder):
    for file in EXAMPLE.iterdir():
        shutil.copy(file, folder)


class Airport:
    """Its files are in `folder`, and any argument replaces the usual one."""

    def __init__(self, folder):
        self.folder = folder
        self.arguments = {
            "runways": write_layer(folder / "runways.gpkg", ["runway"], RUNWAYS),
            "routes": write_layer(folder / "routes.gpkg", ["route"], [(NORTH, "north")]),
            "traffic": write_table(folder / "traffic.csv", TRAFFIC),
            "location_model": "illustrative",
            "extent": EXTENT,
            "cell_size": 100,
        }

    def run(self, tool="individual_risk", **changes):
        return terracast.run(tool, self.arguments | changes, warn=lambda message: None)

    def risk(self, **changes):
        return self.run(**changes)["output"].array

    def table(self, rows, columns=COLUMNS, name="other.csv"):
        return write_table(self.folder / name, rows, columns)

    def layer(self, fields, rows, crs=RD, name="other.gpkg"):
        return write_layer(self.folder / name, fields, rows, crs)

    def route(self, wkt):
        return self.layer(["route"], [(wkt, "north")])

    def model(self, name, old="", new=""):
        """A copy of one of ours, with the first `old` replaced."""
        text = (MODELS / f"{name}.toml").read_text()
        assert old in text
        path = self.folder / f"own_{name}.toml"
        path.write_text(text.replace(old, new, 1))
        return path
