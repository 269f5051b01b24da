#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/focal/cpu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// After highway.h
#include <hwy/contrib/algo/find-inl.h>

#include <algorithm>
#include <limits>

#include "kernels/focal/vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace terracast::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<double> wide;
constexpr hn::CappedTag<double, 1> single;
constexpr int width = static_cast<int>(hn::MaxLanes(wide));

template <Fold Kind, class Vector>
HWY_INLINE Vector folded(Vector a, Vector b) {
    if constexpr (Kind == Fold::sum) return hn::Add(a, b);
    return Kind == Fold::min ? hn::Min(a, b) : hn::Max(a, b);
}

/// Four vectors go together, since each fold waits for the one before it.
template <Fold Kind, class Tag>
HWY_INLINE int fold_by_fours(Tag tag, const double* values, std::span<const int> offsets,
                             double* totals, int first, int count) {
    constexpr int lanes = static_cast<int>(hn::MaxLanes(tag));
    for (; first + 4 * lanes <= count; first += 4 * lanes) {
        auto a = hn::LoadU(tag, totals + first);
        auto b = hn::LoadU(tag, totals + first + lanes);
        auto c = hn::LoadU(tag, totals + first + 2 * lanes);
        auto d = hn::LoadU(tag, totals + first + 3 * lanes);
        for (const int offset : offsets) {
            const double* const from = values + first + offset;
            a = folded<Kind>(a, hn::LoadU(tag, from));
            b = folded<Kind>(b, hn::LoadU(tag, from + lanes));
            c = folded<Kind>(c, hn::LoadU(tag, from + 2 * lanes));
            d = folded<Kind>(d, hn::LoadU(tag, from + 3 * lanes));
        }
        hn::StoreU(a, tag, totals + first);
        hn::StoreU(b, tag, totals + first + lanes);
        hn::StoreU(c, tag, totals + first + 2 * lanes);
        hn::StoreU(d, tag, totals + first + 3 * lanes);
    }
    return first;
}

template <Fold Kind>
void fold_as(const double* values, std::span<const int> offsets, double* totals, int count) {
    int index = fold_by_fours<Kind>(wide, values, offsets, totals, 0, count);
    index = fold_by_fours<Kind>(single, values, offsets, totals, index, count);
    for (; index < count; ++index) {
        auto total = hn::LoadU(single, totals + index);
        for (const int offset : offsets) {
            total = folded<Kind>(total, hn::LoadU(single, values + index + offset));
        }
        hn::StoreU(total, single, totals + index);
    }
}

void fold_in_lanes(Fold fold, const double* values, std::span<const int> offsets, double* totals,
                   int count) {
    if (fold == Fold::sum) return fold_as<Fold::sum>(values, offsets, totals, count);
    if (fold == Fold::min) return fold_as<Fold::min>(values, offsets, totals, count);
    fold_as<Fold::max>(values, offsets, totals, count);
}

template <class Tag>
HWY_INLINE void deviate_at(Tag tag, Groups groups, std::span<const int> offsets,
                           const double* means, double* squares, int index) {
    const auto mean = hn::LoadU(tag, means + index);
    auto total = hn::LoadU(tag, squares + index);
    for (const int offset : offsets) {
        const auto apart = hn::Sub(hn::LoadU(tag, groups.means + index + offset), mean);
        const auto between =
            hn::Mul(hn::Mul(hn::LoadU(tag, groups.counts + index + offset), apart), apart);
        total = hn::Add(total, hn::Add(hn::LoadU(tag, groups.squares + index + offset), between));
    }
    hn::StoreU(total, tag, squares + index);
}

void deviate_in_lanes(Groups groups, std::span<const int> offsets, const double* means,
                      double* squares, int count) {
    int index = 0;
    for (; index + width <= count; index += width) {
        deviate_at(wide, groups, offsets, means, squares, index);
    }
    for (; index < count; ++index) deviate_at(single, groups, offsets, means, squares, index);
}

void sort_in_lanes(const double* values, std::span<const int> offsets,
                   std::span<const Comparator> network, int count, double* sorted,
                   double* missing) {
    const auto last = hn::Set(wide, std::numeric_limits<double>::infinity());
    for (int lane = 0; lane < sorted_together; lane += width) {
        const auto wanted = static_cast<std::size_t>(std::clamp(count - lane, 0, width));
        auto holes = hn::Zero(wide);
        double* slot = sorted + lane;
        for (const int offset : offsets) {
            const double* const from = values + std::min(lane, count - 1) + offset;
            const auto value =
                wanted == width ? hn::LoadU(wide, from) : hn::LoadN(wide, from, wanted);
            const auto is_hole = hn::IsNaN(value);
            holes = hn::Add(holes, hn::IfThenElseZero(is_hole, hn::Set(wide, 1)));
            hn::StoreU(hn::IfThenElse(is_hole, last, value), wide, slot);
            slot += sorted_together;
        }
        hn::StoreU(holes, wide, missing + lane);
    }
    for (const auto& [low, high] : network) {
        double* const lower = sorted + low * sorted_together;
        double* const upper = sorted + high * sorted_together;
        HWY_UNROLL(4)
        for (int lane = 0; lane < sorted_together; lane += width) {
            const auto a = hn::LoadU(wide, lower + lane);
            const auto b = hn::LoadU(wide, upper + lane);
            hn::StoreU(hn::Min(a, b), wide, lower + lane);
            hn::StoreU(hn::Max(a, b), wide, upper + lane);
        }
    }
}

bool find_nodata(const double* values, int count) {
    const auto is_nodata = [](auto, auto value) HWY_ATTR { return hn::IsNaN(value); };
    const auto cells = static_cast<std::size_t>(count);
    return hn::FindIf(wide, values, cells, is_nodata) < cells;
}

bool narrow_in_lanes(const double* values, float* to, int count) {
    constexpr hn::Rebind<float, decltype(wide)> halves;
    auto changed = hn::MaskFalse(wide);
    for (int first = 0; first < count; first += width) {
        const auto left = static_cast<std::size_t>(count - first);
        const bool is_whole = left >= width;
        const auto value =
            is_whole ? hn::LoadU(wide, values + first) : hn::LoadN(wide, values + first, left);
        const auto narrowed = hn::DemoteTo(halves, value);
        const auto error = hn::Abs(hn::Sub(hn::PromoteTo(wide, narrowed), value));
        changed = hn::Or(changed, hn::Gt(error, hn::Zero(wide)));
        if (is_whole) {
            hn::StoreU(narrowed, halves, to + first);
        } else {
            hn::StoreN(narrowed, halves, to + first, left);
        }
    }
    return hn::AllFalse(wide, changed);
}

constexpr hn::ScalableTag<float> floats;
using Floats = hn::Vec<decltype(floats)>;

HWY_INLINE void exchange(Floats& low, Floats& high) {
    const Floats lesser = hn::Min(low, high);
    high = hn::Max(low, high);
    low = lesser;
}

/// The compiler drops the half of each exchange that the median does not depend on.
template <int Size, std::size_t... Step>
HWY_INLINE Floats median_at(const float* values, const int* offsets, std::index_sequence<Step...>) {
    Floats window[Size];  // NOLINT(*-c-arrays): std::array would drop the vector's attributes.
    Floats sum = hn::Zero(floats);
#pragma GCC unroll 32
    for (int index = 0; index < Size; ++index) {
        window[index] = hn::LoadU(floats, values + offsets[index]);
        sum = hn::Add(sum, window[index]);
    }
    (exchange(window[fixed_network<Size>[Step].first], window[fixed_network<Size>[Step].second]),
     ...);
    return hn::IfThenElse(hn::IsNaN(sum), sum, window[Size / 2]);
}

template <int Size>
void medians_in_lanes(const float* values, const int* offsets, int count, double* medians) {
    constexpr std::make_index_sequence<fixed_network<Size>.size()> steps;
    for (int first = 0; first < count; first += 2 * width) {
        const Floats found = median_at<Size>(values + first, offsets, steps);
        const auto left = static_cast<std::size_t>(count - first);
        if (left >= 2 * width) {
            hn::StoreU(hn::PromoteLowerTo(wide, found), wide, medians + first);
            hn::StoreU(hn::PromoteUpperTo(wide, found), wide, medians + first + width);
        } else {
            std::array<float, 2 * width> last{};
            hn::StoreU(found, floats, last.data());
            std::copy_n(last.begin(), left, medians + first);
        }
    }
}

MedianLoop medians_for(int size) {
    switch (size) {
        case 5:
            return medians_in_lanes<5>;
        case 9:
            return medians_in_lanes<9>;
        case 13:
            return medians_in_lanes<13>;
        case 25:
            return medians_in_lanes<25>;
        case 29:
            return medians_in_lanes<29>;
        default:
            return nullptr;
    }
}

}  // namespace
}  // namespace terracast::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terracast::kernels {

HWY_EXPORT(fold_in_lanes);
HWY_EXPORT(deviate_in_lanes);
HWY_EXPORT(sort_in_lanes);
HWY_EXPORT(find_nodata);
HWY_EXPORT(narrow_in_lanes);
HWY_EXPORT(medians_for);

void fold_offsets(Fold fold, const double* values, std::span<const int> offsets, double* totals,
                  int count) {
    HWY_DYNAMIC_DISPATCH(fold_in_lanes)(fold, values, offsets, totals, count);
}

void add_deviations(Groups groups, std::span<const int> offsets, const double* means,
                    double* squares, int count) {
    HWY_DYNAMIC_DISPATCH(deviate_in_lanes)(groups, offsets, means, squares, count);
}

bool has_nodata(const double* values, int count) {
    return HWY_DYNAMIC_DISPATCH(find_nodata)(values, count);
}

bool narrow(const double* values, float* to, int count) {
    return HWY_DYNAMIC_DISPATCH(narrow_in_lanes)(values, to, count);
}

void sort_windows(const double* values, std::span<const int> offsets,
                  std::span<const Comparator> network, int count, double* sorted, double* missing) {
    HWY_DYNAMIC_DISPATCH(sort_in_lanes)(values, offsets, network, count, sorted, missing);
}

MedianLoop median_loop_for(int size) { return HWY_DYNAMIC_DISPATCH(medians_for)(size); }

}  // namespace terracast::kernels
#endif
