#include "kernels/flow/flows.hpp"

#include <tbb/task_arena.h>

namespace terracast::kernels {

Flows::Flows(const FlowGround& ground, int most_at_once, Device device)
    : bed_(ground, device),
      automaton_(ground.surface.cols, ground.surface.rows, most_at_once, device) {}

int Flows::batch_size(Window cells, int runs, Device device) {
    const std::size_t bytes = device.gpu ? 2'000'000'000 : 1'000'000'000;
    const int useful =
        device.gpu ? runs : std::min(runs, 2 * tbb::this_task_arena::max_concurrency());
    return static_cast<int>(
        std::clamp<std::size_t>(bytes / bytes_per_run(cells, device), 1, useful));
}

void Flows::start(std::span<const FlowRule> rules, Progress& progress) {
    std::vector<Sciddica> runs(rules.size());
    std::ranges::transform(rules, runs.begin(),
                           std::bind_front(&DeviceFlowGround::model_for, &bed_));
    automaton_.start(runs, progress);
}

void for_each_flow(const FlowGround& ground, std::span<const FlowRule> rules, int steps,
                   Device device, Progress& progress,
                   const std::function<void(const Flow&)>& take) {
    const int count = static_cast<int>(rules.size());
    const int batch = Flows::batch_size(ground.surface.window(), count, device);
    Flows flows(ground, batch, device);
    for (int first = 0; first < count; first += batch) {
        const int runs = std::min(batch, count - first);
        flows.start(rules.subspan(first, runs), progress);
        flows.advance_to(steps, progress);
        for (int run = 0; run < runs; ++run) {
            take(flows[run]);
            progress.poll();
        }
    }
}

}  // namespace terracast::kernels
