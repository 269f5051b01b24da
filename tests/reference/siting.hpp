// Greedy siting with no shortcut: every candidate is weighed afresh for every pick.
#pragma once

#include <cstddef>
#include <vector>

namespace terracast::reference {

/// `seen[candidate][cell]`. Gives the picks in order, until none adds anything.
inline std::vector<std::size_t> greedy_picks(const std::vector<std::vector<bool>>& seen,
                                             std::vector<double> worth) {
    for (std::vector<std::size_t> picks;;) {
        std::size_t best = 0;
        double most = 0;
        for (std::size_t candidate = 0; candidate < seen.size(); ++candidate) {
            double gain = 0;
            for (std::size_t cell = 0; cell < worth.size(); ++cell) {
                gain += seen[candidate][cell] ? worth[cell] : 0;
            }
            if (gain > most) {
                most = gain;
                best = candidate;
            }
        }
        if (most == 0) return picks;
        picks.push_back(best);
        for (std::size_t cell = 0; cell < worth.size(); ++cell) {
            if (seen[best][cell]) worth[cell] = 0;
        }
    }
}

}  // namespace terracast::reference
