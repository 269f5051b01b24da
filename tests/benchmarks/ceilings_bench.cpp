// Prints a device's ceilings as JSON, for run.py.
//
//   ceilings_bench DEVICE
#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <array>
#include <cstring>

#include "kernels/core/gpu/cuda.hpp"
#include "kernels/core/gpu/gpu_memory.hpp"
#include "kernels/core/grid.hpp"
#include "kernels/core/stopwatch.hpp"
#include "tests/benchmarks/ceilings.hpp"
#include "tests/benchmarks/measure.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/benchmarks/ceilings_bench.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace terracast::test::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Gives the number of operations.
double multiply_and_add(float factor) {
    constexpr int repeats = 1'000'000;
    const hn::ScalableTag<float> floats;
    const auto factors = hn::Set(floats, factor);
    std::array<hn::Vec<decltype(floats)>, chains> sums{};
    for (int chain = 0; chain < chains; ++chain) sums[chain] = hn::Iota(floats, chain);
    for (int repeat = 0; repeat < repeats; ++repeat) {
        for (auto& sum : sums) sum = hn::MulAdd(sum, factors, factors);
    }
    for (const auto sum : sums) hwy::PreventElision(hn::ReduceSum(floats, sum));
    return 1.0 * repeats * chains * static_cast<double>(hn::Lanes(floats));
}

}  // namespace
}  // namespace terracast::test::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terracast::kernels {
extern const cuda::Fatbin ceilings_fatbin;
}

namespace terracast::test {
namespace {

HWY_EXPORT(multiply_and_add);

constexpr int pieces = 100;

/// Of doing it for each piece, on all cores.
double seconds_of(const std::function<void(int)>& work) {
    return measure({},
                   [&] {
                       const Stopwatch stopwatch;
                       tbb::parallel_for(0, pieces, work);
                       return stopwatch.seconds();
                   })
        .seconds;
}

Ceilings ceilings_of_cpu() {
    const Grid<std::uint8_t> from(copied_bytes / pieces, pieces, 1);
    Grid<std::uint8_t> to(from.cols(), from.rows());
    const double copying = seconds_of(
        [&](int row) { std::memcpy(to.view().row(row), from.view().row(row), from.cols()); });
    const auto add = [](int /*piece*/) { return HWY_DYNAMIC_DISPATCH(multiply_and_add)(0.999F); };
    const double floats = pieces * add(0) / seconds_of(add);
    return {2.0 * copied_bytes / copying, floats, floats / 2};
}

double seconds_on_gpu(const std::function<void()>& work) {
    return measure({0},
                   [&] {
                       const Stopwatch stopwatch;
                       work();
                       return stopwatch.seconds();
                   })
        .seconds;
}

template <class T>
double operations_on_gpu(std::string_view name, void* sink) {
    constexpr int threads = 256;
    const int blocks = 128 * cuda::multiprocessors();
    const cuda::Kernel<T, void*> kernel({&kernels::ceilings_fatbin, name});
    const cuda::Stream stream;
    return 1.0 * blocks * threads * chains * repeats_on_gpu / seconds_on_gpu([&] {
               kernel.launch(blocks, {threads}, stream, T{0.999}, sink);
               stream.wait();
           });
}

Ceilings ceilings_of_gpu() {
    const auto from = cuda::allocate(0, copied_bytes);
    const auto to = cuda::allocate(0, copied_bytes);
    return {2.0 * copied_bytes /
                seconds_on_gpu([&] { cuda::copy(to.get(), from.get(), copied_bytes); }),
            operations_on_gpu<float>("add_floats", to.get()),
            operations_on_gpu<double>("add_doubles", to.get())};
}

void print_ceilings(const Words& words) {
    const Ceilings ceilings = device_named(words.at(0)).gpu ? ceilings_of_gpu() : ceilings_of_cpu();
    fmt::println(R"({{"bytes": {}, "floats": {}, "doubles": {}}})", ceilings.bytes,
                 ceilings.float_operations, ceilings.double_operations);
}

}  // namespace
}  // namespace terracast::test

int main(int count, char** arguments) {
    return terracast::test::run_benchmark(count, arguments, terracast::test::print_ceilings);
}
#endif
