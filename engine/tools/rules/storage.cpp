#include "engine/tools/rules/storage.hpp"

#include <array>
#include <cmath>

#include "kernels/core/parallel.hpp"

namespace terracast::rules {

io::CellFormat format_for(RuleDataType type) {
    using enum io::DataType;
    constexpr std::array types{float64, float32, uint8, int16, uint16, int32};
    io::CellFormat format{types.at(static_cast<std::size_t>(type))};
    if (!format.is_integer()) return format;
    format.nodata = format.visit([]<class T>(T) -> double {
        return std::is_signed_v<T> ? std::numeric_limits<T>::lowest()
                                   : std::numeric_limits<T>::max();
    });
    return format;
}

void Misfits::fit(const io::CellFormat& format, GridView<double> cells) {
    ValueRange range = format.visit([]<class T>(T) {
        return ValueRange{1.0 * std::numeric_limits<T>::lowest(),
                          1.0 * std::numeric_limits<T>::max()};
    });
    if (format.nodata == range.low) ++range.low;
    if (format.nodata == range.high) --range.high;
    const double largest = format.is_integer() ? std::numeric_limits<double>::max() : range.high;
    const auto fit_row = [&](int row) {
        Misfits found;
        for (double& cell : std::span(cells.row(row), cells.cols)) {
            if (std::abs(cell) > largest) {
                cell = nodata;
                ++found.too_large;
            } else if (format.is_integer() && !std::isnan(cell)) {
                const double whole = std::round(cell);
                cell = std::clamp(whole, range.low, range.high);
                found.clipped += cell != whole ? 1 : 0;
            }
        }
        return found;
    };
    *this = parallel::reduce(cells.rows, *this, fit_row, [](Misfits a, Misfits b) {
        return Misfits{a.too_large + b.too_large, a.clipped + b.clipped};
    });
}

PartialResult Misfits::as_partial() const {
    PartialResult partial;
    partial.add("too_large", too_large);
    partial.add("clipped", clipped);
    return partial;
}

void Misfits::include(const PartialResult& partial) {
    too_large += partial.value<std::int64_t>("too_large");
    clipped += partial.value<std::int64_t>("clipped");
}

void Misfits::report(const Warn& warn) const {
    if (too_large > 0) {
        warn(fmt::format("{} values were too large for `data_type`, and are nodata.", too_large));
    }
    io::warn_of_clipping(clipped, warn);
}

std::map<std::string, double> figures_of(const io::RasterSink& result, const Warn& warn) {
    if (result.overall().count == 0) {
        warn(
            "The result is only nodata. Arithmetic with nodata gives nodata, as do a division by "
            "zero and the root of a negative number.");
    }
    const io::Statistics first = result.statistics().front();
    const auto if_any = [&](double value) { return first.count > 0 ? value : std::nan(""); };
    return {{"mean_value", if_any(first.mean())},
            {"minimum", if_any(first.lowest)},
            {"maximum", if_any(first.highest)}};
}

}  // namespace terracast::rules
