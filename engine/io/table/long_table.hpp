// Reads a table that may be too long to hold as text, part by part.
#pragma once

#include "engine/io/table/read_table.hpp"

namespace terracast::io {

struct PartReader {
    /// Gets the first part, before `convert` does, to settle what the columns mean.
    std::function<void(const InputTable&)> begin;

    /// Converts a part's rows, on any thread. The function that it returns stores them, and those
    /// are called on the reading thread in the order of the parts.
    std::function<std::function<void()>(InputTable&)> convert;
};

/// Like read_table(). Each part has the table's name, header and CRS. Text is parsed on all
/// threads, and may be gzipped.
void read_long_table(const std::string& source, std::string_view parameter,
                     const TableRequest& request, const InputContext& context,
                     const PartReader& reader);

}  // namespace terracast::io
