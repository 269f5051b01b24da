// What an output may replace. docs/inputs.md has the rules.
#pragma once

#include <string>
#include <vector>

#include "engine/io/files/staged_file.hpp"

namespace terracast::io {

struct WriteRules {
    bool overwrite = false;
    std::vector<std::string> inputs;  ///< Files, and layers in them, that must survive.

    bool is_input(const std::string& path) const;
};

/// An output that goes to a file.
struct OutputFile {
    std::string parameter;  ///< For messages.
    std::string path;
    std::string tool;
    bool is_layer = false;    ///< Or a table. Only those can join a GeoPackage's other layers.
    std::string named_layer;  ///< As in "file.gpkg|layername=roofs". Otherwise the tool names it.

    InputError refusal(std::string_view why) const;
};

/// Refuses an output that may not or cannot be written, before the work.
void check_writable(const OutputFile& output, const WriteRules& rules);

enum class Placement : std::uint8_t { as_file, into_geopackage };

/// Refuses if writing it now would lose anything. The work takes time, so this holds only just
/// before the move.
Placement check_replaceable(const OutputFile& output, const WriteRules& rules);

/// A workbook has no metadata, so a comment at the end of its ZIP file says that it is ours.
/// Spreadsheet programs drop it when they save.
void mark_workbook(const std::string& path);

}  // namespace terracast::io
