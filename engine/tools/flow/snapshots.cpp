#include "engine/tools/flow/snapshots.hpp"

#include "engine/execution/plan.hpp"
#include "engine/io/raster/write/raster_sink.hpp"

namespace terracast::slide {

double Snapshots::interval_at(double time) const {
    double doubled = 1;
    while (time > (most_by_default - 1) * doubled) doubled *= 2;
    return interval_.value_or(doubled);
}

double Snapshots::due_after(double time) const {
    const auto next_of = [&](double interval) {
        const double next = (std::floor(time / interval) + 1) * interval;
        return next > time ? next : next + interval;  // Rounding may have given `time` itself.
    };
    const double due = next_of(interval_at(next_of(interval_at(time))));
    return planned_end_ > 0 ? std::min(due, next_of(planned_interval())) : due;
}

void Snapshots::add(double time, SparseGrid<float> thickness) {
    if (!frames_.empty() && frames_.back().time == time) return;
    std::erase_if(frames_, [&, interval = interval_at(time)](const Frame& frame) {
        const bool is_planned = planned_end_ > 0 && std::fmod(frame.time, planned_interval()) == 0;
        const bool is_dropped = !interval_ && !is_planned && std::fmod(frame.time, interval) != 0;
        if (is_dropped) bytes_ -= frame.thickness.bytes();
        return is_dropped;
    });
    bytes_ += thickness.bytes();
    frames_.push_back({time, std::move(thickness)});
    if (std::ssize(frames_) > io::max_bands) {
        throw InputError("The result would have over {} bands, so raise `snapshot_every`.",
                         io::max_bands);
    }
    if (megabytes(bytes_) > most_megabytes_) {
        throw InputError(
            "The snapshots outgrow `memory_limit` at frame {}. Raise it, or raise "
            "`snapshot_every`.",
            frames_.size());
    }
}

void Snapshots::finish() {
    if (planned_end_ == 0 || frames_.empty()) return;
    const double last = frames_.back().time;
    const double interval = last == planned_end_ ? planned_interval() : interval_at(last);
    std::erase_if(frames_, [&](const Frame& frame) {
        return frame.time != last && std::fmod(frame.time, interval) != 0;
    });
}

std::vector<io::BandLabel> Snapshots::labels_in_seconds() const {
    std::vector<io::BandLabel> labels;
    const double last = frames_.back().time;
    for (std::size_t index = 0; index < frames_.size(); ++index) {
        const double time = frames_[index].time;
        const double end =
            index + 1 < frames_.size() ? frames_[index + 1].time : last + interval_at(last);
        labels.push_back(
            {.description = fmt::format("{:.6g} s", time),
             .time = BandTime{io::start_of_simulations + time, io::start_of_simulations + end},
             .is_real_time = false});
    }
    return labels;
}

void Snapshots::save(kernels::SavedState& state) const {
    for (std::size_t index = 0; index < frames_.size(); ++index) {
        state.lists["frame_times"].push_back(frames_[index].time);
        state.lists[fmt::format("frame_{}", index)] = frames_[index].thickness.packed();
    }
}

bool Snapshots::restore(const kernels::SavedState& state) {
    if (!state.lists.contains("frame_times")) return false;
    frames_.clear();
    bytes_ = 0;
    for (const double time : state.lists.at("frame_times")) {
        const std::span list(state.lists.at(fmt::format("frame_{}", frames_.size())));
        bytes_ += frames_.emplace_back(Frame{time}).thickness.unpack(list).bytes();
    }
    return true;
}

io::RasterSink* begin_bands(Run& run, const RasterOutput& output, const Georeference& grid,
                            std::vector<io::BandLabel> labels) {
    const std::size_t in_memory = output.in_memory ? sizeof(float) * labels.size() : 0;
    check_size({.results = grid.window(),
                .bands = std::ssize(labels),
                .returned_bytes = in_memory * static_cast<std::size_t>(grid.window().size()),
                .to_shrink = "raise `snapshot_every`"},
               run.memory_limit());
    return run.begin(output, grid, std::move(labels));
}

}  // namespace terracast::slide
