// Ranks that are threads of one test.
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
    /// Calls `work` on `count` threads at once, and waits for all.
    static void run(int count, const std::function<void(Communicator&)>& work) {
        Mailboxes mailboxes;
        std::vector<std::jthread> threads;
        threads.reserve(count);
        for (int rank = 0; rank < count; ++rank) {
            threads.emplace_back([&, rank] {
                ThreadCommunicator communicator(mailboxes, rank, count);
                work(communicator);
            });
        }
    }

    int rank() const override { return rank_; }
    int size() const override { return size_; }

    void send(int to, GridView<const double> cells) override { post(to, cells.cells()); }

    void receive(int from, GridView<double> cells, Progress& /*progress*/) override {
        std::ranges::copy(next_from(from), cells.data);
    }

    bool narrow_to(int ranks, Progress& /*progress*/) override {
        members_ = ranks;
        return rank_ < ranks;
    }

    std::vector<int> all_gather(std::vector<int> own, Progress& /*progress*/) override {
        std::vector<int> all;
        for (int to = 0; to < members_; ++to) post(to, own);
        for (int from = 0; from < members_; ++from) {
            for (const double value : next_from(from)) all.push_back(static_cast<int>(value));
        }
        return all;
    }

    void gather(const Grid<double>& own, Grid<double>& all, std::vector<int> /*counts*/,
                Progress& /*progress*/) override {
        post(0, own.view().cells());
        double* next = all.view().data;
        for (int from = 0; rank_ == 0 && from < members_; ++from) {
            next = std::ranges::copy(next_from(from), next).out;
        }
    }

    void scatter(const Grid<double>& all, Grid<double>& own, std::vector<int> counts,
                 Progress& progress) override {
        for (int to = 0, first = 0; rank_ == 0 && to < members_; first += counts[to++]) {
            post(to, all.view().cells().subspan(first, counts[to]));
        }
        receive(0, own.view(), progress);
    }

private:
    struct Mailboxes {
        std::mutex mutex;
        std::condition_variable arrival;
        std::map<std::pair<int, int>, std::deque<std::vector<double>>> by_sender_and_receiver;
    };

    ThreadCommunicator(Mailboxes& mailboxes, int rank, int size)
        : mailboxes_(&mailboxes), rank_(rank), size_(size), members_(size) {}

    template <class Values>
    void post(int to, const Values& values) {
        const std::scoped_lock lock(mailboxes_->mutex);
        mailboxes_->by_sender_and_receiver[{rank_, to}].emplace_back(values.begin(), values.end());
        mailboxes_->arrival.notify_all();
    }

    std::vector<double> next_from(int from) {
        std::unique_lock lock(mailboxes_->mutex);
        auto& messages = mailboxes_->by_sender_and_receiver[{from, rank_}];
        mailboxes_->arrival.wait(lock, [&] { return !messages.empty(); });
        std::vector<double> first = std::move(messages.front());
        messages.pop_front();
        return first;
    }

    Mailboxes* mailboxes_;
    int rank_;
    int size_;
    int members_;
};

}  // namespace terracast::test
