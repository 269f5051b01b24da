// What an output may replace. docs/inputs.md has the rules.
#pragma once

#include <string>
#include <vector>

#include "engine/io/files/staged_file.hpp"

namespace terracast::io {

struct WriteRules {
    bool overwrite = false;
    std::vector<std::string> inputs;  ///< Input files and layers, which must not be replaced.

    bool is_input(const std::string& path) const;
};

/// An output that goes to a file.
struct OutputFile {
    std::string parameter;  ///< The parameter's name, for messages.
    std::string path;
    std::string tool;
    /// True for a vector layer or a table. Only these can join a GeoPackage's other layers.
    bool is_layer = false;
    /// The layer in "file.gpkg|layername=roofs". If empty, the tool names the layer.
    std::string named_layer;

    InputError refusal(std::string_view why) const;
};

/// Refuses an output that may not or cannot be written. Called before the computation starts.
void check_writable(const OutputFile& output, const WriteRules& rules);

enum class Placement : std::uint8_t { as_file, into_geopackage };

/// Refuses an output if writing it now would lose data. Files can change during a run, so the
/// answer holds only just before the output is moved into place.
Placement check_replaceable(const OutputFile& output, const WriteRules& rules);

/// Marks a workbook as written by Terracast, with a comment at the end of its ZIP file, since it
/// has no metadata. Spreadsheet programs drop the comment when they save.
void mark_workbook(const std::string& path);

}  // namespace terracast::io
