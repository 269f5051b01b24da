#include "kernels/rules/ptx_operations.hpp"

namespace terracast::kernels::rules {

namespace {

/// Sets `to` to nodata if either operand is, and otherwise to `value`.
std::string unless_nodata(const std::string& to, const std::string& operands,
                          const std::string& value) {
    return "setp.nan.f64 %q, " + operands + "; selp.f64 " + to + ", 0d7FF8000000000000, " + value +
           ", %q;";
}

std::string comparison(const std::string& relation) {
    return "setp." + relation + ".f64 %p, {a}, {b}; selp.f64 %x, 1.0, 0.0, %p; " +
           unless_nodata("{to}", "{a}, {b}", "%x");
}

std::string extreme(const std::string& relation) {
    return "setp.nan.f64 %p, {a}, {a}; setp." + relation +
           ".or.f64 %p, {b}, {a}, %p; selp.f64 {to}, {b}, {a}, %p;";
}

std::string hash() {
    // The finaliser of SplitMix64, on %u.
    const std::string mix = R"(
        add.u64 %u, %u, 0x9E3779B97F4A7C15;
        shr.u64 %w, %u, 30; xor.b64 %u, %u, %w; mul.lo.u64 %u, %u, 0xBF58476D1CE4E5B9;
        shr.u64 %w, %u, 27; xor.b64 %u, %u, %w; mul.lo.u64 %u, %u, 0x94D049BB133111EB;
        shr.u64 %w, %u, 31; xor.b64 %u, %u, %w;
    )";
    return "mov.b64 %u, {a};" + mix + "mov.b64 %v, {b}; xor.b64 %u, %u, %v;" + mix +
           "shr.u64 %u, %u, 12; or.b64 %u, %u, 0x3FF0000000000000; mov.b64 %x, %u; "
           "sub.rn.f64 {to}, %x, 1.0;";
}

}  // namespace

std::string ptx_for(Op op) {
    switch (op) {
        case Op::add:
            return "add.rn.f64 {to}, {a}, {b};";
        case Op::subtract:
            return "sub.rn.f64 {to}, {a}, {b};";
        case Op::multiply:
            return "mul.rn.f64 {to}, {a}, {b};";
        case Op::divide:
            return "div.rn.f64 {to}, {a}, {b};";
        case Op::negate:
            return "neg.f64 {to}, {a};";
        case Op::abs:
            return "abs.f64 {to}, {a};";
        case Op::sqrt:
            return "sqrt.rn.f64 {to}, {a};";
        case Op::floor:
            return "cvt.rmi.f64.f64 {to}, {a};";
        case Op::less:
            return comparison("lt");
        case Op::less_equal:
            return comparison("le");
        case Op::equal:
            return comparison("eq");
        case Op::both:
            return unless_nodata("%x", "{a}, {b}", "1.0") +
                   "setp.eq.f64 %p, {a}, 0.0; setp.eq.or.f64 %p, {b}, 0.0, %p; "
                   "selp.f64 {to}, 0.0, %x, %p;";
        case Op::either:
            return unless_nodata("%x", "{a}, {b}", "0.0") +
                   "setp.ne.f64 %p, {a}, 0.0; setp.ne.or.f64 %p, {b}, 0.0, %p; "
                   "selp.f64 {to}, 1.0, %x, %p;";
        case Op::is_nodata:
            return "setp.nan.f64 %p, {a}, {a}; selp.f64 {to}, 1.0, 0.0, %p;";
        case Op::select:
            return "setp.eq.f64 %p, {a}, 0.0; selp.f64 %x, {c}, {b}, %p; " +
                   unless_nodata("{to}", "{a}, {a}", "%x");
        case Op::choose:
            return "setp.eq.f64 %p, {a}, 1.0; selp.f64 {to}, {b}, {c}, %p;";
        case Op::add_known:
            return "setp.nan.f64 %p, {b}, {b}; add.rn.f64 %x, {a}, {b}; selp.f64 {to}, {a}, %x, "
                   "%p;";
        case Op::min_known:
            return extreme("lt");
        case Op::max_known:
            return extreme("gt");
        case Op::power_of_two:  // The sum with 2^52 + 1023 has the biased exponent as its low bits.
            return "add.rn.f64 %x, {a}, 0d43300000000003FF; mov.b64 %u, %x; shl.b64 %u, %u, 52; "
                   "mov.b64 {to}, %u;";
        case Op::exponent:
            return "mov.b64 %u, {a}; bfe.u64 %u, %u, 52, 11; sub.s64 %u, %u, 1023; "
                   "cvt.rn.f64.s64 {to}, %u;";
        case Op::hash:
            return hash();
        default:
            return "mov.f64 {to}, {a};";
    }
}

}  // namespace terracast::kernels::rules
