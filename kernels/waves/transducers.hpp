// Sources and receivers at any place, as weights on the nodes around it. A force has the weights of
// a receiver of that velocity, so swapping the two leaves the trace unchanged.
//
// Here, as for users, x runs right and z up.
#pragma once

#include "kernels/waves/scheme.hpp"
#include "kernels/waves/vicinity.hpp"

namespace terracast::kernels::waves {

struct Weight {
    leapfrog::Node node;
    double value = 0;
};
using Weights = std::vector<Weight>;

/// The last two are those of the velocity, with the curl as dvz/dx - dvx/dz.
enum class Quantity : std::uint8_t { vx, vz, pressure, sxx, szz, sxz, divergence, curl };

class Transducers {
public:
    /// Both must outlive this object.
    Transducers(const Medium& medium, const Scheme& scheme) : medium_(&medium), scheme_(&scheme) {}

    /// Converts the kernel's fields to a quantity in SI units.
    Weights receiver(Place place, Quantity quantity) const;

    // These give what a step adds to the fields while the wavelet is 1.

    /// In N/m
    Weights force(Place place, double x, double z) const;

    /// The rates of a moment tensor for each metre, in N/s
    Weights moment(Place place, double xx, double zz, double xz) const;

    /// A wave that rises from the last row, with a particle velocity in m/s.
    Weights plane_wave(bool is_shear, double velocity) const;

private:
    double density_at(const leapfrog::Node& face) const;
    Weight weight(int field, Cell cell, double value) const;
    Weights weights_of(int field, std::span<const Share> shares, double factor = 1) const;
    Weights velocity(Place place, int axis) const;
    Weights derivatives(Place place, bool is_curl) const;

    const Medium* medium_;
    const Scheme* scheme_;
};

}  // namespace terracast::kernels::waves
