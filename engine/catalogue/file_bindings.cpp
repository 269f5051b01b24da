// The bindings of inputs and outputs.
#include <fmt/ranges.h>

#include "engine/catalogue/bindings.hpp"
#include "engine/catalogue/parse.hpp"
#include "engine/text.hpp"

namespace terracast::bind {

namespace {

Binding output(Kind kind, Destination& member) {
    return {.kind = kind,
            .set =
                [&](const Argument& given) {
                    const auto* const output = std::get_if<Destination>(&given);
                    member = output != nullptr ? *output : Destination{.path = text_of(given)};
                },
            .get = [&] { return unless_empty(member.in_memory ? "(in memory)" : member.path); },
            .output = &member};
}

std::string to_text(const std::vector<Point>& points) {
    std::vector<std::string> items;
    items.reserve(points.size());
    for (const Point& point : points) {
        items.push_back(
            terracast::to_text(Point{point.at, &point == &points.back() ? point.crs : ""}));
    }
    return fmt::format("{}", fmt::join(items, ";"));
}

}  // namespace

Binding raster_input(RasterInput& member) {
    return {.kind = Kind::raster_input,
            .set =
                [&](const Argument& given) {
                    const auto* const input = std::get_if<RasterInput>(&given);
                    member = input != nullptr ? *input : RasterInput{.path = text_of(given)};
                },
            .get = [&] { return unless_empty(member.raster ? "(in memory)" : member.path); }};
}

Binding mask_input(RasterInput& member) {
    Binding binding = raster_input(member);
    binding.kind = Kind::mask_input;
    return binding;
}

Binding points_input(PointsInput& member) {
    return {.kind = Kind::points_input,
            .set =
                [&](const Argument& given) {
                    const std::string& text = text_of(given);
                    const bool is_list = !text.empty() && to_number(split_list(text).front());
                    member = is_list ? PointsInput{.points = parse::points(text)}
                                     : PointsInput{.path = text};
                },
            .get = [&] { return unless_empty(member.path + to_text(member.points)); }};
}

Binding table_input(std::string& source) {
    return {.kind = Kind::table_input,
            .set = [&](const Argument& given) { source = text_of(given); },
            .get = [&] { return unless_empty(source); }};
}

Binding raster_output(RasterOutput& member, std::string unit, std::string_view style) {
    Binding binding = output(Kind::raster_output, member);
    binding.unit = std::move(unit);
    binding.style = style;
    return binding;
}

Binding table_output(Destination& member) { return output(Kind::table_output, member); }

Binding plot_output(Destination& member) { return output(Kind::plot_output, member); }

}  // namespace terracast::bind
