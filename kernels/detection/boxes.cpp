#include "kernels/detection/boxes.hpp"

#include <tbb/parallel_sort.h>

#include <cmath>

namespace terracast::kernels::detection {

namespace {

int square_of(double at, int exponent) {
    return static_cast<int>(std::clamp(std::floor(std::ldexp(at, -exponent)), -2e9, 2e9));
}

}  // namespace

double overlap_of(const Box& a, const Box& b) {
    const double across =
        std::min({(a.width + b.width) / 2 - std::abs(a.x - b.x), a.width, b.width});
    const double down =
        std::min({(a.height + b.height) / 2 - std::abs(a.y - b.y), a.height, b.height});
    if (across < 0 || down < 0) return 0;
    if (a.width * a.height == 0 || b.width * b.height == 0) return 1;
    return across * down / (a.width * a.height + b.width * b.height - across * down);
}

BoxIndex::BoxIndex(std::size_t count, std::function<const Box&(std::size_t)> box_at)
    : box_at_(std::move(box_at)) {
    // Points would have squares of no size.
    double farthest = 1e-6;
    for (std::size_t index = 0; index < count; ++index) {
        farthest = std::max({farthest, std::abs(box_at_(index).x), std::abs(box_at_(index).y)});
    }
    entries_.reserve(count);
    for (std::uint32_t index = 0; index < count; ++index) {
        const Box& box = box_at_(index);
        const int exponent = std::ilogb(std::max({box.width, box.height, farthest * 0x1p-24})) + 1;
        entries_.push_back(
            {exponent, square_of(box.y, exponent), square_of(box.x, exponent), index});
        if (std::ranges::count(exponents_, exponent) == 0) exponents_.push_back(exponent);
    }
    tbb::parallel_sort(entries_);
    std::ranges::sort(exponents_);
}

void BoxIndex::for_each_touching(const Box& box,
                                 const std::function<void(std::size_t, double)>& use) const {
    for (const int exponent : exponents_) {
        const double side = std::ldexp(1.0, exponent);
        const Entry first{exponent, square_of(box.y - (box.height + side) / 2, exponent),
                          square_of(box.x - (box.width + side) / 2, exponent)};
        const Entry last{exponent, square_of(box.y + (box.height + side) / 2, exponent),
                         square_of(box.x + (box.width + side) / 2, exponent), ~0U};
        for (auto entry = std::ranges::lower_bound(entries_, first);
             entry != entries_.end() && *entry <= last;) {
            if (entry->col < first.col || entry->col > last.col) {
                entry = std::lower_bound(
                    entry, entries_.end(),
                    Entry{exponent, entry->row + (entry->col > last.col ? 1 : 0), first.col});
                continue;
            }
            const std::size_t index = entry++->index;
            if (const double overlap = overlap_of(box, box_at_(index)); overlap > 0) {
                use(index, overlap);
            }
        }
    }
}

void sort_best_first(std::vector<Object>& objects) {
    tbb::parallel_sort(objects, [](const Object& a, const Object& b) {
        return std::tie(b.score, a.box.y, a.box.x, a.box.width, a.rotation) <
               std::tie(a.score, b.box.y, b.box.x, b.box.width, b.rotation);
    });
}

std::vector<Object> merged(std::vector<Object> windows, float threshold, double same,
                           double overlap, Progress& progress) {
    sort_best_first(windows);
    const BoxIndex index(windows.size(),
                         [&](std::size_t each) -> const Box& { return windows[each].box; });
    std::vector<bool> is_taken(windows.size());
    std::vector<Object> objects;
    for (std::size_t best = 0; best < windows.size(); ++best) {
        if (is_taken[best]) continue;
        Box sum;
        double score = 0;
        int count = 0;
        index.for_each_touching(windows[best].box, [&](std::size_t other, double shared) {
            if (is_taken[other]) return;
            is_taken[other] = shared > std::min(overlap, same);
            if (shared <= same) return;
            const Box& box = windows[other].box;
            sum = {sum.x + box.x, sum.y + box.y, sum.width + box.width, sum.height + box.height};
            score += std::max(windows[other].score - threshold, 0.0F);
            ++count;
        });
        objects.push_back({{sum.x / count, sum.y / count, sum.width / count, sum.height / count},
                           static_cast<float>(score),
                           windows[best].rotation,
                           count});
        progress.poll();
    }
    sort_best_first(objects);
    return objects;
}

}  // namespace terracast::kernels::detection
