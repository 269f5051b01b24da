// The cell that a process works on: one on CUDA, and some along a row on the CPU.
#if defined(TERRACAST_AUTOMATON_CELL_VIEW_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_AUTOMATON_CELL_VIEW_INL
#undef TERRACAST_AUTOMATON_CELL_VIEW_INL
#else
#define TERRACAST_AUTOMATON_CELL_VIEW_INL
#endif

#include "kernels/automaton/lattice.hpp"
#include "kernels/core/doubles-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

template <class Model>
class CellView;

/// True if a process returns a mask of the cells whose lasting state it changed. One that
/// sets only transient substates returns void. Start returns the cells that may change, or
/// make a neighbour change.
template <class Process, class Model>
inline constexpr bool makes_changes = !std::is_void_v<decltype(apply(
    Process{}, std::declval<Model>(), std::declval<CellView<Model>>()))>;

/// A cell's address in the first of several planes, and the strides to other planes and rows.
struct InPlanes {
    double* first;
    std::ptrdiff_t plane_size;
    int stride;

    TERRACAST_LANE_FN double* at(int plane, Cell offset = {}) const {
        return first + plane * plane_size + (offset.row * stride + offset.col);
    }
};

/// True if a model's processes are valid. A model with transient substates has two: the first sets
/// them, and the second makes the changes. In any other model, each process makes changes.
template <class Model, class Processes>
inline constexpr bool has_sound_processes = false;

template <class Model, class First, class... Others>
inline constexpr bool has_sound_processes<Model, std::tuple<First, Others...>> =
    (makes_changes<Others, Model> && ...) &&
    (makes_changes<First, Model> ? Model::transient == 0
                                 : Model::transient > 0 && sizeof...(Others) == 1);

template <class Model>
class CellView {
public:
    TERRACAST_LANE_FN CellView(const Lattice& lattice, int run, Cell cell, int step)
        : lasting_{lattice.at(run, cell), lattice.plane_size(), lattice.stride()},
          transient_{lasting_.at(lasting_planes<Model>), lasting_.plane_size, lasting_.stride},
          cell_(cell),
          step_(step),
          is_inside_(lies_in(lattice.cells, cell)) {}

    /// Stores the transient substates in `planes`, for a lattice that has no planes for them.
    TERRACAST_LANE_FN void keep_transients_in(InPlanes planes) { transient_ = planes; }

    TERRACAST_LANE_FN int step() const { return step_; }

    /// Reads a substate of this cell or a neighbour. A buffered substate keeps its old value for
    /// the whole step. Any other changes at once, so the process that sets it must not read it
    /// from a neighbour.
    TERRACAST_LANE_FN Double get(int substate, Cell offset = {}) const {
        return load(address(substate, step_ + 1, offset));
    }

    /// Writes a substate of this cell. A buffered substate must be set in every step. Cells beyond
    /// the grid's edge do not change.
    TERRACAST_LANE_FN void set(int substate, Double value) const {
        const Double kept = select(is_inside_, value, Model::outside(substate));
        store(kept, address(substate, step_));
        if (step_ == 0 && substate < Model::buffered) store(kept, address(substate, 1));
    }

    /// Reads this cell's value from an input grid of the automaton's size.
    TERRACAST_LANE_FN Double input(GridView<const double> grid) const {
        return get_or_zero(Strip{cell_}, grid);
    }

    template <class Process>
    TERRACAST_LANE_FN DoubleMask apply_process(const Model& model) const {
        if constexpr (std::is_same_v<Process, Start>) {
            for (int substate = 0; substate < Model::substate_count; ++substate) set(substate, 0.0);
        }
        if constexpr (!makes_changes<Process, Model>) {
            apply(Process{}, model, *this);
            return {};
        } else {
            return apply(Process{}, model, *this) && is_inside_;
        }
    }

private:
    TERRACAST_LANE_FN double* address(int substate, int step, Cell offset = {}) const {
        return substate < lasting_substates<Model>
                   ? lasting_.at(plane_of<Model>(substate, step), offset)
                   : transient_.at(substate - lasting_substates<Model>, offset);
    }

    InPlanes lasting_;
    InPlanes transient_;
    Cell cell_;
    int step_;
    DoubleMask is_inside_;
};

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
