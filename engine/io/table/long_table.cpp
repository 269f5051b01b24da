#include "engine/io/table/long_table.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <exception>

#include "engine/io/files/paths.hpp"
#include "engine/io/table/collector.hpp"

namespace terracast::io {

namespace {

/// A part takes about ten times its text. Small ones stay in the CPU's caches.
constexpr std::size_t bytes_per_part = 1 << 19;
constexpr std::size_t rows_per_part = 10'000;

void read_layer_in_parts(InputTable& table, const std::string& source, const TableRequest& request,
                         const InputContext& context, const PartReader& reader) {
    Collector rows(table, request, context.progress);
    bool has_begun = false;
    const auto hand_over = [&] {
        rows.finish(context.warn);
        if (!std::exchange(has_begun, true)) reader.begin(table);
        InputTable part = table;
        table.rows.clear();
        reader.convert(part)();
    };
    rows.take_layer(source, context, [&] {
        if (table.rows.size() == rows_per_part) hand_over();
    });
    hand_over();
}

void read_text_in_parts(InputTable& table, const std::string& path, const TableRequest& request,
                        const InputContext& context, const PartReader& reader) {
    TextBlocks blocks(path, table.name, context.options.encoding);
    Collector first(table, request, context.progress);
    const char separator = first.take_text({blocks.next(bytes_per_part), table.name});
    const InputTable blank{.name = table.name,
                           .header = table.header,
                           .crs = table.crs,
                           .decimal_mark = table.decimal_mark};
    first.finish(context.warn);
    reader.begin(table);
    reader.convert(table)();

    struct Part {
        TextBlock block;
        std::function<void()> store;
        std::exception_ptr failure;
    };
    const std::size_t at_once =
        8 * static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
    while (!blocks.is_done()) {
        const std::int64_t bytes_before = blocks.bytes_read();
        std::vector<Part> parts;
        while (parts.size() < at_once && !blocks.is_done()) {
            parts.push_back({blocks.next(bytes_per_part)});
        }
        tbb::parallel_for(std::size_t{0}, parts.size(), [&](std::size_t index) {
            Part& part = parts[index];
            try {
                InputTable own = blank;
                Progress unwatched;
                Collector rows(own, request, unwatched);
                rows.take_text({std::move(part.block), own.name}, separator);
                rows.finish(context.warn);
                part.store = reader.convert(own);
            } catch (const InputError&) {
                part.failure = std::current_exception();  // The first row's is the one to report.
            }
        });
        for (const Part& part : parts) {
            if (part.failure) std::rethrow_exception(part.failure);
            part.store();
        }
        context.progress.advance(blocks.bytes_read() - bytes_before);
    }
}

}  // namespace

void read_long_table(const std::string& source, std::string_view parameter,
                     const TableRequest& request, const InputContext& context,
                     const PartReader& reader) {
    InputTable table = begin_table(source, parameter, context);
    const bool is_gzipped =
        extension_of(source) == "gz" && is_text_table(source.substr(0, source.size() - 3));
    if (is_gzipped) {
        context.progress.expect_about(3 * size_of(source));
        read_text_in_parts(table, "/vsigzip/" + source, request, context, reader);
    } else if (is_text_table(source)) {
        context.progress.expect(size_of(source));
        read_text_in_parts(table, source, request, context, reader);
    } else {
        read_layer_in_parts(table, source, request, context, reader);
    }
}

}  // namespace terracast::io
