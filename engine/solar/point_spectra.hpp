// The spectrum on single cells. The kernels find each one's Sun, shadow and sky view, and the bands
// are then computed one by one, with no table.
#pragma once

#include "engine/solar/spa.hpp"
#include "engine/solar/surroundings.hpp"
#include "engine/solar/wavelengths.hpp"

namespace terracast::solar {

/// W/m2/nm. The last three take no account of the terrain or the receiver.
struct SpectralLight {
    double wavelength = 0;  ///< nm
    double global = 0;
    double direct = 0;
    double diffuse = 0;
    double reflected = 0;
    double direct_normal = 0;
    double diffuse_horizontal = 0;
    double extraterrestrial = 0;
};

using Spectrum = std::array<SpectralLight, band_count>;

/// All of it has been read.
struct SpectrumScene {
    Landscape& landscape;
    const Surroundings& surroundings;
    const SunlightOptions& options;
    kernels::Receiver receiver;
    SunPosition sun;
};

/// Points on nodata are taken out of `points`.
std::vector<Spectrum> spectra_at(io::PlacedPoints& points, const SpectrumScene& scene,
                                 Device device, Progress& progress);

}  // namespace terracast::solar
