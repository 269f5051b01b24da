#include "kernels/automaton/waking.hpp"

#include <utility>
#include <vector>

#include "kernels/core/mirror.hpp"

namespace terracast::kernels {

namespace {

int* first_stamp(const Lattice& lattice, int run, Window tiles) {
    return &lattice.stamp_of({{tiles.col, tiles.row}, run});
}

Grid<int> stamps_of(const Lattice& lattice, Device device, int run, Window tiles) {
    Grid<int> stamps(tiles.cols, tiles.rows);
    copy_from(device, first_stamp(lattice, run, tiles), lattice.tiles.cols, stamps.view());
    return stamps;
}

}  // namespace

Window woken_within(const Lattice& lattice, Device device, int run, Window cells) {
    const Window tiles = Lattice::tiles_of(cells);
    const Grid<int> stamps = stamps_of(lattice, device, run, tiles);
    const Window found = window_where(stamps.view(), [](int step) { return step > 0; });
    return lattice.cells_of({tiles.col + found.col, tiles.row + found.row, found.cols, found.rows});
}

void wake(const Lattice& lattice, Device device, Window cells, int step) {
    if (cells.empty()) return;
    const Window tiles = Lattice::tiles_of(cells);
    Grid<int> stamps = stamps_of(lattice, device, 0, tiles);
    std::vector<TileOfRun> unlisted;
    for_each_cell(stamps.view(), tiles, [&](Cell tile, int& stamp) {
        if (std::exchange(stamp, step) < step) unlisted.push_back({tile});
    });
    copy_to(device, first_stamp(lattice, 0, tiles), lattice.tiles.cols, stamps.view());

    int* const count_on_device =
        &(device.gpu ? lattice.count_on_gpu(step) : lattice.count_on_cpu(0, step));
    int count = 0;
    const int more = static_cast<int>(unlisted.size());
    copy_from(device, count_on_device, 1, GridView{&count, 1, 1});
    copy_to(device, lattice.list_for(step) + count, more, GridView{unlisted.data(), more, 1});
    count += more;
    copy_to(device, count_on_device, 1, GridView{&count, 1, 1});
}

}  // namespace terracast::kernels
