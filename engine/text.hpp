// Small helpers for what users type. None depends on the locale.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace terracast {

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);

/// With a decimal point. NaN and infinity are numbers too.
std::optional<double> to_number(std::string_view text);

/// With every `part` replaced.
std::string replaced(std::string text, std::string_view part, std::string_view by);

/// The trimmed items between separators.
std::vector<std::string_view> split_list(std::string_view text, char separator = ',');

}  // namespace terracast
