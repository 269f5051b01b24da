#include "engine/tools/flow/scores.hpp"

#include <algorithm>

namespace terracast::slide {

namespace {

enum Verdict : std::uint8_t { neither, hit, miss, false_alarm };

}  // namespace

Scores::Scores(GridView<const float> observed, double threshold)
    : observed_(observed),
      threshold_(threshold),
      observed_cells_(static_cast<int>(std::ranges::count(observed.cells(), 1))) {}

void Scores::add(std::span<const WetCell> wet, bool at_rest) {
    std::vector<Cell> covered;
    for (const auto& [cell, peak] : wet) {
        if (peak > threshold_) covered.push_back(cell);
    }
    const auto hits = static_cast<int>(
        std::ranges::count(covered, 1, [&](Cell cell) { return observed_[cell]; }));
    hits_.push_back(hits);
    misses_.push_back(observed_cells_ - hits);
    false_alarms_.push_back(static_cast<int>(covered.size()) - hits);
    scores_.push_back(static_cast<double>(hits) / (observed_cells_ + false_alarms_.back()));
    if (!at_rest || scores_.back() <= best_score()) return;
    best_ = scores_.size() - 1;
    best_cells_ = std::move(covered);
}

Grid<std::uint8_t> Scores::comparison() const {
    Grid<std::uint8_t> verdicts(observed_.cols, observed_.rows);
    std::ranges::transform(observed_.cells(), verdicts.view().data,
                           [](float mark) { return mark == 1 ? miss : neither; });
    for (const Cell cell : best_cells_) verdicts[cell] = verdicts[cell] == miss ? hit : false_alarm;
    return verdicts;
}

Table Scores::table() const {
    return {
        {"score", scores_}, {"hits", hits_}, {"misses", misses_}, {"false_alarms", false_alarms_}};
}

}  // namespace terracast::slide
