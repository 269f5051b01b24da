#include <algorithm>

#include "kernels/risk/crash_planes.hpp"

namespace terracast::kernels {

std::vector<double> individual_risk(const RiskJob& job, std::span<const Crashes> crashes,
                                    GridView<double> risk, Device device, Progress& progress) {
    const Rings rings(job.largest_area(), job.cell_size);
    std::vector<std::vector<ByTerrain>> overlaps;
    for (const Disc& disc : job.discs) overlaps.push_back(overlaps_of(disc, rings));

    const auto merge_discs = [&](std::span<const Crashes> of_one_density) {
        std::vector<Deposit> merged;
        for (const Crashes& each : of_one_density) {
            const double deadly = each.per_year * job.discs[each.disc].lethality;
            for (int ring = 0; const ByTerrain& overlap : overlaps[each.disc]) {
                if (ring == std::ssize(merged)) merged.push_back({ring});
                ByTerrain& weight = merged[ring++].weight;
                std::ranges::transform(
                    weight, overlap, weight.begin(),
                    [&](double sum, double area) { return sum + deadly * area; });
            }
        }
        return merged;
    };
    CrashPlanes planes(job, job.crash_cells(), crashes, merge_discs, rings.size(), 0, device);

    const Mirror<const Tap> taps(device, rings.taps());
    const Mirror<double> result(device, risk);
    result.clear();
    const int reach = disc_reach(job.largest_area(), job.cell_size);
    for (int index = 0; index < planes.blocks().size(); ++index) {
        const Window block = planes.blocks()[index];
        const SpreadTask task{.rings = planes.fill(block, progress),
                              .taps = taps.view().cells(),
                              .risk = {result.view(), job.cells},
                              .part = overlap(block.grown(reach), job.cells)};
        fill_on(device, task, {task.part.local(task.part), std::ssize(rings.taps()), 0}, progress);
    }
    result.fetch();
    return planes.shares();
}

}  // namespace terracast::kernels
