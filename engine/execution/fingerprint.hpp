// What a run's results depend on, by which a checkpoint is known to be its own.
#pragma once

#include "engine/catalogue/tool.hpp"
#include "engine/execution/checkpoint.hpp"

namespace terracast {

struct RunIdentity {
    const Declaration& tool;
    std::vector<std::string> input_files;
    Fingerprint defaults;       ///< The items of the parameters that have a default.
    bool is_corrected = false;  ///< Whether release 0.1.0 gave other results for it.
};

/// The parameters that have a value, but for those of the machine and the outputs' names.
Fingerprint parameter_items(const Declaration& tool, const std::vector<std::string>& input_files);

/// Those, the tool, and the state of each file.
Fingerprint fingerprint_of(const RunIdentity& run);

/// Rewrites what an earlier release stored at the time `written`, as this one would have. Returns
/// false if that release's parts are wrong for these inputs.
bool migrate(Fingerprint& stored, std::filesystem::file_time_type written, const RunIdentity& run,
             Progress& progress);

}  // namespace terracast
