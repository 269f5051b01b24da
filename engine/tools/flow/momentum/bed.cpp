#include "engine/tools/flow/momentum/bed.hpp"

#include "engine/io/named_units.hpp"
#include "engine/io/raster/align/align.hpp"
#include "engine/io/raster/write/raster_sink.hpp"
#include "engine/tools/flow/momentum/outfall.hpp"

namespace terracast::momentum {

namespace {

/// The cells between the nodes at which PROJ gives their size, and along each side of a Block.
constexpr int node_spacing = 128;

/// Above it lie the markers of voids, such as 32767.
constexpr Range xis_of_cells{1, 30'000};

/// Places a grid that covers `part` in one that covers `window`, with nodata around it.
Grid<float> padded(const Grid<float>& cells, Window part, Window window) {
    Grid<float> all(window.cols, window.rows, nodata);
    paste(cells.view(), part, all.view(), window);
    return all;
}

}  // namespace

float drag_for(Friction law, double value) {
    if (law == Friction::coulomb) return 0;
    return static_cast<float>(kernels::gravity *
                              (law == Friction::manning ? value * value : 1 / value));
}

Bed::Bed(const MomentumOptions& options, const io::InputContext& context)
    : options_(&options),
      inputs_(options.input, context),
      uncounted_([&run = context.progress](double /*share*/) { return run.poll(), true; }),
      frame_(inputs_.grid()),
      barriers_(options, inputs_),
      mu_(open(options.mu_raster, "mu_raster", mus)),
      drag_(options.manning_raster ? open(options.manning_raster, "manning_raster", mannings)
                                   : open(options.xi_raster, "xi_raster", xis_of_cells)),
      cover_(open(options.entrainment_depth_raster, "entrainment_depth_raster", erodible_depths)) {
    if (cover_.reader) io::check_unit(cover_.reader->name(), cover_.reader->unit(), "m");
}

Bed::Overlay Bed::open(const RasterInput& input, std::string key, Range range) const {
    Overlay overlay{std::move(key), range};
    if (input) overlay.reader = inputs_.open_continuous(input, overlay.key);
    return overlay;
}

Grid<float> Bed::read(Overlay& overlay, Window window) {
    if (!overlay.reader) return {};
    const Window part = overlap(window, grid().window());
    const Grid<float> values =
        io::read_aligned(*overlay.reader, grid(), part, {.value = nodata}, uncounted_);
    for (const float value : values.view().cells()) {
        if (!(value < overlay.range.min || value > overlay.range.max)) continue;
        throw InputError("`{}` holds {:g}, and must hold {} to {}, or nodata.", overlay.key, value,
                         overlay.range.min, overlay.range.max);
    }
    if (&overlay != &cover_ && std::ranges::count(values.view().cells(), 0.0F) > 0) {
        inputs_.context().warn(
            fmt::format("`{}` holds 0, which is no friction at all. If that marks the cells where "
                        "the plain value holds, declare it as nodata.",
                        overlay.key));
    }
    return padded(values, part, window);
}

void Bed::check_rasters(Cell start, Progress& progress) {
    const Tiling pieces{grid().window(), 1024, 1024};
    for (Overlay* const overlay : {&mu_, &drag_, &cover_}) {
        bool has_value = !overlay->reader;
        for (int index = 0; !has_value && index < pieces.size(); ++index) {
            has_value =
                io::Statistics::of(
                    GridView<const float>(
                        read(*overlay, pieces[(pieces.index_of(start) + index) % pieces.size()])
                            .view()))
                    .count > 0;
            progress.poll();
        }
        if (!has_value) {
            throw InputError("`{}` has no value within {}. Check its CRS.", overlay->key,
                             grid().describe());
        }
    }
}

Grid<float> Bed::heights_on(Window window) {
    const Window part = overlap(window, grid().window());
    Grid<float> heights(part.cols, part.rows);
    inputs_.dem().read({part.col, part.row}, heights.view(), uncounted_);
    return part == window ? std::move(heights) : padded(heights, part, window);
}

slide::CellShape Bed::shape_at_node(Cell node) {
    if (const auto found = nodes_.find(node); found != nodes_.end()) return found->second;
    frame_.move_to({{std::min(node.col * node_spacing, grid().cols - 1),
                     std::min(node.row * node_spacing, grid().rows - 1)}});
    return nodes_[node] = slide::sides_of(frame_, inputs_.dem());
}

/// It depends on the cell alone, since the two sides of a face must agree on its length.
slide::CellShape Bed::shape_at(Cell cell) {
    const auto place_of = [](int index, int count) {
        const int within = std::clamp(index, 0, count - 1);
        const int first = within - within % node_spacing;
        return std::pair(
            first / node_spacing,
            (within - first) / std::clamp(count - 1.0 - first, 1.0, 1.0 * node_spacing));
    };
    const auto blend = [](slide::CellShape a, slide::CellShape b, double share) {
        return slide::CellShape{a.width + share * (b.width - a.width),
                                a.height + share * (b.height - a.height)};
    };
    const auto [col, across] = place_of(cell.col, grid().cols);
    const auto [row, down] = place_of(cell.row, grid().rows);
    return blend(blend(shape_at_node({col, row}), shape_at_node({col + 1, row}), across),
                 blend(shape_at_node({col, row + 1}), shape_at_node({col + 1, row + 1}), across),
                 down);
}

kernels::BedCells Bed::surface_on(Window window, Grid<float> heights) {
    kernels::BedCells cells{
        std::move(heights), {window.cols, window.rows}, {window.cols, window.rows}};
    const Window part = overlap(window, grid().window());
    if (!barriers_.segments().empty()) {
        Grid<float> surface = cut_out(std::as_const(cells.bed).view(), window, part);
        barriers_.raise(surface.view(), part);
        cells.raised = {window.cols, window.rows, 0.0F};
        for_each_cell(surface.view(), part, [&](Cell cell, float height) {
            float& bed = cells.bed[window.local(cell)];
            if (height > bed) {
                cells.raised[window.local(cell)] = height - std::exchange(bed, height);
            }
        });
    }
    // A run of cells along a row shares one size, which differs from their own by a few in a
    // million.
    constexpr int run = 8;
    slide::CellShape shape;
    for_each_cell(cells.width.view(), window, [&](Cell cell, float& width) {
        if (cell.col % run == 0 || cell.col == window.col) {
            shape = shape_at({cell.col < 0 ? 0 : cell.col - cell.col % run + run / 2, cell.row});
        }
        width = static_cast<float>(shape.width);
        cells.height[window.local(cell)] = static_cast<float>(shape.height);
    });
    return cells;
}

const Bed::Block& Bed::block_of(Cell cell) {
    const Cell corner{cell.col - cell.col % node_spacing, cell.row - cell.row % node_spacing};
    if (const auto found = blocks_.find(corner); found != blocks_.end()) return found->second;
    if (constexpr std::size_t most_blocks = 64; blocks_.size() == most_blocks) blocks_.clear();
    const Window window = Window{corner.col, corner.row, node_spacing, node_spacing}.grown(1);
    Grid<float> heights = heights_on(window);
    kernels::BedCells surface =
        surface_on(window, cut_out(std::as_const(heights).view(), window, window));
    return blocks_[corner] = {window, std::move(heights), std::move(surface)};
}

float Bed::height_at(Cell cell) {
    const Block& block = block_of(cell);
    return block.heights[block.window.local(cell)];
}

float Bed::height_with_barriers_at(Cell cell) {
    const Block& block = block_of(cell);
    return block.surface.bed[block.window.local(cell)];
}

float Bed::cosine_at(Cell cell) {
    const Block& block = block_of(cell);
    return kernels::BedSlope::at(block.surface, block.window.local(cell)).cosine();
}

kernels::BedCells Bed::cells_on(Window window, const SparseGrid<float>& scar) {
    kernels::BedCells cells = surface_on(window, heights_on(window));
    std::ranges::transform(cells.bed.view().cells(), scar.dense(window).view().cells(),
                           cells.bed.view().data, std::minus());
    cells.mu = read(mu_, window);
    cells.drag = read(drag_, window);
    for (float& value : cells.drag.view().cells()) {
        value = drag_for(friction_of(*options_), value);
    }
    if (friction_of(*options_) == Friction::manning &&
        std::ranges::any_of(cells.bed.view().cells(),
                            [](float height) { return std::isnan(height); })) {
        cells.outfall = outfall_of(cells, heights_on(window.grown(outfall_reach)).view());
    }
    if (!options_->entrainment_rate) return cells;

    cells.erodible =
        cover_.reader ? read(cover_, window) : Grid<float>(window.cols, window.rows, nodata);
    const Window all = cells.bed.view().window();
    for_each_cell(cells.erodible.view(), all, [&](Cell cell, float& depth) {
        if (std::isnan(depth)) depth = static_cast<float>(options_->entrainment_depth);
        // The kernel does not use the rim.
        if (options_->depth_direction == DepthDirection::normal && all.grown(-1).contains(cell)) {
            depth /= kernels::BedSlope::at(cells, cell).cosine();
        }
    });
    return cells;
}

}  // namespace terracast::momentum
