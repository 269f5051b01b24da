// A run's fingerprint: what its results depend on. It tells whether a checkpoint belongs
// to the run.
#pragma once

#include "engine/catalogue/tool.hpp"
#include "engine/execution/checkpoint/checkpoint.hpp"

namespace terracast {

struct RunIdentity {
    const Declaration& tool;
    std::vector<std::string> input_files;
    Fingerprint defaults;       ///< The items of the parameters that have a default.
    bool is_corrected = false;  ///< Whether release 0.1.0 gave other results for this job.
};

/// Returns an item for each parameter that is set, except those that do not affect results, such as
/// `device`. Outputs are recorded without their names.
Fingerprint parameter_items(const Declaration& tool, const std::vector<std::string>& input_files);

/// Returns the parameter items, the tool's name and the state of each input file.
Fingerprint fingerprint_of(const RunIdentity& run);

/// Rewrites what release 0.1.0 stored at the time `written`, as this one would have. Returns
/// false if that release's parts are wrong for these inputs.
bool migrate_from_v2(Fingerprint& stored, std::filesystem::file_time_type written,
                     const RunIdentity& run, Progress& progress);

}  // namespace terracast
