// Removes secrets from the names of data sources. A name may hold a password, a token, a cookie or
// a signed query, and results and logs get shared.
#pragma once

#include <string>
#include <string_view>

namespace terracast {

/// Returns a source's name without secrets. A URL loses its login and all of its query.
std::string source_without_secrets(const std::string& source);

/// Returns source_without_secrets() in quotes, as messages name a source.
std::string quoted_source(const std::string& source);

/// Removes the secrets from each source in a message, GDAL's or ours. A space or a quote
/// ends a URL.
std::string without_secrets(const std::string& message);

}  // namespace terracast
