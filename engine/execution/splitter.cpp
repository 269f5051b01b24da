#include "engine/execution/splitter.hpp"

#include <algorithm>
#include <numeric>
#include <thread>

#include "engine/execution/read_ahead.hpp"
#include "engine/io/files/paths.hpp"

namespace terracast {

Splitter::Splitter(Run& run, Plan plan) : run_(&run), plan_(std::move(plan)) {
    if (plan_.footprint) {
        plan_tiles();
    } else {
        run.check_size(plan_);
    }
    if (!run.options_->resume && run.scheduler_ == nullptr) return;
    const RunCheckpoint& checkpoint = run.open_checkpoint(
        plan_, plan_.footprint ? plan_.results : batches_of(plan_.items, 1).whole);
    if (const auto& resumed = checkpoint.tiles(); resumed && !run.holds_whole_) {
        check_resumed_tiles(*resumed);
    }
}

void Splitter::plan_tiles() {
    const std::size_t limit = run_->memory_limit() * 1'000'000;
    room_.on_host = limit - std::min(limit, plan_.returned_bytes);
    run_->holds_whole_ =
        room_.holds({.reach = plan_.reach, .shared_bytes = plan_.work.kernel_bytes});

    Plan least = plan_;
    if (const Footprint tile = plan_.footprint(least_tile(plan_.results)); !run_->holds_whole_) {
        least.reach = tile.reach;
        least.work.kernel_bytes = std::min(tile.on_host(), plan_.work.kernel_bytes);
    }
    run_->check_size(least);
    if (!run_->holds_whole_) run_->tiles_ = tiles_in(room_);
}

Tiling Splitter::tiles_in(MemoryBudget room) const {
    // RAM that the libraries use before any job starts. Tiles are made smaller to leave
    // room for it.
    constexpr std::size_t idle_bytes = 60'000'000;
    MemoryBudget less = room;
    less.on_host -= std::min(idle_bytes, room.on_host / 4);
    const bool is_enough = less.holds(plan_.footprint(least_tile(plan_.results)));
    return tiles_within(is_enough && !run_->holds_whole_ ? less : room, plan_.results,
                        plan_.footprint);
}

void Splitter::check_resumed_tiles(Tiling tiles) const {
    const Footprint tile = plan_.footprint(tiles[0]);
    if (room_.holds(tile)) return;
    throw InputError(
        "The parts of the checkpoint need {} MB of memory. Raise `memory_limit`, or delete the "
        "checkpoint.",
        megabytes(tile.on_host() + plan_.returned_bytes));
}

void Splitter::check_disk() const {
    std::vector<std::string> paths;
    for (const Parameter& parameter : run_->tool_.parameters) {
        if (parameter.value.kind != Kind::raster_output || parameter.value.output->path.empty()) {
            continue;
        }
        paths.push_back(parameter.value.output->path);
    }
    const std::optional<RunCheckpoint>& checkpoint = run_->checkpoint_;
    if (!plan_.footprint || paths.empty() || (checkpoint && checkpoint->tiles())) return;
    const std::size_t bytes =
        sizeof(float) * plan_.results.size() * (plan_.bands + paths.size() - 1);
    const auto room = io::free_bytes_in(io::folder_of(paths.front()));
    if (!room || std::cmp_less_equal(bytes, *room)) return;
    const std::string shortage = fmt::format("{} MB on the disk of '{}', which has {} MB free",
                                             megabytes(bytes), paths.front(), megabytes(*room));
    if (checkpoint) {
        throw InputError("The checkpoint needs {}. Make room, or set a smaller `extent`.",
                         shortage);
    }
    run_->warn()(fmt::format("Unless they compress well, the outputs need {}.", shortage));
}

Tiling Splitter::tiles_for(Device device) {
    MemoryBudget room = room_;
    if (device.gpu) {
        const std::size_t usable =
            run_->device_.free_bytes() / 4 * 3;  // The driver wants some too.
        room.on_gpu = usable - std::min(usable, plan_.work.more_on_gpu);
    }
    if (plan_.work.kernel_bytes > room.on_gpu) run_->holds_whole_ = false;
    if (run_->holds_whole_ && !run_->checkpoint_) return run_->tiles_;
    return thinned(tiles_in(room), run_->parts_wanted_);
}

/// Splits the items into batches of at least one item per thread, unless that would leave a rank
/// without a batch.
Tiling Splitter::batches() const {
    const int ranks = run_->scheduler_ != nullptr ? run_->scheduler_->size() : 1;
    return batches_of(plan_.items,
                      std::min(run_->parts_wanted_, std::max(ranks, plan_.items / run_->threads_)));
}

Tiling Splitter::parts() {
    if (parts_) return *parts_;
    Tiling found;
    run_->on_device(
        [&](Device device) { found = plan_.footprint ? tiles_for(device) : batches(); });
    return parts_.emplace(run_->checkpoint_ ? run_->checkpoint_->tiles().value_or(found) : found);
}

std::vector<Part> Splitter::parts_left() {
    const Tiling all = parts();
    std::optional<RunCheckpoint>& checkpoint = run_->checkpoint_;
    const bool is_resumed = checkpoint && checkpoint->tiles();
    if (checkpoint) checkpoint->begin_unless_begun(all);
    std::vector<Part> left;
    for (int number = 0; number < all.size(); ++number) {
        if (!checkpoint || !is_resumed || !checkpoint->has(number)) {
            left.push_back({number, all[number]});
        }
    }
    counts_ = {all.size(), all.size() - static_cast<int>(left.size())};
    return left;
}

int Splitter::finished() const {
    if (run_->scheduler_ == nullptr) return counts_.resumed + finished_here_;
    const std::vector<int> by_rank = run_->scheduler_->finished();
    return std::reduce(by_rank.begin(), by_rank.end(), counts_.resumed);
}

void Splitter::enter_next_stage() {
    const auto share_at = [&](int parts) {
        return std::lerp(Run::read_by, Run::computed_by,
                         std::min(1.0, static_cast<double>(parts) / std::max(counts_.all, 1)));
    };
    const int done = finished();
    run_->progress_.enter_stage(share_at(done), share_at(done + 1));
}

void Splitter::hand_over(PieceLabel label, Window tile, PieceCells cells) const {
    io::RasterSink& stack = *run_->begun_.at(label.output).second;
    std::visit(
        [&](auto grid) { stack.put(label.band, plan_.results.local(tile), grid, run_->progress_); },
        cells);
}

TileSink Splitter::sink_with(const std::function<void(PieceLabel, PieceCells)>& piece,
                             std::function<void(Packet)> partial) const {
    return {[piece, &begun = run_->begun_](const RasterOutput& output, int band, PieceCells cells) {
                const auto found =
                    std::ranges::find(begun, &output, [](const auto& each) { return each.first; });
                if (found != begun.end()) {
                    piece({static_cast<int>(found - begun.begin()), band}, cells);
                }
            },
            std::move(partial)};
}

void Splitter::compute(const Part& part, const PartStep& step) {
    int partials_merged = 0;  // Skipped on a CPU retry, if the GPU fails midway.
    run_->on_device([&](Device device) {
        enter_next_stage();
        if (run_->checkpoint_) {
            run_->checkpoint_->keep(part.number, [&](PartFile& file) {
                const auto write = [&](PieceLabel label, PieceCells cells) {
                    std::visit([&](auto grid) { file.write(label, std::as_bytes(grid.cells())); },
                               cells);
                };
                step(device, run_->progress_,
                     sink_with(write, [&](const Packet& partial) { file.write(partial); }));
            });
            return;
        }
        int partials = 0;
        step(device, run_->progress_,
             sink_with(
                 [&](PieceLabel label, PieceCells cells) { hand_over(label, part.cells, cells); },
                 [&](Packet partial) {
                     if (partials++ < partials_merged) return;
                     ++partials_merged;
                     merge_partial_(partial);
                 }));
    });
    ++finished_here_;
    run_->tell_what_waits();
}

PartStep Splitter::read_now(const PartReader& read, const Part& part) const {
    Progress uncounted([&](double) { return run_->progress_.poll(), true; });
    return read(part.cells, uncounted);
}

void Splitter::compute_alone(const PartReader& read) {
    const std::vector<Part> left = parts_left();
    ReadAhead<PartStep> ahead(run_->threads_);
    for (std::size_t index = 0; index < left.size(); ++index) {
        const PartStep step = index == 0 ? read_now(read, left[0]) : ahead.take(run_->progress_);
        if (index + 1 < left.size()) ahead.start(std::bind_front(read, left[index + 1].cells));
        compute(left[index], step);
    }
}

/// Computes the parts that the scheduler hands out. Nothing is read ahead, since a slow rank would
/// hold a second part back from the others.
void Splitter::compute_as_scheduled(Scheduler& scheduler, const PartReader& read) {
    parts();
    if (scheduler.is_root()) scheduler.offer(parts_left());
    while (const std::optional<Part> part = scheduler.next(run_->progress_)) {
        if (run_->checkpoint_) run_->checkpoint_->join();
        compute(*part, read_now(read, *part));
    }
    if (!scheduler.is_root()) throw RankFinished();
    for (; finished() < counts_.all; std::this_thread::sleep_for(std::chrono::milliseconds(5))) {
        enter_next_stage();
    }
    counts_.by_rank = scheduler.finished();
}

void Splitter::gather(const Checkpoint& checkpoint) {
    Progress& progress = run_->progress_;
    progress.enter_stage(Run::computed_by, Run::computed_by);
    for (int part = 0; merge_partial_ && part < counts_.all; ++part) {
        PartFile file = checkpoint.open(part);
        while (std::optional<Packet> partial = file.read_partial()) {
            merge_partial_(*partial);
            progress.poll();
        }
    }
    if (plan_.footprint && !run_->begun_.empty()) {
        checkpoint.assemble(parts(), progress, std::bind_front(&Splitter::hand_over, this));
    }
}

void Splitter::compute(const PartReader& read, const MergePartial& merge_partial) {
    merge_partial_ = merge_partial;
    if (run_->scheduler_ != nullptr) {
        compute_as_scheduled(*run_->scheduler_, read);
    } else {
        compute_alone(read);
    }
    if (counts_.all > 1 || run_->checkpoint_) run_->summary_.parts = counts_;
    if (run_->checkpoint_) gather(*run_->checkpoint_);
}

}  // namespace terracast
