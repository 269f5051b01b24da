#pragma once

#include <string>

namespace terracast {

/// Serialises a value of nlohmann::json, replacing invalid UTF-8, which a file name may contain.
template <class Json>
std::string json_text(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

}  // namespace terracast
