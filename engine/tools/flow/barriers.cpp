#include "engine/tools/flow/barriers.hpp"

#include <algorithm>

#include "engine/io/named_units.hpp"
#include "engine/io/table/number_columns.hpp"
#include "engine/io/vector/features.hpp"
#include "engine/io/vector/rasterize.hpp"

namespace terracast::slide {

namespace {

/// Pads the bounds slightly, since a line along a cell's edge would otherwise have no width.
Window cells_near(const io::Shape& shape, const Georeference& dem) {
    if (!shape) return {};
    const double slack = 0.01 * std::sqrt(std::abs(dem.transform.determinant()));
    const Bounds area = shape.bounds();
    return dem.window_touching(
        {area.x_min - slack, area.x_max + slack, area.y_min - slack, area.y_max + slack});
}

std::vector<double> numbers_in(const io::InputTable& lines, std::size_t column, Range range,
                               std::string_view meaning) {
    io::check_unit(lines.name, lines.header.cells[column], "m");
    const io::NumberColumns numbers(lines, {column});
    return values_of(lines.rows, [&](const io::Row& row) {
        const double value = numbers.at(row, column);
        if (value >= range.min && value <= range.max) return value;
        throw lines.bad_cell(
            row, column, fmt::format("must be from {} to {} m {}", range.min, range.max, meaning));
    });
}

}  // namespace

Barriers::Barriers(const MassOptions& options, const io::InputGrid& inputs)
    : dem_(inputs.grid()), warn_(inputs.context().warn), is_given_(!options.barriers.empty()) {
    if (!is_given_ && options.barrier_height) {
        throw InputError("`barrier_height` needs `barriers`.");
    }
    if (!is_given_) return;
    const io::InputTable lines = inputs.read_features(options.barriers, "barriers");
    const std::vector<Window> places =
        values_of(lines.rows, [&](const io::Row& row) { return cells_near(row.shape, dem_); });
    if (const auto first = std::ranges::find_if(places, &Window::empty); first != places.end()) {
        warn_(fmt::format("{}: left out {} with no place on the DEM, the first in row {}.",
                          lines.name, std::ranges::count_if(places, &Window::empty),
                          lines.rows[first - places.begin()].number));
    }

    std::vector<double> values;  // With none, the lines' own heights are the crests.
    const std::optional<std::size_t> height = lines.column("height");
    const std::optional<std::size_t> crest = lines.column("crest");
    if (options.barrier_height) {
        values.assign(lines.rows.size(), *options.barrier_height);
    } else if (height && crest) {
        throw InputError("{} has both of the fields height and crest. Keep one.", lines.name);
    } else if (height) {
        values = numbers_in(lines, *height, {0, 1000}, "above the ground");
    } else if (crest) {
        values = numbers_in(lines, *crest, {-12'000, 30'000}, "above the DEM's datum");
    } else if (!std::ranges::all_of(lines.rows, [](const io::Row& row) {
                   return !row.shape || row.shape.has_heights();
               })) {
        throw lines.lacks("a field height or crest, or 3-D lines, or else set `barrier_height`");
    }
    are_crests_ = !options.barrier_height && !height;
    if (are_crests_ && std::abs(inputs.dem().metres_per_unit()) != 1) {
        warn_("The DEM's heights are not in metres, but the crests of `barriers` are taken to be.");
    }

    name_ = lines.name;
    for (const io::Row& row : lines.rows) {
        const std::optional<Coordinates> point = row.shape ? row.shape.inner_point() : std::nullopt;
        if (const auto cell = point ? dem_.cell_under(*point) : std::nullopt) {
            middles_.emplace_back(row.number, *cell);
        }
        if (!row.shape || row.shape.dimension() != 1) continue;
        for (const io::Line& line : row.shape.lines()) {
            // The cells show no finer course, and the jitter of a survey would turn the short
            // segments.
            const std::vector<Coordinates> course = io::simplified(
                values_of(line,
                          [&](const io::Vertex& each) { return dem_.transform.to_grid(each.at); }),
                0.5);
            for (std::size_t index = 1; index < course.size(); ++index) {
                segments_.push_back({{course[index - 1].x, course[index - 1].y},
                                     {course[index].x, course[index].y}});
            }
        }
    }

    const Tiling pieces{dem_.window(), 2048, 2048};
    for (int index = 0; index < pieces.size(); ++index) {
        const Window piece = pieces[index];
        if (std::ranges::all_of(
                places, [&](Window near_line) { return overlap(near_line, piece).empty(); })) {
            continue;
        }
        const Grid<float> levels =
            io::rasterize_lines(lines, values, dem_.part(piece), inputs.context().progress);
        for_each_cell(levels.view(), piece, [&](Cell cell, float level) {
            if (std::isnan(level)) return;
            levels_[cell] = level == 0 && are_crests_ ? std::numeric_limits<float>::min() : level;
        });
    }
}

void Barriers::check(const SparseGrid<double>& source,
                     const std::function<double(Cell)>& ground_at) const {
    if (!is_given_) return;
    bool raises = false;
    bool lifts_source = false;
    levels_.for_each([&](Cell cell, float level) {
        if (are_crests_ && !(level > ground_at(cell))) return;
        raises = true;
        lifts_source = lifts_source || source.at(cell) > 0;
    });
    if (!raises) {
        warn_(fmt::format("`barriers` raise no cell within {}. Check their CRS and heights.",
                          dem_.describe()));
    }
    for (const auto& [row, cell] : middles_) {
        if (!raises || !are_crests_ || levels_.at(cell) == 0 ||
            !(levels_.at(cell) < ground_at(cell) - 1)) {
            continue;
        }
        warn_(
            fmt::format("{}: the crest in row {} is {:g} m, where the ground is at {:g} m. A "
                        "height above the ground belongs in a field height.",
                        name_, row, levels_.at(cell), ground_at(cell)));
        break;
    }
    if (!lifts_source) return;
    warn_(
        "`barriers` touch cells of `source`, whose mass then starts on their crest and can spill "
        "over. Move them a cell away.");
}

}  // namespace terracast::slide
