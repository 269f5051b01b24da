// Each operation of program.hpp in PTX. cpu.cpp has the same ones in SIMD.
#pragma once

#include <string>

#include "kernels/rules/program.hpp"

namespace terracast::kernels::rules {

/// Returns a format with the fields {to}, {a}, {b} and {c}, for an operation that gives a value.
/// It writes {to} last, since that may be an operand, and may change %p, %q, %x, %u, %v and %w.
std::string ptx_for(Op op);

}  // namespace terracast::kernels::rules
