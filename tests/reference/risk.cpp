#include "tests/reference/risk.hpp"

#include <algorithm>
#include <numbers>

#include "tests/reference/crash_location.hpp"

namespace terracast::reference {

namespace {

struct Overlap {
    Cell offset;
    double area = 0;
};

std::vector<Overlap> template_of(double area, double cell_size) {
    const double radius = std::sqrt(area / std::numbers::pi);
    const int reach = static_cast<int>(radius / cell_size) + 1;
    std::vector<Overlap> overlaps;
    for (int row = -reach; row <= reach; ++row) {
        for (int col = -reach; col <= reach; ++col) {
            const double shared = disc_overlap(radius, {col, row}, cell_size);
            if (shared > 0) overlaps.push_back({{col, row}, shared});
        }
    }
    return overlaps;
}

/// Calls use(row, crash cell within the grid, crashes a year, the disc's overlaps).
template <class Use>
void for_each_crash(const kernels::RiskJob& job, std::span<const kernels::Crashes> rows, Use use) {
    const Window hit = job.crash_cells();
    for (const kernels::Crashes& row : rows) {
        const CrashLocation location(job.densities[row.density], job.cell_size);
        std::vector<std::vector<Overlap>> templates;
        for (const double area : job.discs[row.disc].area) {
            templates.push_back(template_of(area, job.cell_size));
        }
        for (Cell cell{0, hit.row}; cell.row < hit.end_row(); ++cell.row) {
            for (cell.col = hit.col; cell.col < hit.end_col(); ++cell.col) {
                const double crashes =
                    row.per_year * job.cell_size * job.cell_size * location.in_cell(cell);
                if (crashes == 0) continue;
                use(row, job.cells.local(cell), crashes,
                    templates[job.terrain ? job.terrain[hit.local(cell)] : 0]);
            }
        }
    }
}

double tail(int people, double lethality, int deaths) {
    double sum = 0;
    for (int dead = deaths; dead <= people; ++dead) {
        sum += static_cast<double>(std::exp(std::lgamma(people + 1.0L) - std::lgamma(dead + 1.0L) -
                                            std::lgamma(people - dead + 1.0L) +
                                            dead * std::log(lethality) +
                                            (people - dead) * std::log1p(-lethality)));
    }
    return sum;
}

}  // namespace

/// Integrates the height of the shared part from left to right, between the places where its top
/// or bottom changes from the cell's edge to the circle.
double disc_overlap(double radius, Cell offset, double cell_size) {
    using Real = long double;
    const Real r = radius;
    const Real low = (offset.row - 0.5L) * cell_size;
    const Real high = low + cell_size;
    const Real left = std::clamp((offset.col - 0.5L) * cell_size, -r, r);
    const Real right = std::clamp((offset.col + 0.5L) * cell_size, -r, r);
    const auto half_chord = [&](Real x) { return std::sqrt(std::max(r * r - x * x, 0.0L)); };
    const auto under_circle = [&](Real x) {
        return (x * half_chord(x) + r * r * std::asin(x / r)) / 2;
    };

    std::vector<Real> stops{left, right};
    for (const Real x : {half_chord(low), -half_chord(low), half_chord(high), -half_chord(high)}) {
        stops.push_back(std::clamp(x, left, right));
    }
    std::ranges::sort(stops);
    Real sum = 0;
    for (std::size_t index = 1; index < stops.size(); ++index) {
        const Real width = stops[index] - stops[index - 1];
        const Real circle = half_chord(stops[index] - width / 2);
        if (std::min(high, circle) <= std::max(low, -circle)) continue;
        const Real curved = under_circle(stops[index]) - under_circle(stops[index - 1]);
        sum += (circle < high ? curved : high * width) - (-circle > low ? -curved : low * width);
    }
    return static_cast<double>(sum);
}

double chance_of_deaths(double people, double lethality, int deaths) {
    const int whole = static_cast<int>(people);
    return std::lerp(tail(whole, lethality, deaths), tail(whole + 1, lethality, deaths),
                     people - whole);
}

Grid<double> individual_risk(const kernels::RiskJob& job, std::span<const kernels::Crashes> rows) {
    Grid<double> risk(job.cells.cols, job.cells.rows, 0);
    for_each_crash(job, rows, [&](auto row, Cell hit, double crashes, const auto& overlaps) {
        for (const auto& [offset, area] : overlaps) {
            const Cell cell{hit.col + offset.col, hit.row + offset.row};
            if (!risk.view().window().contains(cell)) continue;
            risk[cell] +=
                job.discs[row.disc].lethality * crashes * area / (job.cell_size * job.cell_size);
        }
    });
    return risk;
}

std::vector<double> societal_risk(const kernels::RiskJob& job,
                                  std::span<const kernels::Crashes> rows,
                                  const kernels::SocietalJob& society) {
    std::vector<double> frequencies(society.deaths.size());
    for_each_crash(job, rows, [&](auto row, Cell hit, double crashes, const auto& overlaps) {
        const GridView<const double> population = society.populations[row.population];
        double people = 0;
        for (const auto& [offset, area] : overlaps) {
            const Cell cell{hit.col + offset.col, hit.row + offset.row};
            if (!population.window().contains(cell)) continue;
            people += population[cell] * area / (job.cell_size * job.cell_size);
        }
        for (std::size_t group = 0; group < frequencies.size(); ++group) {
            frequencies[group] += crashes * chance_of_deaths(people, job.discs[row.disc].lethality,
                                                             society.deaths[group]);
        }
    });
    return frequencies;
}

}  // namespace terracast::reference
