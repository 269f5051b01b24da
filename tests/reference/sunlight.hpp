// Sunlight on one cell as docs/details/sunlight.md defines it: spherical trigonometry, and the 122
// bands summed each time. It shares no code with the kernels or the tables, only NREL's
// coefficients.
#pragma once

#include "tests/reference/horizon.hpp"

namespace terracast::reference {

struct Air {
    double pressure = 101'325;
    double water = 1.42;
    double ozone = 0.344;
    double aod500 = 0.1;
    double angstrom = 1.14;
    double ssa = 0.945;
    double asymmetry = 0.65;
};

/// As it appears.
struct Sun {
    double zenith = 0;
    double azimuth = 0;
    double distance = 1;
};

/// W/m2.
struct Light {
    double direct = 0;
    double diffuse = 0;
    double reflected = 0;

    double global() const { return direct + diffuse + reflected; }
};

struct Place {
    double longitude = 0;
    double latitude = 0;
    double altitude = 0;

    /// For the air at sea level, and scale heights of 2,000 m.
    Air air_above(Air at_sea_level) const;

    /// For a Sun that stands over that longitude and latitude.
    Sun sun(double over_longitude, double over_latitude, double distance) const;

private:
    double geopotential() const;
};

double incidence_cosine(const Sun& sun, Plane receiver);

/// Its reflected light is that of open level ground all round.
Light light_on(Plane receiver, const Sun& sun, bool lit, double sky_view, const Air& air,
               double albedo);

/// The direct normal light from a Sun below the level, through the default air.
double beam_from_below(const Sun& sun, Place place);

}  // namespace terracast::reference
