#include <fmt/ranges.h>

#include "engine/tools/detection/detector.hpp"

namespace terracast::detection {

std::string xml_of(const Detector& detector) {
    const auto& [cascade, recipe, training] = detector;
    std::string stages;
    std::string features;
    int count = 0;
    for (const Stage& stage : cascade.stages) {
        stages += fmt::format(
            "<_><maxWeakCount>{}</maxWeakCount><stageThreshold>{:.8e}</"
            "stageThreshold><weakClassifiers>\n",
            stage.trees.size(), stage.threshold);
        for (const Tree& stump : stage.trees) {
            const Split& split = stump.front();
            stages += fmt::format(
                "<_><internalNodes>0 -1 {} {:.8e}</internalNodes><leafValues>{:.8e} "
                "{:.8e}</leafValues></_>\n",
                count++, split.threshold, split.branches[0].leaf, split.branches[1].leaf);
            features += "<_><rects>";
            for (const auto& [cells, weight] : split.feature.rectangles) {
                if (weight != 0) {
                    features += fmt::format("<_>{} {} {} {} {:.1f}</_>", cells.col, cells.row,
                                            cells.cols, cells.rows, weight);
                }
            }
            features += fmt::format("</rects><tilted>0</tilted><channel>{}</channel></_>\n",
                                    split.feature.channel);
        }
        stages += "</weakClassifiers></_>\n";
    }
    std::string own;
    const auto add = [&](std::string_view key, const auto& value) {
        own += fmt::format("<{0}>{1}</{0}>\n", key, value);
    };
    add("version", Training::version);
    add("channels", channel_names.at(static_cast<std::size_t>(recipe.channels)));
    add("stretch", fmt::format("{} {}", recipe.stretch.low, recipe.stretch.high));
    add("radius", recipe.radius);
    add("steepest", recipe.steepest);
    const Training known = training.value_or(Training{});
    add("margin", known.margin);
    add("cellSize", known.cell_size);
    add("minSize", known.min_size);
    add("maxSize", known.max_size);
    add("minScore", known.min_score);
    add("turns", known.turns ? 1 : 0);
    add("image", known.image);
    add("usualScore", fmt::format("{:.6g}", known.usual_score));
    add("bands", fmt::format("{}", fmt::join(known.bands, " ")));
    add("bandCount", known.band_count);
    if (known.azimuth) add("azimuth", fmt::format("{:.2f}", *known.azimuth));
    return fmt::format(
        "<?xml "
        "version=\"1.0\"?>\n<opencv_storage>\n<cascade>\n<stageType>BOOST</"
        "stageType>\n<featureType>{}</featureType>\n"
        "<height>{}</height>\n<width>{}</width>\n<featureParams><maxCatCount>0</maxCatCount></"
        "featureParams>\n<stageNum>{}</stageNum>\n"
        "<stages>\n{}</stages>\n<features>\n{}</features>\n</cascade>\n<terracast>\n{}</"
        "terracast>\n</opencv_storage>\n",
        cascade.channels == 1 ? "HAAR" : "HAAR_CHANNELS", cascade.window.row, cascade.window.col,
        cascade.stages.size(), stages, features, own);
}

}  // namespace terracast::detection
