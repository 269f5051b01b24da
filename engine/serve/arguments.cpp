#include "engine/serve/arguments.hpp"

#include <limits>

namespace terracast::serve {

namespace {

RasterInput raster_of(const Json& value) {
    RasterInput input{.path = value.at("raster"),
                      .crs = value.value("crs", ""),
                      .use_nodata_tag = value.value("use_nodata_tag", true)};
    constexpr double infinity = std::numeric_limits<double>::infinity();
    const auto end_of = [](const Json& end, double open) {
        return end.is_null() ? open : end.get<double>();
    };
    for (const Json& range : value.value("nodata", Json::array())) {
        input.nodata.push_back({end_of(range.at(0), -infinity), end_of(range.at(1), infinity)});
    }
    return input;
}

NumberList number_list_of(const Json& value) {
    NumberList list{value.at("numbers"), value.value("columns", 0U), value.value("crs", "")};
    if (list.columns > 0 && list.values.size() % list.columns != 0) {
        throw InputError("{} numbers make no rows of {}.", list.values.size(), list.columns);
    }
    return list;
}

Argument argument_of(const Json& value) {
    if (value.is_boolean()) return value.get<bool>();
    if (value.is_number()) return value.get<double>();
    if (value.is_array() && !value.empty() && value.front().is_object()) {
        return values_of(value, raster_of);
    }
    if (value.is_array()) return value.get<std::vector<std::string>>();
    if (value.contains("raster")) return raster_of(value);
    if (value.contains("numbers")) return number_list_of(value);
    if (value.contains("in_memory")) return Destination{.in_memory = true};
    return value.get<std::string>();
}

}  // namespace

Arguments arguments_of(const Json& object) {
    Arguments arguments;
    for (const auto& [key, value] : object.items()) {
        try {
            if (!value.is_null()) arguments[key] = argument_of(value);
        } catch (const Json::exception& error) {
            throw InputError("`{}` has a form that no parameter takes: {}", key, error.what());
        }
    }
    return arguments;
}

}  // namespace terracast::serve
