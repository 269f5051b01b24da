// Made-up terrain for tests. The same seed gives the same cells everywhere.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>

#include "kernels/core/grid.hpp"

namespace terracast::test {

/// The standard distributions differ between libraries; the engine's numbers do not.
class Dice {
public:
    explicit Dice(std::uint32_t seed) : engine_(seed) {}

    int below(int count) { return static_cast<int>(engine_() % static_cast<unsigned>(count)); }
    double between(double low, double high) {
        return low + (high - low) * static_cast<double>(engine_()) * 0x1p-32;
    }
    Cell cell_in(Window window) {
        return {window.col + below(window.cols), window.row + below(window.rows)};
    }

private:
    std::mt19937 engine_;
};

template <class Height>
Grid<float> terrain_from(int cols, int rows, Height height) {
    Grid<float> grid(cols, rows);
    for (int row = 0; row < rows; ++row) {
        for (int col = 0; col < cols; ++col) {
            grid[{col, row}] = static_cast<float>(height(col, row));
        }
    }
    return grid;
}

Grid<float> typed_out(std::initializer_list<std::initializer_list<float>> rows);

/// Ridges of every size from 4 to 250 cells, some hundreds of metres high, around 1,500 m.
Grid<float> hills(int cols, int rows, std::uint32_t seed);

/// Level ground with lone towers: a block maximum that misses one cell shows at once.
Grid<float> towers(int cols, int rows, std::uint32_t seed);

/// Makes single cells and patches nodata.
void punch_voids(Grid<float>& grid, std::uint32_t seed);

}  // namespace terracast::test
