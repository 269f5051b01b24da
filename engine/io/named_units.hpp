// Refuses inputs whose column name or band states a unit that would be misread.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace terracast::io {

/// Refuses a label such as "depth (ft)" on values that are read in metres or degrees. `source`
/// names their file, and `unit` is the expected unit.
void check_unit(const std::string& source, const std::string& label, std::string_view unit);

/// A regular expression for a unit in lower case, without spaces or marks, and its size.
using UnitFactors = std::vector<std::pair<std::string, double>>;

/// Returns the size of the unit that follows a column's name, as in "time (min)" or "q_cfs". `name`
/// is a regular expression too. Refuses any other unit, and then lists the `known` ones.
double unit_factor(const std::string& source, const std::string& label, const std::string& name,
                   const UnitFactors& units, std::string_view known);

/// Like unit_factor(), for a second or less.
double seconds_in(const std::string& source, const std::string& label, const std::string& name);

/// Refuses a label that states a density or thousands, where plain counts are expected.
void check_counts(const std::string& source, const std::string& label);

}  // namespace terracast::io
