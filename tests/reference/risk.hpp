// Third-party risk as the formulas say it: row by row and cell by cell, with nothing cut off,
// merged or reused. Of the kernels it takes only the structs that describe a job.
#pragma once

#include <vector>

#include "kernels/risk/risk.hpp"

namespace terracast::reference {

/// The area that a disc shares with the cell at that offset from its own.
double disc_overlap(double radius, Cell offset, double cell_size);

/// P[Binomial(people, lethality) >= deaths], mixed for a fraction of a person.
double chance_of_deaths(double people, double lethality, int deaths);

Grid<double> individual_risk(const kernels::RiskJob& job, std::span<const kernels::Crashes> rows);

/// F(N) for each N of `society`.
std::vector<double> societal_risk(const kernels::RiskJob& job,
                                  std::span<const kernels::Crashes> rows,
                                  const kernels::SocietalJob& society);

}  // namespace terracast::reference
