"""The weather services' own files, against pvlib's reading of them, and times in any spelling."""

import numpy as np
import openpyxl
import pandas as pd
import pvlib
import pytest

import terracast
from sunny import middle, plane
from terracast import InputError, InputWarning

TMY3 = f"{pvlib.__path__[0]}/data/723170TYA.CSV"
GREENSBORO = (-79.95, 36.1, 273)
WEEK = {"start": "2023-03-10", "end": "2023-03-16", "utc_offset": -5}
LIGHTS = ["ghi", "dni", "dhi"]


def walls(weather, site=GREENSBORO, **options):
    """kWh/m2 on an east and on a west wall, which show any error in the times."""
    dem = plane(*site[:2], height=site[2])
    job = WEEK | options | {"weather": weather, "receiver": "panel", "panel_tilt": 90}
    return [
        float(middle(terracast.irradiation(dem, **job, panel_azimuth=way))) for way in (90, 270)
    ]


def as_table(light, folder):
    """With each row's time in UTC, in the middle of its interval."""
    light[LIGHTS].tz_convert("UTC").to_csv(folder / "clean.csv", index_label="time_middle")
    return folder / "clean.csv"


def in_year(light, year):
    return light.set_axis(light.index.map(lambda time: time.replace(year=year)))


@pytest.fixture(scope="module")
def year():
    """Times end their hours."""
    return pvlib.iotools.read_tmy3(TMY3, coerce_year=2023)[0][LIGHTS].rename_axis("time")


@pytest.fixture(scope="module")
def week(year):
    return year["2023-03-09 01:00":"2023-03-17 00:00"]


@pytest.fixture(scope="module")
def expected(week, tmp_path_factory):
    table = as_table(week.shift(-30, freq="min"), tmp_path_factory.mktemp("clean"))
    return pytest.approx(walls(table), rel=1e-4)


@pytest.fixture
def saved(tmp_path):
    def save(text, name="weather.csv"):
        (tmp_path / name).write_text(text, newline="")
        return tmp_path / name

    return save


def test_a_year_of_tmy3_agrees_with_pvlibs_transposition(year):
    sun = pvlib.solarposition.spa_python(year.index - pd.Timedelta("30min"), 36.1, -79.95)
    sun = sun.set_index(year.index)
    above = pvlib.irradiance.get_extra_radiation(year.index)
    theirs = [
        pvlib.irradiance.get_total_irradiance(
            *(90, way, sun["apparent_zenith"], sun["azimuth"]),
            **year,
            dni_extra=above,
            albedo=0.2,
            model="haydavies",
        )["poa_global"].sum()
        / 1000
        for way in (90, 270)
    ]
    assert walls(TMY3, start="2031-01-01", end="2032-01-01") == pytest.approx(theirs, rel=0.02)


@pytest.mark.parametrize("name", ["pvgis_tmy.csv", "pvgis.epw"])
def test_pvgis(real_data, tmp_path, name):
    rows = pd.read_csv(real_data / "weather/pvgis_tmy.csv", skiprows=17, nrows=72, index_col=0)
    times = pd.to_datetime(rows.index, format="%Y%m%d:%H%M", utc=True) + pd.Timedelta(hours=0.1761)
    light = rows[["G(h)", "Gb(n)", "Gd(h)"]].set_axis(LIGHTS, axis=1).set_axis(times.round("s"))
    job = {"site": (8, 45, 250), "start": "2025-01-01", "end": "2025-01-04", "utc_offset": 1}
    clean = walls(as_table(in_year(light, 2025), tmp_path), **job)
    assert walls(real_data / "weather" / name, **job) == pytest.approx(clean, rel=1e-4)


def test_nsrdb(real_data, tmp_path):
    path = real_data / "weather/nsrdb.csv"
    light, _ = pvlib.iotools.read_nsrdb_psm4(path)
    job = {"site": (-108.54, 40.53, 2168), "start": "2023-01-01T07:00Z", "end": "2023-01-03T07:00Z"}
    job["utc_offset"] = 3  # The file's own zone holds.
    assert walls(path, **job) == pytest.approx(walls(as_table(light, tmp_path), **job), rel=1e-4)


@pytest.mark.parametrize("solar_time", [False, True])
def test_cams(real_data, saved, solar_time):
    path = real_data / "weather/cams.csv"
    light, _ = pvlib.iotools.read_cams(path)
    start = light.index[0]
    if solar_time:
        path = saved(path.read_text().replace("Universal time (UT)", "True solar time (TST)"))
        equation = pvlib.solarposition.spa_python([start], 55.79, 12.5251)["equation_of_time"]
        start -= pd.Timedelta(minutes=4 * 12.5251 + equation.iloc[0]).round("s")
    period = [(start + pd.Timedelta(minutes=each)).isoformat() for each in (0.1, 3.9)]
    summary = terracast.irradiation(plane(12.5251, 55.7906, height=39), *period, weather=path)
    measured = np.dot(light["ghi"], [0.9, 1, 1, 0.9]) / 60_000
    assert middle(summary) == pytest.approx(measured, rel=1e-4)


def test_tmy3_after_a_european_spreadsheet(real_data, saved):
    path = real_data / "weather/tmy3_greensboro.csv"
    text = path.read_text().replace(",", ";").replace(".", ",")
    job = {"start": "2024-01-01", "end": "2024-01-03"}
    assert walls(saved(text), **job) == walls(path, **job) == walls(TMY3, **job)


def test_tmy3_with_notes_in_its_first_line(real_data, saved):
    path = real_data / "weather/tmy3_greensboro.csv"
    text = path.read_text().replace("\n", ",Data Version: 3.6 / 10 m\n", 1)
    job = {"start": "2024-01-01T00:00-05", "end": "2024-01-03T00:00-05", "utc_offset": 2}
    assert walls(saved(text), **job) == walls(path, **job)


POWER = """-BEGIN HEADER-
NASA/POWER Source Native Resolution Hourly Data
Dates (month/day/year): 03/09/2023 through 03/16/2023 in {clock}
Location: Latitude  36.1   Longitude -79.95
Elevation from MERRA-2: Average for 0.5 x 0.625 degree lat/lon region = 273.0 meters
The value for missing source data that cannot be computed or is outside of the sources' range: -999
Parameter(s):
ALLSKY_SFC_SW_DWN      CERES SYN1deg All Sky Surface Shortwave Downward Irradiance ({unit})
ALLSKY_SFC_SW_DIFF     CERES SYN1deg All Sky Surface Shortwave Diffuse Irradiance ({unit})
-END HEADER-
YEAR,MO,DY,HR,ALLSKY_SFC_SW_DWN,ALLSKY_SFC_SW_DIFF
"""


@pytest.mark.parametrize(("unit", "scale"), [("Wh/m^2", 1), ("MJ/hr", 0.0036)])
@pytest.mark.parametrize(("clock", "zone"), [("UTC", "UTC"), ("LST", "-05:00")])
def test_nasa_power(week, saved, expected, clock, zone, unit, scale):
    light = week[["ghi", "dhi"]].tz_convert(zone).shift(-1, freq="h") * scale
    rows = (
        f"{t.year},{t.month},{t.day},{t.hour},{g:.6f},{d:.6f}\n" for t, g, d in light.itertuples()
    )
    path = saved(POWER.format(clock=clock, unit=unit) + "".join(rows))
    assert (
        walls(path, start="2023-03-10T00:00-05", end="2023-03-16T00:00-05", utc_offset=2)
        == expected
    )


@pytest.mark.parametrize("unix", [False, True])
def test_open_meteo(week, saved, expected, unix):
    light = week[["ghi", "dhi"]].tz_convert("-04:00")
    times = (
        light.index.map(lambda t: int(t.timestamp()))
        if unix
        else light.index.strftime("%Y-%m-%dT%H:%M")
    )
    text = "latitude,longitude,elevation,utc_offset_seconds,timezone,timezone_abbreviation\n"
    text += "36.1,-79.95,273.0,-14400,America/New_York,GMT-4\n\n"
    names = ["shortwave_radiation (W/m²)", "diffuse_radiation (W/m²)"]
    assert (
        walls(saved(text + light.set_axis(times).to_csv(header=names, index_label="time")))
        == expected
    )


def test_pvgis_hourly_series_must_be_level(week, saved, expected):
    light = week.tz_convert("UTC").shift(-30, freq="min")
    rows = "".join(f"{t:%Y%m%d:%H%M},{g - d},{d},0.0\n" for t, g, _, d in light.itertuples())
    text = "Latitude (decimal degrees):\t36.100\nLongitude (decimal degrees):\t-79.950\n"
    text += "Elevation (m):\t273\nSlope: {} deg.\nAzimuth: 0 deg.\ntime,Gb(i),Gd(i),Gr(i)\n" + rows
    assert walls(saved(text.format(0))) == expected
    with pytest.raises(InputError, match="tilted plane"):
        walls(saved(text.format(35)))


@pytest.mark.parametrize("note", ["Time zone: UTC+3", "All times in GMT+03:00"])
def test_a_zone_in_the_notes(week, saved, expected, note):
    light = week[["ghi", "dhi"]].tz_convert("+03:00").tz_localize(None)
    assert walls(saved(f"{note}\n{light.to_csv()}")) == expected


@pytest.mark.parametrize(
    "form",
    [
        "%d.%m.%Y %H:%M",
        "%d/%m/%Y %H:%M:%S",
        "%m-%d-%Y %H:%M",
        "%-m/%-d/%y %-I:%M %p",
        "%d %b %Y %H:%M",
        "%d-%b-%y %H:%M",
        "%Y%m%d%H",
        "%Y-%m-%d %H:%M:%S.000000",
        "%Y-%m-%d;%H:%M",
        "%d.%m.%Y;%H",
    ],
)
def test_dates_that_leave_no_doubt(week, saved, expected, form):
    header = "date;time" if ";" in form else "time"
    rows = "".join(f"{time.strftime(form)};{g};{d}\n" for time, g, _, d in week.itertuples())
    assert walls(saved(f"{header};ghi;dhi\n{rows}")) == expected


def test_dates_that_do(year, saved):
    days = year["2023-03-04 01:00":"2023-03-07 00:00"].tz_localize(None)
    job = {"start": "2023-03-04", "end": "2023-03-07"}
    right = walls(saved(days.to_csv()), **job)
    text = days.to_csv(date_format="%d/%m/%Y %H:%M")
    with pytest.raises(InputError, match=r"row 2, .* day or the month first.* Set `date_order`"):
        walls(saved(text), **job)
    assert walls(saved(text), **job, date_order="day_first") == right
    assert walls(saved(text.replace("time", "time (DD/MM/YYYY hh:mm)")), **job) == right


def test_a_workbook_with_a_date_and_a_time_of_day(week, tmp_path, expected):
    book = openpyxl.Workbook()
    book.active.append(["Date", "Time", "GHI", "DHI"])
    for time, ghi, _, dhi in week.itertuples():
        book.active.append([time.date(), time.time(), ghi, dhi])
    book.save(tmp_path / "w.xlsx")
    assert walls(tmp_path / "w.xlsx") == expected


@pytest.mark.parametrize("mark", [".", ","])
def test_a_spreadsheets_serial_dates_below_dashes_for_units(week, saved, expected, mark):
    days = (week.index.tz_localize(None) - pd.Timestamp("1899-12-30")) / pd.Timedelta(days=1)
    rows = week[["ghi", "dhi"]].set_axis(days).to_csv(header=False, sep=";", decimal=mark)
    assert walls(saved(f"time;ghi;dhi\n;-;-\n{rows}")) == expected


def test_a_loggers_rows_of_units(week, saved, expected):
    rows = week[["ghi", "dhi"]].tz_localize(None).to_csv(header=False)
    assert (
        walls(saved(f"TOA5,CR1000\nTIMESTAMP,ghi,dhi\nTS,W/m^2,W/m^2\n,Avg,Avg\n{rows}"))
        == expected
    )


def test_a_clock_with_summer_time(year, saved):
    period = {"start": "2023-03-01", "end": "2023-12-01"}
    light = year[["ghi", "dhi"]]
    right = walls(saved(light.to_csv()), **period)
    local = saved(light.tz_convert("America/New_York").tz_localize(None).to_csv())
    assert walls(local, **period, weather_zone="America/New_York") == pytest.approx(right, rel=1e-6)
    with pytest.raises(InputError, match=r"2023-03-12 03:00:00' follows a missing hour"):
        walls(local, **period)
    with pytest.raises(InputError, match=r"is there twice.*`weather_zone`"):
        walls(local, **period, weather_zone="-05:00")
    with pytest.raises(InputError, match="not 'Mars/Olympus'"):
        walls(local, **period, weather_zone="Mars/Olympus")


@pytest.mark.parametrize("minutes", [-300, -30, 15, 60, 540])
def test_three_components_show_a_shift(week, saved, expected, minutes):
    way = "earlier" if minutes > 0 else "later"
    with pytest.warns(InputWarning, match=f"shifted to {abs(minutes)} minutes {way}"):
        assert walls(saved(week.shift(minutes, freq="min").to_csv())) == expected


def test_a_sensor_that_reads_high_is_no_shift(year, saved):
    light = year.assign(dni=1.1 * year["dni"])["2023-03-09 01:00":"2023-03-17 00:00"]
    assert walls(saved(light.to_csv())) == walls(saved(light[["ghi", "dhi"]].to_csv()))


def test_global_light_alone_is_split_as_erbs_has_it(year, saved):
    middles = year.index - pd.Timedelta("30min")
    # The clearness of an hour is the ratio of its two means, at the ground and in space.
    moments = (middles + pd.Timedelta(minutes=each) for each in range(-25, 30, 10))
    zeniths = [pvlib.solarposition.spa_python(each, 36.1, -79.95)["zenith"] for each in moments]
    cosine = np.cos(np.radians(zeniths)).clip(0).mean(axis=0)
    zenith = np.degrees(np.arccos(cosine))
    theirs = (
        pvlib.irradiance.erbs(year["ghi"].to_numpy(), zenith, middles, 1e-6, 90)["dhi"].sum() / 1000
    )
    job = {"weather": saved(year[["ghi"]].to_csv()), "utc_offset": -5, "diffuse": True}
    with pytest.warns(InputWarning, match="100% of its light.*estimated"):
        summary = terracast.irradiation(plane(-79.95, 36.1), "2023-01-01", "2024-01-01", **job)
    assert middle(summary) == pytest.approx(year["ghi"].sum() / 1000, rel=1e-4)
    assert middle(summary, "diffuse") == pytest.approx(theirs, rel=0.01)


def test_a_measured_year_serves_another_with_a_warning(year, saved):
    path = saved(year.to_csv())
    job = {"weather": path, "utc_offset": -5, "interval": "day"}
    with pytest.warns(InputWarning, match="Other dates take the same days"):
        days = terracast.irradiation(plane(-79.95, 36.1), "2028-02-28", "2028-03-02", **job)
    measured = [year["ghi"][date].sum() / 1000 for date in ("2023-02-28",) * 2 + ("2023-03-01",)]
    assert list(middle(days)) == pytest.approx(measured, rel=1e-4)


def epw_of(light, per_hour=1, share=1, in_space=9999):
    lines = ["LOCATION,Greensboro,NC,USA,TMY3,723170,36.1,-79.95,-5.0,273"]
    for end, ghi, dni, dhi in light.itertuples():
        start = end - pd.Timedelta(hours=1 / per_hour)
        when = f"1999,{start.month},{start.day},{start.hour + 1},{end.minute or 60}"
        lines.append(
            f"{when},?,10,5,70,99000,0,{in_space},300,{ghi * share},{dni * share},{dhi * share}"
        )
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize(("share", "in_space"), [(1, 9999), (1, 1380), (0.25, 345)])
def test_an_epw_file_by_the_quarter_hour(saved, tmp_path, share, in_space):
    ends = pd.date_range("2023-03-09 00:15", "2023-03-17", freq="15min", tz="-05:00")
    middles = ends - pd.Timedelta("450s")
    light = pvlib.location.Location(36.1, -79.95).get_clearsky(middles, "simplified_solis")[LIGHTS]
    epw = saved(epw_of(light.set_axis(ends), 4, share, in_space), "w.epw")
    assert walls(epw) == pytest.approx(walls(as_table(light, tmp_path)), rel=1e-4)


@pytest.mark.parametrize("mark", [0, 9999])
def test_an_epw_file_with_no_global_light(week, saved, mark):
    right = walls(saved(epw_of(week), "a.epw"))
    assert walls(saved(epw_of(week.assign(ghi=mark)), "b.epw")) == pytest.approx(right, rel=0.01)


@pytest.mark.parametrize("note", ["# Export date: 2024-02-01 UTC", "Times are local (not UTC)"])
def test_a_note_that_only_mentions_utc(week, saved, expected, note):
    assert walls(saved(f"{note}\n{week[['ghi', 'dhi']].tz_localize(None).to_csv()}")) == expected


def test_hours_above_a_table_of_days(week, saved, expected):
    hours = week[["ghi", "dhi"]].tz_localize(None).to_csv(index_label="Date Time, GMT-05:00")
    days = '\n"Date Time, GMT-05:00",sunrise,sunset,rain\n2023-03-10,06:30,18:20,0\n'
    assert walls(saved(hours + days)) == expected


def test_open_meteos_daily_sums(saved):
    text = "latitude,longitude,elevation,utc_offset_seconds\n36.1,-79.95,273.0,-18000\n\n"
    text += "time,shortwave_radiation_sum (MJ/m²)\n2023-03-10,10.8\n2023-03-11,18.0\n"
    job = {"weather": saved(text), "utc_offset": -5}
    with pytest.warns(InputWarning, match="estimated"):
        summary = terracast.irradiation(
            plane(-79.95, 36.1, height=273), "2023-03-10", "2023-03-12", **job
        )
    assert middle(summary) == pytest.approx(8, rel=1e-4)
