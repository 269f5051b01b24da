#include "kernels/tracking/assignment.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "kernels/core/parallel.hpp"

namespace terracast::kernels::tracking {

namespace {

/// Adds one track after another to a least matching. Objects have prices, the dual variables, at
/// which each track holds its cheapest.
class Augmenter {
public:
    Augmenter(const Candidates& candidates, double unlinked)
        : candidates_(candidates),
          unlinked_(unlinked),
          objects_(candidates.objects),
          chosen_(candidates.tracks(), -1),
          paid_(candidates.tracks()) {}

    /// Searches by Dijkstra's method for the cheapest chain of tracks that each give way to the one
    /// before. It ends at a free object, or with a track that goes without.
    void add(int track) {
        end_ = {unlinked_, track, -1, 0};
        offer(track, 0);
        while (!queue_.empty() && queue_.front().first < end_.distance) {
            std::ranges::pop_heap(queue_, std::greater());
            const auto [distance, index] = queue_.back();
            queue_.pop_back();
            Object& object = objects_[index];
            if (std::exchange(object.is_settled, true)) continue;
            const double before = distance - paid_[object.holder] - object.price;
            if (before + unlinked_ < end_.distance) {
                end_ = {before + unlinked_, object.holder, -1, 0};
            }
            offer(object.holder, before);
        }
        for (Step step = end_; true;) {
            paid_[step.track] = step.cost;
            if (step.object >= 0) objects_[step.object].holder = step.track;
            const int freed = std::exchange(chosen_[step.track], step.object);
            if (freed < 0) break;
            step = objects_[freed].way;
        }
        for (const int index : reached_) {
            Object& object = objects_[index];
            if (std::exchange(object.is_settled, false)) {
                object.price += end_.distance - object.way.distance;
            }
            object.way = {};
        }
        reached_.clear();
        queue_.clear();
    }

    std::vector<int> chosen() && { return std::move(chosen_); }

private:
    /// A track takes an object, at the end of a chain.
    struct Step {
        double distance = std::numeric_limits<double>::infinity();
        int track = -1;
        int object = -1;
        double cost = 0;
    };

    struct Object {
        double price = 0;
        Step way;
        int holder = -1;
        bool is_settled = false;
    };

    void offer(int track, double before) {
        for (int pair = candidates_.starts[track]; pair < candidates_.starts[track + 1]; ++pair) {
            const auto [index, cost] = candidates_.all[pair];
            Object& object = objects_[index];
            const Step step{before + cost + object.price, track, index, cost};
            if (object.holder < 0) {
                if (step.distance < end_.distance ||
                    (end_.object < 0 && step.distance == end_.distance)) {
                    end_ = step;
                }
            } else if (!object.is_settled &&
                       step.distance < std::min(object.way.distance, end_.distance)) {
                if (object.way.track < 0) reached_.push_back(index);
                object.way = step;
                queue_.emplace_back(step.distance, index);
                std::ranges::push_heap(queue_, std::greater());
            }
        }
    }

    const Candidates& candidates_;
    double unlinked_;
    std::vector<Object> objects_;
    std::vector<int> chosen_;
    std::vector<double> paid_;  ///< The cost of each track's pair
    Step end_;
    std::vector<std::pair<double, int>> queue_;
    std::vector<int> reached_;
};

}  // namespace

std::vector<int> optimal_assignment(const Candidates& candidates, double unlinked,
                                    Progress& progress) {
    Augmenter augmenter(candidates, unlinked);
    for (int track = 0; track < candidates.tracks(); ++track) {
        if (track % 256 == 255) progress.poll();
        augmenter.add(track);
    }
    return std::move(augmenter).chosen();
}

std::vector<int> nearest_assignment(const Candidates& candidates) {
    std::vector<std::tuple<double, int, int>> pairs;
    pairs.reserve(candidates.all.size());
    for (int track = 0; track < candidates.tracks(); ++track) {
        for (int pair = candidates.starts[track]; pair < candidates.starts[track + 1]; ++pair) {
            pairs.emplace_back(candidates.all[pair].cost, track, candidates.all[pair].object);
        }
    }
    tbb::parallel_sort(pairs);
    std::vector<int> chosen(candidates.tracks(), -1);
    std::vector<bool> is_taken(candidates.objects);
    for (const auto& [cost, track, object] : pairs) {
        if (chosen[track] >= 0 || is_taken[object]) continue;
        chosen[track] = object;
        is_taken[object] = true;
    }
    return chosen;
}

}  // namespace terracast::kernels::tracking
