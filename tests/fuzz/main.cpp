// libFuzzer's entry, for the parser that the build names.
#include <cstdint>

#include "tests/fuzz/parsers.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    terracast::test::parsers().at(TERRACAST_PARSER)({reinterpret_cast<const char*>(bytes), size});
    return 0;
}
