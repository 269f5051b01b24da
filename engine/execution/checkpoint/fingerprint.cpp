#include "engine/execution/checkpoint/fingerprint.hpp"

#include <algorithm>
#include <set>

#include "engine/execution/provenance.hpp"
#include "engine/io/files/paths.hpp"
#include "engine/io/files/source_files.hpp"
#include "engine/io/raster/read/value_reader.hpp"
#include "engine/secrets.hpp"

namespace terracast {

namespace {

std::string key_of_file(const std::string& file) {
    return "the file " + source_without_secrets(io::resolved(file));
}

/// Updates the items of unchanged input files. Release 0.1.0 identified every file by its size and
/// time, and missed some files that other files refer to.
void migrate_files(Fingerprint& stored, std::filesystem::file_time_type written,
                   const std::vector<std::string>& files) {
    for (const std::string& file : files) {
        const std::string key = key_of_file(file);
        std::error_code unknown;
        const bool is_unchanged = stored.contains(key)
                                      ? stored.at(key) == io::stamp_of(file)
                                      : last_write_time(io::native_path(file), unknown) <= written;
        if (!is_unchanged) continue;
        stored.erase(key);
        if (std::string state = io::state_of(file); !state.empty()) stored[key] = std::move(state);
    }
}

/// Replaces defaults of release 0.1.0 in `stored` where this run takes today's default, so that
/// both count as the same job. Returns true if any was replaced.
bool migrate_defaults(Fingerprint& stored, const RunIdentity& run) {
    // Release 0.1.0 lacked these parameters, and worked as with these values.
    static const Fingerprint implied{{"`reflection`", "open"}, {"`wall_slope`", "90"}};
    for (const auto& [key, value] : implied) {
        if (run.defaults.contains(key)) stored[key] = value;
    }
    Fingerprint corrected{{"`spreading`", "minimise"}, {"`steps`", "4000"}, {"`step`", "30"}};
    corrected.insert(implied.begin(), implied.end());
    const Fingerprint now = parameter_items(run.tool, run.input_files);
    const auto value_in = [](const Fingerprint& items, const std::string& key) {
        return items.contains(key) ? items.at(key) : "";
    };
    bool is_changed = false;
    for (const auto& [key, old_default] : corrected) {
        if (value_in(stored, key) != old_default ||
            value_in(now, key) != value_in(run.defaults, key)) {
            continue;
        }
        stored.erase(key);
        if (now.contains(key)) stored[key] = now.at(key);
        is_changed = true;
    }
    return is_changed;
}

bool has_corrected_raster(const Declaration& tool, Progress& progress) {
    return std::ranges::any_of(tool.parameters, [&](const Parameter& parameter) {
        const Kind kind = parameter.value.kind;
        const std::string path = to_text(parameter.value.get());
        return (kind == Kind::raster_input || kind == Kind::mask_input) && !path.empty() &&
               io::differs_from_first_release({.path = path}, progress);
    });
}

}  // namespace

Fingerprint parameter_items(const Declaration& tool, const std::vector<std::string>& input_files) {
    static const std::set<std::string> of_no_effect{"device",           "threads",   "memory_limit",
                                                    "creation_options", "overwrite", "resume"};
    Fingerprint items;
    for (const Parameter& parameter : tool.parameters) {
        const std::string value = recorded_value(parameter);
        if (value.empty() || of_no_effect.contains(parameter.key)) continue;
        const bool is_file =
            io::layer_named_in(value).empty() && std::ranges::count(input_files, value) > 0;
        items["`" + parameter.key + "`"] =
            parameter.value.output != nullptr ? "wanted" : (is_file ? io::resolved(value) : value);
    }
    return items;
}

Fingerprint fingerprint_of(const RunIdentity& run) {
    Fingerprint items = parameter_items(run.tool, run.input_files);
    items["the tool"] = run.tool.name;
    for (const std::string& file : run.input_files) {
        if (std::string state = io::state_of(file); !state.empty()) {
            items[key_of_file(file)] = std::move(state);
        }
    }
    return items;
}

bool migrate_from_v2(Fingerprint& stored, std::filesystem::file_time_type written,
                     const RunIdentity& run, Progress& progress) {
    stored.erase("the revision of the readers");  // Some builds of format 2 had it.
    Fingerprint cleaned;
    for (const auto& [key, value] : stored) {
        cleaned[source_without_secrets(key)] = source_without_secrets(value);
    }
    stored = std::move(cleaned);
    migrate_files(stored, written, run.input_files);
    return !migrate_defaults(stored, run) && !run.is_corrected &&
           !has_corrected_raster(run.tool, progress);
}

}  // namespace terracast
