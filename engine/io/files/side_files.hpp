// The files beside a dataset that share its name: .prj, .aux.xml, overviews, indexes and styles.
#pragma once

#include "engine/io/files/overwrite.hpp"

namespace terracast::io {

/// The older dataset's side files that the new one does not replace, and that would be taken for
/// its own. Refuses if the new one would replace, or inherit the CRS of, a file of another dataset.
std::vector<std::string> stale_side_files(const StagedFile& file, const WriteRules& rules);

/// Where QGIS looks for a dataset's style.
std::string style_path_of(const std::string& dataset);

/// Whether that .qml may be written. If it is a user's own or another dataset's, or would restyle
/// an input, a warning says so.
bool may_write_style(const std::string& dataset, const WriteRules& rules, const Warn& warn);

/// Adds a comment that says which of the datasets of one name the style is for.
std::string style_for(const std::string& dataset, std::string_view qml);

}  // namespace terracast::io
