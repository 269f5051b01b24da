#include "engine/execution/plan.hpp"

#include "engine/io/raster/write/raster_sink.hpp"

namespace terracast {

void check_size(const Plan& plan, std::size_t limit) {
    // The largest result: 185,000 cells square. Even if all nodata, that takes minutes to write.
    constexpr std::int64_t max_result_cells = std::int64_t{1} << 35;
    const std::size_t needed = megabytes(plan.work.kernel_bytes + plan.returned_bytes);
    if (needed > limit) {
        const bool lacks_the_work = plan.work.kernel_bytes == 0;
        throw InputError(
            "The job needs {}{} MB of memory, and `memory_limit` is {} MB. Raise it, or {}.",
            lacks_the_work ? "at least " : "", needed, limit, plan.to_shrink);
    }
    if (plan.reach.size() > max_grid_cells ||
        std::max(plan.reach.cols, plan.reach.rows) > max_grid_side) {
        throw InputError(
            "The job spans {} x {} cells. The limit is {} in all and {} a side, so {}.",
            plan.reach.cols, plan.reach.rows, max_grid_cells, max_grid_side, plan.to_shrink);
    }
    if (plan.bands > io::max_bands) {
        throw InputError("The result would have {} bands. The limit is {}, so {}.", plan.bands,
                         io::max_bands, plan.to_shrink);
    }
    if (plan.results.size() > max_result_cells / plan.bands) {
        throw InputError("The result would have {} x {} cells{}. The limit is {} in all, so {}.",
                         plan.results.cols, plan.results.rows,
                         plan.bands > 1 ? fmt::format(" in each of {} bands", plan.bands) : "",
                         max_result_cells, plan.to_shrink);
    }
}

}  // namespace terracast
