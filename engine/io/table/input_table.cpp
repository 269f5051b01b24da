#include "engine/io/table/input_table.hpp"

#include <cpl_string.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <regex>

#include "engine/text.hpp"

namespace terracast::io {

namespace {

std::string place_of(const InputTable& table, const Row& row) {
    const std::string_view name = table.name_of(row);
    return fmt::format("{}, row {}{}", table.name, row.number,
                       name.empty() ? "" : fmt::format(" ({:.60})", name));
}

}  // namespace

void Row::add_cell(std::string_view bytes) {
    std::string& text = cells.emplace_back(trimmed(bytes));
    if (CPLIsUTF8(text.c_str(), -1) != 0) return;
    const std::string quoted = fmt::format("{:?}", text);
    text = quoted.substr(1, quoted.size() - 2);
    is_utf8 = false;
}

std::optional<std::size_t> column_called(const Row& header, const std::string& name) {
    const std::vector<std::string>& names = header.cells;
    auto found = std::ranges::find(names, name);
    if (found == names.end()) {
        found = std::ranges::find_if(names, [wanted = lower_case(name)](const std::string& each) {
            return lower_case(each) == wanted || lower_case(each).starts_with(wanted + " (");
        });
    }
    return found != names.end() ? std::optional(found - names.begin()) : std::nullopt;
}

std::vector<std::size_t> columns_named(const Row& header, const std::string& pattern) {
    static const std::regex between_words("([ \r\n,_-]|\u00a0)+");
    // Every row above the header is tried, and compiling takes far longer than matching.
    thread_local std::map<std::string, std::regex> compiled;
    const std::regex& name =
        compiled.try_emplace(pattern, "(" + pattern + R"()_?([(\[].*)?)").first->second;
    std::vector<std::size_t> found;
    for (std::size_t column = 0; column < header.cells.size(); ++column) {
        const std::string text = lower_case(header.cells[column].substr(0, 100));
        if (std::regex_match(std::regex_replace(text, between_words, "_"), name)) {
            found.push_back(column);
        }
    }
    return found;
}

std::optional<std::size_t> InputTable::column(const std::string& pattern) const {
    const std::vector<std::size_t> found = columns_named(header, pattern);
    if (found.size() > 1) {
        throw InputError("{} has both '{}' and '{}'. Rename the one that is not to be used.", name,
                         header.cells[found[0]], header.cells[found[1]]);
    }
    return found.empty() ? std::nullopt : std::optional(found.front());
}

std::size_t InputTable::required(const std::string& pattern, std::string_view wanted) const {
    if (const std::optional<std::size_t> found = column(pattern)) return *found;
    throw lacks(wanted);
}

std::size_t InputTable::named_by(const std::string& field, std::string_view parameter) const {
    if (const std::optional<std::size_t> found = column_called(header, field)) return *found;
    throw lacks(fmt::format("the column '{:.60}' that `{}` names", field, parameter));
}

InputError InputTable::lacks(std::string_view wanted) const {
    return InputError("{} needs {}. It has: {:.300}.", name, wanted,
                      fmt::format("{}", fmt::join(header.cells, ", ")));
}

InputError InputTable::bad_row(const Row& row, std::string_view why) const {
    return InputError("{}: {}.", place_of(*this, row), why);
}

void InputTable::check_name(const Row& row, std::string_view given) const {
    if (!row.is_utf8 && given.find("\\x") != std::string_view::npos) {
        throw bad_row(row, fmt::format("its name is not in UTF-8. {}", encoding_advice));
    }
}

InputError InputTable::bad_cell(const Row& row, std::size_t column, std::string_view why) const {
    return InputError("{}, column '{}': '{:.60}' {}.", place_of(*this, row),
                      header.cells.at(column), row.cells.at(column), why);
}

}  // namespace terracast::io
