"""What the terrain and sunlight tools need of QGIS: times, layers, tables and series."""

import numpy as np
import processing
import pytest
from qgis.core import (
    Qgis,
    QgsApplication,
    QgsDateTimeRange,
    QgsFeature,
    QgsGeometry,
    QgsPointXY,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeatureSourceDefinition,
    QgsProject,
    QgsRasterLayer,
    QgsRectangle,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QDate, QDateTime, Qt, QTime

import terracast
from dems import UTM, assert_same, centre_of, read

pytestmark = pytest.mark.usefixtures("application")

MORNING = "2024-12-21T09:30+01:00"
DAY = {"START": "2024-12-21T00:00Z", "END": "2024-12-22T00:00Z"}


def run(tool, dem, project=None, **parameters):
    context = QgsProcessingContext()
    context.setProject(project)
    defaults = {"INPUT": str(dem), "OUTPUT": "TEMPORARY_OUTPUT"}
    return processing.run(f"terracast:{tool}", defaults | parameters, context=context)


def layer_of(kind, geometries):
    """In memory, and with its features still unsaved."""
    layer = QgsVectorLayer(f"{kind}?crs={UTM}&field=name:string", "layer", "memory")
    layer.startEditing()
    for name, geometry in geometries.items():
        feature = QgsFeature(layer.fields())
        feature["name"] = name
        feature.setGeometry(geometry)
        layer.addFeature(feature)
    return layer


def test_every_tool_has_all_its_parameters():
    for name, tool in terracast.tools().items():
        algorithm = QgsApplication.processingRegistry().algorithmById(f"terracast:{name}")
        keys = [each.name().lower() for each in algorithm.parameterDefinitions()]
        assert keys == list(tool.parameters)


def test_the_date_widgets_time_is_a_wall_clock(dem):
    expected = terracast.shadow(dem, time=MORNING)["output"].array
    wall_clock = QDateTime(QDate(2024, 12, 21), QTime(9, 30))
    in_utc = QDateTime(QDate(2024, 12, 21), QTime(8, 30), Qt.TimeSpec.UTC)
    for times in [{"TIME": wall_clock, "UTC_OFFSET": 1}, {"TIME": in_utc}, {"TIME": MORNING}]:
        assert_same(read(run("shadow", dem, **times)["OUTPUT"]), expected)
    with pytest.raises(QgsProcessingException, match=r'date field .* Set "Offset from UTC"'):
        run("shadow", dem, TIME=wall_clock)


def test_points_that_are_unsaved_or_selected(dem):
    cells = {"hut": (20, 30), "mast": (100, 70)}
    places = {
        key: QgsGeometry.fromPointXY(QgsPointXY(*centre_of(*at))) for key, at in cells.items()
    }
    project = QgsProject()
    points = project.addMapLayer(layer_of("Point", places))
    points.selectByExpression("name = 'mast'")
    selected = QgsProcessingFeatureSourceDefinition(points.id(), selectedFeaturesOnly=True)

    for source, names in [(points, {"hut", "mast"}), (selected, {"mast"})]:
        results = run(
            "spectrum", dem, project, POINTS=source, TIME=MORNING, PLOT="TEMPORARY_OUTPUT"
        )
        assert {row["name"] for row in QgsVectorLayer(results["OUTPUT"]).getFeatures()} == names
        assert results["PLOT"].endswith(".html")
    expected = terracast.spectrum(dem, centre_of(100, 70), MORNING)["mean_w_m2"]
    assert results["MEAN_W_M2"] == expected


def test_a_profile_alone_from_typed_coordinates(dem, out):
    at = "{},{}".format(*centre_of(20, 30))
    results = run("horizon", dem, POINTS=at, OUTPUT=None, PROFILE=str(out / "profile.csv"))
    assert len((out / "profile.csv").read_text().splitlines()) == 361
    assert "OUTPUT" not in results


def test_roofs_as_a_layer(dem):
    roof = QgsGeometry.fromRect(QgsRectangle(*centre_of(49.5, 39.5), *centre_of(69.5, 29.5)))
    energy = read(run("irradiation", dem, **DAY, MASK=layer_of("Polygon", {"a": roof}))["OUTPUT"])
    assert np.isfinite(energy[30:40, 50:70]).all()
    assert np.isfinite(energy).sum() == 200


def test_weather_as_a_layer(dem):
    table = QgsVectorLayer("None?field=time:string&field=ghi:int&field=dhi:int", "w", "memory")
    for day in (21, 22):
        row = QgsFeature(table.fields())
        row.setAttributes([f"2024-12-{day}T00:00Z", 50, 50])
        table.dataProvider().addFeature(row)
    results = run("irradiation", dem, **DAY, WEATHER=table, RECEIVER="horizontal", ALBEDO=1)
    assert results["MEAN_KWH_M2"] == pytest.approx(24 * 50 / 1000, rel=0.02)


def test_a_series_plays_and_its_legend_fits(dem, out):
    results = run("irradiance", dem, **DAY, STEP=180, OUTPUT=str(out / "series.tif"))
    layer = QgsRasterLayer(results["OUTPUT"])
    times = layer.temporalProperties()
    times.setIsActive(True)  # QGIS switches it off as it opens a file, and keeps the rest.
    assert times.mode() == Qgis.RasterTemporalMode.FixedRangePerBand
    ten = QDateTime.fromString("2024-12-21T10:00:00Z", Qt.DateFormat.ISODate)
    assert times.bandForTemporalRange(layer, QgsDateTimeRange(ten, ten.addSecs(60))) == 4

    assert layer.renderer().inputBand() == 5  # Noon, where the first band is night.
    assert results["MAX_W_M2"] <= layer.renderer().classificationMax() < results["MAX_W_M2"] + 100


@pytest.mark.parametrize(
    ("tool", "parameters"),
    [
        ("slope_aspect", {}),
        ("horizon", {"DIRECTIONS": 2}),
        ("sky_view", {}),
        ("shadow", {"TIME": MORNING}),
        ("irradiance", {"TIME": MORNING}),
        ("irradiation", DAY),
    ],
)
def test_every_raster_opens_with_its_style(dem, out, tool, parameters):
    rasters = {
        key.upper(): str(out / f"{key}.tif")
        for key, parameter in terracast.tools()[tool].parameters.items()
        if parameter.kind == "raster_output"
    }
    run(tool, dem, **parameters, **rasters)
    for path in rasters.values():
        layer = QgsRasterLayer(path)
        assert layer.renderer().type() in ("singlebandpseudocolor", "paletted")
        assert len(layer.legendSymbologyItems()) >= 2
