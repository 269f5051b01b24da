#include "kernels/risk/binomial.hpp"

#include <algorithm>
#include <cmath>

namespace terracast::kernels {

double people_for_certainty(int deaths, double lethality) {
    // By Chernoff's bound, the probability of fewer deaths is then under exp(-40).
    return std::ceil((deaths + 80 + 9 * std::sqrt(deaths)) / lethality);
}

void binomial_tails(int deaths, double lethality, std::span<double> tails) {
    // The log of the probability that person m is the last of `deaths` to die. The extra bits of a
    // long double absorb the rounding errors of many thousand steps.
    long double log_chance = deaths * std::log(static_cast<long double>(lethality));
    double sum = 0;
    for (int people = 0; double& tail : tails) {
        if (people >= deaths) {
            sum += std::exp(static_cast<double>(log_chance));
            log_chance += std::log((1 - lethality) * people / (people + 1 - deaths));
        }
        tail = std::min(sum, 1.0);
        ++people;
    }
}

}  // namespace terracast::kernels
