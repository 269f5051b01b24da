// Line charts, as SVG.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/geodesy/coordinates.hpp"

namespace terracast {

struct Axis {
    std::string label;
    double low = 0;
    double high = 1;
    double tick = 1;
    std::optional<double> period;  ///< The numbers at the ticks start again after it.
    bool is_logarithmic = false;   ///< Then `low`, `high` and `tick` are powers of ten.

    /// From zero to beyond `highest`, with round ticks.
    static Axis up_to(std::string label, double highest);

    /// A logarithmic one that encloses two positive values.
    static Axis decades(std::string label, double lowest, double highest);
};

struct Curve {
    std::string label;  ///< For the legend, which leaves out a curve with none.
    std::string colour;
    std::vector<Coordinates> points;  ///< A NaN breaks the line.
    bool filled = false;              ///< Down to the bottom of the chart.
    bool dotted = false;              ///< With a mark on each point.
};

struct Note {
    Coordinates at;
    std::string text;
};

struct Chart {
    std::string title;
    Axis x;
    Axis y;
    std::vector<Curve> curves;
    std::vector<Note> notes;
};

/// Its charts stand one below the other.
struct Plot {
    std::vector<Chart> charts;
};

namespace io {

/// Refuses a name that does not end in .svg or .html.
void check_plot_format(const std::string& destination, std::string_view parameter);

/// SVG, within a page if the destination is one.
std::string drawn(const Plot& plot, const std::string& destination);

}  // namespace io

}  // namespace terracast
