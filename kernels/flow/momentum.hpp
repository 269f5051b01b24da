// A depth-averaged flow with momentum, as a model for the stencil layer: snow, debris or water.
//
// The state is the vertical depth H and the horizontal velocity u. With the bed z and
// c = 1 / sqrt(1 + |grad z|^2), the thickness is d = c H and the speed U = |(u, u . grad z)|:
//
//   dH/dt + div(H u) = inflow + entrainment
//   d(H u)/dt + div(H u u) = -c^2 H (g grad(z + H) + K grad z) - H f u / U
//
// K = u . Hessian(z) . u is the bed's bend under the flow, and the friction is
// f = mu c max(0, g + K) + drag U^2 / d^p, with p = 1 (Voellmy) or 4/3 (Manning).
//
// Finite volumes, by MUSCL-Hancock with the HLL flux and the hydrostatic reconstruction of Audusse
// et al. (2004). Floats suffice, since heights enter only as differences between neighbours.
// docs/details/momentum-flow.md has the steps and the measured errors. Units are metres and
// seconds.
#pragma once

#include "kernels/stencil/model.hpp"

namespace terracast::kernels {

extern const cuda::Fatbin flow_momentum_fatbin;

inline constexpr float gravity = 9.81F;

/// A row of a hydrograph.
struct Discharge {
    double time = 0;
    double rate = 0;    ///< m3/s
    double volume = 0;  ///< m3 up to `time`
};

/// The settings that the formulas of a cell need.
struct MomentumRule {
    /// mu and drag hold where the ground has none of its own.
    float mu = 0;
    float drag = 0;  ///< g / xi, or g n^2
    bool is_manning = false;
    bool is_centrifugal = true;  ///< Whether K adds to the friction
    bool has_open_edges = true;
    /// Friction stops a slow granular flow at a step, where a fluid passes as over a weir.
    bool is_granular = false;
    bool has_walls = false;      ///< MomentumFlows sets it.
    float entrainment_rate = 0;  ///< Metres taken up for each metre travelled
    float threshold = 0.1F;      ///< The thickness above which speeds and arrivals count
};

struct Momentum {
    using Real = float;
    static constexpr cuda::Symbol kernel{&flow_momentum_fatbin, "momentum_steps"};

    /// Below this depth a cell keeps its mass, and has no velocity.
    static constexpr float dry = 1e-3F;
    static constexpr float greatest_speed = 1000;
    static constexpr float least_outfall = 1e-4F;

    /// The first step only finds how long the second may be.
    static constexpr double first_dt = 1e-6;

    /// x runs along the rows and y down the columns. A plane for y follows that for x.
    enum Ground : std::uint8_t {
        bed,  ///< Nodata beyond an edge
        slope_x,
        slope_y,
        cosine,
        width,
        height,
        per_width,
        per_height,
        own_mu,
        own_drag,
        erodible,      ///< The vertical depth that the flow can take up
        inflow_share,  ///< The share of the cell that the hydrograph falls on
        holds_edge,    ///< 1 if an edge beside the cell is a wall, even where edges are open
        outfall,       ///< The mean slope towards an edge beside the cell, or 0 if it is not used
        // The rest exist only if there are barriers.
        shift_x,  ///< From the cell's lower right corner to its place on the smooth face of a wall
        shift_y,
        wall_height,  ///< 0 with no wall beside the cell, and nodata on a barrier
        ground_planes,
    };

    enum Kept : std::uint8_t {
        residual,  ///< What rounding has kept out of the depth (Kahan summation)
        eroded,
        peak_thickness,
        peak_speed,
        peak_discharge,  ///< Of d U
        arrival,         ///< 0 until the flow has arrived
        kept_planes,
    };

    /// The planes of one axis. A change is that across a cell, and a flux that through the face
    /// before the next cell.
    enum Axis : std::uint8_t {
        change_u,
        change_v,
        change_depth,
        change_surface,
        mass_flux,
        push_on_first,  ///< The flux of momentum, less each cell's own pressure
        push_on_second,
        side_flux,  ///< Of the momentum along the face
        bend,
        axis_planes,
    };

    /// The reports take the place of planes that finish() does not read.
    enum Working : std::uint8_t {
        depth,
        u,
        v,
        half_depth,  ///< These four are at the half step.
        half_u,
        half_v,
        is_held,
        along_x = is_held + 3,
        along_y = along_x + axis_planes,
        working_planes = along_y + axis_planes,
    };

    enum Sum : std::uint8_t { momentum, outflow, cells_at_edge, cells_reached };
    static constexpr std::array<float, 4> sum_units{0x1p24F, 0x1p30F, 1, 1};
    static constexpr stencil::Planes planes{ground_planes, 3, kept_planes, working_planes, is_held};

    enum Tally : std::uint8_t {
        peak_momentum,
        volume_lost,
        volume_inflow,
        next_inflow,
        edge_visits,
        footprint,   ///< In cells
        calm_since,  ///< The time from which the flow has been slow, and has hardly spread
        footprint_then,
    };
    enum Ending : std::uint8_t { at_rest = 1, slowed, out_of_time };

    MomentumRule rule;
    double duration = 600;
    double stop_fraction = 0.02;
    std::span<const Discharge> hydrograph;
    double inflow_area = 1;
    double cell_area = 1;  ///< A usual one, by which the sums are scaled

    struct Step : MomentumRule {
        /// The half step, and then the faces.
        static constexpr std::array stages{stencil::rows_with(1, 1), stencil::rows_with(1, 0)};

        float dt;
        float per_dt;
        float end_time;
        float inflow;  ///< The depth that this step adds
        bool awaits_inflow;
        float per_cell_area;
    };

    constexpr Step step_at(const stencil::Clock& clock) const {
        const auto dt = static_cast<float>(clock.dt);
        return {rule,
                dt,
                1 / dt,
                static_cast<float>(clock.time + clock.dt),
                hydrograph.empty() ? 0 : static_cast<float>(clock.tally[next_inflow] / inflow_area),
                awaits_inflow(clock),
                1 / static_cast<float>(cell_area)};
    }

    constexpr bool awaits_inflow(const stencil::Clock& clock) const {
        return !hydrograph.empty() && clock.time < hydrograph.back().time;
    }

    /// The exact integral of the hydrograph, which is linear between its rows.
    constexpr double inflow_by(double time) const {
        if (hydrograph.empty() || time <= hydrograph.front().time) return 0;
        if (time >= hydrograph.back().time) return hydrograph.back().volume;
        std::size_t row = 0;
        for (std::size_t end = hydrograph.size() - 1; end - row > 1;) {
            const std::size_t middle = (row + end) / 2;
            (hydrograph[middle].time <= time ? row : end) = middle;
        }
        const Discharge& before = hydrograph[row];
        const Discharge& after = hydrograph[row + 1];
        const double since = time - before.time;
        return before.volume + since * (before.rate + (after.rate - before.rate) * since /
                                                          (after.time - before.time) / 2);
    }

    /// Low momentum is not enough: a flood may still spread over a plain, a small flow may be on
    /// its way beside a large deposit, and one that runs up a slope only pauses.
    constexpr bool has_settled(stencil::Clock& clock, double momentum_now) const {
        auto& tally = clock.tally;
        if (momentum_now > stop_fraction * tally[peak_momentum] ||
            tally[footprint] > (1 + stop_fraction / 10) * tally[footprint_then]) {
            tally[calm_since] = clock.time;
            tally[footprint_then] = tally[footprint];
        }
        constexpr double least_seconds = 10;
        return stop_fraction > 0 &&
               clock.time - tally[calm_since] > std::max(least_seconds, clock.time / 10);
    }

    constexpr void conclude(stencil::Clock& clock, const stencil::Totals& totals) const {
        constexpr auto units = sum_units;
        const auto sum = [&](Sum which) {
            return static_cast<double>(totals.sums[which]) / units[which];
        };
        auto& tally = clock.tally;
        tally[peak_momentum] = std::max(tally[peak_momentum], sum(momentum));
        tally[volume_lost] += sum(outflow) * cell_area;
        tally[volume_inflow] += tally[next_inflow];
        tally[edge_visits] += sum(cells_at_edge);
        tally[footprint] += sum(cells_reached);

        constexpr double courant = 0.5;
        constexpr double longest_dt = 0.5;
        const double left = duration - clock.time;
        const double dt =
            std::min(courant / std::max<double>(totals.rate, courant / longest_dt), left);
        clock.dt = static_cast<float>(dt);
        tally[next_inflow] = inflow_by(clock.time + clock.dt) - tally[volume_inflow];

        if (left < first_dt) clock.ending = out_of_time;
        if (awaits_inflow(clock)) {
            tally[calm_since] = clock.time;
            return;
        }
        if (has_settled(clock, sum(momentum))) clock.ending = slowed;
        if (totals.active_tiles == 0) clock.ending = at_rest;
    }
};

}  // namespace terracast::kernels
