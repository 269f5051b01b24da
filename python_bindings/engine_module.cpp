// terracast._engine: the catalogue, one function that runs any tool in it, and the prepared DEM.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <exception>

#include "engine/catalogue/json.hpp"
#include "engine/io/data_folders.hpp"
#include "engine/tools.hpp"
#include "engine/tools/visibility/prepared_dem.hpp"
#include "engine/version.hpp"

namespace nb = nanobind;

namespace terracast {
namespace {

/// An array of bands, rows and columns, of any type and with any strides.
using Array = nb::ndarray<nb::ro, nb::ndim<3>, nb::device::cpu>;

/// A band's start and end, in seconds from 1970.
using Period = std::pair<double, std::optional<double>>;

RasterInput file_input(std::string path, std::string crs,
                       const std::vector<std::pair<double, double>>& nodata_ranges,
                       bool use_nodata_tag) {
    RasterInput input{
        .path = std::move(path), .crs = std::move(crs), .use_nodata_tag = use_nodata_tag};
    for (const auto& [low, high] : nodata_ranges) input.nodata.push_back({low, high});
    return input;
}

/// Returns the alternative of Raster::cells that has the array's type.
template <std::size_t index = 0>
decltype(Raster::cells) cells_of(const Array& values) {
    using Cells = decltype(Raster::cells);
    if constexpr (index == std::variant_size_v<Cells>) {
        throw InputError("The engine takes no arrays of this type.");
    } else {
        using T = std::remove_cvref_t<decltype(*std::variant_alternative_t<index, Cells>::data)>;
        if (values.dtype() != nb::dtype<T>()) return cells_of<index + 1>(values);
        return GridView<const T>{static_cast<const T*>(values.data()),
                                 static_cast<int>(values.shape(2)),
                                 static_cast<int>(values.shape(0) * values.shape(1))};
    }
}

RasterInput array_input(const Array& values, const std::optional<std::array<double, 6>>& numbers,
                        const std::string& crs, std::optional<double> nodata_value,
                        const std::string& unit, std::vector<std::string> descriptions,
                        const std::vector<Period>& times) {
    if (std::max(values.shape(1), values.shape(2)) > max_grid_side ||
        values.shape(0) * values.shape(1) > max_grid_cells) {
        throw InputError("An array may have at most {} cells a side.", max_grid_side);
    }
    descriptions.resize(values.shape(0));
    return {.raster = Raster{
                .cells = cells_of(values),
                .owner = std::make_shared<Array>(values),
                .transform = numbers ? GeoTransform::from_gdal(*numbers) : GeoTransform{},
                .crs = crs,
                .nodata = nodata_value,
                .unit = unit,
                .bands = std::move(descriptions),
                .times = values_of(
                    times, [](const Period& each) { return BandTime{each.first, each.second}; }),
                .strides = Strides{values.stride(2), values.stride(1), values.stride(0)},
                .is_georeferenced = numbers.has_value()}};
}

NumberList number_list(const nb::ndarray<const double, nb::c_contig, nb::device::cpu>& values,
                       std::string crs) {
    return {{values.data(), values.data() + values.size()},
            values.ndim() > 1 ? values.shape(1) : 0,
            std::move(crs)};
}

/// Converts a raster to the arguments of terracast.Raster. The array takes over the cells,
/// with no copy.
nb::object to_python(const Raster& raster) {
    using Owner = std::shared_ptr<const void>;
    const nb::capsule owner(std::make_unique<Owner>(raster.owner).release(),
                            [](void* held) noexcept {
                                const std::unique_ptr<Owner> released(static_cast<Owner*>(held));
                            });
    const nb::object array = std::visit(
        [&]<class T>(GridView<const T> cells) -> nb::object {
            // NOLINTNEXTLINE(*-const-cast): the engine has let go of a result's cells.
            T* const data = const_cast<T*>(cells.data);
            return nb::ndarray<nb::numpy, T>(
                       data,
                       {static_cast<std::size_t>(cells.rows), static_cast<std::size_t>(cells.cols)},
                       owner)
                .cast();
        },
        raster.cells);
    const auto transform =
        raster.is_georeferenced ? std::optional(raster.transform.to_gdal()) : std::nullopt;
    const auto times =
        values_of(raster.times, [](const BandTime& each) { return Period{each.start, each.end}; });
    return nb::make_tuple(array, transform, raster.crs, raster.nodata, raster.unit, raster.bands,
                          times);
}

nb::dict to_python(const Table& table) {
    nb::dict columns;
    for (const Column& column : table) columns[column.name.c_str()] = column.values;
    return columns;
}

/// Calls `job(feedback)` with the GIL released, and returns its result.
template <class Job>
auto with_feedback(const nb::callable& progress, const nb::callable& warn, Job job) {
    // KeyboardInterrupt, or an error in the callback, waits here while the engine winds down.
    std::exception_ptr raised;
    const Feedback feedback{.progress =
                                [&](double share) {
                                    const nb::gil_scoped_acquire python;
                                    try {
                                        if (PyErr_CheckSignals() != 0) throw nb::python_error();
                                        return nb::cast<bool>(progress(share));
                                    } catch (const nb::python_error&) {
                                        raised = std::current_exception();
                                        return false;
                                    }
                                },
                            .warn =
                                [&](const std::string& message) {
                                    const nb::gil_scoped_acquire python;
                                    warn(message);
                                }};
    try {
        const nb::gil_scoped_release other_threads_may_run;
        return job(feedback);
    } catch (const Cancelled&) {
        if (raised) std::rethrow_exception(raised);
        throw;
    }
}

/// Returns a tuple: the summary as JSON, then dicts by key of the in-memory rasters, the in-memory
/// tables and the styles.
nb::tuple to_python(const Tool& tool, const Summary& summary) {
    const nb::dict rasters;
    const nb::dict tables;
    for (const auto& [key, output] : summary.outputs) {
        if (const auto* const raster = std::get_if<Raster>(&output)) {
            rasters[key.c_str()] = to_python(*raster);
        } else if (const auto* const table = std::get_if<Table>(&output)) {
            tables[key.c_str()] = to_python(*table);
        }
    }
    return nb::make_tuple(summary_json(tool.declaration, summary), rasters, tables, summary.styles);
}

nb::tuple run(std::string_view name, const Arguments& arguments, const nb::callable& progress,
              const nb::callable& warn) {
    const Tool& tool = find_tool(name);
    return to_python(tool, with_feedback(progress, warn, [&](const Feedback& feedback) {
                         return tool.run(arguments, feedback);
                     }));
}

std::vector<std::string> keys_of_prepared_dem() {
    SceneryOptions options;
    return values_of(declare_prepared_dem(options).parameters, &Parameter::key);
}

PreparedDem prepare(const Arguments& arguments, const nb::callable& progress,
                    const nb::callable& warn) {
    SceneryOptions options;
    assign_all(declare_prepared_dem(options), arguments);
    return with_feedback(progress, warn,
                         [&](const Feedback& feedback) { return PreparedDem(options, feedback); });
}

nb::tuple viewshed_on(const PreparedDem& dem, const Arguments& arguments,
                      const nb::callable& progress, const nb::callable& warn) {
    ViewshedOptions options;
    assign_all(declare(options), arguments);
    return to_python(find_tool("viewshed"),
                     with_feedback(progress, warn, [&](const Feedback& feedback) {
                         return dem.viewshed(options, feedback);
                     }));
}

template <class Error>
void add_exception(nb::module_& module, const char* name, PyObject* base, const char* doc) {
    const nb::exception<Error> type(module, name, base);
    type.attr("__module__") = "terracast";
    type.attr("__doc__") = doc;
}

std::vector<std::string> declarations() {
    std::vector<std::string> texts;
    for (const Tool& tool : catalogue()) texts.push_back(declaration_json(tool.declaration));
    return texts;
}

}  // namespace
}  // namespace terracast

NB_MODULE(_engine, module) {
    using namespace terracast;
    // QGIS ends without finalising its console's objects, which is no leak of ours.
    nb::set_leak_warnings(false);
    add_exception<InputError>(module, "InputError", PyExc_ValueError,
                              "A parameter or a file is bad, or the job is too large.");
    add_exception<Cancelled>(module, "Cancelled", PyExc_Exception,
                             "The progress callback asked to stop.");

    nb::class_<RasterInput>(module, "Input")
        .def_static("file", file_input)
        .def_static("array", array_input, nb::arg().noconvert(), nb::arg().none(), nb::arg(),
                    nb::arg().none(), nb::arg(), nb::arg(), nb::arg());
    nb::class_<NumberList>(module, "Numbers").def_static("of", number_list);
    nb::class_<Destination>(module, "Output").def_static("in_memory", [] {
        return Destination{.in_memory = true};
    });

    nb::class_<PreparedDem>(module, "PreparedDem")
        .def_static("keys", keys_of_prepared_dem)
        .def_static("prepare", prepare)
        .def("device", &PreparedDem::device)
        .def("viewshed", viewshed_on);

    module.def("use_bundled_data", io::use_bundled_data);
    module.def("version", version);
    module.def("catalogue", declarations);
    module.def("devices", devices_json, nb::call_guard<nb::gil_scoped_release>());
    module.def("run", run);
}
