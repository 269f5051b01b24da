#include "engine/tools/waves/strata.hpp"

#include "engine/io/files/paths.hpp"
#include "engine/io/named_units.hpp"
#include "engine/io/table/read_table.hpp"
#include "engine/text.hpp"

namespace terracast::waves {

namespace {

float interpolated(GridView<const float> heights, Coordinates at) {
    const Cell first{static_cast<int>(std::floor(at.x - 0.5)),
                     static_cast<int>(std::floor(at.y - 0.5))};
    double sum = 0;
    double weights = 0;
    for (const Cell way : {Cell{0, 0}, Cell{1, 0}, Cell{0, 1}, Cell{1, 1}}) {
        const Cell cell{first.col + way.col, first.row + way.row};
        if (!heights.window().contains(cell) || std::isnan(heights[cell])) continue;
        const double weight =
            (1 - std::abs(cell.col + 0.5 - at.x)) * (1 - std::abs(cell.row + 0.5 - at.y));
        sum += weight * heights[cell];
        weights += weight;
    }
    // A quarter is the least that a place within a known cell gets.
    return weights >= 0.249 ? static_cast<float>(sum / weights) : nodata;
}

/// A path in a table counts from the table's folder.
std::string beside(const std::string& table, const std::string& path) {
    const std::string joined = io::folder_of(io::file_of_layer(table)) + "/" + path;
    return io::exists(joined) ? joined : path;
}

}  // namespace

std::vector<float> heights_at(io::HeightReader& raster, const std::vector<Coordinates>& places,
                              const Crs& crs, Progress& progress) {
    const Georeference& grid = raster.georeference();
    std::optional<Transformation> to_raster;
    if (crs.is_on_globe() && grid.crs.is_on_globe() && !crs.same_plane_as(grid.crs)) {
        to_raster.emplace(crs, grid.crs);
    }
    Progress uncounted([&](double /*share*/) { return progress.poll(), true; });
    Window held;
    Grid<float> heights;
    std::vector<float> found;
    for (const Coordinates place : places) {
        const std::optional<Coordinates> own = to_raster ? (*to_raster)(place) : place;
        const std::optional<Position> position = own ? grid.position_under(*own) : std::nullopt;
        if (!position) {
            found.push_back(nodata);
            continue;
        }
        const auto [cell, offset] = *position;
        if (const Window needed = overlap(Window::of(cell).grown(1), grid.window());
            overlap(needed, held) != needed) {
            held = overlap(Window::of(cell).grown(128), grid.window());
            heights = {held.cols, held.rows};
            raster.read({held.col, held.row}, heights.view(), uncounted);
        }
        found.push_back(interpolated(heights.view(), {cell.col - held.col + 0.5 + offset.cols,
                                                      cell.row - held.row + 0.5 + offset.rows}));
    }
    return found;
}

Strata::Strata(const std::string& source, const io::InputGrid& inputs) : inputs_(&inputs) {
    const auto has_end = [](const Given& layer) {
        return layer.base || !std::isnan(layer.thickness) || !std::isnan(layer.level);
    };
    if (!source.empty()) {
        const io::InputTable table = io::read_table(
            source, "layers", {MaterialColumns::is_in, "material, and thickness or base"},
            inputs.context());
        if (table.rows.empty()) throw InputError("{} has no rows.", table.name);
        const MaterialColumns materials(table);
        const std::optional<std::size_t> thickness = table.column("thickness(_.*)?");
        const std::optional<std::size_t> base = table.column("base(_.*)?");
        // The column of bases may hold both numbers and paths.
        io::InputTable numeric = table;
        std::vector<std::size_t> columns;
        for (const std::optional<std::size_t> column : {thickness, base}) {
            if (!column) continue;
            io::check_unit(table.name, table.header.cells[*column], "m");
            columns.push_back(*column);
        }
        materials.check_unused(columns);
        for (io::Row& row : numeric.rows) {
            if (base &&
                row.cells[*base].find_first_not_of("0123456789+-.,eE' ") != std::string::npos) {
                row.cells[*base].clear();
            }
        }
        const io::NumberColumns numbers(numeric, columns);
        for (auto plain = numeric.rows.begin(); const io::Row& row : table.rows) {
            if (!layers_.empty() && !has_end(layers_.back())) {
                throw table.bad_row(row, "the row above needs a thickness or a base");
            }
            Given& layer = layers_.emplace_back(
                Given{materials.at(row, Materials::built_in, inputs.context().warn)});
            if (thickness) layer.thickness = numbers.at(*plain, *thickness);
            if (base) layer.level = numbers.at(*plain, *base);
            if (base && plain->cells[*base] != row.cells[*base]) {
                layer.base = inputs.open_heights({.path = beside(source, row.cells[*base])},
                                                 {"layers", "z_unit", ""});
            }
            if (layer.thickness < 0 || layer.thickness > 1e6 || std::abs(layer.level) > 1e6) {
                throw table.bad_row(row,
                                    "its thickness must be from 0 to 1,000,000 m, and its base "
                                    "within as much of 0");
            }
            if (!std::isnan(layer.thickness) && (layer.base || !std::isnan(layer.level))) {
                throw table.bad_row(row, "it must have a thickness or a base, not both");
            }
            ++plain;
        }
    }
    if (layers_.empty() || has_end(layers_.back())) {
        layers_.push_back({Materials::built_in("rock").value_or(Material{})});
    }
}

std::vector<Strata::Layer> Strata::under(const std::vector<float>& ground,
                                         const std::vector<Coordinates>& places,
                                         Progress& progress) {
    std::vector<Layer> layers;
    for (Given& given : layers_) {
        const std::vector<float> top = layers.empty() ? ground : layers.back().base;
        std::vector<float> base(
            top.size(), std::isnan(given.level) ? -infinity : static_cast<float>(given.level));
        if (given.base) base = heights_at(*given.base, places, inputs_->grid().crs, progress);
        if (given.base &&
            std::ranges::all_of(base, [](float height) { return std::isnan(height); })) {
            throw InputError("In `layers`, {} has no value along `line`. Check its CRS.",
                             given.base->name());
        }
        std::ranges::transform(top, base, base.begin(), [&](float above, float own) {
            return std::isnan(given.thickness) ? std::fmin(above, own)
                                               : above - static_cast<float>(given.thickness);
        });
        if (base == top) {
            inputs_->context().warn(
                fmt::format("Layer {} of `layers` is nowhere below the one above, so the section "
                            "lacks it. A `base` is an elevation.",
                            layers.size() + 1));
        }
        layers.push_back({given.material, std::move(base)});
    }
    return layers;
}

bool Strata::has_losses() const {
    return std::ranges::any_of(layers_, [](const Given& layer) { return layer.material.q > 0; });
}

}  // namespace terracast::waves
