// Gathers a table's rows from a text file or a layer, and finds its header.
#pragma once

#include "engine/io/table/read_table.hpp"
#include "engine/io/table/text_rows.hpp"

namespace terracast::io {

/// Takes a table's rows in turn, and sorts them into notes, the header and the rows below it.
class Collector {
public:
    Collector(InputTable& table, const TableRequest& request, Progress& progress)
        : input_table_(table), request_(request), progress_(progress) {}

    bool has_header() const { return input_table_.is_layer || !input_table_.header.cells.empty(); }

    /// Takes a block of text, and returns its separator. Below a header, pass the one it had.
    char take_text(TextRows text, std::optional<char> known_separator = std::nullopt);

    /// Opens a layer and takes it, with its CRS. `after_row` may take the rows out of the table.
    void take_layer(const std::string& source, const InputContext& context,
                    const std::function<void()>& after_row = {});

    /// Refuses a table with no header, removes rows that are no data, and pads the others.
    void finish(const Warn& warn);

private:
    void take_fields(OGRLayer& layer);
    void take(Row row);
    bool begins_with_header(OGRLayer& layer) const;

    InputTable& input_table_;
    const TableRequest& request_;
    Progress& progress_;
};

/// Returns a table with no rows yet, and notes its file. A text file gets the CRS of its .prj.
InputTable begin_table(const std::string& source, std::string_view parameter,
                       const InputContext& context);

}  // namespace terracast::io
