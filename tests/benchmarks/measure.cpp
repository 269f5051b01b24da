#include "tests/benchmarks/measure.hpp"

#include <fmt/format.h>
#include <hwy/targets.h>
#include <sys/resource.h>

#include <algorithm>
#include <numeric>
#include <thread>

namespace terracast::test {

namespace {

Measured warm_up(Device device, const std::function<double()>& round) {
    if (!device.gpu) {
        const double seconds = round();
        rusage usage{};
        getrusage(RUSAGE_SELF, &usage);
        return {seconds, 1024 * static_cast<std::size_t>(usage.ru_maxrss)};
    }
    const int gpu = *device.gpu;
    const std::size_t free_before = start_gpu(gpu);
    std::size_t least_free = free_before;
    std::jthread watcher([&](const std::stop_token& stop) {
        while (!stop.stop_requested()) least_free = std::min(least_free, start_gpu(gpu));
    });
    const double seconds = round();
    watcher = {};
    return {seconds, free_before - least_free};
}

}  // namespace

Device device_named(const std::string& name) {
    if (name == "avx2") hwy::DisableTargets(HWY_AVX2 - 1);  // Lower bits are better targets.
    return name == "cuda" ? Device{0} : Device{};
}

void Measured::print(const std::string& check) const {
    fmt::println(R"({{"seconds": {}, "megabytes": {}, "check": "{}"}})", seconds,
                 static_cast<double>(bytes) / 1e6, check);
}

Measured measure(Device device, const std::function<double()>& round) {
    Measured measured = warm_up(device, round);
    if (measured.seconds > 3 && !device.gpu) return measured;
    std::vector<double> times{round()};
    while (times.size() < 3 ||
           (times.size() < 9 && std::reduce(times.begin(), times.end()) < 0.5)) {
        times.insert(times.end(), {round(), round()});
    }
    std::ranges::sort(times);
    measured.seconds = times[times.size() / 2];
    return measured;
}

int run_benchmark(int count, char** arguments, const std::function<void(const Words&)>& run) try {
    run({arguments + 1, arguments + count});
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", arguments[0], error.what());
    return 1;
}

}  // namespace terracast::test
