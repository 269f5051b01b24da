// What a source fires over time.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace terracast::kernels::waves {

struct Wavelet {
    enum class Shape : std::uint8_t { ricker, gaussian, gaussian_derivative, burst };

    std::function<double(double)> at;  ///< Takes seconds. It is 0 before 0 and after `end`.
    double end = 0;
    double peak = 1;
    double frequency = 0;
    double highest_frequency = 0;  ///< Above it, the spectrum stays under 1/30 of its peak.

    /// The first three peak at 1, around the time 1.5 / frequency. A burst is so many `cycles` of a
    /// sine under a Hann window.
    static Wavelet of(Shape shape, double frequency, double cycles = 3);

    /// Is linear between samples, whose times rise. Its `frequency` is the mean of its power
    /// spectrum.
    static Wavelet of(std::vector<double> times, std::vector<double> values);
};

}  // namespace terracast::kernels::waves
