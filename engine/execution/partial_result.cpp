#include "engine/execution/partial_result.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace terracast {

void PartialResult::require(bool holds, const std::string& name) {
    if (holds) return;
    throw std::runtime_error(fmt::format("A part's '{}' is damaged. Delete the checkpoint.", name));
}

void PartialResult::add(const std::string& name, Window window) {
    add(name, std::vector{window.col, window.row, window.cols, window.rows});
}

Window PartialResult::window(const std::string& name) const {
    const std::span<const int> numbers = list<int>(name, 4);
    return {numbers[0], numbers[1], numbers[2], numbers[3]};
}

std::span<const int> PartialResult::indices(const std::string& name, std::size_t count) const {
    const auto is_valid = [&](int index) { return index >= 0 && std::cmp_less(index, count); };
    require(std::ranges::all_of(list<int>(name), is_valid), name);
    return list<int>(name);
}

}  // namespace terracast
