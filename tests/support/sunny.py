"""Planes placed on the globe, and what pvlib expects of them."""

import numpy as np
import pandas as pd
import pvlib
from pyproj import Geod, Transformer

import terracast

MIDDLE = (5, 5)


def plane(lon, lat, *, slope=0.0, aspect=180.0, height=0.0, crs="EPSG:4326", cell=0.0002, turn=0):
    """11 x 11 cells of a true plane, in any grid. It falls towards `aspect`."""
    x, y = Transformer.from_crs("EPSG:4326", crs, always_xy=True).transform(lon, lat)
    along, up = cell * np.cos(np.radians(turn)), cell * np.sin(np.radians(turn))
    transform = (x - 5.5 * (along + up), along, up, y - 5.5 * (up - along), up, -along)
    row, col = np.mgrid[-5:6, -5:6]
    lons, lats = Transformer.from_crs(crs, "EPSG:4326", always_xy=True).transform(
        x + col * along + row * up, y + col * up - row * along
    )
    bearing, _, metres = Geod(ellps="WGS84").inv(lons * 0 + lon, lats * 0 + lat, lons, lats)
    downhill = metres * np.cos(np.radians(bearing - aspect))
    return terracast.Raster(height - np.tan(np.radians(slope)) * downhill, transform, crs, unit="m")


def middle(summary, key="output"):
    return summary[key].array[(..., *MIDDLE)]


def by_pvlib(times, lon, lat, *, slope=0.0, aspect=180.0, height=0.0, albedo=0.2):
    """The spectra with the default air, each of the shape (wavelengths, times)."""
    times = pd.DatetimeIndex(times).tz_convert("UTC")
    pressure = 101325 * (1 - height / 44331.5) ** 5.25588
    sun = pvlib.solarposition.spa_python(times, lat, lon, height, pressure, 15 - 0.0065 * height)
    zenith = np.minimum(sun["apparent_zenith"].to_numpy(), 90)
    thinned = np.exp(-height / 2000)
    day = times.dayofyear.to_numpy()
    spectra = pvlib.spectrum.spectrl2(
        zenith,
        pvlib.irradiance.aoi(slope, aspect, zenith, sun["azimuth"].to_numpy()),
        slope,
        albedo,
        pressure,
        pvlib.atmosphere.get_relative_airmass(zenith),
        1.42 * thinned,
        0.344,
        0.1 * thinned,
        dayofyear=day,
    )
    # Its spectrum takes the Sun's distance from a rougher formula than SPA's.
    distance = pvlib.solarposition.nrel_earthsun_distance(times).to_numpy()
    rough = pvlib.irradiance.get_extra_radiation(day, solar_constant=1, method="spencer")
    scale = (zenith < 90) / distance**2 / rough
    return {
        key: values if key == "wavelength" else values * scale for key, values in spectra.items()
    }


def broadband(spectra, key="poa_global", low=300, high=4000):
    bands = spectra["wavelength"]
    wanted = np.unique(bands.clip(low, high))
    return np.trapezoid([np.interp(wanted, bands, each) for each in spectra[key].T], wanted)
