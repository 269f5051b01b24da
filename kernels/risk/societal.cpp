#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "kernels/core/parallel.hpp"
#include "kernels/risk/binomial.hpp"
#include "kernels/risk/crash_planes.hpp"

namespace terracast::kernels {

namespace {

/// The distinct (population, disc) pairs among some crashes. Each pair has a plane.
struct Exposures {
    std::map<std::pair<int, int>, int> planes;
    std::vector<Exposure> list;
    std::vector<ByTerrain> covers;
    /// The distinct lethalities. Each has a table of binomial tails.
    std::vector<double> lethalities;

    Exposures(const RiskJob& job, std::span<const Crashes> crashes, const Rings& rings) {
        for (const Crashes& each : crashes) planes[{each.population, each.disc}];
        for (auto& [pair, plane] : planes) {
            plane = static_cast<int>(list.size());
            const Disc& disc = job.discs[pair.second];
            std::vector<ByTerrain> shares = overlaps_of(disc, rings);
            for (ByTerrain& ring : shares) {
                for (double& share : ring) share /= job.cell_size * job.cell_size;
            }
            const auto table = std::ranges::find(lethalities, disc.lethality) - lethalities.begin();
            if (table == std::ssize(lethalities)) lethalities.push_back(disc.lethality);
            list.push_back({pair.first * rings.size(), appended(covers, shares), disc.lethality,
                            static_cast<int>(table)});
        }
    }

    std::vector<Deposit> weights(std::span<const Crashes> crashes, double cell_size) const {
        std::map<int, double> per_year;
        for (const Crashes& each : crashes) {
            per_year[planes.at({each.population, each.disc})] += each.per_year;
        }
        std::vector<Deposit> deposits;
        for (const auto& [plane, sum] : per_year) {
            deposits.emplace_back(plane).weight.fill(sum * cell_size * cell_size);
        }
        return deposits;
    }
};

/// Returns the shape of the table of binomial tails: a row for each lethality and N, and a column
/// for each number of people that can matter.
Window table_for(std::span<const int> deaths, std::span<const double> lethalities) {
    const double people = people_for_certainty(deaths.back(), std::ranges::min(lethalities));
    return {0, 0, static_cast<int>(people) + 2,
            static_cast<int>(deaths.size() * lethalities.size())};
}

Grid<double> tails_of(std::span<const int> deaths, std::span<const double> lethalities,
                      Progress& progress) {
    const Window size = table_for(deaths, lethalities);
    Grid<double> tails(size.cols, size.rows);
    tbb::parallel_for(0, size.rows, [&](int row) {
        binomial_tails(deaths[row % deaths.size()], lethalities[row / deaths.size()],
                       std::span(tails.view().row(row), size.cols));
        progress.poll();
    });
    return tails;
}

/// Returns the crash cells that this job counts: its own cells, plus the halo on each side where
/// the population grid does not continue.
Window cells_hit(const RiskJob& job, Window peopled) {
    const Window own = job.cells;
    const Window all = job.crash_cells();
    const Cell first{(peopled.col < own.col ? own : all).col,
                     (peopled.row < own.row ? own : all).row};
    return {first.col, first.row,
            (peopled.end_col() > own.end_col() ? own : all).end_col() - first.col,
            (peopled.end_row() > own.end_row() ? own : all).end_row() - first.row};
}

/// Accumulates the expected deaths and F(N) from the crash planes, block by block.
class FatalityAccumulator {
public:
    FatalityAccumulator(const RiskJob& job, const SocietalJob& society, const Rings& rings,
                        const Exposures& exposures, Device device, Progress& progress)
        : job_(job),
          society_(society),
          device_(device),
          ring_count_(rings.size()),
          by_ring_(parallel::sorted<Tap>(rings.taps(), &Tap::ring)),
          tails_(tails_of(society.deaths, exposures.lethalities, progress)),
          taps_(device, by_ring_),
          exposures_(device, exposures.list),
          covers_(device, exposures.covers),
          tails_on_device_(device, std::as_const(tails_).view()),
          column_sums_(job.crash_cells().cols, 1 + groups_per_pass),
          column_sums_on_device_(device, column_sums_.view()) {
        for (const GridView<const double> people : society.populations) {
            populations_.emplace_back(device, people);
        }
        column_sums_on_device_.clear();  // A narrow block leaves some columns unwritten.
        std::ranges::fill(society.contribution.cells(), 0);
        result_.frequencies.resize(society.deaths.size());
    }

    /// The number of scratch planes needed after the crash planes.
    int spare_planes() const { return census_planes() + 1 + groups_per_pass; }

    void add(Planes crashes, Placed<const std::uint8_t> terrain, Progress& progress) {
        const auto from = [&](int plane) { return Planes{crashes[plane].data, crashes.block}; };
        const int first_ring = exposures_.view().cols;
        const Window cells = crashes.block.local(crashes.block);
        for (int plane = first_ring; const Mirror<const double>& people : populations_) {
            const RingSumTask ring_sums{
                .people = {people.view(), society_.peopled.value_or(job_.cells)},
                .taps = taps_.view().cells(),
                .rings = from(plane)};
            fill_on(device_, ring_sums, {cells, std::ssize(by_ring_), 0}, progress);
            plane += ring_count_;
        }

        FatalityTask task{.crashes = crashes,
                          .rings = from(first_ring),
                          .terrain = terrain,
                          .exposures = exposures_.view().cells(),
                          .covers = covers_.view().data,
                          .tails = tails_on_device_.view(),
                          .groups = static_cast<int>(society_.deaths.size()),
                          .tolls = from(first_ring + census_planes())};
        for (int first = 0; first < task.groups; first += groups_per_pass) {
            task.pass = {first, std::min(groups_per_pass, task.groups - first)};
            std::ranges::copy(task.pass.of(society_.deaths.data()), task.deaths.begin());
            const std::int64_t steps = std::ssize(task.exposures) * (ring_count_ + groups_per_pass);
            fill_on(device_, task, {cells, steps, 0}, progress);
            add_to_totals(task, progress);
            add_to_map(task);
        }
    }

    const SocietalRisk& result() const { return result_; }

private:
    int census_planes() const { return ring_count_ * static_cast<int>(populations_.size()); }

    void add_to_totals(const FatalityTask& done, Progress& progress) {
        const Window block = done.tolls.block;
        fill_on(device_, ColumnSumTask{.planes = done.tolls, .sums = column_sums_on_device_.view()},
                {{0, 0, block.cols, column_sums_.rows()}, block.rows, 0}, progress);
        column_sums_on_device_.fetch();
        const auto total = [&](int plane) {
            const double* const sums = column_sums_.view().row(plane);
            return std::accumulate(sums, sums + block.cols, 0.0);
        };
        if (done.pass.first == 0) result_.expected_deaths += total(0);
        for (int group = 0; group < done.pass.count; ++group) {
            result_.frequencies[done.pass.first + group] += total(1 + group);
        }
    }

    void add_to_map(const FatalityTask& done) const {
        const int group = society_.mapped.value_or(0) - done.pass.first;
        if (!society_.contribution || group < 0 || group >= done.pass.count) return;
        const Window block = done.tolls.block;
        Grid<double> values(block.cols, block.rows);
        copy_from(device_, done.tolls[society_.mapped ? 1 + group : 0].data, block.cols,
                  values.view());
        const GridView<double> map = society_.contribution;
        const Window in_map = job_.cells.local(block);
        for (int row = 0; row < block.rows; ++row) {
            for (int col = 0; col < block.cols; ++col) {
                map[{std::clamp(in_map.col + col, 0, map.cols - 1),
                     std::clamp(in_map.row + row, 0, map.rows - 1)}] += values[{col, row}];
            }
        }
    }

    const RiskJob& job_;
    const SocietalJob& society_;
    Device device_;
    int ring_count_;
    std::vector<Tap> by_ring_;
    Grid<double> tails_;
    Mirror<const Tap> taps_;
    Mirror<const Exposure> exposures_;
    Mirror<const ByTerrain> covers_;
    Mirror<const double> tails_on_device_;
    std::vector<Mirror<const double>> populations_;
    Grid<double> column_sums_;
    Mirror<double> column_sums_on_device_;
    SocietalRisk result_;
};

}  // namespace

std::size_t societal_table_bytes(const RiskJob& job, std::span<const int> deaths) {
    std::set<double> lethalities;
    for (const Disc& disc : job.discs) lethalities.insert(disc.lethality);
    return sizeof(double) *
           table_for(deaths, std::vector(lethalities.begin(), lethalities.end())).size();
}

SocietalRisk societal_risk(const RiskJob& job, std::span<const Crashes> crashes,
                           const SocietalJob& society, Device device, Progress& progress) {
    const Rings rings(job.largest_area(), job.cell_size);
    const Exposures exposures(job, crashes, rings);
    FatalityAccumulator toll(job, society, rings, exposures, device, progress);
    CrashPlanes planes(
        job, cells_hit(job, society.peopled.value_or(job.cells)), crashes,
        [&](auto some) { return exposures.weights(some, job.cell_size); },
        static_cast<int>(exposures.list.size()), toll.spare_planes(), device);
    for (int index = 0; index < planes.blocks().size(); ++index) {
        toll.add(planes.fill(planes.blocks()[index], progress), planes.terrain(), progress);
    }
    SocietalRisk result = toll.result();
    result.shares = planes.shares();
    return result;
}

}  // namespace terracast::kernels
