"""Clouds from weather files and from monthly indices."""

import numpy as np
import pandas as pd
import pvlib
import pytest
from osgeo import gdal

import terracast
from sunny import middle, plane

LON, LAT, HEIGHT = -79.95, 36.1, 273
LEVEL = plane(LON, LAT, height=HEIGHT)
WEEK = {"start": "2023-03-05", "end": "2023-03-12", "utc_offset": -5}
PARTS = {"direct": True, "diffuse": True}


@pytest.fixture(scope="module")
def year():
    """Greensboro's typical year (NREL's TMY3), as pvlib ships it. Times end their hours."""
    path = f"{pvlib.__path__[0]}/data/723170TYA.CSV"
    return pvlib.iotools.read_tmy3(path, coerce_year=2023)[0][["ghi", "dni", "dhi"]]


@pytest.fixture(scope="module")
def week(year):
    return year["2023-03-05 01:00":"2023-03-12 00:00"].rename_axis("time")


def epw_text(hours):
    lines = [f"LOCATION,Greensboro,NC,USA,TMY3,723170,{LAT},{LON},-5.0,{HEIGHT}"]
    lines += ["COMMENTS 1,Made for a test", "DATA PERIODS,1,1,Data,Sunday, 1/ 1,12/31"]
    for time, (ghi, dni, dhi) in zip(hours.index, hours.to_numpy(), strict=True):
        start = time - pd.Timedelta("1h")
        when = f"{1980 + start.month},{start.month},{start.day},{start.hour + 1},60"
        lines.append(f"{when},?9?9,10,5,70,99000,0,0,300,{ghi},{dni},{dhi},0,0")
    return "\r\n".join(lines) + "\r\n"


def saved(tmp_path, text, name="weather.csv"):
    (tmp_path / name).write_text(text, newline="")
    return tmp_path / name


def energy(weather, dem=LEVEL, **options):
    return middle(terracast.irradiation(dem, weather=weather, **{**WEEK, **options}))


@pytest.mark.parametrize("step", [7, 30, 60])
def test_level_ground_receives_an_epw_files_year(tmp_path, year, step):
    epw = saved(tmp_path, epw_text(year), "site.epw")
    summary = terracast.irradiation(
        LEVEL, "2023-01-01T00:00-05", "2024-01-01T00:00-05", step=step, weather=epw, **PARTS
    )
    assert middle(summary) == pytest.approx(year["ghi"].sum() / 1000, rel=1e-4)
    assert middle(summary, "diffuse") == pytest.approx(year["dhi"].sum() / 1000, rel=0.005)


def test_a_typical_year_serves_any_year_and_its_leap_day(tmp_path, year):
    epw = saved(tmp_path, epw_text(year), "site.epw")
    days = energy(epw, start="2032-02-28", end="2032-03-02", interval="day")
    measured = [year["ghi"][date].sum() / 1000 for date in ("2023-02-28", "2023-03-01")]
    assert list(days) == pytest.approx([measured[0], *measured], rel=1e-4)


def test_a_panel_under_clouds_agrees_with_pvlibs_transposition(tmp_path, year):
    middles = year.index - pd.Timedelta("30min")
    sun = pvlib.solarposition.spa_python(middles, LAT, LON).set_index(year.index)
    above = pvlib.irradiance.get_extra_radiation(year.index)
    epw = saved(tmp_path, epw_text(year), "site.epw")
    for tilt, azimuth in [(35, 180), (60, 90), (60, 270)]:
        theirs = pvlib.irradiance.get_total_irradiance(
            *(tilt, azimuth, sun["apparent_zenith"], sun["azimuth"]),
            **year,
            dni_extra=above,
            albedo=0.2,
            model="haydavies",
        )["poa_global"].sum()
        panel = {"receiver": "panel", "panel_tilt": tilt, "panel_azimuth": azimuth}
        ours = energy(epw, start="2023-01-01", end="2024-01-01", **panel)
        assert ours == pytest.approx(theirs / 1000, rel=0.02)


def test_an_overcast_sky_casts_no_shadows(tmp_path, week):
    overcast = saved(tmp_path, week.assign(dhi=week["ghi"]).to_csv())
    north, south = (energy(overcast, plane(LON, LAT, slope=50, aspect=way)) for way in (0, 180))
    assert north == pytest.approx(south, rel=1e-4)


def test_a_measured_day_by_the_minute(real_data):
    path = real_data / "solar/measured_alamosa_2016-01-01.csv"
    dem = plane(-105.92, 37.70, height=2317)
    ours = energy(path, dem, start="2016-01-01", end="2016-01-02", utc_offset=-7)
    assert ours == pytest.approx(pd.read_csv(path)["ghi"].sum() / 60_000, rel=1e-4)


def test_a_table_in_every_form(tmp_path, week):
    slope = plane(LON, LAT, slope=40, aspect=100, height=HEIGHT)
    clean = week.to_csv()
    expected = energy(saved(tmp_path, clean), slope)
    assert expected == pytest.approx(energy(saved(tmp_path, epw_text(week), "w.epw"), slope), 0.002)

    local = week.tz_localize(None)
    apart = local.assign(Date=local.index.strftime("%Y/%m/%d"), Time=local.index.strftime("%H:%M"))
    named = week.rename(columns={"ghi": " Global (W/m²) ", "dhi": "Diffuse [W m-2]"})
    for text in [
        "\ufeff" + clean.replace("\n", "\r\n\r\n"),
        "Greensboro,,,\n,,,\n" + clean.upper(),
        "Greensboro; a typical year\n\n" + clean,
        (week + 0.0).to_csv(sep=";", decimal=","),
        local.to_csv(),
        apart.to_csv(index=False),
        named[::-1].to_csv(sep="\t"),
        week.tz_convert("UTC").tz_localize(None).to_csv(index_label="Time (UTC)"),
        *(local.to_csv(index_label=f"time {zone}") for zone in ["(UTC - 5)", "UTC\N{MINUS SIGN}5"]),
        week.tz_convert("+03:00").tz_localize(None).to_csv(index_label="time_utc_+3"),
        week.shift(-1, freq="h").to_csv(index_label="period_start"),
        week[["ghi"]].assign(direct=week["ghi"] - week["dhi"]).to_csv(),
        week.replace(0, -2).to_csv(),
    ]:
        assert energy(saved(tmp_path, text), slope) == pytest.approx(expected, rel=1e-6), text[:80]

    for name in ["w.xlsx", "w.gpkg"]:
        with gdal.OpenEx(
            saved(tmp_path, local.to_csv()), open_options=["AUTODETECT_TYPE=YES"]
        ) as csv:
            gdal.VectorTranslate(tmp_path / name, csv)
        assert energy(tmp_path / name, slope) == pytest.approx(expected, rel=1e-6)
    for stamp, minutes in [("start", 60), ("middle", 30)]:
        shifted = saved(tmp_path, week.shift(-minutes, freq="min").to_csv())
        assert energy(shifted, slope, weather_stamp=stamp) == pytest.approx(expected, rel=1e-6)
    normal = saved(tmp_path, week[["ghi", "dni"]].to_csv())
    assert energy(normal, slope) == pytest.approx(expected, rel=0.01)


def test_a_plain_date_stands_for_its_own_day(tmp_path, week):
    daily = week.groupby(week.shift(-1, freq="h").index.date).mean()
    days = energy(saved(tmp_path, daily.to_csv(index_label="date")), interval="day")
    assert list(days) == pytest.approx(list(daily["ghi"] * 24 / 1000), rel=1e-4)


def test_clouds_are_grey(tmp_path, week):
    """They send on the Sun's light, and not only the blue sky's."""
    parts = {"wavelengths": "uv,par,nir,all"}
    clear = energy(None, **parts)
    overcast = energy(saved(tmp_path, week.assign(dhi=week["ghi"]).to_csv()), **parts)
    assert overcast / overcast[-1] == pytest.approx(clear / clear[-1], rel=0.02)
    broken = energy(saved(tmp_path, week.to_csv()), **parts)
    assert (broken < clear).all()
    assert broken[:3].sum() == pytest.approx(broken[-1], rel=0.002)


def test_a_station_lower_than_the_ground(tmp_path, week):
    table = saved(tmp_path, week.to_csv())
    mountain = plane(LON, LAT, height=3000)
    assert energy(table, mountain) == pytest.approx(energy(table), rel=1e-4)
    at_low_station = terracast.irradiation(
        mountain, **WEEK, weather=table, station=(LON, LAT), station_height=HEIGHT, direct=True
    )
    assert middle(at_low_station, "direct") > 1.1 * (week["ghi"] - week["dhi"]).sum() / 1000
    with pytest.warns(terracast.InputWarning, match="is 222 km from"):
        energy(table, station=(LON, LAT - 2))


def test_a_gap_in_daylight_is_refused_with_its_times(tmp_path, week):
    hole = week["2023-03-07 11:00":"2023-03-07 13:00"].index
    marked = [week.astype(float) for _ in range(3)]
    for table, mark in zip(marked, [np.nan, -999, 9999], strict=True):
        table.loc[hole] = mark
    message = "gap from 2023-03-07T10:00:00-05:00 to 2023-03-07T13:00:00-05:00.* Fill in"
    for text, name in [
        *((table.to_csv(), "w.csv") for table in [week.drop(hole), *marked]),
        *((epw_text(table), "w.epw") for table in [week.drop(hole), marked[2]]),
    ]:
        with pytest.raises(terracast.InputError, match=message):
            energy(saved(tmp_path, text, name))
    with pytest.raises(
        terracast.InputError, match=r"from 2023-03-12.* to 2023-03-20.* 60 minutes each"
    ):
        energy(saved(tmp_path, week.to_csv()), end="2023-03-20")


def test_a_gap_at_night_is_dark(tmp_path, week):
    with pytest.warns(terracast.InputWarning, match="gaps at night"):
        ours = energy(saved(tmp_path, week[week.index.hour != 2].to_csv()))
    assert ours == pytest.approx(week["ghi"].sum() / 1000, rel=1e-4)


def test_light_that_does_not_fit_the_sun(tmp_path, week):
    with pytest.warns(
        terracast.InputWarning, match=r"more than the Sun gives.* Check `utc_offset`"
    ):
        energy(saved(tmp_path, week[["ghi", "dhi"]].shift(1, freq="h").to_csv()))
    with pytest.warns(terracast.InputWarning, match="must be W/m2"):
        energy(saved(tmp_path, (week / 1000).to_csv()))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("time,sun\n2023-03-05T01:00Z,0\n", "needs a header with the columns time, ghi"),
        ("time,dhi\n2023-03-05T01:00Z,0\n", "needs a header with the columns time, ghi"),
        ("time,ghi,dhi\n05/03/2023 01:00,0,0\n", "row 2, column 'time': .* Set `date_order`"),
        ("time,ghi,dhi\n2023-03-05T01:00Z,x,0\n", "row 2, column 'ghi': 'x' is not a number"),
        ("time,ghi,dhi\n2023-03-05T01:00Z,3600,0\n", "must be from 0 to 2000 W/m2"),
        ("time,ghi,dhi\n2023-03-05T01:00Z,100,700\n", "far more than the global"),
        ("time,ghi,direct\n2023-03-05T01:00Z,100,700\n", "name the column dni"),
        ("time,ghi (J/cm2),dhi\n2023-03-05T01:00Z,0,0\n", "needs mean W/m2"),
        ("time,ghi,global,dhi\n2023-03-05T01:00Z,0,0,0\n", "has both 'ghi' and 'global'"),
        ('time,ghi,dhi\n2023-03-05T01:00Z,"1,050",90\n', "separator of thousands"),
        (
            "time;ghi;dhi\n2023-03-05T01:00Z;1.050;90,5\n2023-03-05T02:00Z;1.5;9\n",
            "another decimal mark",
        ),
        ("time,ghi,dhi\n2023-03-05T01:00Z,100,5,20,5\n", "row 2, has 5 cells"),
        ("time,ghi,dhi\n" + 2 * "2023-03-05T01:00Z,0,0\n", "is there twice"),
        ("time,ghi,dhi\n2023-03-01,9,0\n2023-04-01,9,0\n", "use `clear_sky_index`"),
    ],
)
def test_tables_that_are_refused(tmp_path, text, message):
    with pytest.raises(terracast.InputError, match=message):
        energy(saved(tmp_path, text))


def test_a_table_with_no_zone_needs_one(tmp_path, week):
    table = saved(tmp_path, week.tz_localize(None).to_csv())
    with pytest.raises(terracast.InputError, match=r"row 2, .* Set `utc_offset`"):
        terracast.irradiation(LEVEL, "2023-03-06T00:00Z", "2023-03-07T00:00Z", weather=table)


@pytest.mark.parametrize(("label", "zone"), [("time (CEST)", "CEST"), ("time_est", "EST")])
def test_a_zones_abbreviation_is_named_and_not_read(tmp_path, week, label, zone):
    expected = energy(saved(tmp_path, week.to_csv()))
    table = saved(tmp_path, week.tz_localize(None).to_csv(index_label=label))
    with pytest.raises(terracast.InputError, match=f"such as {zone} .* not read. Set `utc_offset`"):
        terracast.irradiation(LEVEL, "2023-03-06T00:00Z", "2023-03-07T00:00Z", weather=table)
    assert energy(table) == pytest.approx(expected, rel=1e-6)


def test_epw_files_that_are_refused(tmp_path, week):
    text = epw_text(week)
    for broken, message in [
        (text[:-25], "line 171, ends before"),
        (text.replace("LOCATION", "PLACE"), "is no EPW file"),
        (text.replace("-5.0", "EST"), "the time zone is 'EST'"),
        (text + text.splitlines()[5], "repeats an hour"),
    ]:
        with pytest.raises(terracast.InputError, match=message):
            energy(saved(tmp_path, broken, "w.epw"))


def test_monthly_indices_scale_each_month():
    indices = np.linspace(0.3, 0.85, 12)
    months = {"start": "2023-01-01", "end": "2024-01-01", "interval": "month"}
    cloudy = energy(None, LEVEL, **months, clear_sky_index=indices)
    assert cloudy == pytest.approx(indices * energy(None, LEVEL, **months), rel=1e-5)
    roof = plane(LON, LAT, slope=30)
    assert energy(None, roof, clear_sky_index=[1] * 12) == pytest.approx(
        energy(None, roof), rel=0.01
    )
    with pytest.raises(terracast.InputError, match="needs 12 numbers"):
        energy(None, clear_sky_index=[0.5] * 11)
    with pytest.raises(terracast.InputError, match="not both"):
        energy("weather.csv", clear_sky_index=indices)
