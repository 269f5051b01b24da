#pragma once

#include "engine/catalogue/tool.hpp"
#include "engine/serve/channel.hpp"

namespace terracast::serve {

/// Converts an object of JSON values by their parameters' keys. docs/serve.md lists their forms.
Arguments arguments_of(const Json& object);

}  // namespace terracast::serve
