// The bindings of inputs and outputs.
#include "engine/catalogue/bindings.hpp"
#include "engine/io/files/paths.hpp"
#include "engine/secrets.hpp"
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
            .get = [&] { return unless_empty(member.in_memory ? in_memory_text : member.path); },
            .output = &member};
}

std::string to_text(const std::vector<Point>& points) {
    std::string text;
    for (const Point& point : points) {
        const bool is_last = &point == &points.back();
        text +=
            terracast::to_text(Point{point.at, is_last ? point.crs : ""}) + (is_last ? "" : ";");
    }
    return text;
}

}  // namespace

Binding raster_input(RasterInput& member) {
    return {.kind = Kind::raster_input,
            .set =
                [&](const Argument& given) {
                    const auto* const input = std::get_if<RasterInput>(&given);
                    member = input != nullptr ? *input : RasterInput{.path = text_of(given)};
                },
            .get = [&] { return unless_empty(member.raster ? in_memory_text : member.path); }};
}

Binding rasters_input(std::vector<RasterInput>& member) {
    return {.kind = Kind::rasters_input,
            .set =
                [&](const Argument& given) {
                    if (const auto* const all = std::get_if<std::vector<RasterInput>>(&given)) {
                        member = *all;
                    } else if (const auto* const one = std::get_if<RasterInput>(&given)) {
                        member = {*one};
                    } else {
                        std::vector<std::string> paths;
                        tables_input(paths).set(given);
                        member = values_of(
                            paths, [](const std::string& path) { return RasterInput{path}; });
                    }
                },
            .get =
                [&] {
                    std::vector<std::string> paths = values_of(member, [](const RasterInput& each) {
                        return each.raster ? in_memory_text : source_without_secrets(each.path);
                    });
                    return text_list(paths).get();
                }};
}

Binding or_raster(Binding number, RasterInput& member) {
    number.set = [set_number = number.set,
                  set_raster = raster_input(member).set](const Argument& given) {
        // Typed text is a number if it looks like one or names no file, and otherwise a path.
        const auto* const text = std::get_if<std::string>(&given);
        const auto is_mere_word = [](const std::string& word) {
            return word.find_first_of("./\\:") == std::string::npos && !io::exists(word);
        };
        const bool is_number =
            text != nullptr ? to_number(*text) || is_mere_word(*text) ||
                                  text->find_first_not_of("0123456789+-.,eE% ") == std::string::npos
                            : !std::holds_alternative<RasterInput>(given);
        (is_number ? set_number : set_raster)(given);
    };
    return number;
}

Binding raster_for(std::string_view number, RasterInput& member) {
    Binding binding = raster_input(member);
    binding.set = [&member, number, set = binding.set](const Argument& given) {
        if (member) throw InputError("is given, so `{}` must be a number", number);
        set(given);
    };
    return binding;
}

Binding mask_input(RasterInput& member, std::vector<std::string> geometries) {
    Binding binding = raster_input(member);
    binding.kind = Kind::mask_input;
    binding.choices = std::move(geometries);
    return binding;
}

Binding points_input(PointsInput& member, std::vector<std::string> geometries) {
    return {.kind = Kind::points_input,
            .set =
                [&](const Argument& given) {
                    // Typed text is a list of points if it starts with a number, and otherwise a
                    // path.
                    const auto* const text = std::get_if<std::string>(&given);
                    const bool is_list =
                        text != nullptr ? !text->empty() && to_number(split_list(*text).front())
                                        : std::holds_alternative<NumberList>(given);
                    member = is_list ? PointsInput{.points = points_of(given)}
                                     : PointsInput{.path = text_of(given)};
                },
            .get = [&] { return unless_empty(member.path + to_text(member.points)); },
            .check =
                [&] {
                    const auto& points = member.points;
                    if (std::ranges::adjacent_find(points, std::not_equal_to(), &Point::crs) !=
                        points.end()) {
                        throw InputError("must have all its points in one CRS");
                    }
                },
            .choices = std::move(geometries)};
}

Binding field(std::string& member, std::string layer) {
    Binding binding = text(member, {std::move(layer)});
    binding.kind = Kind::field;
    return binding;
}

Binding table_input(std::string& source) {
    return {.kind = Kind::table_input,
            .set = [&](const Argument& given) { source = text_of(given); },
            .get = [&] { return unless_empty(source); }};
}

Binding layer_input(std::string& source, std::vector<std::string> geometries) {
    Binding binding = table_input(source);
    binding.kind = Kind::layer_input;
    binding.choices = std::move(geometries);
    return binding;
}

Binding tables_input(std::vector<std::string>& sources) {
    Binding binding = text_list(sources);
    binding.kind = Kind::tables_input;
    binding.set = [&](const Argument& given) {
        // Typed text is one name, though it has a comma, if there is such a file.
        const auto* const text = std::get_if<std::string>(&given);
        sources = text != nullptr && io::exists(io::file_of_layer(*text)) ? std::vector{*text}
                                                                          : items_of(given);
        std::erase(sources, "");
    };
    return binding;
}

Binding models_input(std::vector<std::string>& sources, std::vector<std::string> built_in) {
    Binding binding = tables_input(sources);
    binding.kind = Kind::models_input;
    binding.choices = std::move(built_in);
    return binding;
}

Binding file_input(std::string& source, std::string extension) {
    Binding binding = table_input(source);
    binding.kind = Kind::file_input;
    binding.get = [&] { return unless_empty(source.starts_with('<') ? in_memory_text : source); };
    binding.choices = {std::move(extension)};
    return binding;
}

Binding raster_output(RasterOutput& member, std::string unit, std::string_view style) {
    Binding binding = output(Kind::raster_output, member);
    binding.unit = std::move(unit);
    binding.style = style;
    return binding;
}

Binding table_output(Destination& member) { return output(Kind::table_output, member); }

Binding layer_output(Destination& member, Geometry geometry, std::string_view style) {
    Binding binding = output(Kind::layer_output, member);
    binding.choices = {std::string(name_of(geometry))};
    binding.style = style;
    return binding;
}

Binding plot_output(Destination& member) { return output(Kind::plot_output, member); }

Binding page_output(Destination& member) { return output(Kind::page_output, member); }

Binding model_output(Destination& member, std::string extension) {
    Binding binding = output(Kind::model_output, member);
    binding.choices = {std::move(extension)};
    return binding;
}

}  // namespace terracast::bind
