// The kernel of reflection.hpp, with one target per lane.
#if defined(TERRACAST_SOLAR_REFLECTION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_SOLAR_REFLECTION_INL
#undef TERRACAST_SOLAR_REFLECTION_INL
#else
#define TERRACAST_SOLAR_REFLECTION_INL
#endif

#include "kernels/core/atomics-inl.hpp"
#include "kernels/rays/horizon-inl.hpp"
#include "kernels/solar/reflection.hpp"
#include "kernels/terrain/target-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

using BandSums = std::array<Float, bands_per_reflection>;

/// What a SeenGround reads. It is a copy of part of the task, since a long ray takes its visitor
/// into a function of its own, and CUDA would then copy the whole task to each thread's memory.
struct Surfaces {
    Window cells;
    float* seen;
    const int* wall_numbers;
    const Wall* walls;
    Exitance exitance;
};

/// A ray's elevations are cut into strata of equal height in their tangent, and each takes the
/// light of the first ground above one sample in it. Ground between samples is skipped.
/// The samples' phase changes from ray to ray, so that their errors even out.
struct Strata {
    static constexpr float height = 1.0F / 32;  ///< Under 2 degrees, and finer than the azimuths.

    Float bottom;
    float phase;  ///< The sample's fraction of the way up its stratum.

    TERRACAST_LANE_FN static Strata above(Float plane, int ray) {
        constexpr float straight_down = -64;
        // Steps of about the golden ratio fill the range evenly.
        return {fmax(straight_down, plane), (static_cast<float>(ray * 55 % 89) + 0.5F) / 89};
    }

    TERRACAST_LANE_FN Float lowest_sample() const { return bottom + phase * height; }
};

/// A RayVisitor for march() that adds up the light of the ground and the walls that raise the
/// horizon. Views are terms of the tilted sky view; see view_above().
class SeenGround : public HorizonAngle<Seek::angle> {
public:
    /// `horizon` starts at the lowest sample of `strata`, and `plane` is the receiver's own.
    TERRACAST_LANE_FN SeenGround(const HorizonAngle& horizon, const Surfaces& surfaces,
                                 const BandSums& light, Strata strata, Float plane, Float facing,
                                 Float normal_up)
        : HorizonAngle(horizon),
          surfaces_(surfaces),
          facing_(facing),
          normal_up_(normal_up),
          phase_(strata.phase),
          tangent_(strata.bottom),
          view_(view_above(plane, facing, normal_up)),
          light_(light) {}

    TERRACAST_LANE_FN const BandSums& light() const { return light_; }
    TERRACAST_LANE_FN Float unblocked() const { return view_ + beyond_surroundings_; }

    TERRACAST_LANE_FN Mask visit(const Crossing& at) {
        const Float before = rise();
        const Mask higher = HorizonAngle::visit(at);
        // A step may pass two blocks. The one that raised the horizon most stands for both.
        const Mask is_most = rise() - before > gain_;
        gain_ = fmax(gain_, rise() - before);
        share_ = select(is_most, at.index * at.inverse_span, share_);
        across_ = select(is_most, at.kind == Crossing::Kind::minor ? -1 : 1, across_);
        return higher;
    }

    TERRACAST_LANE_FN Mask has_raised() const { return gain_ > 0.0F; }

    TERRACAST_LANE_FN void end_step(Cells cell, const Frame& frame) {
        const Mask raised = has_raised();
        gain_ = 0.0F;
        const Float passed =
            floor((rise() * per_metre_ - tangent_) * (1 / Strata::height) - phase_) + 1.0F;
        const Float tangent =
            select(raised, mul_add(fmax(1.0F, passed), Strata::height, tangent_), tangent_);
        include(select(raised, Strata{tangent, phase_}.lowest_sample(), no_ground), 0.0F);
        const Window& cells = surfaces_.cells;
        const Cells nearest = nearest_in(cells, cell);
        const Mask inside = raised && !(nearest.col != cell.col || nearest.row != cell.row);
        if (surfaces_.seen != nullptr) {
            set_to_one(inside, surfaces_.seen, index_of(nearest));
            set_to_one(inside, surfaces_.seen, block_before(cell, frame));
            tangent_ = tangent;
            return;
        }
        if (surfaces_.walls != nullptr) {
            const Int number = gather(inside, surfaces_.wall_numbers, block_before(cell, frame));
            if (any(number > 0)) climb(number, tangent);
        }
        const Float part = view_up_to(raised, tangent);
        add(inside, part, surfaces_.exitance.of_cells.data, cells.size(), index_of(nearest));
        beyond_surroundings_ = select(inside, beyond_surroundings_, beyond_surroundings_ + part);
    }

private:
    TERRACAST_LANE_FN Int index_of(Cells cell) const {
        const Window& cells = surfaces_.cells;
        return (cell.row - cells.row) * cells.cols + (cell.col - cells.col);
    }

    /// Returns the index of the first cell of the block that the step passed on its way to `cell`.
    TERRACAST_LANE_FN Int block_before(Cells cell, const Frame& frame) const {
        const Cells opposite = cell + frame.cells(-1, across_);
        return index_of(nearest_in(surfaces_.cells,
                                   {min(cell.col, opposite.col), min(cell.row, opposite.row)}));
    }

    /// Moves the lower edge of the view up to `tangent`, and returns the part that it passed.
    TERRACAST_LANE_FN Float view_up_to(Mask wanted, Float tangent) {
        const Float before = view_;
        view_ = select(wanted, view_above(tangent, facing_, normal_up_), view_);
        tangent_ = select(wanted, tangent, tangent_);
        return before - view_;
    }

    TERRACAST_LANE_FN void add(Mask wanted, Float part, const float* exitance,
                               std::int64_t per_band, Int index) {
        TERRACAST_UNROLL
        for (int band = 0; band < bands_per_reflection; ++band) {
            if (band >= surfaces_.exitance.bands) break;
            const Float light = fmax(0.0F, gather(wanted, exitance + band * per_band, index));
            light_[band] = mul_add(part, light, light_[band]);
        }
    }

    /// Takes the view up a wall to `highest`, sample by sample. `number` is 0 where there is none.
    TERRACAST_LANE_FN void climb(Int number, Float highest) {
        Mask climbs = number > 0;
        const Wall& wall = *surfaces_.walls;
        const Int index = (number - 1) * static_cast<int>(sizeof(Wall) / sizeof(float));
        const Float per_distance = per_metre_ / share_;
        const Float spacing = gather(climbs, &wall.spacing, index) * per_distance;
        Float top = (gather(climbs, &wall.foot, index) - eye()) * per_distance;
        Int sample = gather(climbs, &wall.first_sample, index);
        const Int end = sample + gather(climbs, &wall.samples, index);
        const GridView<const float> exitance = surfaces_.exitance.of_walls;
        TERRACAST_DO_NOT_UNROLL
        for (; any(climbs); sample = sample + 1) {
            top = top + spacing;
            const Mask goes_on = climbs && top < highest && sample + 1 < end;
            const Float tangent = select(goes_on, top, highest);
            if (const Mask is_seen = climbs && tangent > tangent_; any(is_seen)) {
                add(is_seen, view_up_to(is_seen, tangent), exitance.data, exitance.cols, sample);
            }
            climbs = goes_on;
        }
    }

    Surfaces surfaces_;
    Float facing_;
    Float normal_up_;
    float phase_;
    Float tangent_;  ///< The top of the strata that have been filled.
    Float view_;     ///< The view above `tangent_`.
    BandSums light_;
    Float per_metre_ = 1.0F / run_metres();
    Float beyond_surroundings_ = 0.0F;
    Float gain_ = 0.0F;   ///< The most that a crossing of this step added to rise().
    Float share_ = 1.0F;  ///< That crossing's fraction of the line.
    Int across_ = 1;      ///< The side of the step's cell on which that crossing's block lies.
};

TERRACAST_LANE_FN void add_pass(const ReflectionTask& task, Strip strip, GridView<float> grid,
                                Float sum) {
    if (task.first_ray > 0) sum = sum + get(strip, grid);
    put(strip, grid, task.is_last ? sum / static_cast<float>(task.job.directions) : sum);
}

template <bool is_far>
TERRACAST_LANE_FN void reflect_to(const ReflectionTask& task, Strip strip) {
    const RaySetup& setup = task.scene.setup;
    const ReflectionJob& job = task.job;
    const Target target = target_at(setup, strip);
    Mask wanted = is_known(target.ground);
    if (job.mask) wanted = wanted && abs(get(strip, job.mask)) > 0.0F;
    const Directions normal = normal_of(job.receiver, setup, target);
    const Surfaces surfaces{job.surroundings, task.seen, task.wall_numbers, task.walls,
                            task.exitance};

    const RayScene& scene = is_far ? *task.scene.far : task.scene;
    Target eye = is_far ? in_far_terrain(task.scene, target) : target;
    // A step takes the light of the cell at or before its line. So rays on the far terrain leave
    // from a cell's centre, or a shift of a centimetre would give them the next row's light.
    if constexpr (is_far) eye.offset = {0.0F, 0.0F};

    Int blocker = 1;
    BandSums light{0.0F, 0.0F, 0.0F, 0.0F};
    Float unblocked = 0.0F;
    TERRACAST_DO_NOT_UNROLL
    for (int ray = 0; ray < task.fan.count && any(wanted); ++ray) {
        const EastNorth direction = in_every_lane(task.fan.directions[ray]).level;
        const Float facing = dot(normal.level, direction);
        Float plane = plane_tangent(normal, facing);
        if constexpr (is_far) {
            const Heading near(setup, target, direction, wanted);
            HorizonAngle horizon =
                horizon_along<Seek::angle>(setup, target, near, setup.receiver_height, plane);
            blocker = near.look_along(task.scene, horizon, blocker);
            plane = fmax(plane, horizon.tangent());
            unblocked = unblocked + (1.0F - view_above(plane, facing, normal.up));
        }
        const Strata strata = Strata::above(plane, task.first_ray + ray);
        const Heading heading(scene.setup, eye, direction, wanted);
        SeenGround seen(
            horizon_along<Seek::angle>(scene.setup, eye, heading, scene.setup.receiver_height,
                                       strata.lowest_sample()),
            surfaces, light, strata, plane, facing, normal.up);
        // No likely blocker is tried first, since the ground must come in order of distance.
        heading.look_along(scene, seen, 1);
        light = seen.light();
        unblocked = unblocked + seen.unblocked();
    }
    if (task.seen != nullptr) return;
    add_pass(task, strip, task.unblocked, unblocked);
    TERRACAST_UNROLL
    for (int band = 0; band < bands_per_reflection; ++band) {
        if (band >= task.exitance.bands) break;
        add_pass(task, strip, task.reflected, light[band]);
        strip.first.row += setup.results().rows;
    }
}

TERRACAST_LANE_FN void evaluate(const ReflectionTask& task, Strip strip) {
    reflect_to<false>(task, strip);
}
TERRACAST_LANE_FN void evaluate(const FarReflectionTask& task, Strip strip) {
    reflect_to<true>(task, strip);
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
