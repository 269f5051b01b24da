// Communicator that are threads of one test.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <thread>

#include "kernels/core/communicator.hpp"

namespace terracast::test {

class ThreadCommunicator final : public Communicator {
public:
    /// Calls `work` for that many at once, and waits for all.
    static void run(int count, const std::function<void(Communicator&)>& work) {
        Mailboxes post;
        std::vector<std::jthread> threads;
        threads.reserve(count);
        for (int rank = 0; rank < count; ++rank) {
            threads.emplace_back([&, rank] {
                ThreadCommunicator peer(post, rank, count);
                work(peer);
            });
        }
    }

    int rank() const override { return rank_; }
    int size() const override { return size_; }

    void send(int to, const Packet& packet) override {
        const std::scoped_lock lock(mailboxes_->mutex);
        mailboxes_->letters[{rank_, to}].push_back(packet);
        mailboxes_->arrival.notify_all();
    }

    Packet receive(int from, Progress& /*progress*/) override {
        std::unique_lock lock(mailboxes_->mutex);
        std::deque<Packet>& letters = mailboxes_->letters[{from, rank_}];
        mailboxes_->arrival.wait(lock, [&] { return !letters.empty(); });
        Packet first = std::move(letters.front());
        letters.pop_front();
        return first;
    }

private:
    struct Mailboxes {
        std::mutex mutex;
        std::condition_variable arrival;
        std::map<std::pair<int, int>, std::deque<Packet>> letters;  ///< By sender and receiver.
    };

    ThreadCommunicator(Mailboxes& post, int rank, int size)
        : mailboxes_(&post), rank_(rank), size_(size) {}

    Mailboxes* mailboxes_;
    int rank_;
    int size_;
};

}  // namespace terracast::test
