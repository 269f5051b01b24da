#include "engine/execution/run_checkpoint.hpp"

#include "engine/io/files/paths.hpp"

namespace terracast {

namespace {

/// Returns the checkpoint's folder, which lies beside the first output.
std::filesystem::path folder_for(const Declaration& tool, bool resume) {
    std::filesystem::path beside;
    for (const Parameter& parameter : tool.parameters) {
        const std::string value = to_text(parameter.value.get());
        if (value == in_memory_text ||
            (parameter.value.output != nullptr && value.starts_with("/vsi"))) {
            throw InputError(
                "A checkpoint needs files on a disk, and `{}` is none. Give it a path{}.",
                parameter.key, resume ? ", or switch `resume` off" : "");
        }
        if (parameter.value.output != nullptr && beside.empty()) beside = io::file_of_layer(value);
    }
    const std::string name = beside.filename().string();
    return beside.replace_filename(resume ? name + ".checkpoint" : ".terracast-parts-" + name);
}

}  // namespace

RunCheckpoint::RunCheckpoint(const RunIdentity& run, Window whole, bool resume, bool is_root,
                             const Warn& warn, Progress& progress)
    : Checkpoint(folder_for(run.tool, resume)),
      fingerprint_(fingerprint_of(run)),
      migrate_([run, &progress](Fingerprint& stored, std::filesystem::file_time_type written) {
          return migrate(stored, written, run, progress);
      }),
      whole_(whole),
      resume_(resume) {
    if (is_root) claim();
    if (!resume || !is_root) return;
    tiles_ = tiles_of(fingerprint_, whole, migrate_);
    if (tiles_ || !is_begun()) return;
    warn(fmt::format(
        "The checkpoint '{}' is from a release whose results for this job have since been "
        "corrected, so its parts are computed again.",
        folder().string()));
}

RunCheckpoint::~RunCheckpoint() {
    if (!resume_) remove();
}

void RunCheckpoint::begin_unless_begun(Tiling tiles) {
    if (tiles_) return;
    begin(fingerprint_, tiles);
    tiles_ = tiles;
}

void RunCheckpoint::join() {
    if (!tiles_) tiles_ = tiles_of(fingerprint_, whole_, migrate_);
    if (tiles_) return;
    throw InputError(
        "The folder '{}' is missing. The outputs must be on a file system that all ranks share.",
        folder().string());
}

}  // namespace terracast
