#include "engine/serve/server.hpp"

#include <algorithm>
#include <filesystem>

#include "engine/catalogue/json.hpp"
#include "engine/io/files/paths.hpp"
#include "engine/io/formats.hpp"
#include "engine/secrets.hpp"
#include "engine/serve/arguments.hpp"
#include "engine/tools.hpp"
#include "engine/tools/visibility/prepared_dem.hpp"
#include "engine/version.hpp"
#include "kernels/core/gpu/gpu_fault.hpp"

namespace terracast::serve {

namespace {

Json error_of(std::string_view kind, std::string_view message) {
    return {{"error", kind}, {"message", message}};
}

/// NumPy's name for the type, such as "u1".
template <class T>
std::string type_name() {
    const char sign = std::is_signed_v<T> ? 'i' : 'u';
    return fmt::format("{}{}", std::is_floating_point_v<T> ? 'f' : sign, sizeof(T));
}

class Server {
public:
    void run() {
        const std::filesystem::path home = std::filesystem::current_path();
        channel_.send({{"version", version()}});
        while (const std::optional<Json> request = channel_.next()) {
            Json reply = reply_to(*request);
            if (gpu_is_lost) reply["restart"] = true;
            // Windows cannot delete a process's current folder.
            std::error_code gone;
            std::filesystem::current_path(home, gone);
            channel_.send(reply);
        }
    }

private:
    Json reply_to(const Json& request) try {
        if (channel_.is_cancelled()) throw Cancelled();
        return {{"result", result_of(request)}};
    } catch (const InputError& error) {
        return error_of("bad_input", error.what());
    } catch (const Json::exception& error) {
        return error_of("bad_input", error.what());
    } catch (const Cancelled& error) {
        return error_of("cancelled", error.what());
    } catch (const std::bad_alloc&) {
        return error_of("failed", "The machine ran out of memory.");
    } catch (const std::exception& error) {
        return error_of("failed", error.what());
    }

    Json result_of(const Json& request) {
        if (!request.is_object()) throw InputError("A request must be a JSON object, in UTF-8.");
        waits_at_the_end_ = request.value("wait", false);
        if (request.contains("folder")) {
            std::filesystem::current_path(io::native_path(request["folder"]));
        }
        if (request.contains("run")) {
            const Tool& tool = find_tool(request["run"].get<std::string>());
            const Arguments arguments = arguments_of(request.value("arguments", Json::object()));
            check_outputs(tool, arguments);
            return deliver(tool, tool.run(arguments, feedback()));
        }
        if (request.contains("prepare")) return prepare(arguments_of(request["prepare"]));
        if (request.contains("viewshed")) return viewshed(arguments_of(request["viewshed"]));
        if (request.contains("recognises")) return io::is_recognised(request["recognises"]);
        if (request.contains("unreadable")) return io::unreadable_parts(request["unreadable"]);
        if (request.contains("redact")) {
            return without_secrets(source_without_secrets(request["redact"]));
        }
        throw InputError("A request must have run, or another of the keys in the manual.");
    }

    Json prepare(const Arguments& arguments) {
        dem_.reset();
        SceneryOptions options;
        assign_all(declare_prepared_dem(options), arguments);
        return {{"device", dem_.emplace(options, feedback()).device()}};
    }

    Json viewshed(const Arguments& arguments) {
        if (!dem_) throw InputError("No DEM has been prepared.");
        const Tool& tool = find_tool("viewshed");
        ViewshedOptions options;
        assign_all(declare(options), arguments);
        return deliver(tool, dem_->viewshed(options, feedback()));
    }

    static void check_outputs(const Tool& tool, const Arguments& arguments) {
        for (const Parameter& parameter : tool.declaration.parameters) {
            const auto given = arguments.find(parameter.key);
            if (given != arguments.end() && std::holds_alternative<Destination>(given->second) &&
                parameter.value.kind != Kind::raster_output) {
                throw InputError("`{}` needs a path. Only rasters are sent.", parameter.key);
            }
        }
    }

    Feedback feedback() {
        return {.progress =
                    [this](double share) {
                        channel_.send({{"progress", share}});
                        if (waits_at_the_end_ && share >= 1) channel_.await_answer();
                        return !channel_.is_cancelled();
                    },
                .warn = [this](const std::string& text) { channel_.send({{"warning", text}}); }};
    }

    /// Sends the rasters that are in memory, and returns the rest of the results.
    Json deliver(const Tool& tool, const Summary& summary) const {
        for (const auto& [key, output] : summary.outputs) {
            if (const auto* const raster = std::get_if<Raster>(&output)) send(key, *raster);
        }
        return {{"summary", Json::parse(summary_json(tool.declaration, summary))},
                {"styles", summary.styles}};
    }

    void send(const std::string& key, const Raster& raster) const {
        std::visit(
            [&]<class T>(GridView<const T> grid) {
                const std::span<const std::byte> bytes = std::as_bytes(grid.cells());
                const int bands = std::max(1, static_cast<int>(raster.bands.size()));
                channel_.send({{"raster", key},
                               {"cols", grid.cols},
                               {"rows", grid.rows / bands},
                               {"bands", bands},
                               {"type", type_name<T>()},
                               {"transform", raster.transform.to_gdal()},
                               {"crs", raster.crs},
                               {"bytes", bytes.size()}},
                              bytes);
            },
            raster.cells);
    }

    Channel channel_{take_standard_streams()};
    std::optional<PreparedDem> dem_;
    /// Otherwise files could be replaced while a cancel is on its way through the pipe.
    bool waits_at_the_end_ = false;
};

}  // namespace

void answer_requests() { Server().run(); }

}  // namespace terracast::serve
