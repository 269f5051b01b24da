// Each piece of parsing that is Terracast's own, as a function of any bytes.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace terracast::test {

/// Whether the bytes were accepted, in any of the roles that it tries. An InputError is a refusal,
/// and anything else a fault.
using Parser = bool (*)(std::string_view bytes);

/// By the names of their folders in inputs/.
const std::map<std::string, Parser>& parsers();

}  // namespace terracast::test
