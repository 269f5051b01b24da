// Refuses inputs whose column name or band states a unit that would be misread.
#pragma once

#include <string>
#include <string_view>

namespace terracast::io {

/// Refuses a label such as "depth (ft)" on values that are read in metres or degrees. `source`
/// names their file, and `unit` is the expected unit.
void check_unit(const std::string& source, const std::string& label, std::string_view unit);

/// Refuses a label that states a density or thousands, where plain counts are expected.
void check_counts(const std::string& source, const std::string& label);

}  // namespace terracast::io
