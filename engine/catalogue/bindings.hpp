// Binds each kind of parameter to a member. The member's initial value is the default, and the
// member must outlive the binding.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/calendar.hpp"
#include "engine/catalogue/parameter.hpp"
#include "engine/io/table/table.hpp"
#include "engine/io/vector/points.hpp"

namespace terracast::bind {

Binding flag(bool& member);
Binding flag(std::optional<bool>& member);
Binding number(double& member, const std::string& unit, Range range);
Binding number(std::optional<double>& member, const std::string& unit, Range range);
Binding distance(double& member, Range range);
Binding distance(std::optional<double>& member, Range range);
Binding integer(int& member, const std::string& unit, Range range);
Binding integer(std::optional<int>& member, const std::string& unit, Range range);
/// A band of the raster whose key is `raster`.
Binding band(int& member, std::string raster);
Binding band(std::optional<int>& member, std::string raster);
Binding text(std::string& member, std::vector<std::string> suggestions);
Binding code(std::string& member);
Binding text_list(std::vector<std::string>& member);
Binding numbers(std::vector<double>& member, Range range);
Binding value_ranges(std::vector<ValueRange>& member);
Binding point(std::optional<Point>& member);
Binding extent(std::optional<Extent>& member);
Binding crs(std::string& member);
Binding time(std::optional<Time>& member);
Binding utc_offset(std::optional<double>& hours);
Binding mask_input(RasterInput& member, std::vector<std::string> geometries = {"polygon"});
/// `geometries` are among "point", "line", "polygon" and "table".
Binding layer_input(std::string& source, std::vector<std::string> geometries);
Binding points_input(PointsInput& member, std::vector<std::string> geometries = {"point"});
/// The name of a field in the input whose key is `layer`.
Binding field(std::string& member, std::string layer);
Binding table_input(std::string& source);
Binding tables_input(std::vector<std::string>& sources);
Binding models_input(std::vector<std::string>& sources, std::vector<std::string> built_in);
Binding file_input(std::string& source, std::string extension);
Binding raster_input(RasterInput& member);
Binding rasters_input(std::vector<RasterInput>& member);
/// Lets a numeric parameter also accept a raster, which is stored in `member`. The raster has a
/// parameter of its own too (see raster_for()), since QGIS needs a field for each.
Binding or_raster(Binding number, RasterInput& member);
/// Binds the raster parameter that goes with or_raster(). Its key must sort after `number`, the key
/// of the numeric parameter.
Binding raster_for(std::string_view number, RasterInput& member);
Binding raster_output(RasterOutput& member, std::string unit, std::string_view style);
Binding table_output(Destination& member);
Binding layer_output(Destination& member, Geometry geometry, std::string_view style);
Binding plot_output(Destination& member);
Binding page_output(Destination& member);
Binding model_output(Destination& member, std::string extension);

/// `names` spells an enumeration's values in their order.
Binding choice(std::vector<std::string> names, std::function<void(std::size_t)> set,
               std::function<std::optional<std::size_t>()> get);

template <class Enum>
Binding choice(Enum& member, std::vector<std::string> names) {
    return choice(
        std::move(names), [&](std::size_t index) { member = static_cast<Enum>(index); },
        [&] { return static_cast<std::size_t>(member); });
}

template <class Enum>
Binding choice(std::optional<Enum>& member, std::vector<std::string> names) {
    return choice(
        std::move(names), [&](std::size_t index) { member = static_cast<Enum>(index); },
        [&] { return member ? std::optional(static_cast<std::size_t>(*member)) : std::nullopt; });
}

/// Several of an enumeration's values, in the order given.
template <class Enum>
Binding choices(std::vector<Enum>& member, const std::vector<std::string>& names) {
    return {.kind = Kind::list,
            .set =
                [&member, names](const Argument& given) {
                    member.clear();
                    for (const std::string& item : items_of(given)) {
                        choice(member.emplace_back(), names).set(item);
                    }
                },
            .get =
                [&member, names] {
                    std::string text;
                    for (const Enum each : member) {
                        text +=
                            (text.empty() ? "" : ",") + names.at(static_cast<std::size_t>(each));
                    }
                    return unless_empty(text);
                },
            .choices = names};
}

}  // namespace terracast::bind
