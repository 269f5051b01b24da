// The chance that a crash kills a group.
#pragma once

#include <span>

namespace terracast::kernels {

/// With this many people under the disc, at least `deaths` die, to the last bit of a double.
double people_for_certainty(int deaths, double lethality);

/// tails[m] = P[Binomial(m, lethality) >= deaths], for deaths of at least 1. It is a sum of
/// positive terms that are each made from logarithms, so nothing overflows or cancels.
void binomial_tails(int deaths, double lethality, std::span<double> tails);

}  // namespace terracast::kernels
