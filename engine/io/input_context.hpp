#pragma once

#include <algorithm>
#include <iterator>
#include <string>
#include <vector>

#include "engine/errors.hpp"
#include "engine/io/table/table_options.hpp"
#include "kernels/core/progress.hpp"

namespace terracast::io {

/// What reading an input needs from its run.
struct InputContext {
    const TableOptions& options;
    Warn warn;
    Progress& progress;
    std::vector<std::string>* files = nullptr;  ///< The run's list of the files that it reads.

    /// Records files as inputs, so that no output replaces them and a checkpoint notices if they
    /// change.
    void note_files(const std::vector<std::string>& more) const {
        if (files != nullptr) std::ranges::copy(more, std::back_inserter(*files));
    }
};

}  // namespace terracast::io
