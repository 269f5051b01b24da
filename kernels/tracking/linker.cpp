#include "kernels/tracking/linker.hpp"

#include <cmath>

#include "kernels/core/parallel.hpp"
#include "kernels/core/spatial_hash.hpp"

namespace terracast::kernels::tracking {

namespace {

/// The objects of a frame, in square cells on their two widest axes. They lie on a surface, and
/// leaving out an axis only shortens distances.
class Neighbours {
public:
    Neighbours(std::span<const Sighting> objects, double reach)
        : hash_(objects.size()),
          per_metre_(0.999 / reach),
          starts_(hash_.slots() + 1),
          sorted_(objects.size()) {
        Vector3<double> spread;
        for (const Sighting& each : objects) {
            const auto [x, y, z] = each.place - objects.front().place;
            spread = spread + Vector3<double>{x * x, y * y, z * z};
        }
        if (spread.z > std::min(spread.x, spread.y)) axes_ = {spread.x < spread.y ? 1 : 0, 2};
        std::vector<int> slots(objects.size());
        std::ranges::transform(objects, slots.begin(), [&](const Sighting& each) {
            return hash_.slot_of(cell_of(each.place, 0, 0), cell_of(each.place, 1, 0));
        });
        hash_.sort(slots, starts_,
                   [&](int place, int index) { sorted_[place] = {objects[index].place, index}; });
    }

    /// Calls `use(object, squared distance)` for all within reach, and for some more.
    template <class Use>
    void for_each_near(Vector3<double> place, const Use& use) const {
        const int col = cell_of(place, 0, -1);
        for (int step = -1; step <= 1; ++step) {
            const SpatialHash::Row row =
                hash_.row(starts_.data(), hash_.slot_of(col, cell_of(place, 1, step)), 3);
            for (int index = 0; index < row.size(); ++index) {
                const auto& [own, object] = sorted_[row[index]];
                use(object, dot(own - place, own - place));
            }
        }
    }

private:
    int cell_of(Vector3<double> place, int axis, int step) const {
        constexpr double far = 0x1p62;
        const double cell = std::clamp(place[axes_[axis]] * per_metre_, -far, far);
        return static_cast<int>(static_cast<std::int64_t>(cell) - (cell < 0 ? 1 : 0) + step);
    }

    SpatialHash hash_;
    double per_metre_;
    std::array<int, 2> axes_{0, 1};
    std::vector<int> starts_;
    std::vector<std::pair<Vector3<double>, int>> sorted_;
};

}  // namespace

GridOffset Linker::between(Window from, Window to) const {
    const double cols = to.col - from.col + (to.cols - from.cols) / 2.0;
    return {linking_.period > 0 ? std::remainder(cols, linking_.period) : cols,
            to.row - from.row + (to.rows - from.rows) / 2.0};
}

double Linker::cost_of_shape(const Track& track, double time, Window box) const {
    const Window last = track.last.box;
    const auto common = [&](double apart, double per_second, int a, int b) {
        const double length = (a + b) / 2.0 - std::abs(apart - per_second * (time - track.time));
        return std::clamp<double>(length, 0, std::min(a, b));
    };
    const GridOffset apart = between(last, box);
    const double shared = common(apart.cols, track.box_velocity.cols, last.cols, box.cols) *
                          common(apart.rows, track.box_velocity.rows, last.rows, box.rows);
    return linking_.shape_weight * std::pow(linking_.max_distance, 2) *
           (1 - shared / (static_cast<double>(last.size() + box.size()) - shared));
}

Candidates Linker::candidates_for(double time, std::span<const Sighting> objects,
                                  Progress& progress) const {
    const Neighbours neighbours(objects, linking_.max_distance);
    const double most = std::pow(linking_.max_distance, 2);
    constexpr int tracks_in_part = 1024;
    const auto tracks = static_cast<int>(open_.size());
    Candidates candidates{static_cast<int>(objects.size()), std::vector<int>(tracks + 1)};
    std::vector<std::vector<Candidate>> parts(divide_up(tracks, tracks_in_part));
    std::atomic<std::size_t> count = 0;
    tbb::parallel_for(0, tracks, tracks_in_part, [&](int first) {
        std::vector<Candidate> part;
        for (int index = first; index < std::min(first + tracks_in_part, tracks); ++index) {
            const Track& track = open_[index];
            const std::size_t before = part.size();
            neighbours.for_each_near(track.place_at(time), [&](int object, double cost) {
                if (cost > most) return;
                if (linking_.shape_weight > 0) {
                    cost += cost_of_shape(track, time, objects[object].box);
                }
                part.push_back({object, cost});
            });
            candidates.starts[index + 1] = static_cast<int>(part.size() - before);
            if (count + part.size() > linking_.most_candidates) throw TooManyCandidates();
        }
        count += part.size();
        parts[first / tracks_in_part] = std::move(part);
        progress.poll();
    });
    std::partial_sum(candidates.starts.begin(), candidates.starts.end(), candidates.starts.begin());
    candidates.all.reserve(count);
    for (const auto& part : parts) {
        candidates.all.insert(candidates.all.end(), part.begin(), part.end());
    }
    return candidates;
}

std::vector<Link> Linker::link(std::int64_t frame, double time, std::span<const Sighting> objects,
                               Progress& progress) {
    std::erase_if(open_,
                  [&](const Track& each) { return frame - each.frame > linking_.max_gap + 1; });
    const Candidates candidates = candidates_for(time, objects, progress);
    const double unlinked = (1 + linking_.shape_weight) * std::pow(linking_.max_distance, 2);
    const std::vector<int> chosen = linking_.is_optimal
                                        ? optimal_assignment(candidates, unlinked, progress)
                                        : nearest_assignment(candidates);
    std::vector<Link> links(objects.size());
    for (std::size_t index = 0; index < chosen.size(); ++index) {
        if (chosen[index] < 0) continue;
        Track& track = open_[index];
        const Sighting& next = objects[chosen[index]];
        const Vector3<double> off = next.place - track.place_at(time);
        links[chosen[index]] = {track.object, static_cast<float>(std::sqrt(dot(off, off)))};
        Track moved{next, count_ + chosen[index], frame, time};
        if (linking_.predicts) {
            const double rate = 1 / (time - track.time);
            const GridOffset way = between(track.last.box, next.box);
            moved.velocity = rate * (next.place - track.last.place);
            moved.box_velocity = {rate * way.cols, rate * way.rows};
        }
        track = moved;
    }
    for (int index = 0; index < std::ssize(objects); ++index) {
        if (links[index].previous < 0) {
            open_.push_back({objects[index], count_ + index, frame, time});
        }
    }
    count_ += static_cast<int>(objects.size());
    return links;
}

}  // namespace terracast::kernels::tracking
