// The march on the CPU for headings that start side by side and are all but parallel.
//
// Such rays pass through cells that lie side by side too, so one load serves all lanes in place
// of a gather. Each lane keeps its own direction. Wherever they part by a cell, the plain March
// takes over for that stretch, so the Sight meets the very same crossings.
#if defined(TERRACAST_ABREAST_CPU_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_ABREAST_CPU_INL
#undef TERRACAST_ABREAST_CPU_INL
#else
#define TERRACAST_ABREAST_CPU_INL
#endif

#include <algorithm>
#include <cstdint>

#include "kernels/common/heading-inl.hpp"
#include "kernels/common/sight_line-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

HWY_INLINE bool are_abreast(GridView<const float> heights, const Ray& ray) {
    const Int start = index_in(heights, ray.origin) - counting_from(0);
    const Int along = index_in(heights, ray.along);
    const Int across = index_in(heights, ray.across);
    return heights.cols > 2 * lane_count &&
           !any(start != first_everywhere(start) || along != first_everywhere(along) ||
                across != first_everywhere(across) ||
                ray.origin.row != first_everywhere(ray.origin.row));
}

template <class Sight>
class AbreastMarch : public March<Sight> {
public:
    HWY_INLINE AbreastMarch(const Terrain& terrain, const Ray& ray, Sight& sight, Int blocker)
        : March<Sight>(terrain, ray, sight, blocker),
          origin_(first_cell(ray.origin)),
          along_(first_cell(ray.along)),
          across_(first_cell(ray.across)),
          least_rise_(least_of(ray.rise)),
          greatest_rise_(greatest_of(ray.rise)),
          longest_(greatest_of(ray.last_step)),
          strip_starts_{0, 0, terrain.heights.cols - lane_count + 1, terrain.heights.rows} {}

    template <int level>
    HWY_INLINE Mask may_matter(int first) const {
        const int middle = std::min(this->template middle_of<level>(first), longest_);
        const int across = drift_rounded_up(middle, least_rise_);
        const Cell cell = cell_after(middle, across);
        const GridView<const float> maxima = this->terrain_.maxima[level];
        const int block =
            (cell.row >> block_shift(level)) * maxima.cols + (cell.col >> block_shift(level));
        if (across != drift_rounded_up(middle, greatest_rise_) || !strip_starts_.contains(cell) ||
            block + lane_count > maxima.cols * maxima.rows) {
            return March<Sight>::template may_matter<level>(first);
        }
        const Int blocks_on =
            counting_from(cell.col % (1 << block_shift(level))) >> block_shift(level);
        return first <= this->last_step_ &&
               this->template may_rise<level>(first, picked(load(maxima.data + block), blocks_on));
    }

    HWY_INLINE void walk_stretch(int first) {
        if (!walk_abreast(first)) March<Sight>::walk_stretch(first);
    }

private:
    HWY_INLINE static Cell first_cell(Cells cells) {
        return {first_of(cells.col), first_of(cells.row)};
    }

    HWY_INLINE static int drift(int step, std::int64_t rise) {
        return static_cast<int>(step * rise >> heading_shift);
    }

    HWY_INLINE static int drift_rounded_up(int step, std::int64_t rise) {
        return -drift(-step, rise);
    }

    HWY_INLINE Cell cell_after(int along, int across) const {
        return {origin_.col + along * along_.col + across * across_.col,
                origin_.row + along * along_.row + across * across_.row};
    }

    /// Whether the lanes' cells and their neighbours lie within the grid's memory. Columns beyond
    /// an edge are those of the next row, and are loaded only by lanes that have ended.
    HWY_INLINE bool can_load_around(Cell cell) const {
        const GridView<const float> heights = this->terrain_.heights;
        return cell.row >= 2 && cell.row < heights.rows - 2;
    }

    /// False, with the stretch unfinished, if the lanes part or a load could leave the grid.
    HWY_INLINE bool walk_abreast(int first) {
        const GridView<const float> heights = this->terrain_.heights;
        const int start = first - 1;
        const int end = std::min(start + stretch_steps(0), longest_);
        int across = drift(start, least_rise_);
        const Cell from = cell_after(start, across);
        if (!can_load_around(from) || !can_load_around(cell_after(end, drift(end, least_rise_)))) {
            return false;
        }

        const std::ptrdiff_t stride_along = along_.row * heights.cols + along_.col;
        const std::ptrdiff_t stride_across = across_.row * heights.cols + across_.col;
        const float* cells = &heights[from];
        std::int64_t least_remainder =
            start * least_rise_ - (std::int64_t{across} << heading_shift);
        std::int64_t greatest_remainder = least_remainder + start * (greatest_rise_ - least_rise_);
        if (greatest_remainder >= heading_run) return false;

        const Float last_step = to_float(this->last_step_);
        Float step = static_cast<float>(start);
        Float remainder = to_float(wrapping_difference(wrapping_product(start, this->ray_.rise),
                                                       wrapping_product(across, heading_run)));
        Float beside = select(remainder > 0.0F, load(cells + stride_across), nodata);
        for (int taken = start; taken < end; ++taken) {
            cells += stride_along;
            step = step + 1.0F;
            remainder = remainder + this->rise_;
            least_remainder += least_rise_;
            greatest_remainder += greatest_rise_;
            const Mask live = step <= last_step;
            if (greatest_remainder >= heading_run) {
                least_remainder -= heading_run;
                greatest_remainder -= heading_run;
                if (least_remainder < 0) return false;
                cells += stride_across;
                remainder = remainder - this->run_;
                meet({select(live, load(cells), nodata), beside, remainder,
                      static_cast<float>(++across), this->rise_, this->inverse_rise_},
                     step);
            }
            const Float base = select(live, load(cells), nodata);
            beside = select(remainder > 0.0F, load(cells + stride_across), base);
            meet({base, beside, remainder, step, this->run_, this->inverse_run_}, step);
        }
        this->last_step_ = select(this->sight_.settled(), 0, this->last_step_);
        return true;
    }

    HWY_INLINE void meet(const Crossing& crossing, Float step) {
        this->blocker_ = select(this->sight_.meet(crossing), step, this->blocker_);
    }

    Cell origin_;  ///< The first lane's.
    Cell along_;
    Cell across_;
    std::int64_t least_rise_;
    std::int64_t greatest_rise_;
    int longest_;
    Window strip_starts_;  ///< Where the first lane's cell leaves all the others in the grid.
};

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
