#include "kernels/stencil/stencil.hpp"

#include <set>

namespace terracast::kernels::stencil {

namespace {

void append(std::vector<double>& list, Cell tile) {
    list.insert(list.end(), {static_cast<double>(tile.col), static_cast<double>(tile.row)});
}

std::vector<TileOfRun> tiles_in(std::span<const double> list, std::size_t stride = 2) {
    std::vector<TileOfRun> tiles;
    for (; list.size() >= stride; list = list.subspan(stride)) {
        tiles.push_back({{static_cast<int>(list[0]), static_cast<int>(list[1])}});
    }
    return tiles;
}

std::string name_of_plane(int plane) { return "plane_" + std::to_string(plane); }

}  // namespace

template <class Real>
Stencil<Real>::Stencil(const Setting<Real>& setting, Planes planes, cuda::Symbol kernel,
                       CpuSteps on_cpu, std::span<const std::byte> models, int runs)
    : setting_(setting),
      planes_{planes.ground - setting.unread_ground, planes.stepped, planes.kept, planes.working,
              planes.report},
      on_cpu_(on_cpu),
      store_(setting, planes_, runs),
      clocks_(runs) {
    if (setting.device.gpu) on_gpu_.emplace(kernel);
    models_.write(models);
    totals_.grow_to(runs);
    probes_.write(setting.probes);
    device_samples_.grow_to(Leg::most_steps * (1 + setting.probes.size() * planes.stepped));
}

template <class Real>
void Stencil<Real>::start(std::span<const SparseGrid<Real>> first_plane, double dt) {
    store_.reset(0);
    std::ranges::fill(clocks_, Clock{.dt = dt});
    device_clocks_.write(clocks_);
    totals_.clear();
    const Window tiles = store_.pool().tiles;
    std::vector<TileOfRun> given;
    std::vector<TileOfRun> around;
    for (int run = 0; run < std::ssize(first_plane); ++run) {
        for (const auto& [tile, values] : first_plane[run].tiles) {
            const TileOfRun own = given.emplace_back(TileOfRun{tile, run});
            for (int index = 0; index < 9; ++index) {
                if (tiles.contains(own.neighbour(index).tile)) {
                    around.push_back(own.neighbour(index));
                }
            }
        }
    }
    store_.admit(around, true);
    for (auto own = given.begin(); const int slot : store_.admit(given, false)) {
        store_.write(slot, 0, first_plane[own->run].tiles.at(own->tile));
        ++own;
    }
}

template <class Real>
bool Stencil<Real>::has_ended() const {
    return std::ranges::count(clocks_, Clock::running, &Clock::ending) == 0;
}

template <class Real>
std::optional<Cell> Stencil<Real>::fault_of(int run) const {
    if (clocks_[run].ending != Clock::faulty) return std::nullopt;
    const std::int64_t number = totals_.read(run, 1).front().fault - 1;
    return Cell{static_cast<int>(number % max_grid_side), static_cast<int>(number / max_grid_side)};
}

template <class Real>
void Stencil<Real>::take(const Leg& leg, Progress& progress) {
    Pool<Real> pool = store_.pool();
    pool.clocks = device_clocks_.data();
    pool.totals = totals_.data();
    pool.probes = {probes_.data(), probes_.size()};
    pool.samples = device_samples_.data();
    const int before = store_.counters().step;
    if (on_gpu_) {
        // Every block takes part in the barriers, so a small run has few.
        const int blocks = std::min(on_gpu_->blocks_that_fit(threads_per_tile), pool.capacity);
        const cuda::Stream stream = cuda::Stream::of_this_thread();
        on_gpu_->launch_cooperative(blocks, threads_per_tile, stream, pool, models_.data(), leg);
        stream.wait();
    } else {
        on_cpu_(pool, models_.data(), leg, progress);
    }
    store_.settle();
    clocks_ = device_clocks_.read();
    if (pool.probes.empty()) return;
    const auto steps = static_cast<std::size_t>(store_.counters().step - before);
    std::ranges::copy(device_samples_.read(0, steps * pool.sample_size()),
                      std::back_inserter(samples_));
}

template <class Real>
void Stencil<Real>::advance(double until, Progress& progress, const std::function<void()>& report) {
    while (!has_ended() && std::ranges::max(clocks_, {}, &Clock::time).time < until) {
        if (setting_.partition.ranks > 1) {
            take_step_with_ranks(progress);
        } else {
            take({until}, progress);
        }
        progress.poll();
        if (report) report();
    }
}

template <class Real>
void Stencil<Real>::take_step_with_ranks(Progress& progress) {
    const std::vector<TileOfRun> computed = store_.awake();
    take({.concludes = false}, progress);
    const Totals all = setting_.partition.combined(totals_.read().front(), progress);
    totals_.write({&all, 1});
    take({.sweeps = false}, progress);
    exchange_halos(computed, progress);
}

/// A rank holds a copy of each tile beside its own, and rank 0 of those with a probe.
template <class Real>
void Stencil<Real>::exchange_halos(std::span<const TileOfRun> computed, Progress& progress) {
    const Partition& partition = setting_.partition;
    const int plane = planes_.of_step(store_.counters().step);
    std::vector<TileOfRun> wanted;
    std::vector<int> readers;
    for (const TileOfRun of : computed) {
        if (!partition.owns(of.tile)) continue;
        std::set ranks{partition.owner_of(std::max(of.tile.row - 1, 0)),
                       partition.owner_of(of.tile.row + 1)};
        if (std::ranges::count(setting_.probes, of.tile, SparseGrid<Real>::tile_of) > 0) {
            ranks.insert(0);
        }
        ranks.erase(partition.rank);
        wanted.insert(wanted.end(), ranks.size(), of);
        readers.insert(readers.end(), ranks.begin(), ranks.end());
    }
    Partition::Lists copies(partition.ranks);
    for (std::size_t index = 0; const int slot : store_.admit(wanted, false)) {
        std::vector<double>& list = copies[readers[index]];
        append(list, wanted[index++].tile);
        std::ranges::copy(store_.read(slot, plane, planes_.stepped), std::back_inserter(list));
    }
    Partition::Lists woken(partition.ranks);
    for (const TileOfRun of : store_.awake()) {
        if (!partition.owns(of.tile)) append(woken[partition.owner_of(of.tile.row)], of.tile);
    }

    const std::size_t stride = 2 + planes_.stepped * tile_cells;
    for (const std::vector<double>& list : partition.exchange(std::move(copies), progress)) {
        for (auto first = list.begin();
             const int slot : store_.admit(tiles_in(list, stride), false)) {
            store_.write(slot, plane, std::vector<Real>(first + 2, first + stride));
            first += stride;
        }
    }
    for (const std::vector<double>& list : partition.exchange(std::move(woken), progress)) {
        store_.admit(tiles_in(list), true);
    }
}

template <class Real>
std::vector<SparseGrid<Real>> Stencil<Real>::gathered(const std::function<int(int)>& plane_of,
                                                      Progress& progress) const {
    std::vector<SparseGrid<Real>> runs = store_.read_all(plane_of);
    if (setting_.partition.ranks == 1) return runs;
    const std::vector<double> all = setting_.partition.to_root(runs.front().packed(), progress);
    return {SparseGrid<Real>().unpack(std::span(all))};
}

template <class Real>
std::vector<SparseGrid<Real>> Stencil<Real>::stepped(int plane, Progress& progress,
                                                     int steps_ago) const {
    return gathered([&](int run) { return planes_.of_step(clocks_[run].step + steps_ago) + plane; },
                    progress);
}

template <class Real>
std::vector<SparseGrid<Real>> Stencil<Real>::kept(int plane, Progress& progress) const {
    return gathered([&](int /*run*/) { return planes_.first_kept() + plane; }, progress);
}

template <class Real>
void Stencil<Real>::save(SavedState& state, Progress& progress) const {
    const Clock& clock = clocks_.front();
    std::vector<double>& numbers = state.lists["clock"];
    numbers = {clock.time, clock.last_dt, clock.dt, static_cast<double>(clock.step),
               static_cast<double>(clock.ending)};
    numbers.insert(numbers.end(), clock.tally.begin(), clock.tally.end());
    std::vector<double> awake;
    for (const TileOfRun of : store_.awake()) append(awake, of.tile);
    state.lists["awake"] = setting_.partition.to_root(std::move(awake), progress);
    for (int plane = 0; plane < planes_.stored(); ++plane) {
        state.lists[name_of_plane(plane)] =
            gathered([&](int /*run*/) { return plane; }, progress).front().packed();
    }
}

template <class Real>
void Stencil<Real>::restore(const SavedState& state, Progress& progress) {
    const auto list = [&](const std::string& name) {
        const auto found = state.lists.find(name);
        return setting_.partition.from_root(
            found != state.lists.end() ? found->second : std::vector<double>(), progress);
    };
    const std::vector<double> numbers = list("clock");
    if (numbers.empty()) return;
    Clock& clock = clocks_.front();
    clock = {numbers.at(0), numbers.at(1), numbers.at(2), static_cast<int>(numbers.at(3)),
             static_cast<int>(numbers.at(4))};
    for (std::size_t index = 5; double& each : clock.tally) each = numbers.at(index++);
    device_clocks_.write(clocks_);
    store_.reset(clock.step);
    store_.admit(tiles_in(list("awake")), true);
    for (int plane = 0; plane < planes_.stored(); ++plane) {
        const std::vector<double> packed = list(name_of_plane(plane));
        constexpr int stride = 2 + tile_cells;
        for (auto first = packed.begin();
             const int slot : store_.admit(tiles_in(packed, stride), false)) {
            store_.write(slot, plane, std::vector<Real>(first + 2, first + stride));
            first += stride;
        }
    }
}

template class Stencil<float>;
template class Stencil<double>;

}  // namespace terracast::kernels::stencil
