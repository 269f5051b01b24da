#include "engine/tools/flow/scores.hpp"

#include <algorithm>

#include "engine/catalogue/bindings.hpp"
#include "resources/styles.hpp"

namespace terracast::slide {

namespace {

enum Verdict : std::uint8_t { neither, hit, miss, false_alarm };

}  // namespace

Parameters calibration_parameters(RasterInput& observed, Parameters ranges, int& samples,
                                  Destination& output, RasterOutput& comparison) {
    Parameters own{
        {"observed", "Observed footprint",
         "Polygons, or a raster's cells that are neither 0 nor nodata. It includes the source.",
         bind::mask_input(observed), Presence::required}};
    std::ranges::move(ranges, std::back_inserter(own));
    own.insert(
        own.end(),
        {
            {"samples", "Samples of each range",
             "They are evenly spaced, and every combination is run.",
             bind::integer(samples, "", {2, 100})},
            {"output", "Scores",
             "Each run's settings, and its intersection over union with the observed footprint.",
             bind::table_output(output), Presence::required},
            {"comparison", "Comparison",
             "For the best run: 1 is a hit, 2 a miss and 3 a false alarm.",
             bind::raster_output(comparison, "", styles::comparison), Presence::suggested},
        });
    return own;
}

SparseGrid<std::uint8_t> read_observed(io::MaskReader& reader, const io::InputGrid& inputs,
                                       const std::function<bool(Cell)>& is_void,
                                       std::int64_t ground_cells, Progress& progress) {
    SparseGrid<std::uint8_t> observed;
    std::int64_t marked = 0;
    bool marks_any = false;
    const Window near_marks = reader.window_on(inputs.grid());
    if (near_marks.empty()) throw reader.marks_nothing_in(inputs.grid());
    const Tiling pieces{near_marks, 2048, 2048};
    for (int index = 0; index < pieces.size(); ++index) {
        const Grid<float> marks = reader.read(inputs.grid(), pieces[index], progress);
        for_each_cell(marks.view(), pieces[index], [&](Cell cell, float mark) {
            marks_any = marks_any || mark == 1;
            if (mark == 1 && !is_void(cell)) marked += observed[cell] = 1;
        });
    }
    if (!marks_any) throw reader.marks_nothing_in(inputs.grid());
    if (marked == 0) throw InputError("`observed` lies on the DEM's nodata.");
    if (2 * marked > ground_cells) {
        inputs.context().warn(
            "`observed` marks over half of the DEM. In a raster, every value but 0 and nodata is "
            "part of the footprint.");
    }
    return observed;
}

Scores::Scores(SparseGrid<std::uint8_t> observed, double threshold)
    : observed_(std::move(observed)), threshold_(threshold) {
    observed_.for_each([&](Cell /*cell*/, int /*mark*/) { ++observed_cells_; });
}

void Scores::add(std::span<const WetCell> wet, bool at_rest) {
    std::vector<Cell> covered;
    for (const auto& [cell, peak] : wet) {
        if (peak > threshold_) covered.push_back(cell);
    }
    const auto hits = static_cast<int>(
        std::ranges::count(covered, 1, [&](Cell cell) { return observed_.at(cell); }));
    hits_.push_back(hits);
    misses_.push_back(observed_cells_ - hits);
    false_alarms_.push_back(static_cast<int>(covered.size()) - hits);
    scores_.push_back(static_cast<double>(hits) / (observed_cells_ + false_alarms_.back()));
    if (!at_rest || scores_.back() <= best_score()) return;
    best_ = scores_.size() - 1;
    best_cells_ = std::move(covered);
}

SparseGrid<std::uint8_t> Scores::comparison() const {
    SparseGrid<std::uint8_t> verdicts = observed_;
    verdicts.for_each([](Cell /*cell*/, std::uint8_t& verdict) { verdict = miss; });
    for (const Cell cell : best_cells_) verdicts[cell] = verdicts[cell] == miss ? hit : false_alarm;
    return verdicts;
}

Table Scores::table() const {
    return {
        {"score", scores_}, {"hits", hits_}, {"misses", misses_}, {"false_alarms", false_alarms_}};
}

}  // namespace terracast::slide
