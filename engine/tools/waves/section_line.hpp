// The line on the map along which a section was cut. It converts between the map and the distance
// along it, in ground metres.
#pragma once

#include "engine/geodesy/ground_frame.hpp"
#include "engine/io/files/destination.hpp"
#include "engine/io/raster/read/value_reader.hpp"
#include "engine/io/table/input_table.hpp"

namespace terracast::waves {

class SectionLine {
public:
    /// Takes a layer with one line, in the CRS of `dem`.
    static SectionLine of(const io::InputTable& lines, const Georeference& dem);

    /// Returns the line that a section's metadata keeps, if it has one.
    static std::optional<SectionLine> kept_in(const io::ValueReader& section);
    io::Metadata metadata() const;

    /// A grid in the line's CRS, around it.
    const Georeference& map() const { return map_; }
    double length() const { return distances_.back(); }
    Coordinates place_at(double distance) const;

    struct Foot {
        double distance = 0;  ///< It goes on beyond the line's ends.
        double offset = 0;    ///< From the line, in metres
    };
    Foot foot_of(Coordinates place) const;

private:
    SectionLine(const std::vector<Coordinates>& vertices, const Crs& crs);

    Georeference map_;
    GroundMetric metric_;
    std::vector<Coordinates> vertices_;
    std::vector<double> distances_;
};

}  // namespace terracast::waves
