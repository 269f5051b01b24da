#include "engine/io/style.hpp"

#include <algorithm>
#include <cmath>
#include <regex>

namespace terracast::io {

namespace {

/// Returns a range of round numbers that encloses the values.
ValueRange range_of(const Statistics& values) {
    if (values.count == 0) return {0, 1};
    const double spread =
        std::max({values.highest - values.lowest, std::abs(values.highest) / 100, 1e-3F});
    const double step = std::pow(10, std::floor(std::log10(spread / 4)));
    const double low = step * std::floor(values.lowest / step);
    return {low, std::max(low + step, step * std::ceil(values.highest / step))};
}

std::string times_of(const std::vector<BandLabel>& labels) {
    std::string ranges;
    for (int band = 0; const BandLabel& label : labels) {
        ++band;
        if (label.begins.empty()) continue;
        ranges += fmt::format(
            R"(<range band="{}" begin="{}" end="{}" includeBeginning="1" includeEnd="0"/>)"
            "\n",
            band, label.begins, label.ends);
    }
    // Mode 3 is QGIS's "fixed time range per band".
    return fmt::format(R"(<temporal enabled="{:d}" mode="3"><ranges>{}</ranges></temporal>)",
                       !ranges.empty(), ranges);
}

}  // namespace

std::string fitted_style(std::string_view qml, const RasterSink& result, std::string_view unit) {
    const ValueRange range = range_of(result.overall());
    const auto stop = [&](double share) {
        return fmt::format("{:.6g}", std::lerp(range.low, range.high, share));
    };
    const double highest = result.overall().highest;
    const auto decade = [&](int step) {
        const double top = highest > 0 ? std::ceil(std::log10(highest)) : 0;
        return fmt::format("1e{:.0f}", top - 4 + step);
    };
    const std::string legend_unit = std::regex_replace(std::string(unit), std::regex("m2"), "m²");
    const std::vector<Statistics> bands = result.statistics();
    const auto shown = std::ranges::max_element(bands, {}, &Statistics::sum) - bands.begin() + 1;
    return fmt::format(fmt::runtime(qml), fmt::arg("stop0", stop(0)), fmt::arg("stop1", stop(0.25)),
                       fmt::arg("stop2", stop(0.5)), fmt::arg("stop3", stop(0.75)),
                       fmt::arg("stop4", stop(1)), fmt::arg("decade0", decade(0)),
                       fmt::arg("decade1", decade(1)), fmt::arg("decade2", decade(2)),
                       fmt::arg("decade3", decade(3)), fmt::arg("decade4", decade(4)),
                       fmt::arg("unit", legend_unit), fmt::arg("band", shown),
                       fmt::arg("times", times_of(result.labels())));
}

}  // namespace terracast::io
