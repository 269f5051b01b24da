#include "engine/tools/detection/trainer.hpp"

#include "engine/io/table/table.hpp"
#include "engine/tools/detection/scores.hpp"

namespace terracast::detection {

namespace {

constexpr std::size_t copies_of_each = 8;
constexpr std::size_t most_positives = 8000;
constexpr std::size_t negatives_per_stage = 5000;
constexpr std::size_t least_negatives = 100;

/// A window that overlaps an object by less is background.
constexpr double most_overlap = 0.3;

}  // namespace

Trainer::Trainer(Detector& detector, const Examples& examples, std::span<const Tile> tiles,
                 const Sweep& sweep, Dice dice)
    : detector_(&detector),
      examples_(&examples),
      tiles_(tiles),
      sweep_(&sweep),
      dice_(dice),
      index_(examples.objects().size(),
             [&](std::size_t index) -> const Box& { return examples.objects()[index]; }) {}

const Tile* Trainer::tile_at(const Box& box) const {
    const auto found = std::ranges::find_if(tiles_, [&](const Tile& tile) {
        return overlap_of(Box::of(tile.cells()), {box.x, box.y}) > 0;
    });
    return found != tiles_.end() ? &*found : nullptr;
}

Box Trainer::window_around(const Box& object) const {
    const double side = side_of(object) * detector_->margin();
    return {object.x, object.y, side, side};
}

void Trainer::cut_out(const Box& window, double degrees, bool is_mirrored, Samples& samples) {
    const Tile* const tile = tile_at(window);
    if (tile == nullptr || !tile->is_whole(window)) return;
    const int side = detector_->cascade.window.col;
    Placement placement = Placement::turned({side / 2.0, side / 2.0}, {window.x, window.y}, degrees,
                                            window.width / side);
    if (is_mirrored) {
        placement = {placement(side, 0),
                     {-placement.per_col.cols, -placement.per_col.rows},
                     placement.per_row};
    }
    Image sample({side, side}, {0, 0, side, side}, detector_->cascade.channels);
    tile->pyramid().sample(placement, sample);
    if (has_contrast(sample)) samples.push_back(std::move(sample));
}

/// A scan meets an object a little off its centre, and between two sizes. With `turns`, two copies
/// stay as they are, since most images of a job share their sun.
std::size_t Trainer::add_copies(std::vector<Box> objects, std::size_t most, Samples& samples) {
    const bool turns = detector_->training && detector_->training->turns;

    const std::span<const Box> chosen = dice_.choose(objects, most);
    std::size_t used = 0;
    for (const Box& object : chosen) {
        const std::size_t before = samples.size();
        for (std::size_t copy = 0; copy < std::min(copies_of_each, most / chosen.size()); ++copy) {
            const Box window = window_around(object);
            const double side = window.width * dice_.between(0.95, 1.05);
            const double jitter = 0.025 * side;
            const Box moved{window.x + dice_.between(-jitter, jitter),
                            window.y + dice_.between(-jitter, jitter), side, side};
            const bool is_turned = turns && copy >= 2;
            cut_out(moved, is_turned ? dice_.between(0, 360) : 0, is_turned && copy % 2 == 1,
                    samples);
        }
        used += samples.size() > before ? 1 : 0;
    }
    return used;
}

bool Trainer::is_background(const Box& window) const {
    const Box object{window.x, window.y, window.width / detector_->margin(),
                     window.height / detector_->margin()};
    bool is_clear = true;
    index_.for_each_touching(object, [&](std::size_t /*index*/, double overlap) {
        is_clear = is_clear && overlap < most_overlap;
    });
    return is_clear && examples_->is_labelled(object);
}

/// With `turns` half the background is turned too, or else any odd shadow would look like an
/// object.
Samples Trainer::background_among(std::span<const Box> windows, bool takes_held_back,
                                  std::size_t most) {
    const bool turns = detector_->training && detector_->training->turns;
    Samples samples;
    for (const Box& window : windows) {
        if (samples.size() == most) break;
        if (!takes_held_back && examples_->is_held_back(window)) continue;
        const int way = turns && dice_.below(2) == 0 ? dice_.below(8) : 0;
        if (is_background(window)) cut_out(window, 90 * (way % 4), way >= 4, samples);
    }
    return samples;
}

std::vector<Box> Trainer::random_windows() {
    // A small area has few windows that differ.
    std::vector<Box> windows(
        std::clamp<std::size_t>(examples_->window().size() / 4, 1000, 20 * negatives_per_stage));
    for (Box& window : windows) {
        const Window cells = tiles_[dice_.below(tiles_.size())].cells();
        const double side =
            sweep_->levels[dice_.below(sweep_->levels.size())].grown(detector_->cascade.window.col);
        window = {dice_.between(cells.col, cells.end_col()),
                  dice_.between(cells.row, cells.end_row()), side, side};
    }
    return windows;
}

/// While many windows pass, only some are scanned. `passing` is their share at the last stage.
std::vector<Box> Trainer::passing_windows(double& passing, Device device, Progress& progress) {
    double cells = 0;
    for (const Tile& tile : tiles_) cells += static_cast<double>(tile.cells().size());
    const double scale = sweep_->levels.front().scale;
    Sweep sparse = *sweep_;
    for (int step = 2; step <= 8; step *= 2) {
        // The levels together have four times the pixels of the first.
        const double expected = passing / 2 * 4 * cells / std::pow(scale * step, 2);
        if (expected < 2.0 * static_cast<double>(negatives_per_stage)) break;
        for (Level& level : sparse.levels) {
            level.step = std::max(step / (level.scale < 2 ? 1 : 2), 1);
        }
    }
    std::vector<Box> windows;
    double scanned = 0;
    double passed = 0;
    for (const Tile& tile : tiles_) {
        const Found found = search(detector_->cascade, sparse, tile, device, progress);
        std::vector<Box> own = values_of(found.windows, &Object::box);
        const double share = static_cast<double>(tile.cells().size()) / cells;
        std::ranges::copy(
            dice_.choose(own, static_cast<std::size_t>(40 * share *
                                                       static_cast<double>(negatives_per_stage)) +
                                  1),
            std::back_inserter(windows));
        scanned += static_cast<double>(found.scanned);
        passed += static_cast<double>(found.windows.size());
    }
    passing = passed / std::max(scanned, 1.0);
    dice_.choose(windows, windows.size());
    return windows;
}

Trained Trainer::train(int stages, Device device, Progress& progress) {
    Progress uncounted([&](double /*share*/) { return progress.poll(), true; });
    std::array<std::vector<Box>, 2> objects;
    for (const Box& box : examples_->objects()) {
        if (examples_->is_labelled(box)) {
            objects.at(examples_->is_held_back(box) ? 1 : 0).push_back(box);
        }
    }
    const auto room_for = [&](const std::vector<Box>& some) {
        return most_positives * some.size() / (objects[0].size() + objects[1].size());
    };
    Samples positives;
    std::size_t used = add_copies(objects[0], room_for(objects[0]), positives);
    if (used < std::clamp<std::size_t>(objects[0].size() / 4, 4, 100)) {
        throw InputError(
            "Only {} of {} `examples` can be used. The others lie on nodata or the edge, or have "
            "too little contrast in the `channels` of {}. Set `nodata` for any collar, a narrower "
            "`stretch` for a picture, or terrain for a DEM.",
            used, objects[0].size(),
            channel_names.at(static_cast<std::size_t>(detector_->recipe.channels)));
    }
    const std::size_t learnt = positives.size();
    used += add_copies(objects[1], room_for(objects[1]), positives);
    std::vector<Box> windows = random_windows();
    Samples negatives = background_among(windows, false, negatives_per_stage);
    if (negatives.size() < least_negatives) {
        throw InputError(
            "There is too little background around `examples`. Let `area` take in more ground with "
            "no objects.");
    }
    Booster booster(positives, learnt, negatives, dice_, uncounted);

    std::vector<Stage>& chain = detector_->cascade.stages;
    chain.clear();
    std::vector<StageRecord> records;
    double passing = 1;
    while (std::ssize(chain) + 1 < stages &&
           (chain.empty() || negatives.size() >= negatives_per_stage / 5)) {
        add_copies(examples_->counter_examples(), negatives_per_stage / 2, negatives);
        chain.push_back(booster.rejecting_stage(negatives, uncounted));
        records.push_back({chain.back().trees.size(), negatives.size(), passing});
        progress.advance();
        std::vector<Box> left = passing_windows(passing, device, uncounted);
        negatives = background_among(left, false, negatives_per_stage);
        // When the background runs out, the last stage has some of the earlier too.
        if (negatives.size() < negatives_per_stage / 10) {
            left.insert(left.end(), windows.begin(),
                        windows.begin() + std::min<std::ptrdiff_t>(std::ssize(windows), 2000));
        }
        windows = std::move(left);
    }
    const auto scoring_stage = [&](bool takes_held_back) {
        negatives = background_among(windows, takes_held_back, negatives_per_stage);
        add_copies(examples_->counter_examples(), negatives_per_stage / 2, negatives);
        Stage stage = booster.scoring_stage(negatives, uncounted);
        progress.advance();
        return stage;
    };
    chain.push_back(scoring_stage(false));
    Matching tested = test(device, uncounted);
    if (examples_->holds_back()) {
        booster.use_all();
        chain.back() = scoring_stage(true);
    }
    records.push_back({chain.back().trees.size(), negatives.size(), passing});
    return {records, used, std::move(tested)};
}

Matching Trainer::test(Device device, Progress& progress) const {
    std::vector<Object> windows;
    for (const Tile& tile : tiles_) {
        std::ranges::move(search(detector_->cascade, *sweep_, tile, device, progress).windows,
                          std::back_inserter(windows));
    }
    const auto is_left_out = [&](const Box& box) {
        return !examples_->is_labelled(box) ||
               examples_->is_held_back(box) != examples_->holds_back();
    };
    std::vector<Object> objects =
        objects_of(std::move(windows), *detector_, usual_overlap, progress);
    std::erase_if(objects, [&](const Object& each) { return is_left_out(each.box); });
    std::vector<Box> references = examples_->objects();
    std::erase_if(references, is_left_out);
    return {objects, references, usual_min_overlap};
}

}  // namespace terracast::detection
