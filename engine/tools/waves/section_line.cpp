#include "engine/tools/waves/section_line.hpp"

#include "engine/io/table/table.hpp"
#include "engine/io/vector/features.hpp"

namespace terracast::waves {

namespace {

constexpr const char* line_key = "TERRACAST_SECTION_LINE";
constexpr const char* crs_key = "TERRACAST_SECTION_CRS";

Georeference grid_around(const std::vector<Coordinates>& vertices, const Crs& crs) {
    const Bounds bounds = io::Shape::line(vertices).bounds();
    constexpr int side = 1001;
    const double size =
        std::max(bounds.x_max - bounds.x_min, bounds.y_max - bounds.y_min) / (side - 1);
    return {side,
            side,
            {(bounds.x_min + bounds.x_max - side * size) / 2, size, 0,
             (bounds.y_min + bounds.y_max + side * size) / 2, 0, -size},
            crs};
}

}  // namespace

SectionLine::SectionLine(const std::vector<Coordinates>& vertices, const Crs& crs)
    : map_(grid_around(vertices, crs)) {
    const GroundFrame frame(map_, middle_of(map_.window()));
    metric_ = frame.metric();
    // The map's scale changes along a long segment, so that is measured in pieces.
    const int pieces = divide_up(64, static_cast<int>(vertices.size()));
    std::vector<Coordinates> ends{vertices.front()};
    for (std::size_t index = 1; index < vertices.size(); ++index) {
        for (int piece = 1; piece <= pieces; ++piece) {
            const double share = static_cast<double>(piece) / pieces;
            ends.push_back({std::lerp(vertices[index - 1].x, vertices[index].x, share),
                            std::lerp(vertices[index - 1].y, vertices[index].y, share)});
        }
    }
    line_ = {ends, frame};
    if (length() == 0) throw InputError("The section's `line` has no length.");
}

SectionLine SectionLine::of(const io::InputTable& lines, const Georeference& dem) {
    const std::vector<Coordinates> vertices = io::only_line_of(lines, "line");
    const Bounds bounds = io::Shape::line(vertices).bounds();
    if (bounds.x_min == bounds.x_max && bounds.y_min == bounds.y_max) {
        throw InputError("{} has no length.", lines.name);
    }
    if (!meet(bounds, dem.bounds(dem.window()))) {
        throw InputError("`line` lies off the DEM, which covers {}. Check the CRS of both.",
                         dem.describe());
    }
    return {vertices, dem.crs};
}

std::optional<SectionLine> SectionLine::kept_in(const io::ValueReader& section) {
    const io::Shape line = io::Shape::from_wkt(section.metadata(line_key));
    if (!line || line.dimension() != 1 || !line.has_sound_vertices()) return std::nullopt;
    return SectionLine(values_of(line.lines().front(), &io::Vertex::at),
                       Crs::parse(section.metadata(crs_key), "input"));
}

io::Metadata SectionLine::metadata() const {
    return {{line_key, io::Shape::line(line_.vertices()).wkt()}, {crs_key, map_.crs.wkt()}};
}

}  // namespace terracast::waves
