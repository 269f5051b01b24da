#include "tests/reference/focal.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace terracast::reference {

std::vector<double> statistics_of(std::vector<double> values, double percentile) {
    std::ranges::sort(values);
    const auto count = static_cast<double>(values.size());
    long double sum = 0;
    long double squares = 0;
    std::map<double, int> classes;
    for (const double value : values) {
        sum += value;
        ++classes[value];
    }
    for (const double value : values) squares += (value - sum / count) * (value - sum / count);
    const auto quantile = [&](double share) {
        const double place = share * (count - 1);
        return std::lerp(values.at(static_cast<std::size_t>(place)),
                         values.at(static_cast<std::size_t>(std::ceil(place))),
                         place - std::floor(place));
    };
    const auto members = [](const auto& each) { return each.second; };
    return {static_cast<double>(sum / count),
            static_cast<double>(sum),
            count,
            values.front(),
            values.back(),
            values.back() - values.front(),
            static_cast<double>(std::sqrt(squares / count)),
            quantile(0.5),
            quantile(percentile / 100),
            std::ranges::max_element(classes, {}, members)->first,
            std::ranges::min_element(classes, {}, members)->first,
            static_cast<double>(classes.size())};
}

}  // namespace terracast::reference
