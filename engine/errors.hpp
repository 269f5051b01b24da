#pragma once

#include <fmt/format.h>

#include <functional>
#include <stdexcept>
#include <string>

#include "kernels/core/api.hpp"

namespace terracast {

/// An error that the user can fix: a bad parameter or file, or a job that is too large. Messages
/// name parameters by their keys, in backticks.
class TERRACAST_API InputError : public std::invalid_argument {
public:
    template <class... Values>
    explicit InputError(fmt::format_string<Values...> message, Values&&... values)
        : std::invalid_argument(fmt::format(message, std::forward<Values>(values)...)) {}
};

/// Tells the user of something that may make the result other than they expect.
using Warn = std::function<void(const std::string&)>;

}  // namespace terracast
