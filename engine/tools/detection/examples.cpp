#include "engine/tools/detection/examples.hpp"

#include "engine/io/vector/points.hpp"
#include "kernels/core/cutting.hpp"

namespace terracast::detection {

namespace {

constexpr std::size_t least_examples = 10;
constexpr std::size_t few_examples = 50;

/// Leaves out the boxes that lie off the image. `size` is that of a point, in metres.
std::vector<Box> boxes_in(const io::InputTable& table, std::string_view key,
                          std::optional<double> size, const Imagery& imagery, const Warn& warn) {
    const Box whole = Box::of(imagery.grid().window());
    std::vector<Box> boxes;
    io::NameList outside;
    for (const io::Row& row : table.rows) {
        for (const io::Shape& part :
             row.shape&& row.shape.dimension() == 0 ? row.shape.parts() : std::vector{row.shape}) {
            Box box = part ? box_of(table, {row.number, row.cells, part}, imagery.grid().transform)
                           : Box{-1, -1};
            if (part && part.dimension() == 0) {
                if (!size) {
                    throw table.bad_row(row,
                                        "it is a point, so set `size` to the width of the objects");
                }
                box.width = box.height = *size / imagery.cell_size();
            }
            if (part && side_of(box) == 0) throw table.bad_row(row, "its polygon has no area");
            if (overlap_of(whole, {box.x, box.y}) > 0) {
                boxes.push_back(box);
            } else {
                outside.add(fmt::format("row {}", row.number));
            }
        }
    }
    outside.report(boxes.size(), key,
                   fmt::format("off the image, which covers {}", imagery.grid().describe()), warn);
    // The detector must not depend on the order of the rows, nor on a CRS's rounding.
    for (Box& box : boxes) {
        for (double* const value : {&box.x, &box.y, &box.width, &box.height}) {
            *value = std::round(*value * 60) / 60;
        }
    }
    const auto fields = [](const Box& box) {
        return std::tie(box.y, box.x, box.width, box.height);
    };
    std::ranges::sort(boxes, {}, fields);
    boxes.erase(std::ranges::unique(boxes, {}, fields).begin(), boxes.end());
    return boxes;
}

}  // namespace

Examples::Examples(const TrainDetectorOptions& options, const Imagery& imagery,
                   const io::InputContext& context, Dice& dice)
    : area_(options.area, {imagery.grid(), context}) {
    const io::InputGrid inputs(imagery.grid(), context);
    objects_ = boxes_in(inputs.read_features(options.examples, "examples"), "examples",
                        options.size, imagery, context.warn);
    const auto is_inside = [&](const Box& box) { return area_.covers(box.x, box.y); };
    const auto inside = static_cast<std::size_t>(std::ranges::count_if(objects_, is_inside));
    if (inside < least_examples) {
        throw InputError(
            "`examples` has {} on the image{}, and training needs at least {}. Draw {} or more.",
            inside, area_ ? " and in `area`" : "", least_examples, few_examples);
    }
    if (inside < few_examples) {
        context.warn(
            fmt::format("`examples` has only {} objects. Under {}, a detector is poor and its "
                        "score is a guess.",
                        inside, few_examples));
    }
    if (!options.counter_examples.empty()) {
        io::InputTable table = inputs.read_features(options.counter_examples, "counter_examples");
        if (const std::optional<std::size_t> outcome = table.column("outcome")) {
            std::erase_if(table.rows, [&](const io::Row& row) {
                return row.cells[*outcome] == "hit" || row.cells[*outcome] == "miss";
            });
        }
        counter_examples_ = boxes_in(table, "counter_examples",
                                     options.size.value_or(side_at(0.5) * imagery.cell_size()),
                                     imagery, context.warn);
    }

    window_ = area_.window_in(imagery.grid());
    if (!area_) {
        context.warn(
            "With no `area`, every object in the rectangle around `examples` must be drawn. Any "
            "other teaches the detector to miss its like.");
        Window drawn;
        for (const Box& box : objects_) {
            drawn = united(drawn, Window::of({static_cast<int>(box.x), static_cast<int>(box.y)}));
        }
        window_ = overlap(drawn.grown(static_cast<int>(std::min(side_at(0.5), 1e6))), window_);
    }
    hold_back(options.validation, dice);
}

double Examples::side_at(double share) const {
    std::vector<double> sides = values_of(objects_, side_of);
    std::ranges::sort(sides);
    return sides[static_cast<std::size_t>(
        std::lround(share * static_cast<double>(sides.size() - 1)))];
}

bool Examples::is_labelled(const Box& box) const {
    return overlap_of(Box::of(window_), {box.x, box.y}) > 0 && area_.covers(box.x, box.y);
}

Cell Examples::block_of(const Box& box) const {
    return {static_cast<int>(std::floor((box.x - window_.col) / block_side_)),
            static_cast<int>(std::floor((box.y - window_.row) / block_side_))};
}

/// Neighbours share their light and their ground, so single objects would flatter the detector.
void Examples::hold_back(double share, Dice& dice) {
    constexpr std::size_t least_blocks = 20;
    std::map<Cell, int, RowByRow> counts;
    int all = 0;
    for (block_side_ = std::max(window_.cols, window_.rows);; block_side_ *= 0.9) {
        counts.clear();
        all = 0;
        for (const Box& box : objects_) {
            if (is_labelled(box)) ++counts[block_of(box)], ++all;
        }
        if (counts.size() >= least_blocks || block_side_ < std::max(5 * side_at(0.5), 1.0)) break;
    }
    std::vector<std::pair<Cell, int>> blocks(counts.begin(), counts.end());
    double wanted = share * all;
    for (const auto& [block, count] : dice.choose(blocks, blocks.size() - 1)) {
        if (count >= 2 * wanted) continue;
        held_.insert(block);
        wanted -= count;
    }
    // Ground with no objects has false alarms too.
    const Cell last = block_of({1.0 * window_.end_col(), 1.0 * window_.end_row()});
    for (Cell block; block.row <= std::min(last.row, 1000) && holds_back(); ++block.row) {
        for (block.col = 0; block.col <= std::min(last.col, 1000); ++block.col) {
            if (!counts.contains(block) && dice.between(0, 1) < share) held_.insert(block);
        }
    }
}

}  // namespace terracast::detection
