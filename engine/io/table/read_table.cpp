#include "engine/io/table/read_table.hpp"

#include <algorithm>

#include "engine/io/files/paths.hpp"
#include "engine/io/table/collector.hpp"

namespace terracast::io {

InputTable read_table(const std::string& source, std::string_view parameter,
                      const TableRequest& request, const InputContext& context) {
    InputTable table = begin_table(source, parameter, context);
    Collector rows(table, request, context.progress);
    if (is_text_table(source)) {
        rows.take_text(
            {TextBlocks(source, table.name, context.options.encoding).rest(), table.name});
    } else {
        rows.take_layer(source, context);
    }
    rows.finish(context.warn);
    return table;
}

std::vector<Row> read_lines(const std::string& path, const std::string& name,
                            const InputContext& context) {
    context.note_files({path});
    std::vector<Row> rows;
    TextRows text(TextBlocks(path, name, context.options.encoding).rest(), name);
    const char separator = text.separator_ahead();
    while (std::optional<Row> row = text.next(separator)) {
        if (!std::ranges::all_of(row->cells, &std::string::empty)) rows.push_back(std::move(*row));
        context.progress.poll();
    }
    return rows;
}

}  // namespace terracast::io
