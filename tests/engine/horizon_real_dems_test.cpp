#include "tests/support/back_ends.hpp"
#include "tests/support/field.hpp"
#include "tests/support/real_dem.hpp"
#include "tests/support/test_data.hpp"

namespace terracast::test {
namespace {

class HorizonOnRealDems : public OnEveryBackEnd {
protected:
    void SetUp() override {
        OnEveryBackEnd::SetUp();
        if (!IsSkipped()) require_test_data();
    }

    static void expect_plain_march(const std::string& name, int directions, int stride) {
        Dem dem = read_dem(data_file("dem/" + name));
        Field field(std::move(dem.heights), dem.georeference.transform, dem.georeference.crs.wkt());
        field.setup.curvature = 6.0F / 7;
        const HorizonAgreement check =
            compare_horizons(field, field.horizons(directions, device()), stride, 0.005);
        EXPECT_TRUE(check.holds);
        std::cout << name << ": within " << check.worst_degrees << " degrees\n";
    }
};
TERRACAST_ON_EVERY_BACK_END(HorizonOnRealDems);

TEST_P(HorizonOnRealDems, BigTujunga) {
    expect_plain_march("bigtujunga_srtm30m_utm11.tif", 12, 53);
}

TEST_P(HorizonOnRealDems, Gothenburg) { expect_plain_march("gothenburg_dsm_1m.tif", 24, 1); }

}  // namespace
}  // namespace terracast::test
