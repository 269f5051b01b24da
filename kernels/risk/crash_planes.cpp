#include "kernels/risk/crash_planes.hpp"

#include <algorithm>
#include <set>
#include "kernels/core/parallel.hpp"

namespace terracast::kernels {

namespace {

/// Splits `cells` into blocks whose planes take about `bytes`. Blocks span whole rows where they
/// fit, so that a cell's risk is summed in the same order however many blocks there are.
Tiling blocks_of(Window cells, int planes, std::size_t bytes) {
    constexpr int grain = 16;  // A multiple of both back ends' tile sides.
    const auto in_grains = [](std::size_t wanted, int most) {
        return static_cast<int>(
            std::min<std::size_t>(std::max<std::size_t>(wanted / grain, 1) * grain, most));
    };
    const std::size_t fit = bytes / (sizeof(double) * planes);
    const int cols = in_grains(fit / grain, cells.cols);
    return {cells, cols, in_grains(fit / cols, cells.rows)};
}

std::vector<std::span<const Crashes>> runs_of(std::span<const Crashes> sorted) {
    std::vector<std::span<const Crashes>> runs;
    while (!sorted.empty()) {
        runs.emplace_back(
            std::ranges::equal_range(sorted, sorted.front().density, {}, &Crashes::density));
        sorted = sorted.subspan(runs.back().size());
    }
    return runs;
}

}  // namespace

std::size_t RiskJob::working_bytes_on(Device device) const {
    return working_bytes.value_or(device.gpu ? 1'000'000'000 : 96'000'000);
}

double RiskJob::largest_area() const {
    double largest = 0;
    for (const Disc& disc : discs) largest = std::max(largest, std::ranges::max(disc.area));
    return largest;
}

Window RiskJob::crash_cells() const { return cells.grown(disc_reach(largest_area(), cell_size)); }

std::int64_t RiskJob::steps(std::span<const Crashes> crashes) const {
    std::set<int> used;
    for (const Crashes& each : crashes) used.insert(each.density);
    return crash_cells().size() * std::ssize(used);
}

CrashPlanes::CrashPlanes(const RiskJob& job, Window hit, std::span<const Crashes> crashes,
                         Weigh weigh, int count, int spare, Device device)
    : job_(job),
      device_(device),
      weigh_(std::move(weigh)),
      count_(count),
      crashes_(parallel::sorted(crashes, &Crashes::density)),
      by_density_(runs_of(crashes_)),
      blocks_(blocks_of(hit, count + spare, job.working_bytes_on(device))),
      planes_(allocate_on(device, sizeof(double) * blocks_[0].size() * (count + spare))),
      terrain_(device, job.terrain),
      shares_(by_density_.size()),
      shares_on_device_(device, shares_) {
    shares_on_device_.clear();
}

Planes CrashPlanes::fill(Window block, Progress& progress) {
    const Planes planes{static_cast<double*>(planes_.get()), block};
    clear_on(device_, planes.data, sizeof(double) * block.size() * count_);
    for (std::size_t done = 0; done < by_density_.size(); done += batch_->size()) {
        // A batch that holds every density is reused for all blocks.
        if (!batch_ || batch_->size() < by_density_.size()) {
            batch_.reset();
            batch_ = std::make_unique<Batch>(job_, std::span(by_density_).subspan(done), weigh_,
                                             device_);
        }
        DepositTask task = batch_->task();
        task.cell_size = job_.cell_size;
        task.planes = planes;
        task.terrain = terrain();
        task.counted = job_.cells;
        task.shares = shares_on_device_.view().data + done;
        (device_.gpu ? deposit_on_cuda : deposit_on_cpu)(task, progress);
    }
    return planes;
}

std::vector<double> CrashPlanes::shares() {
    shares_on_device_.fetch();
    std::vector<double> all(job_.densities.size());
    for (std::size_t index = 0; index < by_density_.size(); ++index) {
        all[by_density_[index].front().density] = static_cast<double>(shares_[index]) * share_unit;
    }
    return all;
}

std::vector<ByTerrain> overlaps_of(const Disc& disc, const Rings& rings) {
    std::vector<ByTerrain> overlaps;
    for (int terrain = 0; terrain < terrain_classes; ++terrain) {
        const std::vector<double> areas = rings.overlaps(disc.area.at(terrain));
        overlaps.resize(std::max(overlaps.size(), areas.size()));
        for (std::size_t ring = 0; ring < areas.size(); ++ring) {
            overlaps[ring].at(terrain) = areas[ring];
        }
    }
    return overlaps;
}

}  // namespace terracast::kernels
