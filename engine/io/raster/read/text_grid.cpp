#include "engine/io/raster/read/text_grid.hpp"

#include <cpl_vsi_virtual.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/io/files/damage.hpp"
#include "engine/text.hpp"

namespace terracast::io {

namespace {

/// Gives `take` each line's number, from 1, and its words.
template <class Take>
void for_each_line(const std::string& path, std::string_view separators, Progress& progress,
                   Take take) {
    const VSIVirtualHandleUniquePtr file(VSIFOpenL(path.c_str(), "rb"));
    std::vector<std::string_view> words;
    for (int number = 1; const char* const text = file ? CPLReadLineL(file.get()) : nullptr;
         ++number) {
        const std::string_view line = text;
        words.clear();
        for (std::size_t end = 0, start = 0;
             (start = line.find_first_not_of(separators, end)) != std::string_view::npos;) {
            end = line.find_first_of(separators, start);
            words.push_back(line.substr(start, end - start));
        }
        if (!words.empty()) take(number, words);
        progress.poll();
    }
}

std::optional<double> with_either_mark(std::string_view word) {
    const std::optional<double> plain = to_number(word);
    return plain ? plain : to_number(replaced(std::string(word), ",", "."));
}

/// One axis of a grid: the lowest centre, the step, and the number of cells.
struct GridAxis {
    double first = 0;
    double step = 1;
    double cells = 1;

    double place_of(double value) const { return (value - first) / step; }
};

GridAxis axis_through(std::vector<double> values) {
    std::ranges::sort(values);
    values.erase(std::ranges::unique(values).begin(), values.end());
    if (values.size() < 2) return {values.front(), std::nan("")};
    double least = HUGE_VAL;
    for (std::size_t next = 1; next < values.size(); ++next) {
        least = std::min(least, values[next] - values[next - 1]);
    }
    // Coordinates are rounded, so the step comes from the whole span.
    double steps = 0;
    for (std::size_t next = 1; next < values.size(); ++next) {
        steps += std::round((values[next] - values[next - 1]) / least);
    }
    return {values.front(), (values.back() - values.front()) / steps, steps + 1};
}

}  // namespace

bool is_ascii_grid(GDALDataset& dataset) {
    const std::string_view format = dataset.GetDriverName();
    return format == "AAIGrid" || format == "GRASSASCIIGrid" || format == "GSAG" || format == "ISG";
}

void check_ascii_grid(GDALDataset& dataset, const std::string& name, Progress& progress) {
    const std::string_view format = dataset.GetDriverName();
    int surfer_lines = format == "GSAG" ? 5 : 0;  // Surfer's header has no keywords.
    bool in_comment = format == "ISG";
    std::string void_word = format == "GRASSASCIIGrid" ? "*" : "null";
    std::int64_t count = 0;
    const auto take = [&](int line, const std::vector<std::string_view>& words) {
        if (in_comment) {
            in_comment = !words.front().starts_with("end_of_head");
            return;
        }
        if (surfer_lines-- > 0) return;
        const auto is_value = [&](std::string_view word) {
            return with_either_mark(word) || word == void_word;
        };
        if (count == 0 && words.size() <= 2 && !is_value(words.front())) {
            const std::string key = lower_case(words.front());
            if (key.starts_with("nodata") || key.starts_with("null")) void_word = words.back();
            return;
        }
        if (const auto word = std::ranges::find_if_not(words, is_value); word != words.end()) {
            throw unreadable(name, fmt::format("line {} has {:?}, which is no number.", line,
                                               word->substr(0, 40)));
        }
        count += std::ssize(words);
    };
    for_each_line(dataset.GetDescription(), " \t\x1a", progress, take);

    const std::int64_t cells = std::int64_t{dataset.GetRasterXSize()} * dataset.GetRasterYSize();
    if (count == cells) return;
    throw unreadable(name, fmt::format("it has {} values, and its {} x {} cells need {}.", count,
                                       dataset.GetRasterXSize(), dataset.GetRasterYSize(), cells));
}

GDALDatasetUniquePtr grid_from_xyz(const std::string& path, const std::string& name,
                                   Progress& progress) {
    std::array<std::vector<double>, 3> columns;
    auto& [xs, ys, values] = columns;
    for_each_line(path, " \t;", progress, [&](int line, std::vector<std::string_view> words) {
        if (words.size() == 1) words = split_list(words.front());
        for (std::string_view& word : words) word = word.substr(0, word.find_last_not_of(',') + 1);
        if (xs.empty() && !with_either_mark(words.front())) return;  // A header.
        for (std::size_t index = 0; index < columns.size(); ++index) {
            const auto number =
                index < words.size() ? with_either_mark(words[index]) : std::nullopt;
            if (!number || (index < 2 && !std::isfinite(*number))) {
                throw unreadable(name, fmt::format("line {} is not x, y and a value.", line));
            }
            columns.at(index).push_back(*number);
        }
    });
    if (xs.empty()) throw unreadable(name, "it has no line of x, y and a value.");

    const GridAxis across = axis_through(xs);
    const GridAxis up = axis_through(ys);
    const auto irregular = [&] {
        return InputError(
            "{} has points that are not one to a cell of a regular grid. Interpolate them to one.",
            name);
    };
    constexpr double most_cells_per_point = 1000;
    const double cells = across.cells * up.cells;
    if (!(cells <= std::min<double>(most_cells_per_point * static_cast<double>(xs.size()),
                                    max_grid_cells))) {
        throw irregular();
    }
    Grid<double> grid(static_cast<int>(across.cells), static_cast<int>(up.cells), std::nan(""));
    for (std::size_t index = 0; index < xs.size(); ++index) {
        const double col = across.place_of(xs[index]);
        const double row = up.cells - 1 - up.place_of(ys[index]);
        if (!(std::hypot(col - std::round(col), row - std::round(row)) < 0.1)) throw irregular();
        double& cell =
            grid[{static_cast<int>(std::lround(col)), static_cast<int>(std::lround(row))}];
        if (!std::isnan(cell) && cell != values[index]) throw irregular();
        cell = values[index];
    }

    const GdalScope gdal;
    const GeoTransform transform{across.first - across.step / 2,        across.step, 0,
                                 up.first + (up.cells - 0.5) * up.step, 0,           -up.step};
    const GDALDatasetUniquePtr view =
        dataset_on({.cells = std::as_const(grid).view(), .transform = transform});
    return GDALDatasetUniquePtr(
        driver_named("MEM").CreateCopy("", view.get(), TRUE, nullptr, nullptr, nullptr));
}

}  // namespace terracast::io
