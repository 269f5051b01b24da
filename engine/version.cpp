#include "engine/version.hpp"

namespace terracast {

std::string_view version() { return TERRACAST_VERSION; }

}  // namespace terracast
