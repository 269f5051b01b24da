// R3: one exact line for each target.
#pragma once

#include <vector>

#include "kernels/viewshed/viewshed.hpp"

namespace terracast::kernels {

/// What one pass over the targets finds.
enum class Question : std::uint8_t {
    verdict,          ///< Seen or hidden, which the first blocker answers.
    required_height,  ///< That, and by how much.
    source_height,    ///< The same line, solved for the observer's end.
};

inline std::vector<Question> exact_passes(ViewshedAlgorithm algorithm, const ViewshedGrids& grids) {
    std::vector<Question> passes;
    if (algorithm == ViewshedAlgorithm::r3) {
        passes.push_back(grids.required_height ? Question::required_height : Question::verdict);
    }
    if (grids.source_height) passes.push_back(Question::source_height);
    return passes;
}

}  // namespace terracast::kernels
