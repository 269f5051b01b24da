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

/// Parses a number written with a decimal point. Accepts NaN and infinity too.
std::optional<double> to_number(std::string_view text);

/// Returns `text` with every occurrence of `part` replaced by `by`.
std::string replaced(std::string text, std::string_view part, std::string_view by);

/// The trimmed items between separators.
std::vector<std::string_view> split_list(std::string_view text, char separator = ',');

}  // namespace terracast
