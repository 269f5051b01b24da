#include <cmath>

#include "engine/io/files/paths.hpp"
#include "engine/io/files/xml.hpp"
#include "engine/text.hpp"
#include "engine/tools/detection/detector.hpp"

namespace terracast::detection {

namespace {

using io::XmlElement;

constexpr int most_splits = 50'000;
constexpr std::int64_t most_bytes = 20'000'000;

/// Reads both of OpenCV's layouts, and checks every number, index and rectangle.
class DetectorReader {
public:
    explicit DetectorReader(std::string name) : name_(std::move(name)) {}

    Detector read(const XmlElement& document) {
        const XmlElement* const storage = document.find("opencv_storage");
        if (storage == nullptr || storage->children.empty()) {
            throw fault("it is no cascade, as OpenCV and train_detector write them");
        }
        if (const XmlElement* const own = storage->find("terracast")) read_training(*own);
        const XmlElement& root = storage->children.front();
        if (root.find("size") != nullptr) {
            read_old_layout(root);
        } else {
            read_layout(root);
        }
        if (detector_.cascade.stages.empty()) throw fault("it has no stages");
        return std::move(detector_);
    }

private:
    InputError fault(std::string_view why) const {
        return InputError("{} cannot be used{}: {}.", name_, place_, why);
    }

    const XmlElement& child(const XmlElement& parent, std::string_view name) const {
        if (const XmlElement* const found = parent.find(name)) return *found;
        throw fault(fmt::format("<{}> is missing", name));
    }

    std::string word(const XmlElement& parent, std::string_view name) const {
        std::string text(trimmed(child(parent, name).text).substr(0, 40));
        std::ranges::replace_if(text, [](char each) { return each < ' ' || each > '~'; }, '?');
        return text;
    }

    /// With a `count` of 0, any number of them.
    std::vector<double> numbers(const XmlElement& element, std::size_t count) const {
        std::string text = element.text;
        std::ranges::replace_if(
            text, [](char each) { return each == '\n' || each == '\r' || each == '\t'; }, ' ');
        std::vector<double> values;
        for (const std::string_view item : split_list(text, ' ')) {
            if (item.empty()) continue;
            values.push_back(to_number(item).value_or(nodata));
            if (!(std::abs(values.back()) < 1e15)) {
                throw fault(
                    fmt::format("<{}> holds something other than a finite number", element.name));
            }
        }
        if (count > 0 && values.size() != count) {
            throw fault(fmt::format("<{}> has {} numbers, and needs {}", element.name,
                                    values.size(), count));
        }
        return values;
    }

    double number(const XmlElement& parent, std::string_view name) const {
        return numbers(child(parent, name), 1).front();
    }
    float real(const XmlElement& parent, std::string_view name) const {
        return static_cast<float>(number(parent, name));
    }

    double within(double value, double least, double most, std::string_view what) const {
        if (value >= least && value <= most) return value;
        throw fault(
            fmt::format("{} is {:g}, and must be from {:g} to {:g}", what, value, least, most));
    }

    int whole(double value, double least, double most, std::string_view what) const {
        if (value != std::floor(value)) {
            throw fault(fmt::format("{} is {:g}, and must be whole", what, value));
        }
        return static_cast<int>(within(value, least, most, what));
    }

    void read_training(const XmlElement& own) {
        if (const double version = number(own, "version"); version != Training::version) {
            throw fault(fmt::format(
                "it has format version {:g}, and this Terracast reads {}. Upgrade Terracast",
                version, Training::version));
        }
        const auto* const name =
            std::find(channel_names.begin() + 1, channel_names.end(), word(own, "channels"));
        if (name == channel_names.end()) {
            throw fault("its <channels> are none of grey, colour and terrain");
        }
        const auto bounded = [&](const char* key, double least, double most) {
            return within(number(own, key), least, most, key);
        };
        const std::vector<double> stretch = numbers(child(own, "stretch"), 2);
        if (!(stretch[1] - stretch[0] > 1e-30)) throw fault("its <stretch> does not rise");
        detector_.recipe = {static_cast<Channels>(name - channel_names.begin()),
                            {stretch[0], stretch[1]},
                            bounded("radius", 0, 1e7),
                            bounded("steepest", 1e-9, 1e9)};
        detector_.cascade.channels = count_of(detector_.recipe.channels);
        const std::vector<double> bands = numbers(child(own, "bands"), 0);
        for (const double band : bands) whole(band, 1, 65'535, "a band");
        detector_.training = {bounded("margin", 1, 4),
                              bounded("cellSize", 0, 1e7),
                              bounded("minSize", 0, 1e9),
                              bounded("maxSize", 0, 1e9),
                              number(own, "minScore"),
                              number(own, "turns") != 0,
                              word(own, "image"),
                              bounded("usualScore", 0, 1e12),
                              bands,
                              whole(number(own, "bandCount"), 1, 1e9, "bandCount")};
        if (own.find("azimuth") != nullptr) {
            detector_.training->azimuth = bounded("azimuth", -360, 360);
        }
    }

    void set_window(double cols, double rows) {
        detector_.cascade.window = {whole(cols, 3, longest_window, "the window's width"),
                                    whole(rows, 3, longest_window, "the window's height")};
    }

    Rectangle rectangle(const XmlElement& element, bool is_tilted) const {
        const Cascade& cascade = detector_.cascade;
        const std::vector<double> values = numbers(element, cascade.is_lbp ? 4 : 5);
        const auto length = [&](std::size_t index) {
            return whole(values[index], 0, longest_window, "a rectangle's corner or side");
        };
        const Window cells{length(0), length(1), length(2), length(3)};
        Window bounds = cells;
        if (cascade.is_lbp) bounds = {cells.col, cells.row, 3 * cells.cols, 3 * cells.rows};
        if (is_tilted) {
            bounds = {cells.col - cells.rows, cells.row, cells.cols + cells.rows,
                      cells.cols + cells.rows};
        }
        if (bounds.col < 0 || bounds.end_col() > cascade.window.col ||
            bounds.end_row() > cascade.window.row) {
            throw fault(fmt::format("the rectangle {} {} {} {} leaves the window of {} x {}",
                                    cells.col, cells.row, cells.cols, cells.rows,
                                    cascade.window.col, cascade.window.row));
        }
        return {cells, cascade.is_lbp ? 1 : static_cast<float>(values[4])};
    }

    Feature feature(const XmlElement& element) const {
        const Cascade& cascade = detector_.cascade;
        if (cascade.is_lbp) return {{rectangle(child(element, "rect"), false)}};
        Feature found{.is_tilted =
                          element.find("tilted") != nullptr && number(element, "tilted") != 0};
        if (element.find("channel") != nullptr) {
            found.channel =
                whole(number(element, "channel"), 0, cascade.channels - 1, "its channel");
        }
        if (found.is_tilted && cascade.channels > 1) {
            throw fault("only a grey cascade may have tilted features");
        }
        const std::vector<XmlElement>& rectangles = child(element, "rects").children;
        within(static_cast<double>(rectangles.size()), 1, 3, "the number of rectangles");
        std::ranges::transform(rectangles, found.rectangles.begin(), [&](const XmlElement& each) {
            return rectangle(each, found.is_tilted);
        });
        return found;
    }

    /// `read_tree` gives the splits of an element.
    template <class ReadTree>
    void add_stage(const XmlElement& stage, const char* trees, const char* threshold,
                   ReadTree read_tree) {
        std::vector<Stage>& stages = detector_.cascade.stages;
        place_ = fmt::format(", in stage {}", stages.size() + 1);
        stages.push_back({{}, real(stage, threshold)});
        for (const XmlElement& each : child(stage, trees).children) {
            const Tree& tree = stages.back().trees.emplace_back(read_tree(each));
            if (tree.empty()) throw fault("a tree has no nodes");
            splits_ += tree.size();
            if (splits_ > most_splits) {
                throw fault(fmt::format("it has over {} nodes", most_splits));
            }
        }
        if (stages.back().trees.empty()) throw fault("it has no trees");
    }

    /// A branch that led back would never end.
    Branch to_split(double number, std::size_t from, std::size_t count) const {
        return {whole(number, static_cast<double>(from) + 1, static_cast<double>(count) - 1,
                      "the node of a branch")};
    }

    void read_layout(const XmlElement& root) {
        Cascade& cascade = detector_.cascade;
        if (word(root, "stageType") != "BOOST") throw fault("its <stageType> is not BOOST");
        const std::string type = word(root, "featureType");
        cascade.is_lbp = type == "LBP" && cascade.channels == 1;
        if (!cascade.is_lbp && type != (cascade.channels == 1 ? "HAAR" : "HAAR_CHANNELS")) {
            throw fault(
                fmt::format("its features are {}, and must be HAAR or LBP, or those of "
                            "train_detector with their <channels>",
                            type));
        }
        set_window(number(root, "width"), number(root, "height"));
        std::vector<Feature> features;
        for (const XmlElement& each : child(root, "features").children) {
            place_ = fmt::format(", in feature {}", features.size());
            features.push_back(feature(each));
        }
        place_.clear();
        const auto read_tree = [&](const XmlElement& element) {
            const std::size_t width = cascade.is_lbp ? 11 : 4;
            const std::vector<double> values = numbers(child(element, "internalNodes"), 0);
            if (values.size() % width != 0) {
                throw fault(fmt::format("<internalNodes> needs {} numbers for each node", width));
            }
            Tree tree(values.size() / width);
            const std::vector<double> leaves =
                numbers(child(element, "leafValues"), tree.size() + 1);
            for (std::size_t index = 0; index < tree.size(); ++index) {
                const std::span node = std::span(values).subspan(index * width, width);
                Split& split = tree[index];
                split.feature = features[whole(node[2], 0, static_cast<double>(features.size()) - 1,
                                               "the index of a feature")];
                split.threshold = static_cast<float>(node[3]);
                if (cascade.is_lbp) {
                    std::ranges::transform(node.subspan(3), split.codes.begin(), [&](double each) {
                        return whole(each, -0x1p31, 0x1p31 - 1, "a word of patterns");
                    });
                }
                std::ranges::transform(node.first(2), split.branches.begin(), [&](double to) {
                    if (to > 0) return to_split(to, index, tree.size());
                    return Branch{
                        0, static_cast<float>(leaves[whole(-to, 0, static_cast<double>(tree.size()),
                                                           "the index of a leaf")])};
                });
            }
            return tree;
        };
        for (const XmlElement& stage : child(root, "stages").children) {
            add_stage(stage, "weakClassifiers", "stageThreshold", read_tree);
        }
        place_.clear();
        if (root.find("stageNum") != nullptr &&
            number(root, "stageNum") != static_cast<double>(cascade.stages.size())) {
            throw fault(fmt::format("it has {} stages, but its <stageNum> is {:g}",
                                    cascade.stages.size(), number(root, "stageNum")));
        }
    }

    /// That of OpenCV 1, whose type is opencv-haar-classifier.
    void read_old_layout(const XmlElement& root) {
        const std::vector<double> size = numbers(child(root, "size"), 2);
        set_window(size[0], size[1]);
        const auto read_tree = [&](const XmlElement& element) {
            Tree tree;
            for (const XmlElement& node : element.children) {
                const auto branch = [&](const std::string& side) {
                    if (node.find(side + "_val") != nullptr) {
                        return Branch{0, real(node, side + "_val")};
                    }
                    return to_split(number(node, side + "_node"), tree.size(),
                                    element.children.size());
                };
                tree.push_back({feature(child(node, "feature")),
                                real(node, "threshold"),
                                {},
                                {branch("left"), branch("right")}});
            }
            return tree;
        };
        for (double parent = -1; const XmlElement& stage : child(root, "stages").children) {
            add_stage(stage, "trees", "stage_threshold", read_tree);
            if ((stage.find("next") != nullptr && number(stage, "next") != -1) ||
                (stage.find("parent") != nullptr && number(stage, "parent") != parent)) {
                throw fault("its stages branch, and must form one chain");
            }
            ++parent;
        }
    }

    std::string name_;
    std::string place_;
    std::size_t splits_ = 0;
    Detector detector_;
};

}  // namespace

Detector parse_detector(const std::string& xml, const std::string& name) {
    return DetectorReader(name).read(io::parse_xml(xml, name));
}

Detector read_detector(const std::string& source, const io::InputContext& context) {
    if (source.starts_with('<')) return parse_detector(source, "`detector`");
    const std::string name = fmt::format("`detector` '{}'", source);
    if (!io::exists(source) || io::is_folder(source)) throw InputError("{} does not exist.", name);
    if (io::size_of(source) > most_bytes) {
        throw InputError("{} is no cascade: it has over {} MB.", name, most_bytes / 1'000'000);
    }
    context.note_files({source});
    return parse_detector(io::content_of(source), name);
}

}  // namespace terracast::detection
