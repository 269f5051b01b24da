// Merges what one observer finds into the tally of all.
#if defined(TERRACAST_VIEWSHED_TALLY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_VIEWSHED_TALLY_INL
#undef TERRACAST_VIEWSHED_TALLY_INL
#else
#define TERRACAST_VIEWSHED_TALLY_INL
#endif

#include "kernels/core/merges-inl.hpp"
#include "kernels/visibility/r3-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

/// One thread's share of one observer. Its cells are those of the ground.
class Teller {
public:
    TERRACAST_LANE_FN Teller(const Post& post, const Tally& tally) : post_(post), tally_(tally) {}

    /// For a height that is nodata out of view. It must be exact wherever it is the least so far.
    TERRACAST_LANE_FN void take(Cells cells, Float required_height) {
        if (tally_.required_height != nullptr) {
            const Int index = index_of(cells);
            const Mask lower =
                required_height < peek(is_known(required_height), tally_.required_height, index);
            for (std::uint32_t lanes = lanes_in(lower); lanes != 0; lanes &= lanes - 1) {
                const int lane = lowest_bit(lanes);
                merge_least(tally_.required_height[lane_of(index, lane)],
                            lane_of(required_height, lane));
            }
        }
        take_seen(cells, required_height <= seen_up_to(post_.scene));
    }

    /// Follows R3's lines to these targets, as far as they can still change the tally.
    template <Question question>
    TERRACAST_LANE_FN void follow_lines(const Terrain& terrain, Cells target) {
        const Scene& scene = post_.scene;
        const Cells cells = target + in_every_lane({scene.targets.col, scene.targets.row});
        const Mask inside = target.col < scene.targets.cols;
        if constexpr (question == Question::verdict) {
            take_seen(cells, exact_height<question>(scene, terrain, target, blocker_) <=
                                 seen_up_to(scene));
        } else if constexpr (question == Question::required_height) {
            const Float least = peek(inside, tally_.required_height, index_of(cells));
            take(cells, exact_height<question>(scene, terrain, target, blocker_,
                                               raised(seen_up_to(scene), least)));
        } else {
            const Int index = index_of(cells);
            const Float most = peek(inside, tally_.visible_height, index);
            const Float metres =
                scene.eye_height -
                exact_height<question>(scene, terrain, target, blocker_, scene.eye_height - most);
            for (std::uint32_t lanes = lanes_in(metres > most); lanes != 0; lanes &= lanes - 1) {
                const int lane = lowest_bit(lanes);
                merge_greatest(tally_.visible_height[lane_of(index, lane)], lane_of(metres, lane));
            }
        }
    }

    TERRACAST_LANE_FN void finish() const {
        if (tally_.seen_cells != nullptr && seen_ > 0) {
            merge_sum(tally_.seen_cells[post_.index], seen_);
        }
        if (seen_area_ > 0) merge_sum(tally_.seen_areas[post_.index], seen_area_);
    }

private:
    TERRACAST_LANE_FN Int index_of(Cells cells) const {
        return (cells.row - tally_.cells.row) * tally_.cells.cols + (cells.col - tally_.cells.col);
    }

    TERRACAST_LANE_FN void take_seen(Cells cells, Mask seen) {
        if (!any(seen)) return;
        const Int index = index_of(cells);
        const Float distance_squared = tally_.nearest != nullptr
                                           ? course_to(post_.scene, cells).bearing.distance_squared
                                           : Float{0.0F};
        for (std::uint32_t lanes = lanes_in(seen); lanes != 0; lanes &= lanes - 1) {
            const int lane = lowest_bit(lanes);
            ++seen_;
            if (tally_.cell_areas != nullptr) seen_area_ += tally_.cell_areas[lane_of(index, lane)];
            if (tally_.sums != nullptr) merge_sum(tally_.sums[lane_of(index, lane)], post_.weight);
            if (tally_.nearest != nullptr) {
                const std::uint64_t distance = bits_of(lane_of(distance_squared, lane));
                merge_least(tally_.nearest[lane_of(index, lane)],
                            distance << 32 | static_cast<std::uint32_t>(post_.index));
            }
            if (tally_.bitmaps != nullptr) {
                const Cell cell =
                    tally_.cells.local(Cell{lane_of(cells.col, lane), lane_of(cells.row, lane)});
                constexpr int width = BitmapPlace::word_cells;
                merge_bits(tally_.bitmaps[post_.bitmap.index_of({cell.col / width, cell.row})],
                           1U << (cell.col % width));
            }
        }
    }

    Int blocker_ = 1;
    const Post& post_;
    const Tally& tally_;
    std::uint32_t seen_ = 0;
    std::uint64_t seen_area_ = 0;
};

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
