#include "engine/catalogue/parse.hpp"

#include <cmath>
#include <limits>
#include <optional>

#include "engine/errors.hpp"
#include "engine/text.hpp"

namespace terracast::parse {

namespace {

struct NumbersInCrs {
    std::vector<double> numbers;
    std::string crs;
};

NumbersInCrs numbers_in_crs(std::string_view text, std::size_t count, std::string_view form) {
    const auto malformed = [&] { return InputError("must be {}, not '{:.120}'", form, text); };
    NumbersInCrs result;
    std::string_view numbers = trimmed(text);
    if (const std::size_t open = numbers.find('['); open != std::string_view::npos) {
        if (!numbers.ends_with(']')) throw malformed();
        result.crs = trimmed(numbers.substr(open + 1, numbers.size() - open - 2));
        numbers = numbers.substr(0, open);
    }
    for (const std::string_view item : split_list(numbers)) {
        const std::optional<double> value = to_number(item);
        if (!value) throw malformed();
        result.numbers.push_back(*value);
    }
    if (result.numbers.size() != count) throw malformed();
    return result;
}

}  // namespace

double number(std::string_view text) {
    if (const std::optional<double> value = to_number(text)) return *value;
    throw InputError("must be a number such as 1.5, not '{:.80}'", text);
}

int integer(std::string_view text) {
    const std::optional<double> value = to_number(text);
    if (!value || *value != std::trunc(*value) ||
        std::abs(*value) > std::numeric_limits<int>::max()) {
        throw InputError("must be a whole number, not '{:.80}'", text);
    }
    return static_cast<int>(*value);
}

bool flag(std::string_view text) {
    const std::string word = lower_case(trimmed(text));
    if (word == "true" || word == "1") return true;
    if (word == "false" || word == "0") return false;
    throw InputError("must be true or false, not '{:.80}'", text);
}

Point point(std::string_view text) {
    const auto [numbers, crs] = numbers_in_crs(text, 2, "x,y or 'x,y [CRS]'");
    return {{numbers[0], numbers[1]}, crs};
}

Extent extent(std::string_view text) {
    const auto [numbers, crs] =
        numbers_in_crs(text, 4, "xmin,xmax,ymin,ymax with an optional [CRS]");
    return {{numbers[0], numbers[1], numbers[2], numbers[3]}, crs};
}

std::vector<Point> points(std::string_view text) {
    const std::size_t open = std::min(text.find('['), text.size());
    std::vector<Point> found;
    for (const std::string_view item : split_list(text.substr(0, open), ';')) {
        found.push_back(point(fmt::format("{} {}", item, text.substr(open))));
    }
    return found;
}

Time time(std::string_view text) {
    if (const std::optional<Time> time = Time::parse(text)) return *time;
    throw InputError(
        "must be a date and time in the years 1 to 3000, written as in 2024-06-21T12:00+02:00, not "
        "'{:.80}'",
        text);
}

double utc_offset(std::string_view text) {
    if (const std::optional<double> seconds = parse_utc_offset(text)) {
        return *seconds / seconds_per_hour;
    }
    if (const std::optional<double> hours = to_number(text)) return *hours;
    throw InputError("must be hours such as 2, -3.5 or +05:45, not '{:.80}'", text);
}

std::vector<ValueRange> value_ranges(std::string_view text) {
    std::vector<ValueRange> ranges;
    for (const std::string_view item : split_list(text)) {
        const std::size_t colon = item.find(':');
        const double low = number(item.substr(0, colon));
        ranges.push_back(
            {low, colon == std::string_view::npos ? low : number(item.substr(colon + 1))});
    }
    return ranges;
}

}  // namespace terracast::parse
