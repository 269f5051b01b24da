#include "kernels/stencil/tile_store.hpp"

namespace terracast::kernels::stencil {

template <class Real>
TileStore<Real>::TileStore(const Setting<Real>& setting, Planes planes, int runs)
    : setting_(setting),
      host_{
          .planes = planes,
          .tiles = {0, 0, divide_up(setting.cells.cols, side), divide_up(setting.cells.rows, side)},
          .partition = setting.partition,
          .runs = runs} {
    blocks_.resize(Tiling{host_.tiles, block_tiles, block_tiles}.size());
    host_.blocks = blocks_.data();
    device_blocks_.grow_to(blocks_.size());
    make_room();
}

template <class Real>
Pool<Real> TileStore<Real>::pool() const {
    Pool<Real> pool = host_;
    pool.blocks = device_blocks_.data();
    pool.ground = ground_.data();
    pool.slots = slots_.data();
    pool.listed = listed_.data();
    pool.cells = cells_.data();
    pool.lists = {lists_[0].data(), lists_[1].data()};
    pool.counters = device_counters_.data();
    return pool;
}

template <class Real>
std::size_t TileStore<Real>::bytes() const {
    return ground_.bytes() + 2 * slots_.bytes() + cells_.bytes() + 2 * lists_[0].bytes();
}

template <class Real>
template <class T>
std::size_t TileStore<Real>::size_for(const DeviceArray<T>& array, std::size_t needed) const {
    if (needed <= array.size()) return array.size();
    // While the array is copied, it is there twice.
    const std::size_t room =
        (setting_.most_bytes - std::min(setting_.most_bytes, bytes())) / sizeof(T);
    if (needed > room) throw OutOfRoom();
    return std::min(room, needed + needed / 2);
}

template <class Real>
void TileStore<Real>::make_room() {
    cells_.grow_to(size_for(cells_, start_of(counters_.slots, 0)));
    host_.capacity = static_cast<int>(cells_.size() / start_of(1, 0));
    // Each awake tile may wake all around it.
    for (DeviceArray<TileOfRun>& list : lists_) list.grow_to(std::size_t{9} * host_.capacity);
    device_counters_.write({&counters_, 1});
}

template <class Real>
void TileStore<Real>::load_block_of(Cell tile) {
    if (host_.site_of(tile) != Pool<Real>::not_loaded) return;
    const Cell corner{tile.col - tile.col % block_tiles, tile.row - tile.row % block_tiles};
    const Window cells{corner.col * side, corner.row * side, block_tiles * side,
                       block_tiles * side};
    const std::vector<Grid<Real>> planes = setting_.read_ground(cells.grown(halo));
    std::vector<Real> patches(sites_per_block * site_size());
    Real* next = patches.data();
    const Tiling sites{cells, side, side};
    for (int site = 0; site < sites.size(); ++site) {
        for (const Grid<Real>& plane : planes) {
            paste(plane.view(), cells.grown(halo), GridView{next, patch_side, patch_side},
                  sites[site].grown(halo));
            next += patch_stride;
        }
    }

    const std::size_t first = corners_.size() * patches.size();
    ground_.grow_to(size_for(ground_, first + patches.size()));
    ground_.write(patches, first);
    if (setting_.device.gpu) ground_on_host_.push_back(std::move(patches));
    corners_.push_back(corner);
    slots_.grow_to(size_for(slots_, corners_.size() * sites_per_block * host_.runs));
    listed_.grow_to(slots_.size());
    const int block = host_.block_of(tile);
    blocks_[block] = static_cast<int>(corners_.size());
    device_blocks_.write({&blocks_[block], 1}, block);
}

template <class Real>
void TileStore<Real>::load_around(TileOfRun of) {
    for (int index = 0; index < 9; ++index) load_block_of(of.neighbour(index).tile);
}

template <class Real>
void TileStore<Real>::settle() {
    counters_ = device_counters_.read().front();
    if (std::exchange(counters_.lacks_ground, 0) != 0) {
        for (const TileOfRun of : awake()) load_around(of);
    }
    counters_.is_due = 0;
    make_room();
}

template <class Real>
void TileStore<Real>::reset(int step) {
    slots_.clear();
    listed_.clear();
    cells_.clear();
    counters_ = {.step = step};
    make_room();
}

template <class Real>
std::vector<int> TileStore<Real>::admit(std::span<const TileOfRun> some, bool wakes) {
    if (some.empty()) return {};
    for (const TileOfRun of : some) load_around(of);
    std::vector<int> slots = slots_.read();
    std::vector<int> listed = wakes ? listed_.read() : std::vector<int>();
    std::vector<int> found;
    std::vector<TileOfRun> woken;
    for (const TileOfRun of : some) {
        int& slot = slots[host_.index_of(of)];
        if (slot == 0) slot = counters_.slots++;
        found.push_back(slot);
        if (wakes &&
            std::exchange(listed[host_.index_of(of)], counters_.step + 1) <= counters_.step) {
            woken.push_back(of);
        }
    }
    slots_.write(slots);
    listed_.write(listed);
    int& length = counters_.awake[counters_.step % 2];
    lists_[counters_.step % 2].write(woken, length);
    length += static_cast<int>(woken.size());
    make_room();
    return found;
}

template <class Real>
std::vector<SparseGrid<Real>> TileStore<Real>::read_all(
    const std::function<int(int)>& plane_of) const {
    std::map<int, Grid<Real>> planes;  // A row for each slot
    const auto tile_in = [&](int plane, int slot) {
        Grid<Real>& tiles = planes[plane];
        if (!tiles.view()) {
            tiles = {tile_cells, counters_.slots};
            copy_from(setting_.device, cells_.data() + start_of(0, plane),
                      static_cast<int>(start_of(1, 0)), tiles.view());
        }
        return std::span<const Real>(tiles.view().row(slot), tile_cells);
    };
    const std::vector<int> slots = slots_.read();
    std::vector<SparseGrid<Real>> runs(host_.runs);
    for (auto slot = slots.begin(); const Cell corner : corners_) {
        for (int site = 0; site < sites_per_block; ++site) {
            const Cell tile{corner.col + site % block_tiles, corner.row + site / block_tiles};
            for (int run = 0; run < host_.runs; ++run, ++slot) {
                if (*slot == 0 || !host_.partition.owns(tile)) continue;
                const std::span<const Real> values = tile_in(plane_of(run), *slot);
                if (std::ranges::count(values, Real{0}) == tile_cells) continue;
                std::ranges::copy(values, runs[run].tiles[tile].begin());
            }
        }
    }
    return runs;
}

template <class Real>
auto TileStore<Real>::ground(Cell tile, int plane) -> Tile {
    load_block_of(tile);
    const int site = host_.site_of(tile);
    const Real* const patch =
        (setting_.device.gpu
             ? ground_on_host_[site / sites_per_block].data() + site % sites_per_block * site_size()
             : ground_.data() + site * site_size()) +
        plane * patch_stride;
    Tile values{};
    for (int cell = 0; cell < tile_cells; cell += side) {
        std::copy_n(patch + in_patch(cell), side, &values[cell]);
    }
    return values;
}

template class TileStore<float>;
template class TileStore<double>;

}  // namespace terracast::kernels::stencil
