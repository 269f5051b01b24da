// A cascade's windows, by adding up each rectangle's pixels one by one.
#pragma once

#include <array>
#include <vector>

namespace terracast::reference {

struct Picture {
    int cols = 0;
    int rows = 0;
    std::vector<int> pixels;

    int at(int col, int row) const;  ///< Its edges go on.

    /// By bilinear interpolation, with weights in 256ths.
    Picture resized(int new_cols, int new_rows) const;
};

struct Patch {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
    double weight = 0;
};

struct Question {
    std::vector<Patch> patches;
    bool is_tilted = false;
    int channel = 0;
    double threshold = 0;
    std::vector<bool> patterns;  ///< If not empty, whether each of 256 patterns goes left
    std::array<int, 2> next{};   ///< Or 0 for a leaf
    std::array<double, 2> leaves{};
};

struct Round {
    std::vector<std::vector<Question>> trees;
    double threshold = 0;
};

struct Sighting {
    int x = 0;
    int y = 0;
    double score = 0;
};

/// Returns the windows of one level that pass every round, row by row.
std::vector<Sighting> sightings_in(const std::vector<Picture>& channels,
                                   const std::vector<Round>& rounds, int width, int height,
                                   int step, bool skips);

}  // namespace terracast::reference
