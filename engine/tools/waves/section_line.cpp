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
    : map_(grid_around(vertices, crs)), vertices_{vertices.front()}, distances_{0} {
    const GroundFrame frame(map_, middle_of(map_.window()));
    metric_ = frame.metric();
    // The map's scale changes along a long segment, so that is measured in pieces.
    const int pieces = divide_up(64, static_cast<int>(vertices.size()));
    for (std::size_t index = 1; index < vertices.size(); ++index) {
        for (int piece = 1; piece <= pieces; ++piece) {
            const double share = static_cast<double>(piece) / pieces;
            const Coordinates at{std::lerp(vertices[index - 1].x, vertices[index].x, share),
                                 std::lerp(vertices[index - 1].y, vertices[index].y, share)};
            const double metres = frame.metres_between(vertices_.back(), at);
            if (!(metres > 0)) continue;
            vertices_.push_back(at);
            distances_.push_back(length() + metres);
        }
    }
    if (vertices_.size() < 2) throw InputError("The section's `line` has no length.");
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
    return {{line_key, io::Shape::line(vertices_).wkt()}, {crs_key, map_.crs.wkt()}};
}

Coordinates SectionLine::place_at(double distance) const {
    const auto after = std::lower_bound(distances_.begin() + 1, distances_.end() - 1, distance) -
                       distances_.begin();
    const double share =
        (distance - distances_[after - 1]) / (distances_[after] - distances_[after - 1]);
    return {std::lerp(vertices_[after - 1].x, vertices_[after].x, share),
            std::lerp(vertices_[after - 1].y, vertices_[after].y, share)};
}

SectionLine::Foot SectionLine::foot_of(Coordinates place) const {
    const Coordinates origin = map_.transform.to_grid(place);
    const auto from_place = [&](Coordinates vertex) {
        const Coordinates cell = map_.transform.to_grid(vertex);
        return metric_.offset(cell.x - origin.x, cell.y - origin.y);
    };
    Foot foot{0, HUGE_VAL};
    for (std::size_t index = 1; index < vertices_.size(); ++index) {
        const GroundOffset start = from_place(vertices_[index - 1]);
        const GroundOffset end = from_place(vertices_[index]);
        const GroundOffset way{end.east - start.east, end.north - start.north};
        const double share = -(start.east * way.east + start.north * way.north) /
                             (way.east * way.east + way.north * way.north);
        const double within = std::clamp(share, 0.0, 1.0);
        const double offset =
            std::hypot(start.east + within * way.east, start.north + within * way.north);
        if (offset >= foot.offset) continue;
        const bool is_beyond =
            (index == 1 && share < 0) || (index + 1 == vertices_.size() && share > 1);
        foot = {std::lerp(distances_[index - 1], distances_[index], is_beyond ? share : within),
                offset};
    }
    return foot;
}

}  // namespace terracast::waves
