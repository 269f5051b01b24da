#include "kernels/detection/cuda.hpp"

#include "kernels/core/device_array.hpp"

namespace terracast::kernels::detection {

Scanned scan_on_cuda(const ScanTask& task, int splits, int gpu, std::size_t most,
                     const Advance& advance) {
    const bool is_shared = task.planes() * task.plane_size <= shared_sums;
    const ScanKernel kernel({&detection_fatbin, is_shared ? "scan_in_shared" : "scan_in_global"});
    const int resident = kernel.blocks_that_fit(threads_per_block);
    const int scratch_size = task.plane_size * (is_shared ? 1 : 1 + task.planes());
    const std::shared_ptr<void> scratch = allocate_on({gpu}, sizeof(int) * resident * scratch_size);
    // A launch is short even if every window passes every split.
    const int batch = resident * std::clamp(100'000 / splits, 1, 64);

    const cuda::Stream stream = cuda::Stream::of_this_thread();
    DeviceArray<Counters> counters({gpu});
    DeviceArray<Passed> passed({gpu});
    passed.grow_to(1 << 18);
    Scanned scanned;
    int count = 0;
    for (int first = 0; first < task.blocks && std::cmp_less_equal(count, most);) {
        const int end = std::min(task.blocks, first + batch);
        counters.write(std::array{Counters{.passed = count}});
        kernel.launch(std::min(resident, end - first), {threads_per_block}, stream, task,
                      {first,
                       end,
                       counters.data(),
                       {passed.data(), passed.size()},
                       static_cast<int*>(scratch.get()),
                       scratch_size});
        const Counters after = counters.read().front();
        if (std::cmp_greater(after.passed, passed.size())) {
            passed.grow_to(2 * static_cast<std::size_t>(after.passed));
            continue;
        }
        count = after.passed;
        scanned.dull += after.dull;
        advance(std::exchange(first, end), end);
    }
    if (task.skips && count > 0 && std::cmp_less_equal(count, most)) {
        SkipKernel({&detection_fatbin, "mark_skipped"})
            .launch(divide_up(count, threads_per_block), {threads_per_block}, stream, task,
                    {passed.data(), static_cast<std::size_t>(count)});
    }
    scanned.passed = passed.read(0, count);
    std::erase_if(scanned.passed, [](const Passed& each) { return each.level < 0; });
    return scanned;
}

}  // namespace terracast::kernels::detection
