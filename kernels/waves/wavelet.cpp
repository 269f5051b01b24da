#include "kernels/waves/wavelet.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <complex>
#include <numbers>

namespace terracast::kernels::waves {

namespace {

using std::numbers::pi;

double pulse(Wavelet::Shape shape, double phase) {
    const double bell = std::exp(-phase * phase);
    if (shape == Wavelet::Shape::gaussian) return bell;
    if (shape == Wavelet::Shape::ricker) return (1 - 2 * phase * phase) * bell;
    return -std::sqrt(2 * std::numbers::e) * phase * bell;
}

/// Replaces a power of two of values by their discrete Fourier transform.
void transform(std::vector<std::complex<double>>& values) {
    const std::size_t half = values.size() / 2;
    std::vector<std::complex<double>> next(values.size());
    for (std::size_t stride = half; stride > 0; stride /= 2) {
        for (std::size_t first = 0; first < half; first += stride) {
            const auto turn =
                std::polar(1.0, -pi * static_cast<double>(first) / static_cast<double>(half));
            for (std::size_t index = first; index < first + stride; ++index) {
                const auto odd = turn * values[first + index + stride];
                next[index] = values[first + index] + odd;
                next[index + half] = values[first + index] - odd;
            }
        }
        values.swap(next);
    }
}

void measure_spectrum(Wavelet& wavelet, double first, std::size_t rows) {
    const std::size_t count = std::clamp<std::size_t>(std::bit_ceil(8 * rows), 1 << 12, 1 << 21);
    const double period = 2 * (wavelet.end - first);
    std::vector<std::complex<double>> spectrum(count);
    for (double index = 0; auto& value : spectrum) {
        value = wavelet.at(first + period * index++ / static_cast<double>(count));
    }
    transform(spectrum);
    std::vector<double> powers(count / 2);
    std::transform(spectrum.begin(), spectrum.begin() + std::ssize(powers), powers.begin(),
                   [](auto value) { return std::norm(value); });
    const double least = std::ranges::max(powers) / 900;
    double sum = 0;
    double moment = 0;
    for (double index = 0; const double power : powers) {
        sum += power;
        moment += power * index / period;
        if (++index, power > least) wavelet.highest_frequency = index / period;
    }
    wavelet.frequency = moment / sum;
}

}  // namespace

Wavelet Wavelet::of(Shape shape, double frequency, double cycles) {
    const bool is_burst = shape == Shape::burst;
    const double end = (is_burst ? cycles : 3) / frequency;
    const auto at = [=](double time) {
        if (time < 0 || time > end) return 0.0;
        if (is_burst) {
            return std::sin(2 * pi * frequency * time) * std::pow(std::sin(pi * time / end), 2);
        }
        return pulse(shape, pi * frequency * (time - end / 2));
    };
    const std::array bandwidths{2.5, 1.85, 2.25, 1 + 2 / cycles};
    Wavelet wavelet{at, end, 1, frequency,
                    frequency * bandwidths.at(static_cast<std::size_t>(shape))};
    if (!is_burst) return wavelet;
    wavelet.peak = 0;
    for (int index = -500; index <= 500; ++index) {
        wavelet.peak = std::max(wavelet.peak, std::abs(at(end / 2 + 0.001 * index / frequency)));
    }
    return wavelet;
}

Wavelet Wavelet::of(std::vector<double> times, std::vector<double> values) {
    const double first = times.front();
    const std::size_t rows = times.size();
    Wavelet wavelet{.end = times.back(),
                    .peak = std::max(std::ranges::max(values), -std::ranges::min(values))};
    wavelet.at = [times = std::move(times), values = std::move(values)](double time) {
        if (time < times.front() || time > times.back()) return 0.0;
        const auto after = std::lower_bound(times.begin() + 1, times.end(), time) - times.begin();
        return std::lerp(values[after - 1], values[after],
                         (time - times[after - 1]) / (times[after] - times[after - 1]));
    };
    measure_spectrum(wavelet, first, rows);
    return wavelet;
}

}  // namespace terracast::kernels::waves
