// A dataset's sidecar files, which share its name: .prj, .aux.xml, overviews, indexes and styles.
#pragma once

#include "engine/io/files/overwrite.hpp"

namespace terracast::io {

/// Lists the old dataset's sidecar files that the new one does not replace and would wrongly
/// inherit. Refuses if the new one would replace, or take its CRS from, another dataset's file.
std::vector<std::string> stale_sidecars(const StagedFile& file, const WriteRules& rules);

/// Where QGIS looks for a dataset's style.
std::string style_path_of(const std::string& dataset);

/// True if the dataset's .qml may be written. Warns and returns false if that file is the user's
/// own or another dataset's, or would restyle an input.
bool may_write_style(const std::string& dataset, const WriteRules& rules, const Warn& warn);

/// Returns `qml` with a comment that says which of the datasets of the same base name it is for.
std::string style_for(const std::string& dataset, std::string_view qml);

}  // namespace terracast::io
