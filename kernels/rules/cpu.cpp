// The SIMD loop of each operation of program.hpp.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/rules/cpu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/rules/interpreter.hpp"

HWY_BEFORE_NAMESPACE();
namespace terracast::kernels::rules::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<double, 8> reals;
constexpr hn::RebindToUnsigned<decltype(reals)> words;
constexpr int width = static_cast<int>(hn::MaxLanes(reals));
using Reals = hn::Vec<decltype(reals)>;
using Words = hn::Vec<decltype(words)>;
using Flags = hn::Mask<decltype(reals)>;

HWY_INLINE Reals all(double value) { return hn::Set(reals, value); }
HWY_INLINE Words bits_of(Reals value) { return hn::BitCast(words, value); }
HWY_INLINE Flags is_zero(Reals value) { return hn::Eq(value, hn::Zero(reals)); }
HWY_INLINE Flags is_true(Reals value) { return hn::Gt(hn::Abs(value), hn::Zero(reals)); }
HWY_INLINE Reals one_if(Flags flags) { return hn::IfThenElseZero(flags, all(1)); }

HWY_INLINE Reals unless_nodata(Reals a, Reals b, Reals value) {
    return hn::IfThenElse(hn::IsEitherNaN(a, b), hn::NaN(reals), value);
}

/// The finaliser of SplitMix64 (Steele, Lea and Flood 2014), with Stafford's constants.
HWY_INLINE Words mixed(Words x) {
    x = hn::Add(x, hn::Set(words, 0x9E3779B97F4A7C15ULL));
    x = hn::Mul(hn::Xor(x, hn::ShiftRight<30>(x)), hn::Set(words, 0xBF58476D1CE4E5B9ULL));
    x = hn::Mul(hn::Xor(x, hn::ShiftRight<27>(x)), hn::Set(words, 0x94D049BB133111EBULL));
    return hn::Xor(x, hn::ShiftRight<31>(x));
}

/// Returns the double that has the exponent of `like`, and the 52 bits of `fraction`, less `like`.
HWY_INLINE Reals from_fraction(Words fraction, double like) {
    return hn::Sub(hn::BitCast(reals, hn::Or(fraction, bits_of(all(like)))), all(like));
}

template <Op Code>
HWY_INLINE Reals applied(Reals a, Reals b, Reals c) {
    switch (Code) {
        case Op::add:
            return hn::Add(a, b);
        case Op::subtract:
            return hn::Sub(a, b);
        case Op::multiply:
            return hn::Mul(a, b);
        case Op::divide:
            return hn::Div(a, b);
        case Op::negate:
            return hn::Neg(a);
        case Op::abs:
            return hn::Abs(a);
        case Op::sqrt:
            return hn::Sqrt(a);
        case Op::floor:  // Without SSE4, Floor() loses the sign of a zero.
            return hn::CopySign(hn::Floor(a), a);
        case Op::less:
            return unless_nodata(a, b, one_if(hn::Lt(a, b)));
        case Op::less_equal:
            return unless_nodata(a, b, one_if(hn::Le(a, b)));
        case Op::equal:
            return unless_nodata(a, b, one_if(hn::Eq(a, b)));
        case Op::both:
            return hn::IfThenZeroElse(hn::Or(is_zero(a), is_zero(b)), unless_nodata(a, b, all(1)));
        case Op::either:
            return hn::IfThenElse(hn::Or(is_true(a), is_true(b)), all(1),
                                  unless_nodata(a, b, all(0)));
        case Op::is_nodata:
            return one_if(hn::IsNaN(a));
        case Op::select:
            return unless_nodata(a, a, hn::IfThenElse(is_zero(a), c, b));
        case Op::choose:
            return hn::IfThenElse(hn::Eq(a, all(1)), b, c);
        case Op::add_known:
            return hn::IfThenElse(hn::IsNaN(b), a, hn::Add(a, b));
        case Op::min_known:
            return hn::IfThenElse(hn::Or(hn::Lt(b, a), hn::IsNaN(a)), b, a);
        case Op::max_known:
            return hn::IfThenElse(hn::Or(hn::Gt(b, a), hn::IsNaN(a)), b, a);
        case Op::power_of_two:  // The sum has the biased exponent as its lowest bits.
            return hn::BitCast(reals, hn::ShiftLeft<52>(bits_of(hn::Add(a, all(0x1p52 + 1023)))));
        case Op::exponent:
            return hn::Sub(from_fraction(hn::ShiftRight<52>(bits_of(hn::Abs(a))), 0x1p52),
                           all(1023));
        case Op::hash:
            return from_fraction(hn::ShiftRight<12>(mixed(hn::Xor(mixed(bits_of(a)), bits_of(b)))),
                                 1);
        default:
            return a;
    }
}

template <Op Code>
HWY_INLINE void apply(const Instruction& instruction, const double* const* slots,
                      double* const* rows, int count) {
    const double* const a = slots[instruction.a];
    const double* const b = slots[instruction.b];
    const double* const c = slots[instruction.c];
    double* const to = rows[instruction.to];
    HWY_UNROLL(4)
    for (std::ptrdiff_t cell = 0; cell < count; cell += width) {
        hn::StoreU(applied<Code>(hn::LoadU(reals, a + cell), hn::LoadU(reals, b + cell),
                                 hn::LoadU(reals, c + cell)),
                   reals, to + cell);
    }
}

HWY_INLINE bool has_a_one(const double* values, int count) {
    for (int cell = 0; cell < count; cell += width) {
        const Flags ones = hn::And(hn::Eq(hn::LoadU(reals, values + cell), all(1)),
                                   hn::FirstN(reals, static_cast<std::size_t>(count - cell)));
        if (!hn::AllFalse(reals, ones)) return true;
    }
    return false;
}

/// Runs from `next` to the end of the loop that it is in, or of the list. Returns false if the loop
/// is to be left.
bool run_from(std::span<const Instruction> all_of_them, std::size_t next,
              const double* const* slots, double* const* rows, int count, Progress& progress) {
    for (; next < all_of_them.size(); ++next) {
        const Instruction& instruction = all_of_them[next];
        switch (instruction.op) {
#define TERRACAST_CASE(name)                              \
    case Op::name:                                        \
        apply<Op::name>(instruction, slots, rows, count); \
        break;
            TERRACAST_CASE(copy)
            TERRACAST_CASE(add)
            TERRACAST_CASE(subtract)
            TERRACAST_CASE(multiply)
            TERRACAST_CASE(divide)
            TERRACAST_CASE(negate)
            TERRACAST_CASE(abs)
            TERRACAST_CASE(sqrt)
            TERRACAST_CASE(floor)
            TERRACAST_CASE(less)
            TERRACAST_CASE(less_equal)
            TERRACAST_CASE(equal)
            TERRACAST_CASE(both)
            TERRACAST_CASE(either)
            TERRACAST_CASE(is_nodata)
            TERRACAST_CASE(select)
            TERRACAST_CASE(choose)
            TERRACAST_CASE(add_known)
            TERRACAST_CASE(min_known)
            TERRACAST_CASE(max_known)
            TERRACAST_CASE(power_of_two)
            TERRACAST_CASE(exponent)
            TERRACAST_CASE(hash)
#undef TERRACAST_CASE
            case Op::loop:
                for (int round = 0; round < instruction.limit; ++round) {
                    if (round % 16 == 15) progress.poll();
                    if (!run_from(all_of_them, next + 1, slots, rows, count, progress)) break;
                }
                next = static_cast<std::size_t>(instruction.partner);
                break;
            case Op::leave_unless:
                if (!has_a_one(slots[instruction.a], count)) return false;
                break;
            case Op::end_loop:
                return true;
        }
    }
    return true;
}

bool store_in_lanes(const double* values, const double* before, double* to, int count) {
    Flags differs = hn::MaskFalse(reals);
    for (int cell = 0; cell < count; cell += width) {
        const auto lanes = static_cast<std::size_t>(count - cell);
        const bool is_whole = lanes >= width;
        const Reals now =
            is_whole ? hn::LoadU(reals, values + cell) : hn::LoadN(reals, values + cell, lanes);
        const Reals old =
            is_whole ? hn::LoadU(reals, before + cell) : hn::LoadN(reals, before + cell, lanes);
        const Flags other_bits = hn::RebindMask(reals, hn::Ne(bits_of(now), bits_of(old)));
        differs = hn::Or(differs, hn::AndNot(hn::And(hn::IsNaN(now), hn::IsNaN(old)), other_bits));
        if (is_whole) {
            hn::StoreU(now, reals, to + cell);
        } else {
            hn::StoreN(now, reals, to + cell, lanes);
        }
    }
    return !hn::AllFalse(reals, differs);
}

}  // namespace
}  // namespace terracast::kernels::rules::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terracast::kernels::rules {

HWY_EXPORT(run_from);
HWY_EXPORT(store_in_lanes);

void execute(std::span<const Instruction> instructions, const double* const* slots,
             double* const* rows, int count, Progress& progress) {
    HWY_DYNAMIC_DISPATCH(run_from)(instructions, 0, slots, rows, count, progress);
}

bool store_changes(const double* values, const double* before, double* to, int count) {
    return HWY_DYNAMIC_DISPATCH(store_in_lanes)(values, before, to, count);
}

}  // namespace terracast::kernels::rules
#endif
