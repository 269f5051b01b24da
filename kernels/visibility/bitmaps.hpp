// What each of many observers sees, at one bit to a cell.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "kernels/core/grid.hpp"

namespace terracast::kernels {

/// The location of one observer's bitmap in Bitmaps::words. A word holds 32 cells of a row and
/// starts on a multiple of 32 columns, so the words of different observers line up.
struct BitmapPlace {
    static constexpr int word_cells = 32;

    std::size_t first = 0;
    Window words;  ///< The bitmap's window, with columns counted in words.

    static constexpr Window words_for(Window cells) {
        if (cells.empty()) return {};
        const int col = cells.col / word_cells;
        return {col, cells.row, divide_up(cells.end_col(), word_cells) - col, cells.rows};
    }

    constexpr std::size_t end() const { return first + static_cast<std::size_t>(words.size()); }
    constexpr std::size_t index_of(Cell word) const {
        const Cell local = words.local(word);
        return first + static_cast<std::size_t>(local.row * words.cols + local.col);
    }
};

struct Bitmaps {
    std::vector<BitmapPlace> places;  ///< One per observer, stored back to back in `words`.
    std::vector<std::uint32_t> words;

    /// Calls `visit(word, bits)` for each non-zero word of an observer's bitmap.
    template <class Visit>
    void for_each_word(std::size_t observer, Visit visit) const {
        const auto& [first, window] = places[observer];
        for_each_cell(GridView{words.data() + first, window.cols, window.rows}, window,
                      [&](Cell word, std::uint32_t bits) {
                          if (bits != 0) visit(word, bits);
                      });
    }
};

template <class Visit>
void for_each_cell_in(Cell word, std::uint32_t bits, Visit visit) {
    for (; bits != 0; bits &= bits - 1) {
        visit(Cell{word.col * BitmapPlace::word_cells + std::countr_zero(bits), word.row});
    }
}

}  // namespace terracast::kernels
