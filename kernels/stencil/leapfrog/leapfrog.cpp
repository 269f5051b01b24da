#include "kernels/stencil/leapfrog/leapfrog.hpp"

#include <cmath>
#include <map>

#include "kernels/core/cutting.hpp"

namespace terracast::kernels::leapfrog {

namespace {

/// Returns an odd number of tile rows' widths, so that rows and planes fall on different sets of
/// the cache.
std::int64_t padded(std::int64_t cells) { return ((cells / tile_cols + 1) | 1) * tile_cols; }

int first_step_of(Window tile, Window sources, double cells_per_step) {
    const int cols = std::max({0, tile.col - sources.end_col(), sources.col - tile.end_col()});
    const int rows = std::max({0, tile.row - sources.end_row(), sources.row - tile.end_row()});
    // Differences carry a faint precursor ahead of the true front.
    constexpr double lead_in_cells = 24;
    constexpr double lead_in_share = 0.05;
    return static_cast<int>(std::clamp(
        (std::hypot(cols, rows) - lead_in_cells) / ((1 + lead_in_share) * cells_per_step), 0.0,
        2e9));
}

}  // namespace

Leapfrog::Leapfrog(const Ground& ground, const Setting& setting)
    : device_(setting.device),
      runs_(static_cast<int>(setting.sources.size())),
      ground_(device_,
              GridView<const float>{ground.values().data(), tile_cells,
                                    static_cast<int>(ground.values().size() / tile_cells)}) {
    pool_.bands = ground.tiles().size() / ground.tiles().per_row();
    pool_.stride = static_cast<int>(padded(std::int64_t{tile_cols} * ground.tiles().per_row()));
    pool_.plane_size = padded(std::int64_t{pool_.bands * tile_rows + halo} * pool_.stride);
    pool_.planes = setting.planes;
    // The zeros after a row or a plane are those before the next.
    const std::int64_t before = std::int64_t{halo} * pool_.stride + tile_cols;
    fields_.grow_to(before + tile_cols + pool_.place_of(runs_, 0, {}));
    const auto misaligned =
        reinterpret_cast<std::uintptr_t>(fields_.data()) / sizeof(float) % tile_cols;
    pool_.fields = fields_.data() + before + (tile_cols - misaligned) % tile_cols;
    pool_.ground = ground_.view().data;
    fault_.grow_to(1);
    pool_.fault = fault_.data();
    lay_out_tasks(ground, setting);
    lay_out_probes(setting);
}

void Leapfrog::lay_out_tasks(const Ground& ground, const Setting& setting) {
    const Tiling& tiles = ground.tiles();
    std::vector<Window> boxes(runs_);
    std::vector<std::multimap<int, std::pair<int, Tap>>> by_tile(runs_);
    int count = 0;
    for (int run = 0; run < runs_; ++run) {
        for (const auto& [stage, plane, cell] : setting.sources[run]) {
            boxes[run] = united(boxes[run], Window::of(cell));
            by_tile[run].insert({tiles.index_of(cell),
                                 {cell.row, {pool_.place_of(run, plane, cell), stage, count++}}});
        }
    }

    std::vector<Task> tasks;
    std::vector<Tap> sources;
    int kept = 0;
    const auto add = [&](int tile, int run) {
        const Ground::Part& part = ground.part(tile);
        const Window cells = tiles[tile];
        // A GPU's stage lasts as long as its slowest warp, so special tiles go row by row.
        const int rows = device_.gpu && part.kind != plain ? 1 : tile_rows;
        const auto [first, end] = by_tile[run].equal_range(tile);
        for (int row = cells.row; row < cells.end_row(); row += rows) {
            const auto before = static_cast<int>(sources.size());
            for (auto each = first; each != end; ++each) {
                if (Span{row, row + rows}.contains(each->second.first)) {
                    sources.push_back(each->second.second);
                }
            }
            tasks.push_back({{cells.col, row},
                             static_cast<std::int16_t>(run),
                             static_cast<std::uint8_t>(part.kind),
                             static_cast<std::uint8_t>(rows),
                             first_step_of(cells, boxes[run], setting.cells_per_step),
                             part.first_plane,
                             kept,
                             {before, static_cast<int>(sources.size())}});
        }
        kept += part.kept_planes;
    };
    for (int band = 0; band < pool_.bands; ++band) {
        const auto before = static_cast<int>(tasks.size());
        for (int run = 0; run < runs_; ++run) {
            for (int tile = band * tiles.per_row(); tile < (band + 1) * tiles.per_row(); ++tile) {
                if (ground.part(tile).kind != 0) add(tile, run);
            }
        }
        tasks_of_bands_.push_back({before, static_cast<int>(tasks.size())});
    }
    sources.resize(count);  // Some may lie in tiles that are never stepped.
    tasks_.write(tasks);
    sources_.write(sources);
    kept_.grow_to(std::size_t{tile_cells} * kept);
    pool_.tasks = {tasks_.data(), tasks.size()};
    pool_.sources = {sources_.data(), sources.size()};
    pool_.kept = kept_.data();
    pool_.tasks_of_bands = tasks_of_bands_.data();
}

void Leapfrog::lay_out_probes(const Setting& setting) {
    std::vector<std::vector<Tap>> by_band(pool_.bands);
    for (int run = 0, index = 0; run < runs_; ++run) {
        for (const auto& [stage, plane, cell] : setting.probes) {
            by_band[cell.row / tile_rows].push_back(
                {pool_.place_of(run, plane, cell), stage, index++});
        }
    }
    std::vector<Tap> probes;
    for (const std::vector<Tap>& some : by_band) {
        const auto before = static_cast<int>(probes.size());
        probes.insert(probes.end(), some.begin(), some.end());
        probes_of_bands_.push_back({before, static_cast<int>(probes.size())});
    }
    probes_.write(probes);
    pool_.probes = {probes_.data(), probes.size()};
    pool_.probes_of_bands = probes_of_bands_.data();
}

int Leapfrog::most_steps() const {
    // About half a second on the oldest GPUs, and 8 MB of amounts and samples.
    constexpr std::size_t most_tasks = 1 << 23;
    constexpr std::size_t most_taps = 1 << 21;
    return static_cast<int>(std::clamp<std::size_t>(
        std::min(most_tasks / (1 + pool_.tasks.size()),
                 most_taps / (1 + pool_.sources.size() + pool_.probes.size())),
        1, 512));
}

void Leapfrog::prepare(int steps, std::span<const float> amounts) {
    amounts_.write(amounts);
    samples_.grow_to(steps * pool_.probes.size());
    pool_.amounts = amounts.empty() ? nullptr : amounts_.data();
    pool_.samples = samples_.data();
    pool_.steps = {step(), step() + steps};
}

Grid<float> Leapfrog::read(int run, int plane, Window cells) const {
    Grid<float> values(cells.cols, cells.rows);
    copy_from(device_, pool_.fields + pool_.place_of(run, plane, {cells.col, cells.row}),
              pool_.stride, values.view());
    return values;
}

void Leapfrog::restart(int keeping) {
    for (int plane = 0; plane < runs_ * pool_.planes; ++plane) {
        if (plane % pool_.planes == keeping) continue;
        clear_on(device_, pool_.fields + pool_.place_of(0, plane, {}),
                 sizeof(float) * pool_.plane_size);
    }
    kept_.clear();
    pool_.steps = {0, 0};
}

}  // namespace terracast::kernels::leapfrog
