// Made-up jobs for the risk kernels, and how far a result is from the reference's.
#pragma once

#include "kernels/risk/risk.hpp"

namespace terracast::test {

/// Builds a path leg by leg.
class Pilot {
public:
    /// `heading` is in radians anticlockwise from east.
    Pilot(kernels::Vector2 start, double heading) : at_(start), heading_(heading) {}

    Pilot& straight(double length) { return fly(length, 0); }
    Pilot& kink(double angle) { return heading_ += angle, *this; }
    /// In that many straight pieces, if any.
    Pilot& arc(double radius, double turn, int pieces = 0);

    kernels::Path path(double start = 0) const { return {legs_, start}; }

private:
    Pilot& fly(double chord, double turn);

    kernels::Vector2 at_;
    double heading_;
    std::vector<kernels::Leg> legs_;
};

/// The nine densities of the illustrative model and one with a gamma distribution, on one path.
std::vector<kernels::Density> every_form_on(const kernels::Path& path);

struct RiskCase {
    double cell_size = 25;
    Window cells;
    std::vector<kernels::Density> densities;
    std::vector<kernels::Disc> discs;
    std::vector<kernels::Crashes> crashes;
    Grid<std::uint8_t> terrain;
    std::optional<std::size_t> working_bytes;

    kernels::RiskJob job() const {
        return {cell_size, cells, densities, discs, terrain.view(), working_bytes};
    }
    Grid<double> individual(Device device, std::vector<double>* shares = nullptr) const;
    kernels::SocietalRisk societal(const kernels::SocietalJob& society, Device device) const;
};

/// The largest relative difference, where either risk exceeds 1e-15.
double worst_difference(std::span<const double> ours, std::span<const double> theirs);

}  // namespace terracast::test
