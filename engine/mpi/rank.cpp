#include "engine/mpi/rank.hpp"

#include <thread>

#include "kernels/core/stopwatch.hpp"

namespace terracast::mpi {

void Rank::collect() {
    while (std::optional<Message> message = mpi::receive()) {
        if (message->topic == Topic::packet) {
            letters_[message->rank].push_back(std::move(message->text));
        } else {
            take(std::move(*message));
        }
    }
}

void Rank::send(int to, const Packet& packet) {
    const auto held = lock();
    mpi::send({Topic::packet, to, packet.bytes()});
}

std::optional<Packet> Rank::letter_from(int rank) {
    const auto held = lock();
    collect();
    if (letters_[rank].empty()) return std::nullopt;
    Packet packet(std::move(letters_[rank].front()));
    letters_[rank].pop_front();
    return packet;
}

Packet Rank::receive(int from, Progress& progress) {
    // Spin briefly before sleeping: a neighbour's halo is usually on its way, and a sleep would
    // take longer than the automaton's steps.
    constexpr double eager_seconds = 0.02;
    for (const Stopwatch waited;; progress.poll()) {
        if (std::optional<Packet> packet = letter_from(from)) return std::move(*packet);
        if (waited.seconds() < eager_seconds) {
            std::this_thread::yield();
        } else {
            std::this_thread::sleep_for(pause);
        }
    }
}

}  // namespace terracast::mpi
