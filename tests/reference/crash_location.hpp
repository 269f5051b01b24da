// Crash-location densities from their textbook forms, with every foot of every point.
#pragma once

#include <complex>
#include <vector>

#include "kernels/core/grid.hpp"
#include "kernels/risk/location.hpp"

namespace terracast::reference {

class CrashLocation {
public:
    CrashLocation(kernels::Density density, double cell_size);

    /// Per m2, with x in the real part.
    double at(std::complex<double> place) const;

    /// With sub-cells near the path, and the neighbours' mean on an arc's centre.
    double in_cell(Cell cell) const;

private:
    using Point = std::complex<double>;

    struct Part {
        Point from;
        Point to;
        Point first_heading;
        Point last_heading;
        Point centre;  ///< Of an arc.
        double turn = 0;
        double start = 0;
        double length = 0;
    };

    template <class Use>
    void for_each_foot(Point place, Use use) const;
    double about_pad(const kernels::Sector& sector, Point place) const;
    double sampled(Cell cell) const;
    Point centre_of(Cell cell) const;

    kernels::Density density_;
    double cell_size_;
    std::vector<Part> parts_;
};

}  // namespace terracast::reference
