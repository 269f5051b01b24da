// Units that a column's name or a band states, and that would be misread.
#pragma once

#include <string>
#include <string_view>

namespace terracast::io {

/// Refuses a label such as "depth (ft)" of values that are read in metres or degrees. `source`
/// names their file, and `unit` is the one that is wanted.
void check_unit(const std::string& source, const std::string& label, std::string_view unit);

/// Refuses a label of a density, or of thousands.
void check_counts(const std::string& source, const std::string& label);

}  // namespace terracast::io
