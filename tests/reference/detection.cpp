#include "tests/reference/detection.hpp"

#include <algorithm>
#include <cmath>

namespace terracast::reference {

namespace {

double total_of(const Picture& picture, Sighting at, Patch patch, bool is_tilted, int power = 1) {
    double sum = 0;
    const int slant = is_tilted ? 1 : 0;
    for (int row = 0; row < patch.height + slant * patch.width; ++row) {
        for (int col = -slant * patch.height; col < patch.width; ++col) {
            const int down_right = row + col + 1;
            const int down_left = row - col - 1;
            if (is_tilted && (down_right < 0 || down_right >= 2 * patch.width || down_left < 0 ||
                              down_left >= 2 * patch.height)) {
                continue;
            }
            const int pixel = picture.at(at.x + patch.x + col, at.y + patch.y + row);
            sum += power == 1 ? pixel : pixel * pixel;
        }
    }
    return sum;
}

bool goes_left(const Question& question, const Picture& picture, Sighting at, double contrast) {
    if (question.patterns.empty()) {
        double value = 0;
        for (const Patch patch : question.patches) {
            value += patch.weight * total_of(picture, at, patch, question.is_tilted);
        }
        return value / contrast < question.threshold;
    }
    const Patch first = question.patches.front();
    const auto block = [&](int col, int row) {
        return total_of(
            picture, at,
            {first.x + col * first.width, first.y + row * first.height, first.width, first.height},
            false);
    };
    int pattern = 0;
    for (const auto [col, row] :
         {std::array{0, 0}, {1, 0}, {2, 0}, {2, 1}, {2, 2}, {1, 2}, {0, 2}, {0, 1}}) {
        pattern = 2 * pattern + (block(col, row) >= block(1, 1) ? 1 : 0);
    }
    return question.patterns[pattern];
}

double score_of(const Round& round, const std::vector<Picture>& channels, Sighting at,
                double contrast) {
    double sum = 0;
    for (const std::vector<Question>& tree : round.trees) {
        int index = 0;
        do {
            const Question& question = tree[index];
            const int side = goes_left(question, channels[question.channel], at, contrast) ? 0 : 1;
            index = question.next.at(side);
            if (index == 0) sum += question.leaves.at(side);
        } while (index > 0);
    }
    return sum;
}

}  // namespace

int Picture::at(int col, int row) const {
    return pixels[std::clamp(row, 0, rows - 1) * cols + std::clamp(col, 0, cols - 1)];
}

Picture Picture::resized(int new_cols, int new_rows) const {
    Picture small{new_cols, new_rows, {}};
    for (int index = 0; index < new_cols * new_rows; ++index) {
        const auto [row, col] = std::div(index, new_cols);
        const double x = (col + 0.5) * (1 / (1.0 * new_cols / cols)) - 0.5;
        const double y = (row + 0.5) * (1 / (1.0 * new_rows / rows)) - 0.5;
        const double across = std::nearbyint(256 * (x - std::floor(x))) / 256;
        const double down = std::nearbyint(256 * (y - std::floor(y))) / 256;
        const auto along = [&](int line) {
            const auto left = static_cast<int>(std::floor(x));
            return (1 - across) * at(left, line) + across * at(left + 1, line);
        };
        const auto upper = static_cast<int>(std::floor(y));
        small.pixels.push_back(static_cast<int>(
            std::floor((1 - down) * along(upper) + down * along(upper + 1) + 0.5)));
    }
    return small;
}

std::vector<Sighting> sightings_in(const std::vector<Picture>& channels,
                                   const std::vector<Round>& rounds, int width, int height,
                                   int step, bool skips) {
    const bool has_patterns = !rounds[0].trees[0][0].patterns.empty();
    std::vector<Sighting> found;
    for (Sighting at; at.y + height <= channels[0].rows; at.y += step) {
        for (at.x = 0; at.x + width <= channels[0].cols; at.x += step) {
            const Patch inner{1, 1, width - 2, height - 2};
            const double area = inner.width * inner.height;
            const double contrast = std::sqrt(area * total_of(channels[0], at, inner, false, 2) -
                                              std::pow(total_of(channels[0], at, inner, false), 2));
            if (!has_patterns && contrast <= 10 * area) continue;
            const auto failed = std::ranges::find_if(rounds, [&](const Round& round) {
                at.score = score_of(round, channels, at, contrast);
                return at.score < round.threshold - 1e-5;
            });
            if (failed == rounds.end()) found.push_back(at);
            if (failed == rounds.begin() && skips) at.x += step;
        }
    }
    return found;
}

}  // namespace terracast::reference
