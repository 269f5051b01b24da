#include "kernels/rules/cuda_program.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstring>

#include "kernels/core/gpu/gpu_memory.hpp"

namespace terracast::kernels::rules {

namespace {

/// The driver compiles so many in 0.2 to 3 s, and the time can grow with their square.
constexpr int most_instructions = 3000;

/// For one multiprocessor in one launch. Ordinary GPUs do 2 a cycle in double precision.
constexpr double operations_per_launch = 5e8;
constexpr double most_operations_per_cell = operations_per_launch / (patch_cols * patch_rows);

constexpr std::size_t most_parameter_bytes = 4096;

bool is_done(const std::future<void>& job) {
    return job.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

/// Only the program's exit waits for these jobs, before the CUDA runtime shuts down.
void run_in_background(std::packaged_task<cuda::UntypedKernel()> job) {
    static std::mutex mutex;
    static std::vector<std::future<void>> running;
    const std::scoped_lock lock(mutex);
    std::erase_if(running, is_done);
    running.push_back(std::async(std::launch::async,
                                 [job = std::move(job)]() mutable { std::exchange(job, {})(); }));
}

}  // namespace

std::string gpu_obstacle(const Program& program) {
    if (program.operations() > most_instructions) {
        return fmt::format(
            "Written out for every neighbour, the rule has {} operations, and a GPU takes {}",
            program.operations(), most_instructions);
    }
    if (program.most_operations() > most_operations_per_cell) {
        return fmt::format(
            "The rule's loops may take {:.0f} operations for a cell, and a GPU takes {:.0f}",
            program.most_operations(), most_operations_per_cell);
    }
    if (ptx_argument_bytes(program) > most_parameter_bytes) {
        return "The rule reads and writes more bands at once than a GPU takes";
    }
    return {};
}

void KernelCache::prepare(const Program& program, std::span<const Use> uses, Device device) {
    const std::scoped_lock lock(mutex_);
    if (kernels_.contains(&program)) return;
    std::packaged_task<cuda::UntypedKernel()> job([ptx = ptx_of(program, uses), device] {
        cuda::use(device.gpu.value_or(0));
        return cuda::UntypedKernel(ptx, "rule");
    });
    kernels_.emplace(&program, job.get_future());
    run_in_background(std::move(job));
}

cuda::UntypedKernel KernelCache::kernel_for(const Program& program, Progress& progress) {
    std::unique_lock lock(mutex_);
    const std::shared_future kernel = kernels_.at(&program);
    lock.unlock();
    while (kernel.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
        progress.poll();
    }
    return kernel.get();
}

CudaProgram::CudaProgram(const Program& program, cuda::UntypedKernel kernel)
    : kernel_(std::move(kernel)),
      arguments_(arguments_of(program)),
      blocks_per_launch_(static_cast<int>(cuda::multiprocessors() * most_operations_per_cell /
                                          (program.most_operations() + 1))) {}

void CudaProgram::bind(const Bindings& bindings, std::span<const Target> targets,
                       PtxArguments rest) {
    const PlaneShape& shape = bindings.shape;
    fixed_ = rest;
    fixed_.layers = shape.layers;
    fixed_.cells = shape.cells;
    fixed_.raster_size = {bindings.raster.cols, bindings.raster.rows};
    fixed_.patches = {bindings.patches().per_row(), divide_up(shape.cells.rows, patch_rows)};
    fixed_.step = bindings.step;
    fixed_.key = bindings.key;
    fixed_.row_stride = std::int64_t{sizeof(double)} * shape.stride();
    fixed_.layer_stride = std::int64_t{sizeof(double)} * shape.layer_stride();

    parameter_.resize(sizeof(PtxArguments) / 8);
    const auto add = [&](auto value) { parameter_.push_back(std::bit_cast<std::uint64_t>(value)); };
    for (const auto& [kind, index] : arguments_) {
        if (kind == Source::Kind::plane) add(bindings.planes[index].first_cell());
        if (kind == Source::Kind::total) add(bindings.totals[index]);
    }
    for (const Target target : targets) {
        add(target.old_values);
        add(target.new_values);
    }
}

void CudaProgram::launch(int first_block, int count, const cuda::Stream& stream) {
    fixed_.first_block = first_block;
    std::memcpy(parameter_.data(), &fixed_, sizeof(fixed_));
    void* parameter = parameter_.data();
    kernel_.launch(count, ptx_threads, stream, &parameter);
}

}  // namespace terracast::kernels::rules
