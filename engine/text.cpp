#include "engine/text.hpp"

#include <charconv>
#include <locale>
#include <memory>
#include <ranges>

namespace terracast {

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view space = " \t\r\n";
    const std::size_t first = text.find_first_not_of(space);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(space) + 1 - first);
}

std::string lower_case(std::string_view text) {
    std::string result(text);
    for (char& letter : result) letter = std::tolower(letter, std::locale::classic());
    return result;
}

std::string upper_case(std::string_view text) {
    std::string result(text);
    for (char& letter : result) letter = std::toupper(letter, std::locale::classic());
    return result;
}

std::optional<double> to_number(std::string_view text) {
    text = trimmed(text);
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    double value = 0;
    const char* const end = std::to_address(text.end());
    const auto result = std::from_chars(std::to_address(text.begin()), end, value);
    if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
    return value;
}

std::vector<std::string_view> split_list(std::string_view text, char separator) {
    std::vector<std::string_view> items;
    for (const auto item : std::views::split(text, separator)) {
        items.push_back(trimmed({item.begin(), item.end()}));
    }
    return items;
}

}  // namespace terracast
