// The line `path`, along which a flow's runout and profile are measured.
#pragma once

#include "engine/geodesy/measured_line.hpp"
#include "engine/io/report/plot.hpp"
#include "engine/tools/flow/momentum/bed.hpp"
#include "engine/tools/flow/momentum/outcome.hpp"

namespace terracast::momentum {

class Track {
public:
    /// Reads the line, and turns it around if it runs uphill. The bed must outlive this object.
    Track(const std::string& source, Bed& bed);

    struct Runout {
        double metres = nodata;        ///< From the start of the line to the farthest cell
        double travel_angle = nodata;  ///< Degrees, of the drop from the first cell to that one
        bool passes_the_end = false;
    };

    /// Projects the cells whose peak is above the threshold onto their nearest points of the line.
    Runout runout_of(const SparseGrid<float>& peak_thickness, double threshold);

    /// A row for about each cell along the line.
    Table profile_of(const Outcome& outcome, double density);
    static Plot plot_of(const Table& profile);

private:
    double station_of(Cell cell) const;  ///< Ground metres from the start

    /// Interpolates the DEM, which gives nodata beyond it.
    double height_at(Coordinates place);

    Bed* bed_;
    GroundMetric metric_;  ///< At the line's middle
    MeasuredLine line_;
    SparseGrid<float> stations_;  ///< Of the tiles that have been asked about
};

}  // namespace terracast::momentum
