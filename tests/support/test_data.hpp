// Real terrain, which is kept outside the repository. docs/development.md says where.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <string>

namespace terracast::test {

inline std::string data_file(const std::string& name) {
    const char* const folder = std::getenv("TERRACAST_TEST_DATA");
    return std::string(folder != nullptr ? folder : TERRACAST_DEFAULT_TEST_DATA) + "/" + name;
}

/// Call it from SetUp(). It skips the test, or fails it in CI, if the data is not there.
inline void require_test_data() {
    if (std::filesystem::is_directory(data_file("dem"))) return;
    const std::string reason = data_file("dem") + " is absent. Set TERRACAST_TEST_DATA.";
    if (std::getenv("CI") != nullptr) FAIL() << reason;
    GTEST_SKIP() << reason;
}

}  // namespace terracast::test
