// A grid on the host that is 0 nearly everywhere, and holds only the tiles where it is not.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "kernels/core/cutting.hpp"

namespace terracast {

struct RowByRow {
    constexpr bool operator()(Cell a, Cell b) const {
        return a.row != b.row ? a.row < b.row : a.col < b.col;
    }
};

template <class T>
class SparseGrid {
public:
    static constexpr int side = 16;
    using Tile = std::array<T, std::size_t{side} * side>;

    /// Takes the cells of `values`, which cover `window`.
    template <class From>
    static SparseGrid of(GridView<From> values, Window window) {
        SparseGrid grid;
        for_each_cell(values, window, [&](Cell cell, From value) {
            if (value != 0) grid[cell] = static_cast<T>(value);
        });
        return grid;
    }

    /// Tiles are numbered from cell (0, 0), before which there are none.
    static constexpr Cell tile_of(Cell cell) { return {cell.col / side, cell.row / side}; }
    static constexpr int index_of(Cell cell) { return cell.row % side * side + cell.col % side; }
    static constexpr Window cells_of(Cell tile) {
        return {tile.col * side, tile.row * side, side, side};
    }

    T& operator[](Cell cell) { return tiles[tile_of(cell)][index_of(cell)]; }

    T at(Cell cell) const {
        const auto found = tiles.find(tile_of(cell));
        return found == tiles.end() ? T{} : found->second[index_of(cell)];
    }

    /// Calls use(cell, value) for each value but 0, in a fixed order.
    template <class Use>
    void for_each(Use use) {
        for_each_in(tiles, use);
    }
    template <class Use>
    void for_each(Use use) const {
        for_each_in(tiles, use);
    }

    /// Replaces each value by combine(value, other's value), on the tiles of `other`.
    template <class Other, class Combine>
    void merge(const SparseGrid<Other>& other, Combine combine) {
        for (const auto& [tile, values] : other.tiles) {
            Tile& own = tiles[tile];
            std::ranges::transform(own, values, own.begin(), combine);
        }
    }

    /// The bounding window of the values above `least`. It may be empty.
    Window window_above(T least) const {
        Window found;
        for_each([&](Cell cell, T value) {
            if (value > least) found = united(found, Window::of(cell));
        });
        return found;
    }

    /// The window may begin before cell (0, 0).
    Grid<T> dense(Window window) const {
        Grid<T> cells(window.cols, window.rows, T{});
        for (int row = window.row / side; row * side < window.end_row(); ++row) {
            for (auto each = tiles.lower_bound({window.col / side, row});
                 each != tiles.end() && each->first.row == row &&
                 each->first.col * side < window.end_col();
                 ++each) {
                paste(GridView{each->second.data(), side, side}, cells_of(each->first),
                      cells.view(), window);
            }
        }
        return cells;
    }

    /// A list for a message or a checkpoint: each tile's column and row, and then its values.
    template <class Number = double>
    std::vector<Number> packed() const {
        std::vector<Number> list;
        for (const auto& [tile, values] : tiles) {
            list.insert(list.end(), {static_cast<Number>(tile.col), static_cast<Number>(tile.row)});
            list.insert(list.end(), values.begin(), values.end());
        }
        return list;
    }

    /// Adds the tiles of a list from packed().
    template <class Number>
    SparseGrid& unpack(std::span<const Number> list) {
        constexpr std::size_t each = 2 + std::tuple_size_v<Tile>;
        for (; list.size() >= each; list = list.subspan(each)) {
            std::ranges::transform(
                list.subspan(2, each - 2),
                tiles[{static_cast<int>(list[0]), static_cast<int>(list[1])}].begin(),
                [](Number value) { return static_cast<T>(value); });
        }
        return *this;
    }

    std::size_t bytes() const { return tiles.size() * sizeof(Tile); }

    friend bool operator==(const SparseGrid&, const SparseGrid&) = default;

    std::map<Cell, Tile, RowByRow> tiles;

private:
    template <class Use>
    static void for_each_in(auto& some, Use& use) {
        for (auto& [tile, values] : some) {
            for_each_cell(GridView{values.data(), side, side}, cells_of(tile),
                          [&](Cell cell, auto& value) {
                              if (value != 0) use(cell, value);
                          });
        }
    }
};

}  // namespace terracast
