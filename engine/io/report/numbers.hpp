// Numbers as a report prints them.
#pragma once

#include <string>

namespace terracast::io {

/// Rounds to significant digits: "2,250,000", "0.371" or "1.3 × 10⁻⁵". NaN gives an empty string.
std::string rounded(double value, int digits = 3);

/// Rounds a count, such as of people, to a whole number of at most three significant digits.
std::string rounded_count(double count);

/// Puts a plus before the text of a value that is above 0.
std::string with_sign(const std::string& text);

}  // namespace terracast::io
