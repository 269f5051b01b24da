#include "engine/mpi/rank.hpp"

#include <thread>

#include "kernels/core/stopwatch.hpp"

namespace terracast::mpi {

void Rank::collect() {
    while (std::optional<Message> message = mpi::receive()) {
        if (message->topic == Topic::cells) {
            halos_[message->rank].push_back(std::move(message->text));
        } else {
            take(std::move(*message));
        }
    }
}

void Rank::wait_for(const std::function<IsDone()>& start, Progress& progress) {
    const auto locked = [&](const auto& call) {
        const auto held = lock();
        return call();
    };
    // Spin briefly before sleeping: the other ranks are usually about to answer, and a sleep would
    // take longer than the automaton's steps.
    constexpr double eager_seconds = 0.02;
    const IsDone is_done = locked(start);
    for (const Stopwatch waited; !locked(is_done); progress.poll()) {
        if (waited.seconds() < eager_seconds) {
            std::this_thread::yield();
        } else {
            std::this_thread::sleep_for(pause);
        }
    }
}

void Rank::send(int to, GridView<const double> cells) {
    const auto held = lock();
    mpi::send({Topic::cells,
               to,
               {reinterpret_cast<const char*>(cells.data), cells.cells().size_bytes()}});
}

void Rank::receive(int from, GridView<double> cells, Progress& progress) {
    const auto has_arrived = [&] {
        collect();
        if (halos_[from].empty()) return false;
        halos_[from].front().copy(reinterpret_cast<char*>(cells.data), cells.cells().size_bytes());
        halos_[from].pop_front();
        return true;
    };
    wait_for([&] { return has_arrived; }, progress);
}

bool Rank::narrow_to(int ranks, Progress& progress) {
    if (ranks == size()) return true;
    wait_for(start_barrier, progress);
    const auto held = lock();
    mpi::narrow_to(ranks);
    return rank() < ranks;
}

std::vector<int> Rank::all_gather(std::vector<int> own, Progress& progress) {
    Grid<int> all;
    const auto start = [&] {
        all = {static_cast<int>(own.size()), member_count()};
        return start_all_gather(own, all);
    };
    wait_for(start, progress);
    return {all.view().cells().begin(), all.view().cells().end()};
}

void Rank::gather(const Grid<double>& own, Grid<double>& all, std::vector<int> counts,
                  Progress& progress) {
    wait_for([&] { return start_gather(own, all, counts); }, progress);
}

void Rank::scatter(const Grid<double>& all, Grid<double>& own, std::vector<int> counts,
                   Progress& progress) {
    wait_for([&] { return start_scatter(all, own, counts); }, progress);
}

}  // namespace terracast::mpi
