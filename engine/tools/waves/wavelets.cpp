#include "engine/tools/waves/wavelets.hpp"

#include <regex>

#include "engine/io/table/number_columns.hpp"
#include "engine/io/table/read_table.hpp"
#include "engine/text.hpp"

namespace terracast::waves {

namespace {

using kernels::waves::Wavelet;

constexpr const char* time_pattern = "(time|t|seconds)(_.*)?";

double seconds_in(const io::InputTable& table, std::size_t column) {
    static const std::regex name_or_marks(R"(^(time|t)|\bin\b|[\s_()\[\]/])");
    const std::string unit = std::regex_replace(
        lower_case(table.header.cells[column].substr(0, 100)), name_or_marks, "");
    static const std::map<std::string, double> factors{{"", 1},        {"s", 1},     {"sec", 1},
                                                       {"seconds", 1}, {"ms", 1e-3}, {"us", 1e-6},
                                                       {"µs", 1e-6},   {"μs", 1e-6}, {"ns", 1e-9}};
    if (const auto found = factors.find(unit); found != factors.end()) return found->second;
    throw InputError("{} has the column '{}', whose unit is none of s, ms, us and ns.", table.name,
                     table.header.cells[column]);
}

Wavelet read_wavelet(const std::string& source, const io::InputContext& context) {
    const auto is_header = [](const io::Row& row) {
        return row.cells.size() > 1 && !io::columns_named(row, time_pattern).empty();
    };
    const io::InputTable table =
        io::read_table(source, "wavelet_table", {is_header, "time and amplitude"}, context);
    const std::size_t time = table.required(time_pattern, "a column time");
    const std::size_t amplitude =
        table.required("(amplitude|value|force|velocity)(_.*)?", "a column amplitude");
    const double unit = seconds_in(table, time);
    const io::NumberColumns numbers(table, {time, amplitude});
    std::vector<double> times;
    std::vector<double> values;
    for (const io::Row& row : table.rows) {
        const double next = unit * numbers.at(row, time);
        if (!(std::abs(next) <= 1e5) || (!times.empty() && next <= times.back())) {
            throw table.bad_cell(row, time,
                                 "must be later than the row above, and within 100,000 s of 0");
        }
        if (!(std::abs(numbers.at(row, amplitude)) <= 1e20))
            throw table.bad_cell(row, amplitude, "must be a finite number");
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
        if (!options.frequency)
            throw InputError(
                "`frequency` is required, in Hz: such as 2 for an earthquake, 50 for a hammer, or "
                "5e6 for ultrasound.");
        return Wavelet::of(static_cast<Wavelet::Shape>(options.wavelet), *options.frequency,
                           options.cycles);
    }
    Wavelet wavelet = read_wavelet(options.wavelet_table, context);
    wavelet.frequency = options.frequency.value_or(wavelet.frequency);
    return wavelet;
}

}  // namespace terracast::waves
