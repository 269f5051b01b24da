#include "engine/catalogue/provenance.hpp"

#include <regex>
#include <set>

#include "engine/io/paths.hpp"
#include "engine/text.hpp"
#include "engine/version.hpp"

namespace terracast {

namespace {

/// Results are passed on, and a data source's name may hold a password or a signed query.
std::string without_secrets(const std::string& source) {
    static const std::regex login("://[^/@]*@");
    static const std::regex query(R"((://[^?]*)\?.*)");
    static const std::regex password("password=('[^']*'|[^ ]*)", std::regex::icase);
    std::string text = std::regex_replace(source, login, "://");
    text = std::regex_replace(text, query, "$1");
    return std::regex_replace(text, password, "password=");
}

}  // namespace

std::string recorded_value(const Parameter& parameter) {
    const std::string value = to_text(parameter.value.get());
    return parameter.value.output == nullptr ? without_secrets(value) : value;
}

std::vector<std::pair<std::string, std::string>> provenance(const Declaration& tool,
                                                            const std::string& device) {
    std::vector<std::pair<std::string, std::string>> items{
        {"TERRACAST_METADATA_VERSION", "1"},
        {"TERRACAST_VERSION", std::string(version())},
        {"TERRACAST_TOOL", tool.name},
        {"TERRACAST_RAN_ON", device},
    };
    for (const Parameter& parameter : tool.parameters) {
        const std::string value = recorded_value(parameter);
        if (!value.empty()) items.emplace_back("TERRACAST_" + upper_case(parameter.key), value);
    }
    return items;
}

std::map<std::string, std::string> fingerprint_of(const Declaration& tool,
                                                  const std::vector<std::string>& input_files) {
    static const std::set<std::string> of_no_effect{"device",           "threads",   "memory_limit",
                                                    "creation_options", "overwrite", "resume"};
    std::map<std::string, std::string> items{{"the tool", tool.name}};
    for (const Parameter& parameter : tool.parameters) {
        const std::string value = recorded_value(parameter);
        if (value.empty() || of_no_effect.contains(parameter.key)) continue;
        items["`" + parameter.key + "`"] = parameter.value.output != nullptr ? "wanted"
                                           : std::ranges::count(input_files, value) > 0
                                               ? io::resolved(value)
                                               : value;
    }
    for (const std::string& file : input_files) {
        if (std::string stamp = io::stamp_of(file); !stamp.empty()) {
            items["the file " + without_secrets(io::resolved(file))] = std::move(stamp);
        }
    }
    return items;
}

}  // namespace terracast
