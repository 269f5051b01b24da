// The parameters that resolve ambiguities in input tables. They apply to every table of a run.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace terracast {

enum class DecimalMark : std::uint8_t { point, comma };

struct TableOptions {
    std::string encoding;                     ///< The encoding of text files. Empty is UTF-8.
    std::optional<DecimalMark> decimal_mark;  ///< Settles ambiguous numbers such as 1,250.
    std::string x_field;                      ///< The names of the columns of coordinates.
    std::string y_field;
};

}  // namespace terracast
