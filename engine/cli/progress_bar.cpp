#include "engine/cli/progress_bar.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <string>
#include <utility>

namespace terracast::cli {

// Standard C++ cannot tell a terminal from a file.
ProgressBar::ProgressBar() : on_terminal_(isatty(fileno(stderr)) != 0) {}

void ProgressBar::show(double share) {
    if (!on_terminal_) return;
    constexpr int width = 40;
    const std::string filled(static_cast<std::size_t>(share * width), '#');
    fmt::print(stderr, "\r[{:<{}}] {:3.0f}%", filled, width, 100 * share);
    drawn_ = true;
}

void ProgressBar::erase() noexcept {
    if (std::exchange(drawn_, false)) std::fputs("\r\033[K", stderr);
}

}  // namespace terracast::cli
