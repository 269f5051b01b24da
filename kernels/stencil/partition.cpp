#include "kernels/stencil/partition.hpp"

#include <bit>

namespace terracast::kernels::stencil {

Partition Partition::of(Window grid, Communicator* communicator) {
    if (communicator == nullptr) return {};
    return {communicator->rank(),
            std::min(communicator->size(), divide_up(grid.rows, tile_rows * side)), communicator};
}

Partition::Lists Partition::exchange(Lists to_each, Progress& progress) const {
    if (ranks == 1) return to_each;
    std::vector<int> sizes;
    for (const std::vector<double>& list : to_each) sizes.push_back(static_cast<int>(list.size()));
    const std::vector<int> all_sizes = communicator->all_gather(sizes, progress);
    for (int other = 0; other < ranks; ++other) {
        if (other == rank || sizes[other] == 0) continue;
        communicator->send(other, {to_each[other].data(), sizes[other], 1});
    }
    for (int other = 0; other < ranks; ++other) {
        if (other == rank) continue;
        const int size = all_sizes[other * ranks + rank];
        to_each[other].resize(size);
        if (size > 0) communicator->receive(other, {to_each[other].data(), size, 1}, progress);
    }
    return to_each;
}

std::vector<double> Partition::from_root(const std::vector<double>& list,
                                         Progress& progress) const {
    return exchange(rank == 0 ? Lists(ranks, list) : Lists(ranks), progress).front();
}

std::vector<double> Partition::to_root(std::vector<double> list, Progress& progress) const {
    Lists to_each(ranks);
    to_each.front() = std::move(list);
    std::vector<double> joined;
    for (const std::vector<double>& part : exchange(std::move(to_each), progress)) {
        joined.insert(joined.end(), part.begin(), part.end());
    }
    return joined;
}

Totals Partition::combined(const Totals& own, Progress& progress) const {
    auto numbers = std::bit_cast<std::array<int, sizeof(Totals) / sizeof(int)>>(own);
    const std::vector<int> all =
        communicator->all_gather({numbers.begin(), numbers.end()}, progress);
    Totals totals;
    for (auto next = all.begin(); next != all.end(); next += numbers.size()) {
        std::copy_n(next, numbers.size(), numbers.begin());
        totals.include(std::bit_cast<Totals>(numbers));
    }
    return totals;
}

}  // namespace terracast::kernels::stencil
