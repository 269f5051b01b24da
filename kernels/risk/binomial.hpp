// Binomial tail probabilities: the chance that a crash kills at least N people.
#pragma once

#include <span>

namespace terracast::kernels {

/// Returns a number of people in the crash area for which the probability of at least `deaths`
/// deaths is 1, to the last bit of a double.
double people_for_certainty(int deaths, double lethality);

/// Sets tails[m] = P[Binomial(m, lethality) >= deaths], for deaths of at least 1. Each is a sum of
/// positive terms computed from logarithms, so nothing overflows or cancels.
void binomial_tails(int deaths, double lethality, std::span<double> tails);

}  // namespace terracast::kernels
