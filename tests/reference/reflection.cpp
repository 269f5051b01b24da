#include "tests/reference/reflection.hpp"

#include <algorithm>
#include <numbers>

#include "tests/reference/sunlight.hpp"

namespace terracast::reference {

double reflected_to(const Lookout& from, Plane receiver,
                    const std::function<double(int, int)>& exitance, double open_exitance) {
    constexpr double degree = std::numbers::pi / 180;
    constexpr int azimuths = 120;
    constexpr int elevations = 360;
    const Heights& heights = *from.heights;
    const double eye = heights.at(from.col, from.row) + from.receiver_height;
    double sum = 0;
    for (int around = 0; around < azimuths; ++around) {
        const double azimuth = 360 * (around + 0.5) / azimuths;
        const auto [cols, rows] = from.cells_per_metre(azimuth);
        const double step = 0.1 / std::hypot(cols, rows);
        int steps = 1;  // A higher ray meets the ground no sooner than a lower one.
        for (int up = 0; up < elevations; ++up) {
            const double elevation = 180 * (up + 0.5) / elevations - 90;
            const double cosine = incidence_cosine({90 - elevation, azimuth}, receiver);
            if (cosine <= 0) continue;
            double light = elevation < 0 ? open_exitance : 0;
            for (;; ++steps) {
                const double metres = steps * step;
                const double col = from.col + cols * metres;
                const double row = from.row + rows * metres;
                if (std::min(col, row) < 0 || col > heights.cols - 1 || row > heights.rows - 1) {
                    break;
                }
                if (eye + metres *
                              (std::tan(elevation * degree) + from.drop_per_square_metre * metres) <
                    ground_height(heights, col, row)) {
                    light = exitance(static_cast<int>(std::lround(col)),
                                     static_cast<int>(std::lround(row)));
                    break;
                }
            }
            sum += light * cosine * std::cos(elevation * degree);
        }
    }
    return sum * 2 * std::numbers::pi / (azimuths * elevations);
}

}  // namespace terracast::reference
