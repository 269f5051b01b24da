#include "engine/catalogue/run_checkpoint.hpp"

#include "engine/catalogue/provenance.hpp"

namespace terracast {

namespace {

/// Beside the first output.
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
        if (parameter.value.output != nullptr && beside.empty()) beside = value;
    }
    const std::string name = beside.filename().string();
    return beside.replace_filename(resume ? name + ".checkpoint" : ".terracast-parts-" + name);
}

}  // namespace

RunCheckpoint::RunCheckpoint(const Declaration& tool, const std::vector<std::string>& input_files,
                             Window whole, bool resume, bool leads)
    : Checkpoint(folder_for(tool, resume)),
      fingerprint_(fingerprint_of(tool, input_files)),
      whole_(whole),
      resume_(resume) {
    if (leads) claim();
    if (resume && leads) tiles_ = tiles_of(fingerprint_, whole);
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
    if (!tiles_) tiles_ = tiles_of(fingerprint_, whole_);
    if (tiles_) return;
    throw InputError(
        "The folder '{}' is missing. The outputs must be on a file system that all ranks share.",
        folder().string());
}

}  // namespace terracast
