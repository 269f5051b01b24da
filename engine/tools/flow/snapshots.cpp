#include "engine/tools/flow/snapshots.hpp"

namespace terracast::slide {

namespace {

constexpr int usual_frames = 24;

int interval_of(const FlowOptions& options, int steps) {
    return options.snapshot_every.value_or(divide_up(steps, usual_frames));
}

}  // namespace

int most_snapshots(const FlowOptions& options) {
    if (!options.steps) return 1 + usual_frames;
    return 1 + (options.snapshot_every ? divide_up(*options.steps, *options.snapshot_every)
                                       : std::min(*options.steps, usual_frames));
}

void take_snapshots(Run& run, const FlowOptions& options, const FlowSetup& setup,
                    kernels::SharedFlow& flow, int last_step, Progress& progress) {
    const auto step_of = [&](int frame) {
        return std::min(frame * interval_of(options, last_step), last_step);
    };
    const int frames = 1 + divide_up(last_step, interval_of(options, last_step));
    // Check the size again: the plan cannot know the frame count of a flow that runs
    // until it rests.
    const std::size_t in_memory = options.snapshots.in_memory ? sizeof(float) * frames : 0;
    check_size({.results = setup.results(),
                .bands = frames,
                .returned_bytes = in_memory * static_cast<std::size_t>(setup.results().size()),
                .to_shrink = "raise `snapshot_every`"},
               run.memory_limit());
    std::vector<io::BandLabel> labels(frames);
    for (int frame = 0; io::BandLabel& label : labels) {
        label = io::snapshot_label(frame, step_of(frame));
        ++frame;
    }
    io::RasterSink* const bands =
        run.begin(options.snapshots, setup.grid().part(setup.results()), labels);

    flow.start(setup.rule_for(setup.usual_setting()), progress);
    for (int frame = 0; frame < std::ssize(labels); ++frame) {
        flow.advance_to(step_of(frame), progress);
        const Window reached = flow.woken_cells(progress);
        const Grid<double> thickness = flow.values(kernels::Sciddica::thickness, reached, progress);
        if (bands == nullptr) continue;
        const Grid<float> cells = setup.result<float>(thickness.view(), reached);
        bands->put(frame, cells.view(), progress);
    }
}

}  // namespace terracast::slide
