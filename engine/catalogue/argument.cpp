#include "engine/catalogue/argument.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "engine/catalogue/parse.hpp"
#include "engine/errors.hpp"
#include "engine/text.hpp"

namespace terracast {

namespace {

std::string spelled(const NumberList& list) {
    const std::size_t columns = list.columns > 0 ? list.columns : list.values.size();
    std::string text;
    for (std::span rest(list.values); !rest.empty();
         rest = rest.subspan(std::min(columns, rest.size()))) {
        text += fmt::format("{}{}", text.empty() ? "" : ";",
                            fmt::join(rest.first(std::min(columns, rest.size())), ","));
    }
    return list.crs.empty() ? text : fmt::format("{} [{}]", text, list.crs);
}

/// Returns the argument if it is a plain list of `count` numbers, and otherwise null.
const NumberList* list_of(const Argument& argument, std::size_t count) {
    const auto* const list = std::get_if<NumberList>(&argument);
    return list != nullptr && list->columns == 0 && list->values.size() == count ? list : nullptr;
}

}  // namespace

std::string text_of(const Argument& argument) {
    return std::visit(
        []<class T>(const T& value) -> std::string {
            if constexpr (std::is_same_v<T, RasterInput> || std::is_same_v<T, Destination> ||
                          std::is_same_v<T, std::vector<RasterInput>>) {
                throw InputError("cannot be a raster");
            } else if constexpr (std::is_same_v<T, NumberList>) {
                return spelled(value);
            } else if constexpr (std::is_same_v<T, std::vector<std::string>>) {
                return fmt::format("{}", fmt::join(value, ","));
            } else {
                return fmt::format("{}", value);
            }
        },
        argument);
}

bool flag_of(const Argument& argument) {
    const auto* const flag = std::get_if<bool>(&argument);
    return flag != nullptr ? *flag : parse::flag(text_of(argument));
}

double number_of(const Argument& argument) {
    const auto* const number = std::get_if<double>(&argument);
    return number != nullptr ? *number : parse::number(text_of(argument));
}

std::vector<std::string> items_of(const Argument& argument) {
    if (const auto* const items = std::get_if<std::vector<std::string>>(&argument)) return *items;
    const std::string text = text_of(argument);
    const std::vector<std::string_view> items = split_list(text);
    return {items.begin(), items.end()};
}

std::vector<double> numbers_of(const Argument& argument) {
    const auto* const list = std::get_if<NumberList>(&argument);
    if (list != nullptr && list->columns == 0 && list->crs.empty()) return list->values;
    std::vector<double> numbers;
    std::ranges::transform(items_of(argument), std::back_inserter(numbers), parse::number);
    return numbers;
}

std::vector<ValueRange> ranges_of(const Argument& argument) {
    const auto* const table = std::get_if<NumberList>(&argument);
    if (table == nullptr || table->columns != 2) return parse::value_ranges(text_of(argument));
    std::vector<ValueRange> ranges(table->values.size() / 2);
    for (auto next = table->values.begin(); ValueRange& range : ranges) range = {*next++, *next++};
    return ranges;
}

Point point_of(const Argument& argument) {
    const NumberList* const list = list_of(argument, 2);
    return list != nullptr ? Point{{list->values[0], list->values[1]}, list->crs}
                           : parse::point(text_of(argument));
}

std::vector<Point> points_of(const Argument& argument) {
    const auto* const table = std::get_if<NumberList>(&argument);
    if (table == nullptr || table->columns != 2) return parse::points(text_of(argument));
    std::vector<Point> points(table->values.size() / 2);
    for (auto next = table->values.begin(); Point& point : points) {
        point = {{*next++, *next++}, table->crs};
    }
    return points;
}

Extent extent_of(const Argument& argument) {
    const NumberList* const list = list_of(argument, 4);
    if (list == nullptr) return parse::extent(text_of(argument));
    return {{list->values[0], list->values[1], list->values[2], list->values[3]}, list->crs};
}

}  // namespace terracast
