#include "engine/secrets.hpp"

#include <charconv>
#include <regex>

namespace terracast {

namespace {

constexpr auto any_case = std::regex::icase;

/// The most characters that are scanned, since std::regex recurses on each one that it matches.
constexpr std::size_t longest_source = 4000;

std::string percent_decoded(std::string text) {
    for (std::size_t at = 0; (at = text.find('%', at)) != std::string::npos; ++at) {
        unsigned char byte = 0;
        const char* const digits = text.data() + at + 1;
        if (at + 2 < text.size() &&
            std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2 && byte < 128 &&
            byte >= 32) {
            text.replace(at, 3, 1, static_cast<char>(byte));
        }
    }
    return text;
}

/// Drops the options from GDAL's "/vsicurl?cookie=...&url=...", which may follow other prefixes.
std::string without_vsi_options(const std::string& source) {
    static const std::regex prefix(R"(/vsi\w+\?)");
    static const std::regex target("[?&](?:url|file)=([^&]*)");
    std::smatch start;
    if (!std::regex_search(source, start, prefix)) return source;
    const std::string options = source.substr(start.position() + start.length() - 1);
    std::smatch url;
    const std::string inner = std::regex_search(options, url, target) ? url[1].str() : "";
    return source.substr(0, start.position() + start.length() - 1) + "/" +
           without_vsi_options(percent_decoded(inner));
}

/// Removes "user:password@" from URLs. An unescaped password may hold any of "/?#", and is told
/// from a port by not being all digits.
std::string without_login(const std::string& text) {
    static const std::regex login(R"(://([^/?#\s]*|[^/?#\s:\[]+:(?!\d+[/?])[^\s@]*)@)");
    return std::regex_replace(text, login, "://");
}

std::string without_passwords(std::string text) {
    static const std::regex database_login(R"(\b(oci|odbc|geor(?:aster)?):[^@\s]*@)", any_case);
    // GDAL's errors put an X for each letter of a quoted password, but only up to its first space.
    static const std::regex setting(
        R"(\b([\w.]*(?:password|passwd|pwd|secret|token|cookie|credential|sessionid|signature)\w*|)"
        R"([\w.]*(?:api|access|account)_?key\w*|key(?:_b64)?)\s*=\s*)"
        R"(('(?:\\.|[^'])*'|"(?:\\.|[^"])*"|\{[^}]*\}|X+ [^']*'|[^\s]*))",
        any_case);
    static const std::regex element("<(UserPwd|Cookie)>[^<]*", any_case);
    text = std::regex_replace(text, database_login, "$1:@");
    text = std::regex_replace(text, element, "<$1>");
    return std::regex_replace(text, setting, "$1=");
}

}  // namespace

std::string source_without_secrets(const std::string& source) {
    // Every secret follows one of these, and a list of points has none.
    if (source.find_first_of("?@=<") == std::string::npos) return source;
    std::string text = without_login(without_vsi_options(source.substr(0, longest_source)));
    text = text.substr(0, text.find('?', text.find("://")));
    return without_passwords(text.substr(0, text.find("|credential:")));
}

std::string quoted_source(const std::string& source) {
    return "'" + source_without_secrets(source) + "'";
}

std::string without_secrets(const std::string& message) {
    static const std::regex with_options(R"((?:/vsi\w+\?.*?url=|\w+://)\S*[^\s'`",.:])");
    const std::string text = message.substr(0, longest_source);
    std::string cleaned;
    auto rest = text.begin();
    for (std::sregex_iterator url(text.begin(), text.end(), with_options), end; url != end; ++url) {
        cleaned += url->prefix().str() + source_without_secrets(url->str());
        rest = (*url)[0].second;
    }
    return without_passwords(cleaned.append(rest, text.end()));
}

}  // namespace terracast
