#include "engine/catalogue/bindings.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "engine/catalogue/parse.hpp"
#include "engine/geodesy/georeference.hpp"
#include "engine/text.hpp"

namespace terracast::bind {

namespace {

template <class Number>
Value value_of(const std::optional<Number>& number) {
    return number ? Value(static_cast<double>(*number)) : Value();
}

void check_within(Range range, double value, const std::string& unit) {
    if (value >= range.min && value <= range.max) return;
    throw InputError("must be from {} to {}{}{}, not {}", range.min, range.max,
                     unit.empty() ? "" : " ", unit, value);
}

template <class Member, class Parse>
Binding numeric(Kind kind, Member& member, const Parse& parse, const std::string& unit,
                Range range) {
    const auto get = [&member] { return value_of(std::optional(member)); };
    return {.kind = kind,
            .set = [&member, parse](const Argument& given) { member = parse(given); },
            .get = get,
            .check = [=] { check_within(range, std::get<double>(get()), unit); },
            .unit = unit,
            .range = range};
}

template <class Member>
Binding whole(Kind kind, Member& member, const std::string& unit, Range range) {
    const auto parse = [=](const Argument& given) {
        // Check the range first, so that a number too large for an int gets the range error too.
        const std::string text = text_of(given);
        if (const std::optional<double> value = to_number(text)) check_within(range, *value, unit);
        return parse::integer(text);
    };
    return numeric(kind, member, parse, unit, range);
}

template <class Member>
Binding band_in(Member& member, std::string raster) {
    Binding binding = whole(Kind::band, member, "", {1, 65535});
    binding.choices = {std::move(raster)};
    return binding;
}

template <class Shape, class Parse, class Check>
Binding structured(Kind kind, std::optional<Shape>& member, Parse parse, Check check) {
    return {.kind = kind,
            .set = [&member, parse](const Argument& given) { member = parse(given); },
            .get = [&member] { return member ? Value(to_text(*member)) : Value(); },
            .check =
                [&member, check] {
                    if (member) check(*member);
                }};
}

}  // namespace

Binding flag(bool& member) {
    return {.kind = Kind::flag,
            .set = [&](const Argument& given) { member = flag_of(given); },
            .get = [&] { return member; }};
}

Binding flag(std::optional<bool>& member) {
    return {.kind = Kind::flag,
            .set = [&](const Argument& given) { member = flag_of(given); },
            .get = [&] { return member ? Value(*member) : Value(); }};
}

Binding number(double& member, const std::string& unit, Range range) {
    return numeric(Kind::number, member, number_of, unit, range);
}

Binding number(std::optional<double>& member, const std::string& unit, Range range) {
    return numeric(Kind::number, member, number_of, unit, range);
}

Binding distance(double& member, Range range) {
    return numeric(Kind::distance, member, number_of, "m", range);
}

Binding distance(std::optional<double>& member, Range range) {
    return numeric(Kind::distance, member, number_of, "m", range);
}

Binding integer(int& member, const std::string& unit, Range range) {
    return whole(Kind::integer, member, unit, range);
}

Binding integer(std::optional<int>& member, const std::string& unit, Range range) {
    return whole(Kind::integer, member, unit, range);
}

Binding band(int& member, std::string raster) { return band_in(member, std::move(raster)); }

Binding band(std::optional<int>& member, std::string raster) {
    return band_in(member, std::move(raster));
}

Binding text(std::string& member, std::vector<std::string> suggestions) {
    return {.set = [&](const Argument& given) { member = trimmed(text_of(given)); },
            .get = [&] { return unless_empty(member); },
            .choices = std::move(suggestions)};
}

Binding code(std::string& member) {
    // It is not trimmed, so that a message's line and column are those that the user sees.
    return {.kind = Kind::code,
            .set = [&](const Argument& given) { member = text_of(given); },
            .get = [&] { return trimmed(member).empty() ? Value() : Value(member); }};
}

Binding text_list(std::vector<std::string>& member) {
    return {.kind = Kind::list,
            .set =
                [&](const Argument& given) {
                    member = items_of(given);
                    std::erase(member, "");
                },
            .get = [&] { return unless_empty(fmt::format("{}", fmt::join(member, ","))); }};
}

Binding numbers(std::vector<double>& member, Range range) {
    return {.kind = Kind::list,
            .set = [&](const Argument& given) { member = numbers_of(given); },
            .get = [&] { return unless_empty(fmt::format("{}", fmt::join(member, ","))); },
            .check =
                [&member, range] {
                    for (const double value : member) check_within(range, value, "");
                }};
}

Binding value_ranges(std::vector<ValueRange>& member) {
    return {.kind = Kind::list,
            .set =
                [&](const Argument& given) {
                    std::ranges::copy(ranges_of(given), std::back_inserter(member));
                    std::erase_if(member, [](ValueRange range) {
                        return std::isnan(range.low) && std::isnan(range.high);  // Nodata anyway.
                    });
                },
            .get =
                [&] {
                    std::vector<std::string> items;
                    items.reserve(member.size());
                    for (const auto [low, high] : member) {
                        items.push_back(low == high ? fmt::format("{}", low)
                                                    : fmt::format("{}:{}", low, high));
                    }
                    return unless_empty(fmt::format("{}", fmt::join(items, ",")));
                },
            .check =
                [&] {
                    for (const auto [low, high] : member) {
                        if (!(low <= high)) {
                            throw InputError("has the empty range {}:{}", low, high);
                        }
                    }
                }};
}

Binding point(std::optional<Point>& member) {
    return structured(Kind::point, member, point_of, [](const Point& point) {
        if (std::isfinite(point.at.x) && std::isfinite(point.at.y)) return;
        throw InputError("must have finite coordinates, not {:.120}", to_text(point));
    });
}

Binding extent(std::optional<Extent>& member) {
    return structured(Kind::extent, member, extent_of, [](const Extent& extent) {
        const double width = extent.bounds.x_max - extent.bounds.x_min;
        const double height = extent.bounds.y_max - extent.bounds.y_min;
        if (width > 0 && height > 0 && std::isfinite(width * height)) return;
        throw InputError(
            "must be xmin,xmax,ymin,ymax, finite and with each min below its max, not {:.160}",
            to_text(extent));
    });
}

Binding crs(std::string& member) {
    Binding binding = text(member, {});
    binding.kind = Kind::crs;
    return binding;
}

Binding time(std::optional<Time>& member) {
    const auto time_of = [](const Argument& given) { return parse::time(text_of(given)); };
    return structured(Kind::time, member, time_of, [](const Time& time) {
        if (!std::isfinite(time.clock + time.offset.value_or(0))) {
            throw InputError("must be finite");
        }
        parse::time(to_text(time));
    });
}

Binding utc_offset(std::optional<double>& hours) {
    const auto hours_of = [](const Argument& given) {
        return std::holds_alternative<double>(given) ? number_of(given)
                                                     : parse::utc_offset(text_of(given));
    };
    Binding binding = numeric(Kind::number, hours, hours_of, "hours", {-12, 14});
    binding.check = [&hours, within_range = binding.check] {
        within_range();
        if (std::fmod(hours.value_or(0), 0.25) == 0) return;
        throw InputError("must be whole quarters of an hour, such as 5.5 for +05:30, not {}",
                         hours.value_or(0));
    };
    return binding;
}

Binding choice(std::vector<std::string> names, std::function<void(std::size_t)> set,
               std::function<std::optional<std::size_t>()> get) {
    return {.kind = Kind::choice,
            .set =
                [names, set = std::move(set)](const Argument& given) {
                    const auto found =
                        std::ranges::find(names, lower_case(trimmed(text_of(given))));
                    if (found == names.end()) {
                        throw InputError("must be one of {}, not '{:.80}'", fmt::join(names, ", "),
                                         text_of(given));
                    }
                    set(static_cast<std::size_t>(found - names.begin()));
                },
            .get =
                [names, get = std::move(get)] {
                    const std::optional<std::size_t> index = get();
                    return index ? Value(names.at(*index)) : Value();
                },
            .choices = std::move(names)};
}

}  // namespace terracast::bind
