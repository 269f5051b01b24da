#include "engine/tools/flow/peak_samples.hpp"

#include <algorithm>
#include <cmath>

#include "engine/execution/device_choice.hpp"

namespace terracast::slide {

void PeakSamples::add(std::span<const WetCell> wet) {
    ++members_;
    for (const auto& [cell, thickness] : wet) {
        int& list = list_of_[cell];
        if (list == 0) {
            lists_.emplace_back();
            list = static_cast<int>(lists_.size());
        }
        lists_[list - 1].push_back(static_cast<float>(thickness));
        ++count_;
    }
    // A list that grows may hold twice its size.
    if (megabytes(2 * sizeof(float) * count_) <= most_megabytes_) return;
    throw InputError(
        "The percentiles outgrow `memory_limit` at member {}. Raise it, take fewer `members`, or "
        "leave out the outputs of percentiles.",
        members_);
}

SparseGrid<float> PeakSamples::percentile(double percent, Progress& progress) {
    const double place = percent / 100 * (members_ - 1);
    const int below = static_cast<int>(place);
    SparseGrid<float> values;
    list_of_.for_each([&](Cell cell, int list) {
        std::vector<float>& wet = lists_[list - 1];
        if (!std::ranges::is_sorted(wet)) std::ranges::sort(wet);
        const auto ranked = [&](int rank) {
            const std::ptrdiff_t index =
                std::min(rank, members_ - 1) - (members_ - std::ssize(wet));
            return index < 0 ? 0.0 : wet[index];
        };
        values[cell] =
            static_cast<float>(std::lerp(ranked(below), ranked(below + 1), place - below));
        progress.poll();
    });
    return values;
}

}  // namespace terracast::slide
