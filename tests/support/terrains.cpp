#include "tests/support/terrains.hpp"

#include <cmath>
#include <numbers>
#include <vector>

namespace terracast::test {

Grid<float> typed_out(std::initializer_list<std::initializer_list<float>> rows) {
    return terrain_from(static_cast<int>(rows.begin()->size()), static_cast<int>(rows.size()),
                        [&](int col, int row) { return rows.begin()[row].begin()[col]; });
}

Grid<float> hills(int cols, int rows, std::uint32_t seed) {
    struct Wave {
        double per_col, per_row, phase, height;
    };
    constexpr double turn = 2 * std::numbers::pi;
    Dice dice(seed);
    std::vector<Wave> waves;
    for (int i = 0; i < 13; ++i) {
        const double length = 4 * std::pow(1.41, i);
        const double heading = dice.between(0, turn);
        waves.push_back({turn * std::cos(heading) / length, turn * std::sin(heading) / length,
                         dice.between(0, turn), 0.4 * length});
    }
    return terrain_from(cols, rows, [&](int col, int row) {
        double height = 1500 + dice.between(0, 1);
        for (const Wave& wave : waves) {
            height += wave.height * std::sin(wave.per_col * col + wave.per_row * row + wave.phase);
        }
        return height;
    });
}

Grid<float> towers(int cols, int rows, std::uint32_t seed) {
    Dice dice(seed);
    return terrain_from(cols, rows,
                        [&](int, int) { return dice.below(700) == 0 ? dice.between(5, 300) : 0; });
}

void punch_voids(Grid<float>& grid, std::uint32_t seed) {
    Dice dice(seed);
    const Window all = grid.view().window();
    for (std::int64_t i = 0; i < all.size() / 200; ++i) {
        const int radius = dice.below(20) == 0 ? dice.below(9) : 0;
        const Window hole = overlap(Window::of(dice.cell_in(all)).grown(radius), all);
        for (int row = hole.row; row < hole.end_row(); ++row) {
            std::fill_n(&grid[{hole.col, row}], hole.cols, nodata);
        }
    }
}

}  // namespace terracast::test
