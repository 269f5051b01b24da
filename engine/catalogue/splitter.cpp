#include "engine/catalogue/splitter.hpp"

#include <algorithm>
#include <numeric>
#include <thread>

#include "engine/catalogue/provenance.hpp"
#include "engine/parts/read_ahead.hpp"

namespace terracast {

Splitter::Splitter(Run& run, Plan plan) : run_(&run), plan_(std::move(plan)) {
    plan_tiles();
    if (run.options_->resume || run.team_ != nullptr) open_checkpoint();
}

Splitter::~Splitter() {
    if (!run_->options_->resume) forget();
}

void Splitter::forget() const {
    if (checkpoint_ && !run_->follows()) checkpoint_->remove();
}

void Splitter::plan_tiles() {
    const std::size_t limit = run_->memory_limit() * 1'000'000;
    room_.on_host = limit - std::min(limit, plan_.returned_bytes);
    fits_whole_ = room_.holds({.reach = plan_.reach, .shared_bytes = plan_.work.kernel_bytes});

    Plan least = plan_;
    if (const Footprint tile = plan_.footprint(least_tile(plan_.results)); !fits_whole_) {
        least.reach = tile.reach;
        least.work.kernel_bytes = std::min(tile.on_host(), plan_.work.kernel_bytes);
        run_->tiles_ = tiles_within(room_, plan_.results, plan_.footprint);
    }
    run_->check_size(least);
}

void Splitter::open_checkpoint() {
    const bool resume = run_->options_->resume;
    std::filesystem::path beside;
    for (const Parameter& parameter : run_->tool_.parameters) {
        const std::string value = to_text(parameter.value.get());
        if (value == in_memory_text ||
            (parameter.value.output != nullptr && value.starts_with("/vsi"))) {
            throw InputError(
                "A checkpoint needs files on a disk, and `{}` is none. Give it a path, or switch "
                "`resume` off.",
                parameter.key);
        }
        if (parameter.value.output != nullptr && beside.empty()) beside = value;
    }
    const std::string name = beside.filename().string();
    const Checkpoint checkpoint(
        beside.replace_filename(resume ? name + ".checkpoint" : ".terracast-parts-" + name));
    if (!run_->follows()) {
        fingerprint_ = fingerprint_of(run_->tool_, plan_.input_files);
        if (resume) resumed_tiles_ = checkpoint.tiles_of(fingerprint_, plan_.results);
    }
    if (resumed_tiles_ && !fits_whole_ && !room_.holds(plan_.footprint((*resumed_tiles_)[0]))) {
        throw InputError(
            "The parts of the checkpoint '{}' need {} MB of memory. Raise `memory_limit`, or "
            "delete it.",
            checkpoint.folder().string(),
            megabytes(plan_.footprint((*resumed_tiles_)[0]).on_host()));
    }
    checkpoint_ = checkpoint;
}

Tiling Splitter::tiles_for(Device device) const {
    if (resumed_tiles_) return *resumed_tiles_;
    Room room = room_;
    // Ranks may share the card, and the driver wants some too.
    if (device.card) room.on_card = run_->device_.free_bytes() / 4 * 3;
    if (!checkpoint_) {
        return fits_whole_ && plan_.work.kernel_bytes <= room.on_card
                   ? run_->tiles_
                   : tiles_within(room, plan_.results, plan_.footprint);
    }
    // Enough that no rank waits long for the last, and that a kill loses a minute of one thread.
    const int ranks = run_->team_ != nullptr ? run_->team_->size() : 1;
    const double minutes = std::min(plan_.work.cpu_seconds / 60, 4096.0);
    return thinned(tiles_within(room, plan_.results, plan_.footprint),
                   std::max({32, 16 * ranks, static_cast<int>(minutes)}));
}

std::vector<Part> Splitter::parts_left(Tiling tiles) {
    if (checkpoint_ && !resumed_tiles_) checkpoint_->begin(fingerprint_, tiles);
    std::vector<Part> parts;
    for (int number = 0; number < tiles.size(); ++number) {
        const Part part{number, tiles[number]};
        if (!checkpoint_ || !checkpoint_->has(part)) parts.push_back(part);
    }
    parts_ = {tiles.size(), tiles.size() - static_cast<int>(parts.size())};
    return parts;
}

int Splitter::finished() const {
    if (run_->team_ == nullptr) return parts_.resumed + finished_here_;
    const std::vector<int> by_rank = run_->team_->finished();
    return std::reduce(by_rank.begin(), by_rank.end(), parts_.resumed);
}

void Splitter::enter_next_stage() {
    const auto share_at = [&](int parts) {
        return std::lerp(Run::read_by, Run::computed_by,
                         std::min(1.0, static_cast<double>(parts) / std::max(parts_.all, 1)));
    };
    const int done = finished();
    run_->progress_.enter_stage(share_at(done), share_at(done + 1));
}

void Splitter::hand_over(PieceLabel label, Window part, GridView<const float> cells) const {
    run_->begun_.at(label.output)
        .second->put(label.band, plan_.results.local(part), cells, run_->progress_);
}

void Splitter::compute(const Part& part, const PartStep& step) {
    run_->on_device([&](Device device) {
        const auto compute_into = [&](const auto& take) {
            enter_next_stage();
            step(device, run_->progress_,
                 [&](const RasterOutput& output, int band, GridView<const float> cells) {
                     const auto& begun = run_->begun_;
                     const auto found = std::ranges::find(
                         begun, &output, [](const auto& each) { return each.first; });
                     if (found != begun.end()) {
                         take(PieceLabel{static_cast<int>(found - begun.begin()), band}, cells);
                     }
                 });
        };
        if (checkpoint_) {
            checkpoint_->keep(part, [&](PartFile& file) {
                compute_into(std::bind_front(&PartFile::write, &file));
            });
        } else {
            compute_into([&](PieceLabel label, GridView<const float> cells) {
                hand_over(label, part.cells, cells);
            });
        }
    });
    ++finished_here_;
    run_->tell_what_waits();
}

void Splitter::compute(const PartReader& read) {
    Progress& progress = run_->progress_;
    const auto read_now = [&](const Part& part) {
        Progress uncounted([&](double) { return progress.poll(), true; });
        return read(part.cells, uncounted);
    };
    Tiling tiles;
    run_->on_device([&](Device device) { tiles = tiles_for(device); });
    const std::vector<Part> parts = run_->follows() ? std::vector<Part>{} : parts_left(tiles);

    if (Team* const team = run_->team_) {
        // Nothing is read ahead: a slow rank would hold a second part back from the others.
        team->offer(parts);
        while (const std::optional<Part> part = team->next(progress)) {
            compute(*part, read_now(*part));
        }
        if (run_->follows()) throw ShareDone();
        for (; finished() < parts_.all; std::this_thread::sleep_for(std::chrono::milliseconds(5))) {
            enter_next_stage();
        }
        parts_.by_rank = team->finished();
    } else {
        ReadAhead<PartStep> ahead(run_->threads_);
        for (std::size_t index = 0; index < parts.size(); ++index) {
            const PartStep step = index == 0 ? read_now(parts[0]) : ahead.take(progress);
            if (index + 1 < parts.size()) {
                ahead.start(std::bind_front(read, parts[index + 1].cells));
            }
            compute(parts[index], step);
        }
    }

    if (parts_.all > 1 || checkpoint_) run_->summary_.parts = parts_;
    if (!checkpoint_) return;
    progress.enter_stage(Run::computed_by, Run::computed_by);
    checkpoint_->assemble(tiles, progress, std::bind_front(&Splitter::hand_over, this));
}

}  // namespace terracast
