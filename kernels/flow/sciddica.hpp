// SciddicaT, a cellular automaton for slow earth and mud flows (Spataro 2017, sections 5.6 to 5.9).
//
// A cell keeps a layer of `adherence`. It shares the rest with its lower neighbours so as to level
// their surfaces, and `relaxation` of that moves in a step. There is no time and no speed.
// Friction and spreading by slope are Terracast's own; docs/details/flow.md describes them.
//
// It uses only + - x and /, in a fixed order, so every back end gives the same bits.
#pragma once

#include "kernels/automaton/model.hpp"

namespace terracast::kernels {

enum class Spreading : std::uint8_t { minimise, slope };
enum class Boundary : std::uint8_t { open, wall };

/// The settings of one run. Lengths are in metres.
struct FlowRule {
    double adherence = 0.001;
    double relaxation = 0.5;
    /// The cell's shorter side x tan(friction angle): the surface must fall by more than this. 0 is
    /// no friction.
    double least_drop = 0;
    double volume_factor = 1;  ///< Multiplies the source's thickness.
    double threshold = 0.1;    ///< The flow has arrived where it is thicker than this.
    Spreading spreading = Spreading::minimise;
    Boundary boundary = Boundary::open;
    bool surface_includes_source = true;
    /// For spreading by slope on oblong cells: the square of the shorter side over the distance to
    /// the next row, and to the next column. A flux through a side is its drop times that weight.
    double row_weight = 1;
    double col_weight = 1;
};

/// A flow's input grids, all of one size.
struct FlowGround {
    GridView<const double> surface;     ///< NaN is nodata.
    GridView<const double> source;      ///< Thickness; 0 on nodata.
    GridView<const double> least_drop;  ///< If given, it replaces the rule's.
};

extern const cuda::Fatbin flow_fatbin;

struct Sciddica {
    enum Substate : std::uint8_t {
        thickness,
        bed,
        peak,
        arrival,  ///< The step in which the peak first exceeded the threshold.
        lost,     ///< What has left the cell over an open boundary.
        /// The first of four outflows, in the order of the neighbourhood. They are NaN where the
        /// bed is NaN, so that Balance finds the boundary with no further reads.
        outflow,
        substate_count = outflow + 4,
    };
    static constexpr int buffered = 1;
    static constexpr int transient = 4;
    static constexpr double outside(int substate) {
        return substate == bed || substate >= outflow ? nodata : 0;
    }
    static constexpr auto neighbourhood = von_neumann<1>();
    struct Outflows {};
    struct Balance {};
    using Processes = std::tuple<Outflows, Balance>;
    static constexpr cuda::Symbol kernels{&flow_fatbin, "sciddica"};

    FlowGround ground;
    FlowRule rule;
};

}  // namespace terracast::kernels
