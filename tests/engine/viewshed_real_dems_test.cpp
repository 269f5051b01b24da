// The whole tool on real DEMs, on every back end.
#include <cmath>

#include "engine/geodesy/ground_frame.hpp"
#include "engine/tools/visibility/viewshed.hpp"
#include "tests/support/back_ends.hpp"
#include "tests/support/real_dem.hpp"
#include "tests/support/terrains.hpp"
#include "tests/support/test_data.hpp"
#include "tests/support/viewshed_runs.hpp"

namespace terracast::test {
namespace {

template <class T>
Grid<T> copy_of(const Summary& summary, const std::string& key) {
    const auto cells = std::get<GridView<const T>>(std::get<Raster>(summary.outputs.at(key)).cells);
    Grid<T> copy(cells.cols, cells.rows);
    std::ranges::copy(cells.cells(), copy.view().data);
    return copy;
}

class RealDem : public OnEveryBackEnd {
protected:
    void SetUp() override {
        OnEveryBackEnd::SetUp();
        if (!IsSkipped()) require_test_data();
    }

    static ViewshedOptions options_for(const std::string& file, const Dem& dem, Cell observer) {
        ViewshedOptions options;
        options.input.path = data_file(file);
        options.observer = {
            dem.georeference.transform.to_map(observer.col + 0.5, observer.row + 0.5)};
        options.observer_height = 2;
        options.device = device().name();
        options.output.in_memory = true;
        return options;
    }

    static void expect_reference(const std::string& file, std::initializer_list<Cell> observers,
                                 int stride, const std::string& screening = {}) {
        const Dem dem = read_dem(data_file(file));
        Grid<float> surface;
        if (!screening.empty()) {
            const Grid<float> tops = read_dem(data_file(screening)).heights;
            surface = terrain_from(tops.cols(), tops.rows(), [&](int col, int row) {
                return std::fmax(tops[{col, row}], dem.heights[{col, row}]);
            });
        }

        double worst = 0;
        for (const Cell observer : observers) {
            ViewshedOptions options = options_for(file, dem, observer);
            options.required_height.in_memory = options.source_height.in_memory = true;
            if (!screening.empty()) options.screening.path = data_file(screening);
            const std::vector runs = on_each_instruction_set([&] {
                const Summary summary = viewshed(options);
                EXPECT_EQ(summary.device, device().name());
                return ViewshedMaps{copy_of<std::uint8_t>(summary, "output"),
                                    copy_of<float>(summary, "required_height"),
                                    copy_of<float>(summary, "source_height")};
            });

            const GroundFrame frame(dem.georeference, observer);
            ViewshedJob job = plain_job(dem.heights, observer);
            job.screening = surface.view();
            job.metric = frame.metric();
            job.drop_per_square_metre = (1 - 1.0 / 7) / (2 * frame.earth_radius());
            const Agreement agreement = compare_with_reference(job, runs, stride);
            EXPECT_TRUE(agreement.holds);
            worst = std::max(worst, agreement.worst_metres);
        }
        RecordProperty("worst_metres", std::to_string(worst));
    }
};
TERRACAST_ON_EVERY_BACK_END(RealDem);

class RealDemOnEachDevice : public RealDem {};
TERRACAST_ON_EVERY_DEVICE(RealDemOnEachDevice);

const char* const big_tujunga = "dem/bigtujunga_srtm30m_utm11.tif";

TEST_P(RealDemOnEachDevice, BigTujungaMatchesTheReference) {
    expect_reference(big_tujunga, {{598, 321}, {3, 640}}, 11);
}

TEST_P(RealDemOnEachDevice, GothenburgMatchesTheReference) {
    expect_reference("dem/gothenburg_dsm_1m.tif", {{117, 111}, {20, 200}, {233, 0}}, 1);
}

TEST_P(RealDemOnEachDevice, GothenburgBehindItsBuildingsMatchesTheReference) {
    expect_reference("dem/gothenburg_dtm_1m.tif", {{117, 111}, {60, 150}}, 1,
                     "dem/gothenburg_dsm_1m.tif");
}

TEST_P(RealDem, R2DiffersFromR3OnFewOfTheSeenCells) {
    const Dem dem = read_dem(data_file(big_tujunga));
    Dice dice(20);
    double seen = 0;
    double different = 0;
    for (int observer = 0; observer < 20; ++observer) {
        ViewshedOptions options =
            options_for(big_tujunga, dem, dice.cell_in(dem.georeference.window()));
        const auto exact = copy_of<std::uint8_t>(viewshed(options), "output");
        options.algorithm = ViewshedAlgorithm::r2;
        const auto quick = copy_of<std::uint8_t>(viewshed(options), "output");
        for (std::size_t i = 0; i < exact.view().size(); ++i) {
            seen += exact.view().data[i] == kernels::verdict::seen ? 1 : 0;
            different += exact.view().data[i] != quick.view().data[i] ? 1 : 0;
        }
    }
    RecordProperty("percent", std::to_string(100 * different / seen));
    EXPECT_GT(different, 0);
    EXPECT_LE(different / seen, 0.025);
}

}  // namespace
}  // namespace terracast::test
