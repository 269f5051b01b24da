#include "engine/mpi/worker_rank.hpp"

#include <thread>
#include <utility>

namespace terracast::mpi {

// A worker communicates on one thread only, so it needs no lock.

void WorkerRank::take(Message message) {
    stopped_ = stopped_ || message.topic == Topic::stop;
    if (!stopped_) answer_ = std::move(message);
}

bool WorkerRank::is_stopped() {
    collect();
    return stopped_;
}

std::optional<Part> WorkerRank::next(Progress& progress) {
    mpi::send({Topic::ready});
    for (; !is_stopped(); std::this_thread::sleep_for(pause)) {
        if (const std::optional<Message> answer = std::exchange(answer_, {})) {
            return answer->topic == Topic::part ? std::optional(answer->part) : std::nullopt;
        }
        progress.poll();
    }
    throw Cancelled();
}

std::vector<std::string> WorkerRank::exchange(std::vector<std::string> warnings) {
    for (std::string& warning : warnings) {
        mpi::send({Topic::warning, root_rank, std::move(warning)});
    }
    return {};
}

void WorkerRank::end(const cli::Outcome& outcome) {
    mpi::send({.topic = Topic::ended, .text = outcome.error, .status = outcome.status});
    while (!is_stopped() && !cli::is_interrupted()) std::this_thread::sleep_for(10 * pause);
}

}  // namespace terracast::mpi
