// Results and logs are passed on, and a data source's name may hold a password, a token, a cookie
// or a signed query.
#pragma once

#include <string>
#include <string_view>

namespace terracast {

/// A source's name without any of those. A URL loses its login and all of its query.
std::string source_without_secrets(const std::string& source);

/// The same in quotes, as messages name a source.
std::string quoted_source(const std::string& source);

/// The same for each source in a message of GDAL's or of ours, where a space or a quote ends a URL.
std::string without_secrets(const std::string& message);

}  // namespace terracast
