// The line on the map along which a section was cut. It converts between the map and the distance
// along it, in ground metres.
#pragma once

#include "engine/geodesy/measured_line.hpp"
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
    double length() const { return line_.length(); }
    Coordinates place_at(double distance) const { return line_.place_at(distance); }
    MeasuredLine::Foot foot_of(Coordinates place) const {
        return line_.foot_of(place, map_, metric_);
    }

private:
    SectionLine(const std::vector<Coordinates>& vertices, const Crs& crs);

    Georeference map_;
    GroundMetric metric_;
    MeasuredLine line_;
};

}  // namespace terracast::waves
