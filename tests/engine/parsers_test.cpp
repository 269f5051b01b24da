#include "tests/fuzz/parsers.hpp"

#include <gtest/gtest.h>

#include <filesystem>

#include "engine/io/files/paths.hpp"

namespace terracast::test {
namespace {

/// The fuzzers' seeds and findings. A name says whether its file is to be accepted.
TEST(Parsers, AcceptWhatIsGoodAndRefuseTheRest) {
    for (const auto& [name, parser] : parsers()) {
        for (const auto& file :
             std::filesystem::directory_iterator(TERRACAST_FUZZ_INPUTS "/" + name)) {
            SCOPED_TRACE(file.path());
            EXPECT_EQ(parser(io::content_of(file.path().string())),
                      file.path().filename().string().starts_with("good"));
        }
    }
}

}  // namespace
}  // namespace terracast::test
