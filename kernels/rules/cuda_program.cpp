#include "kernels/rules/cuda_program.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstring>

namespace terracast::kernels::rules {

namespace {

/// The driver cannot be stopped while it compiles. So many take it from 0.2 to 3 s, and
/// the time can grow with their square.
constexpr int most_instructions = 3000;

/// For one multiprocessor in one launch. Ordinary GPUs do 2 a cycle in double precision.
constexpr double operations_per_launch = 5e8;
constexpr double most_operations_per_cell = operations_per_launch / (patch_cols * patch_rows);

constexpr std::size_t most_parameter_bytes = 4096;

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

cuda::UntypedKernel KernelCache::kernel_for(const Program& program, std::span<const Use> uses) {
    std::unique_lock lock(mutex_);
    if (const auto found = kernels_.find(&program); found != kernels_.end()) return found->second;
    lock.unlock();
    const cuda::UntypedKernel kernel(ptx_of(program, uses), "rule");
    lock.lock();
    return kernels_.try_emplace(&program, kernel).first->second;
}

CudaProgram::CudaProgram(const Program& program, std::span<const Use> uses, KernelCache& cache)
    : kernel_(cache.kernel_for(program, uses)),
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
