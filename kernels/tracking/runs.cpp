#include "kernels/tracking/runs.hpp"

#include <cmath>

#include "kernels/core/parallel.hpp"
#include "kernels/tracking/task.hpp"

namespace terracast::kernels::tracking {

namespace {

int radius_for(double sigma) { return static_cast<int>(std::lround(4 * sigma)); }

Grid<float> weights_for(std::span<const double> sigmas) {
    Grid<float> weights(radius_for(std::ranges::max(sigmas)) + 1, static_cast<int>(sigmas.size()),
                        0);
    for (int row = 0; const double sigma : sigmas) {
        std::vector<double> bell{1};
        for (int step = 1; step <= radius_for(sigma); ++step) {
            bell.push_back(std::exp(-0.5 * std::pow(step / sigma, 2)));
        }
        const double sum = 2 * std::reduce(bell.begin(), bell.end()) - 1;
        std::ranges::transform(bell, weights.view().row(row++),
                               [&](double each) { return static_cast<float>(each / sum); });
    }
    return weights;
}

void launch(std::string_view name, int blocks, cuda::Threads threads, const RunTask& task) {
    RunKernel({&tracking_fatbin, name})
        .launch(blocks, threads, cuda::Stream::of_this_thread(), task);
}

void launch_on_lines(std::string_view name, const RunTask& task) {
    launch(name, divide_up(task.lines(), lines_per_block), {lines_per_block}, task);
}

void mark_on_cuda(const RunTask& task) {
    const int patches = task.words() * divide_up(task.lines(), patch_threads.y);
    if (task.blur_count > 0) launch("blur_down", patches, patch_threads, task);
    launch("mark_cells", patches, patch_threads, task);
    launch_on_lines("count_runs", task);
}

void join_on_cuda(const RunTask& task) {
    launch_on_lines("measure_runs", task);
    launch_on_lines("join_runs", task);
    cuda::Stream::of_this_thread().wait();
}

}  // namespace

int Segmentation::halo() const {
    return std::max({1, radius_for(std::ranges::max(smoothing.down)),
                     radius_for(std::ranges::max(background.down))});
}

RunFinder::RunFinder(const Segmentation& segmentation, Device device)
    : segmentation_(segmentation),
      device_(device),
      blurred_(device),
      marks_(device),
      starts_(device),
      runs_(device) {
    for (const Sigmas* const blur : {&segmentation.smoothing, &segmentation.background}) {
        for (const std::vector<double>* const sigmas : {&blur->across, &blur->down}) {
            const Grid<float> weights = weights_for(*sigmas);
            weights_.emplace_back(device).write(weights.view().cells());
            weight_views_.push_back({weights_.back().data(), weights.cols(), weights.rows()});
        }
    }
}

void RunFinder::find(const Strips& strips) {
    const Segmentation& rule = segmentation_;
    RunTask task{.strips = strips,
                 .threshold = rule.threshold,
                 .sign = rule.is_dark ? -1.0F : 1.0F,
                 .reach = rule.joins_corners ? 1 : 0,
                 .sides = rule.wraps ? Edge::wrap : Edge::mirror,
                 .blur_count = rule.background.is_zero() ? (rule.smoothing.is_zero() ? 0 : 1) : 2,
                 .blurs = {Blur{{weight_views_[0]}, {weight_views_[1]}},
                           Blur{{weight_views_[2]}, {weight_views_[3]}}}};
    const auto lines = static_cast<std::size_t>(task.lines());
    if (device_.gpu) blurred_.grow_to(task.blur_count * lines * task.cols());
    marks_.grow_to(lines * task.words());
    starts_.grow_to(lines + 1);
    task.blurred = blurred_.data();
    task.marks = marks_.data();
    task.starts = starts_.data();
    (device_.gpu ? mark_on_cuda : mark_on_cpu)(task);

    std::vector<int> starts = starts_.read(0, lines);
    starts.push_back(0);
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0);
    starts_.write(starts);
    frame_starts_.clear();
    for (std::size_t line = 0; line <= lines; line += strips.rows.size()) {
        frame_starts_.push_back(starts[line]);
    }
    if (std::cmp_greater(starts.back(), runs_.size())) runs_.grow_to(starts.back() / 4 * 5 + 4);
    task.runs = runs_.data();
    (device_.gpu ? join_on_cuda : join_on_cpu)(task);
}

std::vector<std::vector<CellRun>> RunFinder::fetch() const {
    std::vector<std::vector<CellRun>> frames;
    for (std::size_t frame = 0; frame + 1 < frame_starts_.size(); ++frame) {
        const int first = frame_starts_[frame];
        for (CellRun& run :
             frames.emplace_back(runs_.read(first, frame_starts_[frame + 1] - first))) {
            run.parent -= first;
        }
    }
    return frames;
}

}  // namespace terracast::kernels::tracking
