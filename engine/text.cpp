#include "engine/text.hpp"

#include <array>
#include <charconv>
#include <locale>
#include <memory>
#include <ranges>

namespace terracast {

std::string_view trimmed(std::string_view text) {
    const auto is_plain = [](char letter) { return letter > ' ' && letter <= '~'; };
    if (text.empty() || (is_plain(text.front()) && is_plain(text.back()))) return text;
    // Text that was pasted from a page often ends in a no-break space.
    constexpr std::array<std::string_view, 5> spaces{" ", "\t", "\r", "\n", "\u00a0"};
    for (std::size_t before = 0; before != text.size();) {
        before = text.size();
        for (const std::string_view space : spaces) {
            if (text.starts_with(space)) text.remove_prefix(space.size());
            if (text.ends_with(space)) text.remove_suffix(space.size());
        }
    }
    return text;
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

std::string replaced(std::string text, std::string_view part, std::string_view by) {
    for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos; at += by.size()) {
        text.replace(at, part.size(), by);
    }
    return text;
}

std::vector<std::string_view> split_list(std::string_view text, char separator) {
    std::vector<std::string_view> items;
    for (const auto item : std::views::split(text, separator)) {
        items.push_back(trimmed({item.begin(), item.end()}));
    }
    return items;
}

}  // namespace terracast
