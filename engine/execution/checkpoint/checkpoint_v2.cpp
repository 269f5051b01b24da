#include "engine/execution/checkpoint/checkpoint_v2.hpp"

#include <fmt/format.h>

#include <fstream>

namespace terracast {

namespace {

struct RecordHead {
    static constexpr std::int32_t last = -1;
    static constexpr std::int32_t partial = -2;

    std::int32_t output = 0;
    std::int32_t band = 0;
    std::uint64_t bytes = 0;  ///< In the last record, the CRC-32 of all before it.
};

/// Reads the values of a record one after another.
class Record {
public:
    explicit Record(std::string bytes) : bytes_(std::move(bytes)) {}

    bool has_more() const { return taken_ < bytes_.size(); }

    template <class T>
    std::vector<T> take(std::size_t count) {
        if (count > (bytes_.size() - taken_) / sizeof(T)) {
            throw std::runtime_error("A part's results are damaged. Delete the checkpoint.");
        }
        std::vector<T> values(count);
        taken_ += bytes_.copy(reinterpret_cast<char*>(values.data()), count * sizeof(T), taken_);
        return values;
    }

    template <class T>
    T take() {
        return take<T>(1).front();
    }

    std::vector<double> take_list() { return take<double>(take<std::uint64_t>()); }
    std::vector<double> take_grid() { return take<double>(take<Window>().size()); }

private:
    std::string bytes_;
    std::size_t taken_ = 0;
};

PartialResult risk_totals(Record& record) {
    PartialResult partial;
    partial.add("shares", record.take_list());
    partial.add("highest", record.take<double>());
    partial.add("highest_near_edge", record.take<double>());
    partial.add("window", record.take<Window>());
    partial.add("risk", record.take_grid());
    for (int part = 0; record.has_more(); ++part) {
        partial.add(fmt::format("expected_deaths_{}", part), record.take<double>());
        partial.add(fmt::format("frequencies_{}", part), record.take_list());
    }
    return partial;
}

PartialResult automaton_state(Record& record) {
    PartialResult partial;
    partial.add("step", record.take<std::int32_t>());
    partial.add("last_change", record.take<std::int32_t>());
    partial.add("woken", record.take<Window>());
    int planes = 0;
    while (record.has_more()) partial.add(fmt::format("plane_{}", planes++), record.take_grid());
    partial.add("planes", planes);
    return partial;
}

PartialResult flow_ending(Record& record) {
    PartialResult partial;
    partial.add("steps", record.take<std::int32_t>());
    partial.add("at_rest", record.take<std::int32_t>());
    // A bool, and 7 bytes of padding.
    partial.add("touches_boundary", std::int32_t{record.take<std::uint8_t>(8).front()});
    partial.add("footprint", record.take<double>());
    partial.add("lost", record.take<double>());
    std::vector<std::int32_t> cols;
    std::vector<std::int32_t> rows;
    std::vector<double> peaks;
    for (auto left = record.take<std::uint64_t>(); left > 0; --left) {
        cols.push_back(record.take<std::int32_t>());
        rows.push_back(record.take<std::int32_t>());
        peaks.push_back(record.take<double>());
    }
    partial.add("cols", std::move(cols));
    partial.add("rows", std::move(rows));
    partial.add("peaks", std::move(peaks));
    return partial;
}

bool is_whole_v2(const std::filesystem::path& path) {
    RecordHead last;
    std::ifstream file(path, std::ios::binary);
    const std::int64_t size = file.seekg(-std::streamoff{sizeof(last)}, std::ios::end).tellg();
    return file.read(reinterpret_cast<char*>(&last), sizeof(last)) &&
           last.output == RecordHead::last && checksum_of(path, size) == last.bytes;
}

}  // namespace

void migrate_part_from_v2(const Checkpoint& checkpoint, int part, Window cells,
                          std::string_view tool) {
    if (!is_whole_v2(checkpoint.path_of(part))) return;
    const auto partial_of =
        tool.ends_with("_risk") ? risk_totals : (tool == "flow" ? automaton_state : flow_ending);
    checkpoint.keep(part, [&](PartFile& file) {
        std::ifstream old(checkpoint.path_of(part), std::ios::binary);
        old.exceptions(std::ios::failbit);
        for (RecordHead head; old.read(reinterpret_cast<char*>(&head), sizeof(head)) &&
                              head.output != RecordHead::last;) {
            std::string bytes(head.bytes, 0);
            old.read(bytes.data(), std::ssize(bytes));
            Record record(std::move(bytes));
            const PieceLabel label{head.output, head.band};
            if (head.output == RecordHead::partial) {
                file.write(partial_of(record));
            } else if (head.bytes == sizeof(float) * cells.size()) {
                file.write(label, record.take<float>(cells.size()));
            } else {
                file.write(label, record.take<double>(cells.size()));
            }
        }
    });
}

}  // namespace terracast
