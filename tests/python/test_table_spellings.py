"""Points however people name and spell them."""

import openpyxl
import pytest
from osgeo import gdal
from pyproj import Transformer

import terracast
from airports import write_layer
from dems import HILLS, TRANSFORM, UTM, centre_of, write
from terracast import InputError, InputWarning

DEM = terracast.Raster(HILLS, TRANSFORM, UTM)
POINTS = [centre_of(20, 30), centre_of(100, 70)]
DEGREES = [Transformer.from_crs(UTM, 4326, always_xy=True).transform(*at) for at in POINTS]


@pytest.fixture
def seen(tmp_path):
    """Each point's cells, from a table."""

    def run(text, dem=DEM, name="p.csv", **options):
        if text is not None:
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        areas = terracast.cumulative_viewshed(dem, tmp_path / name, areas=True, **options)["areas"]
        return list(areas["seen_cells"])

    return run


def plain(dem=DEM, **options):
    return list(
        terracast.cumulative_viewshed(dem, POINTS, areas=True, **options)["areas"]["seen_cells"]
    )


def table(header, row, points=POINTS):
    return "\n".join([header, *(row.format(*at) for at in points)]) + "\n"


@pytest.mark.parametrize(
    "header",
    [
        "X_coord,Y_coord",
        "POINT_X,POINT_Y",
        "xcoord,ycoord",
        "UTM East (m),UTM North (m)",
        "E,N",
        "Rechtswert,Hochwert",
        "coords.x,coords.y",
    ],
)
def test_usual_names_of_eastings(seen, header):
    assert seen(table(header, "{},{}")) == plain()


@pytest.mark.parametrize(
    "header",
    ["decimalLongitude,decimalLatitude", "LON_DD,LAT_DD", "GPS Long.,GPS Lat.", "Länge,Breite"],
)
def test_usual_names_of_degrees(seen, header):
    assert seen(table(header, "{},{}", DEGREES)) == plain()


def test_any_other_names(seen):
    text = table("north,east,a,b", "1,2,{},{}")
    assert seen(text, x_field="A", y_field="b") == plain()
    with pytest.raises(InputError, match="`x_field` and `y_field`"):
        seen(table("a,b", "{},{}"))
    with pytest.raises(InputError, match="must be given together"):
        seen(text, x_field="a")


def test_degrees_under_the_names_x_and_y(seen):
    with pytest.warns(InputWarning, match="only as WGS 84 degrees"):
        assert seen(table("X,Y", "{},{}", DEGREES)) == plain()


def test_two_pairs_of_columns(seen):
    both = [(*at, *degrees) for at, degrees in zip(POINTS, DEGREES, strict=True)]
    assert seen(table("x,y,lon,lat", "{},{},{:.2f},{:.2f}", both)) == plain()
    assert seen(table("x,y,lon,lat", "4{},2{},{},{}", both)) == plain()
    ends = [(*at, *centre_of(5, 5)) for at in POINTS]
    with pytest.raises(InputError, match=r"other places in 'x_to' and 'y_to'.*`x_field`"):
        seen(table("x_from,y_from,x_to,y_to", "{},{},{},{}", ends))


@pytest.mark.parametrize(
    "form",
    [
        '{}°{}\'{:.2f}""{}',
        "{3} {0}° {1}′ {2:.2f}″",  # noqa: RUF001
        "{} {} {:.2f} {}",
        "{}:{}:{:.2f}",
        "{0}°{4:.4f}'{3}",
        "{5:.6f} {3}",
        "{5:.6f}°",
    ],
)
def test_degrees_minutes_and_seconds(seen, form):
    def spelt(angle, letter):
        minutes = angle % 1 * 60
        return (
            '"'
            + form.format(int(angle), int(minutes), minutes % 1 * 60, letter, minutes, angle)
            + '"'
        )

    rows = [(spelt(lon, "E"), spelt(lat, "N")) for lon, lat in DEGREES]
    # A hundredth of a second is 30 cm.
    text = table("lon;lat", "{};{}", rows)
    assert seen(text, snap="centre") == plain()
    assert seen(text.replace(".", ","), snap="centre") == plain()


def test_a_letter_of_the_other_axis_is_refused(seen):
    with pytest.raises(InputError, match="belongs to the other axis"):
        seen(table("lat,lon", "{}E,{}N", DEGREES))


@pytest.mark.parametrize("marks", [",.", ".,", " ,", "'.", "\u00a0,", "\u202f,"])
@pytest.mark.parametrize("digits", [0, 2])
def test_separators_of_thousands(seen, marks, digits):
    text = table("x;y", f"{{:,.{digits}f}};{{:,.{digits}f}}")
    assert seen(text.translate(str.maketrans(",.", marks))) == plain()


def test_numbers_that_can_be_read_in_two_ways(seen):
    text = table("x;y;max_distance", "{:.0f};{:.0f};1,250")
    with pytest.raises(InputError, match=r"row 2, column 'max_distance'.*Set `decimal_mark`"):
        seen(text)
    assert seen(text, decimal_mark="point") == plain(max_distance=1250)
    assert seen(text, decimal_mark="comma") == plain(max_distance=1.25)
    assert seen(table("x;y;max_distance", "{:.1f};{:.1f};1,250")) == plain(max_distance=1250)


def test_a_workbooks_numeric_cells_are_never_thousands(seen, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Surveyed in May"])
    sheet = book.create_sheet("Sites")
    for row in [["x", "y", "observer_height"], *([*at, 12.125] for at in POINTS)]:
        sheet.append(row)
    book.save(tmp_path / "p.xlsx")
    assert seen(None, name="p.xlsx") == plain(observer_height=12.125)
    book.copy_worksheet(sheet)
    book.save(tmp_path / "p.xlsx")
    with pytest.raises(InputError, match="Pick one"):
        seen(None, name="p.xlsx")


def test_a_row_of_units_is_read_as_units(seen):
    rows = table("name,x,y,observer_height\n-,m,m,[{}]", "A,{},{},30")
    assert seen(rows.replace("[{}]", "[m]")) == plain(observer_height=30)
    with pytest.raises(InputError, match=r"'observer_height \(ft\)', but must be in m"):
        seen(rows.replace("[{}]", "ft"))


@pytest.mark.parametrize(
    "last", ["Total,,,60", "Sum,999630,9999970,60", ",,,60", "\nSource: a survey, 2024"]
)
def test_totals_and_notes_are_left_out_with_a_word(seen, last):
    with pytest.warns(InputWarning, match="taken as totals or notes"):
        assert seen(table("name,x,y,observer_height", "A,{},{},30") + last) == plain(
            observer_height=30
        )


def test_a_place_named_total_is_a_place(seen):
    assert seen(table("name,x,y", "Total,{},{}")) == plain()


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252", "cp1251"])
def test_an_encoding_is_named(seen, encoding):
    name = "Гора" if encoding == "cp1251" else "Höhe"
    text = table("name\tx\ty", name + "\t{}\t{}").encode(encoding)
    with pytest.raises(InputError, match=r"UTF-8.*`encoding`"):
        seen(text, name="p.txt")
    assert seen(text, name="p.txt", encoding=encoding) == plain()
    with pytest.raises(InputError, match="`encoding` must be a name"):
        seen(text, encoding="Klingon")


def test_a_shapefiles_own_encoding_holds_inside_qgis(tmp_path):
    source = write_layer(
        tmp_path / "p.gpkg", ["name"], [("POINT({} {})".format(*POINTS[0]), "Hütte")], UTM, UTM
    )
    with gdal.config_option("SHAPE_ENCODING", "CP1252"):
        gdal.VectorTranslate(
            tmp_path / "p.shp", source, layerCreationOptions=["ENCODING=CP1252"]
        ).Close()
    assert "Hütte".encode("cp1252") in (tmp_path / "p.dbf").read_bytes()
    with gdal.config_option("SHAPE_ENCODING", "", thread_local=False):
        areas = terracast.cumulative_viewshed(DEM, tmp_path / "p.shp", areas=True)["areas"]
    assert list(areas["name"]) == ["Hütte"]


ARCGIS = table(
    "x,y,OFFSETA,OFFSETB,AZIMUTH1,AZIMUTH2,VERT1,VERT2,RADIUS1,RADIUS2",
    "{},{},40,5,90,300,10,-20,100,-900",
)
AS_SETTINGS = {"observer_height": 40, "target_height": 5, "azimuth_start": 90, "azimuth_end": 300}
AS_SETTINGS |= {"max_pitch": 10, "min_pitch": -20, "min_distance": 100, "max_distance": 900}


def test_arcgis_fields_give_what_the_user_has_not_set(seen):
    with pytest.warns(InputWarning, match="'OFFSETA' as `observer_height`"):
        assert seen(ARCGIS) == plain(**AS_SETTINGS)
    with pytest.warns(InputWarning, match="another viewshed tool"):
        assert seen(ARCGIS, observer_height=3) == plain(**AS_SETTINGS | {"observer_height": 3})
    assert seen(ARCGIS, match_fields=False) == plain()


def test_their_lengths_are_not_taken_on_a_dem_in_feet(seen):
    with pytest.warns(InputWarning, match="'OFFSETA' .* is not used"):
        assert seen(table("x,y,OFFSETA", "{},{},40"), z_unit="foot") == plain(z_unit="foot")


AIRY = "+proj=tmerc +lat_0=49 +lon_0=-2 +k=0.9996012717 +x_0=400000 +y_0=-100000 +ellps=airy"


def test_a_ballpark_datum_shift_gets_a_warning(seen, tmp_path):
    british = (398_000, 30, 0, 302_000, 0, -30)
    dem, place = terracast.Raster(HILLS, british, AIRY), "-2,52.6"
    with pytest.warns(InputWarning, match="ballpark.* `observer` may be out"):
        terracast.viewshed(dem, f"{place} [EPSG:4326]")
    with pytest.warns(InputWarning, match="ballpark.*p.csv"):
        seen(f"lon,lat\n{place}\n", dem)
    mask = write(
        tmp_path / "m.tif", HILLS, crs="EPSG:4326", transform=(-2.1, 0.002, 0, 52.7, 0, -0.002)
    )
    with pytest.warns(InputWarning, match="ballpark.*m.tif"):
        terracast.irradiance(dem, time="2024-06-21T12:00Z", mask=mask)
    known = terracast.viewshed(terracast.Raster(HILLS, british, 27700), f"{place} [EPSG:4326]")
    assert known["warnings"] == []


@pytest.mark.parametrize("row", ["Site 3: ridge,{},{},,me,today", "Total station 3,{},{},,,"])
def test_a_last_row_with_a_place_is_no_note(seen, row):
    text = table("name,x,y,comment,owner,date", "A,{},{},ok,me,today", POINTS[:1])
    assert seen(text + row.format(*POINTS[1])) == plain()


def test_joined_files_and_line_breaks_in_the_header(seen):
    parts = (table('"Easting\n(m)","Northing\n(m)"', "{},{}", [at]) for at in POINTS)
    assert seen("".join(parts)) == plain()


def test_a_sheet_whose_note_speaks_of_x_and_y(seen, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["x and y are UTM"])
    sheet = book.create_sheet()
    for row in [("x", "y"), *POINTS]:
        sheet.append(row)
    book.save(tmp_path / "p.xlsx")
    assert seen(None, name="p.xlsx") == plain()


def test_a_zipped_shapefile(seen, tmp_path):
    rows = [("POINT({} {})".format(*at), "a") for at in POINTS]
    source = write_layer(tmp_path / "p.gpkg", ["name"], rows, UTM, UTM)
    gdal.VectorTranslate(tmp_path / "p.shp.zip", source, format="ESRI Shapefile").Close()
    (tmp_path / "p.shp.zip").rename(tmp_path / "p.zip")
    assert seen(None, name="p.zip") == plain()
