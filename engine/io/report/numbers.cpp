#include "engine/io/report/numbers.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "engine/text.hpp"

namespace terracast::io {

namespace {

std::string superscript(int number) {
    constexpr std::array digits{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    std::string text;
    for (const char letter : std::to_string(number)) {
        text += letter == '-' ? "⁻" : digits.at(letter - '0');
    }
    return text;
}

}  // namespace

std::string rounded(double value, int digits) {
    if (!std::isfinite(value)) return {};
    if (value == 0) return "0";
    const std::string sign = value < 0 ? "−" : "";
    const std::string scientific = fmt::format("{:.{}e}", std::abs(value), digits - 1);
    const double size = to_number(scientific).value_or(0);
    const std::size_t e = scientific.find('e');
    const int exponent = std::stoi(scientific.substr(e + 1));
    if (size >= 1000) {
        return sign + fmt::format("{}", fmt::group_digits(std::llround(size)));
    }
    if (exponent >= -3) return sign + fmt::format("{}", size);
    const double mantissa = to_number(scientific.substr(0, e)).value_or(0);
    return sign + (mantissa == 1 ? "" : fmt::format("{} × ", mantissa)) + "10" +
           superscript(exponent);
}

std::string rounded_count(double count) { return rounded(std::round(count)); }

std::string with_sign(const std::string& text) {
    return text.empty() || text == "0" || text.starts_with("−") ? text : "+" + text;
}

}  // namespace terracast::io
