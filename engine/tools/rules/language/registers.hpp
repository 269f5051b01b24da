// Turns a Builder's nodes into a Program: drops what no result needs, and gives the values as few
// registers as a linear scan finds (Poletto and Sarkar 1999).
#pragma once

#include <span>

#include "engine/tools/rules/language/builder.hpp"

namespace terracast::rules {

kernels::rules::Program program_of(const Builder& builder, std::span<const Term> results,
                                   bool is_hexagonal);

}  // namespace terracast::rules
