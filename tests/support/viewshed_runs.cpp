#include "tests/support/viewshed_runs.hpp"

#include <tbb/parallel_for.h>

#include <cmath>
#include <mutex>

#include "engine/tools/terrain/interpolate.hpp"
#include "tests/support/on_earth.hpp"

namespace terracast::test {

namespace {

namespace verdict = kernels::verdict;

ViewshedMaps poisoned_maps(Window targets, Wanted wanted) {
    ViewshedMaps maps{.verdicts = {targets.cols, targets.rows, 77}};
    if (wanted == Wanted::everything) {
        maps.required_height = {targets.cols, targets.rows, -77};
        maps.source_height = {targets.cols, targets.rows, -77};
    }
    return maps;
}

struct Margins {
    double required = nodata;
    double source = nodata;
};

Margins margins_at(const reference::Viewshed& truth, const ViewshedJob& job, Cell target) {
    const int col = job.targets.col + target.col;
    const int row = job.targets.row + target.row;
    if (!truth.in_view(col, row)) return {};
    const int reach = std::max(job.r2_reach, farthest_step(job.observer, job.targets));
    return {job.algorithm == kernels::ViewshedAlgorithm::r3 ? truth.r3_margin(col, row)
                                                            : truth.r2_margin(col, row, reach),
            truth.source_margin(col, row)};
}

std::uint8_t verdict_for(double margin, double target_height) {
    if (std::isnan(margin)) return verdict::unknown;
    return margin <= target_height + 1e-9 ? verdict::seen : verdict::hidden;
}

double height_for(double margin) { return margin < 0 ? 0 : margin; }

double tolerance(double metres) { return 0.05 + 1e-4 * metres; }

/// Infinite where only one of them is nodata.
double error_in(const Grid<float>& heights, Cell cell, double margin) {
    if (!heights.view() || (std::isnan(heights[cell]) && std::isnan(margin))) return 0;
    const double error = std::abs(heights[cell] - height_for(margin));
    return std::isnan(error) ? HUGE_VAL : error;
}

template <class T>
bool same_cells(const Grid<T>& a, const Grid<T>& b) {
    return std::ranges::equal(a.view().cells(), b.view().cells(),
                              [](T x, T y) { return x == y || (std::isnan(x) && std::isnan(y)); });
}

}  // namespace

ViewshedJob plain_job(const Grid<float>& ground, Cell observer) {
    return {{.metric = GroundMetric::north_up(30),
             .targets = ground.view().window(),
             .observer = observer,
             .eye_height = 2},
            ground.view()};
}

kernels::Viewpoint on_its_ground(const ViewshedJob& job) {
    kernels::Viewpoint viewpoint = static_cast<const kernels::Viewpoint&>(job);
    viewpoint.ground = interpolated_height(job.ground, {job.observer, job.offset});
    if (job.screening) viewpoint.screening = job.screening[job.observer] - job.ground[job.observer];
    return viewpoint;
}

double run_into(const ViewshedJob& job, const kernels::ViewshedGrids& grids, Device device,
                Progress& progress) {
    const bool exact = job.algorithm == kernels::ViewshedAlgorithm::r3 || grids.source_height;
    const kernels::DeviceDem dem(job.ground, job.screening, exact, device, progress);
    return dem.seconds() +
           kernels::viewshed(dem, on_its_ground(job), job.algorithm, grids, progress);
}

ViewshedMaps run(const ViewshedJob& job, Device device, Wanted wanted) {
    ViewshedMaps maps = poisoned_maps(job.targets, wanted);
    Progress unwatched;
    run_into(job, maps.views(), device, unwatched);
    return maps;
}

reference::Viewshed reference_for(const ViewshedJob& job) {
    return {.ground = reference_heights(job.ground),
            .surface = reference_heights(job.screening ? job.screening : job.ground),
            .observer_col = job.observer.col + job.offset.cols,
            .observer_row = job.observer.row + job.offset.rows,
            .east_per_col = job.metric.per_col.east,
            .north_per_col = job.metric.per_col.north,
            .east_per_row = job.metric.per_row.east,
            .north_per_row = job.metric.per_row.north,
            .eye_height = job.eye_height,
            .target_height = job.target_height,
            .drop_per_square_metre = job.drop_per_square_metre,
            .min_distance = job.limits.min_distance,
            .max_distance = job.limits.max_distance,
            .azimuth_start = job.limits.azimuth_start,
            .azimuth_end = job.limits.azimuth_end,
            .min_pitch = job.limits.min_pitch,
            .max_pitch = job.limits.max_pitch};
}

ViewshedMaps run_reference(const ViewshedJob& job) {
    const reference::Viewshed truth = reference_for(job);
    ViewshedMaps maps = poisoned_maps(job.targets, Wanted::everything);
    tbb::parallel_for(0, job.targets.rows, [&](int row) {
        for (int col = 0; col < job.targets.cols; ++col) {
            const Margins margins = margins_at(truth, job, {col, row});
            maps.verdicts[{col, row}] = verdict_for(margins.required, job.target_height);
            maps.required_height[{col, row}] = static_cast<float>(height_for(margins.required));
            maps.source_height[{col, row}] = static_cast<float>(height_for(margins.source));
        }
    });
    return maps;
}

Agreement compare_with_reference(const ViewshedJob& job, std::span<const ViewshedMaps> runs,
                                 int stride) {
    const reference::Viewshed truth = reference_for(job);
    Agreement agreement;
    std::mutex mutex;
    const auto compare = [&](const ViewshedMaps& maps, Cell cell, Margins margins) {
        const double required_error = error_in(maps.required_height, cell, margins.required);
        const double source_error = error_in(maps.source_height, cell, margins.source);
        const bool grazes = std::abs(margins.required - job.target_height) <= tolerance(0);
        const bool verdict_holds =
            maps.verdicts[cell] == verdict_for(margins.required, job.target_height) ||
            (grazes && maps.verdicts[cell] <= verdict::seen);
        const auto within = [](double error, double margin) {
            return error == 0 || error <= tolerance(height_for(margin));
        };

        const std::scoped_lock lock(mutex);
        agreement.worst_metres = std::max(agreement.worst_metres, required_error);
        if (!agreement.holds || (verdict_holds && within(required_error, margins.required) &&
                                 within(source_error, margins.source))) {
            return;
        }
        agreement.holds = testing::AssertionFailure()
                          << "run " << &maps - runs.data() << ", column " << cell.col << ", row "
                          << cell.row << ": verdict " << int{maps.verdicts[cell]} << ", margin "
                          << margins.required << " missed by " << required_error
                          << ", source margin " << margins.source << " missed by " << source_error;
    };
    tbb::parallel_for(std::int64_t{0}, job.targets.size(), std::int64_t{stride}, [&](auto index) {
        const Cell cell{static_cast<int>(index % job.targets.cols),
                        static_cast<int>(index / job.targets.cols)};
        const Margins margins = margins_at(truth, job, cell);
        for (const ViewshedMaps& maps : runs) compare(maps, cell, margins);
    });
    return agreement;
}

testing::AssertionResult same_bits(const ViewshedMaps& a, const ViewshedMaps& b) {
    if (!same_cells(a.verdicts, b.verdicts)) {
        return testing::AssertionFailure() << "the verdicts differ";
    }
    if (!same_cells(a.required_height, b.required_height)) {
        return testing::AssertionFailure() << "the required heights differ";
    }
    if (!same_cells(a.source_height, b.source_height)) {
        return testing::AssertionFailure() << "the source heights differ";
    }
    return testing::AssertionSuccess();
}

}  // namespace terracast::test
