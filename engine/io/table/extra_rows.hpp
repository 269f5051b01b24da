// Removes the rows below a header that are plainly not data: units, totals and footnotes.
#pragma once

#include "engine/io/table/input_table.hpp"

namespace terracast::io {

/// Moves a row of units into the header, as in "height (m)", where the checks of units see it.
/// Drops totals and footnotes at the end, and names them in a warning.
void remove_extra_rows(InputTable& table, const Warn& warn);

}  // namespace terracast::io
