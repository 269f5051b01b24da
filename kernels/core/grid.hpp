// Cells, windows and row-major grids. In a grid of floats, NaN is nodata.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>

namespace terracast {

inline constexpr float nodata = std::numeric_limits<float>::quiet_NaN();
inline constexpr float infinity = std::numeric_limits<float>::infinity();

/// Limits on a grid's size. Kernels index cells with 32 bits, and count the steps along a line
/// exactly in a float.
inline constexpr std::int64_t max_grid_cells = std::numeric_limits<std::int32_t>::max();
inline constexpr int max_grid_side = 4'000'000;

constexpr int divide_up(int count, int group) {
    return count / group + (count % group > 0 ? 1 : 0);
}

struct Cell {
    int col = 0;
    int row = 0;

    friend constexpr bool operator==(Cell, Cell) = default;
};

/// A displacement on the grid, in fractional columns and rows.
struct GridOffset {
    double cols = 0;
    double rows = 0;
};

/// A rectangle of cells.
struct Window {
    int col = 0;
    int row = 0;
    int cols = 0;
    int rows = 0;

    static constexpr Window of(Cell cell) { return {cell.col, cell.row, 1, 1}; }

    constexpr int end_col() const { return col + cols; }
    constexpr int end_row() const { return row + rows; }
    constexpr std::int64_t size() const { return std::int64_t{cols} * rows; }
    constexpr bool empty() const { return cols <= 0 || rows <= 0; }

    constexpr bool contains(Cell cell) const {
        return cell.col >= col && cell.col < end_col() && cell.row >= row && cell.row < end_row();
    }

    /// Converts a cell or a window to coordinates relative to this window's corner.
    constexpr Cell local(Cell cell) const { return {cell.col - col, cell.row - row}; }
    constexpr Window local(Window other) const {
        return {other.col - col, other.row - row, other.cols, other.rows};
    }

    constexpr Window grown(Cell by) const {
        return {col - by.col, row - by.row, cols + 2 * by.col, rows + 2 * by.row};
    }
    constexpr Window grown(int by) const { return grown(Cell{by, by}); }

    friend constexpr bool operator==(Window, Window) = default;
};

constexpr Window overlap(Window a, Window b) {
    const int col = std::max(a.col, b.col);
    const int row = std::max(a.row, b.row);
    return {col, row, std::max(0, std::min(a.end_col(), b.end_col()) - col),
            std::max(0, std::min(a.end_row(), b.end_row()) - row)};
}

constexpr Window enclosing(Window a, Window b) {
    const int col = std::min(a.col, b.col);
    const int row = std::min(a.row, b.row);
    return {col, row, std::max(a.end_col(), b.end_col()) - col,
            std::max(a.end_row(), b.end_row()) - row};
}

constexpr Cell middle_of(Window window) {
    return {window.col + window.cols / 2, window.row + window.rows / 2};
}

/// Divides a window into tiles of `cols` x `rows` cells, numbered row by row.
struct Tiling {
    Window whole;
    int cols = 1;
    int rows = 1;

    constexpr int per_row() const { return divide_up(whole.cols, cols); }
    constexpr int size() const { return per_row() * divide_up(whole.rows, rows); }
    constexpr int index_of(Cell cell) const {
        return (cell.row - whole.row) / rows * per_row() + (cell.col - whole.col) / cols;
    }
    constexpr Window operator[](int index) const {
        return overlap({whole.col + index % per_row() * cols, whole.row + index / per_row() * rows,
                        cols, rows},
                       whole);
    }
};

/// Returns the greatest distance, in columns or rows, from `cell` to any cell of `window`.
constexpr int farthest_step(Cell cell, Window window) {
    return std::max({cell.col - window.col, window.end_col() - 1 - cell.col, cell.row - window.row,
                     window.end_row() - 1 - cell.row});
}

/// A non-owning view of a grid on the host or on a GPU. A default view is null, meaning "no grid".
template <class T>
struct GridView {
    T* data = nullptr;
    int cols = 0;
    int rows = 0;

    constexpr explicit operator bool() const { return data != nullptr; }
    constexpr Window window() const { return {0, 0, cols, rows}; }
    constexpr std::size_t size() const { return static_cast<std::size_t>(window().size()); }
    constexpr std::span<T> cells() const { return {data, size()}; }
    constexpr T* row(int index) const { return data + std::ptrdiff_t{index} * cols; }
    constexpr T& operator[](Cell cell) const { return row(cell.row)[cell.col]; }

    template <std::same_as<const T> ReadOnly>
    constexpr operator GridView<ReadOnly>() const {
        return {data, cols, rows};
    }
};

/// Returns the bounding window of the cells whose value satisfies `fits`. It may be empty.
template <class T, class Fits>
Window window_where(GridView<const T> grid, Fits fits) {
    Window found;
    for (int row = 0; row < grid.rows; ++row) {
        for (int col = 0; col < grid.cols; ++col) {
            const Window cell = Window::of({col, row});
            if (fits(grid[{col, row}])) found = enclosing(found.empty() ? cell : found, cell);
        }
    }
    return found;
}

/// Calls use(cell, value) for each cell of `part`, which covers `window` of a larger grid.
template <class T, class Use>
void for_each_cell(GridView<T> part, Window window, Use use) {
    for (int row = 0; row < window.rows; ++row) {
        for (int col = 0; col < window.cols; ++col) {
            use(Cell{window.col + col, window.row + row}, part[{col, row}]);
        }
    }
}

/// Allocates uninitialised RAM, in huge pages where the system has them.
std::shared_ptr<void> allocate_cells(std::size_t bytes);

/// A grid on the host. Its cells start uninitialised: filling a gigabyte costs as much as a run.
template <class T>
class Grid {
public:
    Grid() = default;
    Grid(int cols, int rows)
        : storage_(allocate_cells(sizeof(T) * static_cast<std::size_t>(std::int64_t{cols} * rows))),
          view_{static_cast<T*>(storage_.get()), cols, rows} {}
    Grid(int cols, int rows, T value) : Grid(cols, rows) {
        std::ranges::fill(view_.cells(), value);
    }

    Grid(const Grid&) = delete;
    Grid& operator=(const Grid&) = delete;
    Grid(Grid&&) noexcept = default;
    Grid& operator=(Grid&&) noexcept = default;
    ~Grid() = default;

    GridView<T> view() { return view_; }
    GridView<const T> view() const { return view_; }
    int cols() const { return view_.cols; }
    int rows() const { return view_.rows; }
    T& operator[](Cell cell) { return view_[cell]; }
    const T& operator[](Cell cell) const { return view_[cell]; }

    /// Returns the owner of the cells' memory. Holding a copy keeps the cells alive.
    const std::shared_ptr<void>& storage() const { return storage_; }

private:
    std::shared_ptr<void> storage_;
    GridView<T> view_;
};

}  // namespace terracast
