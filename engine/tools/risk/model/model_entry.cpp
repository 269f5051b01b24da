#include "engine/tools/risk/model/model_entry.hpp"

#include <cmath>

#include "engine/text.hpp"

namespace terracast::risk {

InputError ModelEntry::error(std::string_view key, std::string_view why) const {
    const toml::node* const node = has(key) ? table_->get(key) : table_;
    return InputError("{}, line {}: '{:.60}' {}.", file_, node->source().begin.line, key, why);
}

const toml::node& ModelEntry::slot(std::string_view key) {
    asked_.emplace(key);
    if (!has(key)) throw error(key, "is missing");
    const toml::node& node = *table_->get(key);
    if (node.is_string() && trimmed(node.value_or(std::string_view())).empty()) {
        throw error(key, "is an empty slot. Fill in every one from your source");
    }
    return node;
}

double ModelEntry::number_in(const toml::node& node, std::string_view key, ValueRange range) const {
    if (!node.is_number()) throw error(key, "must be a number, with no quotes");
    const double value = node.value_or(std::nan(""));
    if (value >= range.low && value <= range.high) return value;
    throw error(key, fmt::format("must be from {} to {}, not {}", range.low, range.high, value));
}

double ModelEntry::number(std::string_view key, ValueRange range) {
    const double value = number_in(slot(key), key, range);
    numbers_read_ += fmt::format("{}{} {}", numbers_read_.empty() ? "" : ", ", key, value);
    return value;
}

int ModelEntry::whole_number(std::string_view key, ValueRange range) {
    const double value = number(key, range);
    if (value != std::floor(value)) throw error(key, "must be a whole number");
    return static_cast<int>(value);
}

std::vector<double> ModelEntry::numbers(std::string_view key, ValueRange range, std::size_t count) {
    const toml::array* const list = slot(key).as_array();
    if (list != nullptr && list->size() != count) {
        throw error(key, fmt::format("must be one number, or a list of {}", count));
    }
    std::vector<double> values(count);
    for (std::size_t index = 0; index < count; ++index) {
        values[index] = number_in(list != nullptr ? (*list)[index] : slot(key), key, range);
    }
    return values;
}

bool ModelEntry::flag(std::string_view key) {
    if (!slot(key).is_boolean()) throw error(key, "must be true or false");
    return slot(key).value_or(false);
}

std::string ModelEntry::text(std::string_view key) {
    if (!slot(key).is_string()) throw error(key, "must be text in quotes");
    return slot(key).value_or(std::string());
}

ModelEntry ModelEntry::table(std::string_view key) {
    if (!slot(key).is_table()) throw error(key, "must be a table, as in { form = ... }");
    return {*slot(key).as_table(), file_};
}

std::vector<ModelEntry> ModelEntry::tables(std::string_view key) {
    std::vector<ModelEntry> entries;
    if (!has(key)) return entries;
    if (!slot(key).is_array_of_tables()) throw error(key, "must be a list of tables");
    for (const toml::node& node : *slot(key).as_array()) {
        entries.emplace_back(*node.as_table(), file_);
    }
    return entries;
}

void ModelEntry::finish() const {
    for (const auto& [key, node] : *table_) {
        if (!asked_.contains(key.str())) {
            throw error(key.str(), "has no meaning here. Check its spelling");
        }
    }
}

}  // namespace terracast::risk
