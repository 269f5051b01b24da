// Reads one TOML table of a model file. Errors give the file, the line and the key.
#pragma once

#include <set>

#include "engine/errors.hpp"
#include "engine/io/raster/raster.hpp"
#include "engine/tools/risk/model/toml.hpp"
#include "engine/tools/risk/model/vocabulary.hpp"

namespace terracast::risk {

class ModelEntry {
public:
    /// `file` is the file's name, for error messages.
    ModelEntry(const toml::table& table, std::string file)
        : table_(&table), file_(std::move(file)) {}

    bool has(std::string_view key) const { return table_->contains(key); }

    /// Each getter throws if the value is missing, empty, of another type or out of range.
    double number(std::string_view key, ValueRange range);
    int whole_number(std::string_view key, ValueRange range);
    bool flag(std::string_view key);
    std::string text(std::string_view key);
    ModelEntry table(std::string_view key);

    /// Reads a list of `count` numbers. A single number is repeated `count` times.
    std::vector<double> numbers(std::string_view key, ValueRange range, std::size_t count);

    template <class Enum>
    Enum word(std::string_view key, Names names) {
        const std::string given = text(key);
        if (const auto index = find_word(names, given)) return static_cast<Enum>(*index);
        throw error(key, fmt::format("must be {}, not '{:.60}'", one_of(names), given));
    }

    /// Reads an array of tables. Returns none if the key is missing.
    std::vector<ModelEntry> tables(std::string_view key);

    /// Throws if the table has a key that no getter has read, such as a misspelt one.
    void finish() const;

    /// The numbers read so far, as "beta 1.1, eta 2500".
    const std::string& numbers_read() const { return numbers_read_; }

    InputError error(std::string_view key, std::string_view why) const;

private:
    const toml::node& slot(std::string_view key);
    double number_in(const toml::node& node, std::string_view key, ValueRange range) const;

    const toml::table* table_;
    std::string file_;
    std::set<std::string, std::less<>> asked_;
    std::string numbers_read_;
};

}  // namespace terracast::risk
