// Single sight lines: cases worked out on paper, the reference, and the viewshed.
#include "kernels/visibility/clearance.hpp"

#include <cmath>

#include "tests/support/back_ends.hpp"
#include "tests/support/terrains.hpp"
#include "tests/support/viewshed_runs.hpp"

namespace terracast::test {
namespace {

using kernels::Clearance;
using kernels::SightLine;

class SightLines : public OnEveryBackEnd {
protected:
    static std::vector<Clearance> over(const Grid<float>& ground, std::vector<SightLine> lines,
                                       GridView<const float> screening = {}, Device on = device()) {
        for (SightLine& line : lines) {
            for (auto* const end : {&line.from, &line.to}) end->ground = ground[end->cell];
        }
        Progress unwatched;
        return kernels::clearances({ground.view(), screening, true, on, unwatched}, lines,
                                   unwatched);
    }

    /// From the job's observer to every `stride`th cell that has a height.
    static std::vector<SightLine> lines_of(const ViewshedJob& job, int stride) {
        std::vector<SightLine> lines;
        int count = 0;
        for_each_cell(job.ground, job.targets, [&](Cell cell, float height) {
            if (++count % stride != 0 || std::isnan(height)) return;
            const double metres =
                job.metric.offset(cell.col - job.observer.col, cell.row - job.observer.row)
                    .length();
            lines.push_back({{job.observer, static_cast<float>(job.eye_height)},
                             {cell, static_cast<float>(job.target_height)},
                             static_cast<float>(job.drop_per_square_metre * metres * metres)});
        });
        return lines;
    }
};
TERRACAST_ON_EVERY_BACK_END(SightLines);

TEST_P(SightLines, OverTwoWalls) {
    const Grid<float> ground = typed_out({{0, 0, 12, 0, 0, 0, 15, nodata, 0}});
    const auto found = over(ground, {{{{0, 0}, 10}, {{8, 0}, 10}},
                                     {{{8, 0}, 10}, {{0, 0}, 10}},
                                     {{{0, 0}, 15}, {{8, 0}, 15}},
                                     {{{0, 0}, 20}, {{8, 0}, 20}, 16},
                                     {{{3, 0}, 0}, {{4, 0}, 0}},
                                     {{{3, 0}, 1}, {{3, 0}, 5}}});
    EXPECT_FLOAT_EQ(found[0].metres, -5);
    EXPECT_FLOAT_EQ(found[0].first_blocker, 0.25);
    EXPECT_FLOAT_EQ(found[1].first_blocker, 0.25);  // The other wall.
    EXPECT_EQ(found[2].metres, 0);
    EXPECT_TRUE(found[2].is_seen());
    // The Earth bulges by 16 * 3/4 * 1/4 at the higher wall.
    EXPECT_FLOAT_EQ(found[3].metres, 2);
    EXPECT_FLOAT_EQ(found[3].per_radius, 2 / std::sqrt(3.0F / 16));
    EXPECT_TRUE(std::isnan(found[3].first_blocker));
    for (const Clearance& with_no_crossing : {found[4], found[5]}) {
        EXPECT_TRUE(with_no_crossing.is_seen() && std::isnan(with_no_crossing.metres));
    }
}

TEST_P(SightLines, GrazeATiltedPlane) {
    const Grid<float> ground =
        terrain_from(60, 45, [](int col, int row) { return 900 + 3 * col - 7 * row; });
    ViewshedJob job = plain_job(ground, {17, 30});
    job.eye_height = 0;
    EXPECT_TRUE(std::ranges::all_of(over(ground, lines_of(job, 1)), &Clearance::is_seen));
}

TEST_P(SightLines, AgreeWithTheReferenceAndTheViewshed) {
    for (std::uint32_t seed = 1; seed <= 4; ++seed) {
        Grid<float> ground = seed == 4 ? towers(701, 233, seed) : hills(701, 233, seed);
        punch_voids(ground, seed);
        const Cell observer{150 * static_cast<int>(seed), 100};
        ground[observer] = std::fmax(ground[observer], seed == 4 ? 0.0F : 1500.0F);
        const Grid<float> woods = terrain_from(701, 233, [&](int col, int row) {
            return ground[{col, row}] + (col % 50 < 4 ? 20.0F : 0.0F);
        });
        ViewshedJob job = plain_job(ground, observer);
        job.eye_height = 70.0 * seed;
        job.target_height = 12.0 * (seed - 1);
        job.drop_per_square_metre = standard_drop;
        if (seed == 2) job.screening = woods.view();
        const reference::Viewshed truth = reference_for(job);
        const ViewshedMaps maps = run(job, device(), Wanted::verdicts);

        const std::vector<SightLine> lines = lines_of(job, 97);
        const std::vector<Clearance> found = over(ground, lines, job.screening);
        for (std::size_t index = 0; index < lines.size(); ++index) {
            const Cell to = lines[index].to.cell;
            const double length =
                job.metric.offset(to.col - observer.col, to.row - observer.row).length();
            const auto expected = truth.passage(to.col, to.row, 1 / length);
            if (std::isinf(expected.clearance)) continue;
            ASSERT_NEAR(found[index].metres, expected.clearance, 0.002) << seed << " " << index;
            ASSERT_NEAR(found[index].per_radius, expected.fresnel_share,
                        0.01 + 1e-4 * std::abs(expected.fresnel_share));
            if (std::abs(expected.clearance) < 0.002) continue;
            const bool is_in_woods = job.screening && woods[to] - ground[to] > job.target_height;
            ASSERT_EQ(found[index].is_seen() && !is_in_woods,
                      maps.verdicts[to] == kernels::verdict::seen);
            if (!found[index].is_seen()) {
                ASSERT_NEAR(found[index].first_blocker * length, expected.first_blocker, 0.01)
                    << seed << " " << index;
            }
        }
        const auto seen = std::ranges::count_if(found, &Clearance::is_seen);
        EXPECT_TRUE(seen > 20 && seen < std::ssize(found) - 20) << seen;
    }
}

TEST_P(SightLines, AreTheSameFromEitherEndAndOnTheCpu) {
    const Grid<float> ground = hills(300, 211, 5);
    ViewshedJob job = plain_job(ground, {140, 90});
    job.eye_height = 33.3;
    job.drop_per_square_metre = standard_drop;
    std::vector<SightLine> lines = lines_of(job, 7);
    const std::vector<Clearance> out = over(ground, lines);
    for (SightLine& line : lines) std::swap(line.from, line.to);
    const auto bits = [](const Clearance& each) {
        return std::bit_cast<std::uint64_t>(std::array{each.metres, each.per_radius});
    };
    EXPECT_TRUE(std::ranges::equal(out, over(ground, lines, {}, {}), {}, bits, bits));
}

}  // namespace
}  // namespace terracast::test
