#include "engine/tools/waves/wavelets.hpp"

#include "engine/io/named_units.hpp"
#include "engine/io/table/number_columns.hpp"
#include "engine/io/table/read_table.hpp"

namespace terracast::waves {

namespace {

using kernels::waves::Wavelet;

constexpr const char* time_pattern = "(time|t|seconds)(_.*)?";

Wavelet read_wavelet(const std::string& source, const io::InputContext& context) {
    const auto is_header = [](const io::Row& row) {
        return row.cells.size() > 1 && !io::columns_named(row, time_pattern).empty();
    };
    const io::InputTable table =
        io::read_table(source, "wavelet_table", {is_header, "time and amplitude"}, context);
    const std::size_t time = table.required(time_pattern, "a column time");
    const std::size_t amplitude =
        table.required("(amplitude|value|force|velocity)(_.*)?", "a column amplitude");
    const double unit = io::seconds_in(table.name, table.header.cells[time], "time|t");
    const io::NumberColumns numbers(table, {time, amplitude});
    std::vector<double> times;
    std::vector<double> values;
    for (const io::Row& row : table.rows) {
        const double next = unit * numbers.at(row, time);
        if (!(std::abs(next) <= 1e5) || (!times.empty() && next <= times.back())) {
            throw table.bad_cell(row, time,
                                 "must be later than the row above, and within 100,000 s of 0");
        }
        if (!(std::abs(numbers.at(row, amplitude)) <= 1e20)) {
            throw table.bad_cell(row, amplitude, "must be a finite number");
        }
        times.push_back(next);
        values.push_back(numbers.at(row, amplitude));
    }
    if (times.size() < 3 || std::ranges::count(values, 0) == std::ssize(values)) {
        throw InputError("{} needs at least three rows, and an amplitude other than 0.",
                         table.name);
    }
    if (const double first = times.front(); first < 0) {
        context.warn(
            fmt::format("The wavelet starts at {:g} s, which becomes the run's time 0.", first));
        for (double& each : times) each -= first;
    }
    return Wavelet::of(std::move(times), std::move(values));
}

}  // namespace

kernels::waves::Wavelet wavelet_of(const ElasticWavesOptions& options,
                                   const io::InputContext& context) {
    if (options.wavelet_table.empty()) {
        if (!options.frequency) {
            throw InputError(
                "`frequency` is required, in Hz: such as 2 for an earthquake, 50 for a hammer, or "
                "5e6 for ultrasound.");
        }
        return Wavelet::of(static_cast<Wavelet::Shape>(options.wavelet), *options.frequency,
                           options.cycles);
    }
    Wavelet wavelet = read_wavelet(options.wavelet_table, context);
    wavelet.frequency = options.frequency.value_or(wavelet.frequency);
    return wavelet;
}

}  // namespace terracast::waves
