// The Sun's position and the clear sky, against cases computed with pvlib.
#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <numbers>
#include <numeric>

#include "engine/io/table/input_table.hpp"
#include "engine/text.hpp"
#include "engine/tools/solar/atmosphere/clear_sky.hpp"
#include "engine/tools/solar/point_spectra.hpp"
#include "tests/reference/sunlight.hpp"
#include "tests/support/terrains.hpp"
#include "tests/support/test_data.hpp"

namespace terracast::test {
namespace {

constexpr double degree = std::numbers::pi / 180;
using Case = std::map<std::string, double>;

std::vector<Case> cases_in(const std::string& name) {
    Progress progress;
    const std::vector<io::Row> rows =
        io::read_lines(data_file("solar/" + name), name, {{}, {}, progress});
    std::vector<Case> cases;
    for (const io::Row& row : std::span(rows).subspan(1)) {
        Case& values = cases.emplace_back();
        for (std::size_t column = 0; column < row.cells.size(); ++column) {
            values[rows[0].cells.at(column)] = to_number(row.cells[column]).value_or(nodata);
        }
    }
    return cases;
}

double degrees_between(solar::AzimuthElevation a, solar::AzimuthElevation b) {
    const double across =
        std::remainder(a.azimuth - b.azimuth, 360) * std::cos(a.elevation * degree);
    return std::hypot(across, a.elevation - b.elevation);
}

solar::Spectrum spectrum_for(const Case& given) {
    const solar::Atmosphere air{{given.at("pressure_Pa"), given.at("water_cm"),
                                 given.at("ozone_atm_cm"), given.at("aod500"),
                                 given.at("angstrom_alpha"), given.at("ssa400"),
                                 given.at("asymmetry")}};
    solar::Exposure at{.zenith_cosine = std::cos(given.at("zenith_apparent_deg") * degree),
                       .incidence = std::max(0.0, std::cos(given.at("aoi_deg") * degree)),
                       .sky_view = (1 + std::cos(given.at("tilt_deg") * degree)) / 2,
                       .albedo = given.at("albedo"),
                       .brightness = given.at("distance_factor")};
    // The cases have open level ground all round.
    const solar::Spectrum sky = solar::spectrum_of(air, 0, at);
    const double ground = at.albedo * (1 - at.sky_view);
    at.reflected_beam =
        ground * at.zenith_cosine * solar::broadband(sky, &solar::SpectralLight::direct_normal);
    at.reflected_sky = ground * solar::broadband(sky, &solar::SpectralLight::diffuse_horizontal);
    return solar::spectrum_of(air, 0, at);
}

class PublishedCases : public testing::Test {
protected:
    void SetUp() override { require_test_data(); }
};

TEST_F(PublishedCases, TheSunIsWithinAThousandthOfADegree) {
    const std::vector<Case> cases = cases_in("spa_cases.csv");
    ASSERT_EQ(cases.size(), 200);
    double worst = 0;
    double worst_with_own_delta_t = 0;
    for (const Case& given : cases) {
        const Coordinates place{given.at("lon_deg"), given.at("lat_deg")};
        const double density =
            solar::air_density(given.at("pressure_Pa"), given.at("temperature_C"));
        const solar::AzimuthElevation expected{given.at("azimuth_deg"),
                                               90 - given.at("zenith_apparent_deg")};
        const solar::SunPosition sun = solar::sun_at(given.at("unix_s"), given.at("delta_t_s"));
        EXPECT_NEAR(sun.distance, given.at("earth_sun_au"), 1e-9);
        worst = std::max(
            {worst, degrees_between(sun.seen_from(place, density), expected),
             std::abs(90 - sun.seen_from(place, 0).elevation - given.at("zenith_true_deg"))});
        worst_with_own_delta_t = std::max(
            worst_with_own_delta_t,
            degrees_between(solar::sun_at(given.at("unix_s")).seen_from(place, density), expected));
    }
    EXPECT_LT(worst, 0.001);
    EXPECT_LT(worst_with_own_delta_t, 0.001);
    std::cout << "Worst: " << worst << " degrees, and " << worst_with_own_delta_t
              << " with our delta-T\n";
}

TEST_F(PublishedCases, BroadbandSumsAreWithinAHundredthOfAPercent) {
    using Light = solar::SpectralLight;
    const std::vector<Case> cases = cases_in("spectrl2_cases.csv");
    ASSERT_EQ(cases.size(), 100);
    double worst = 0;
    for (const Case& given : cases) {
        const solar::Spectrum spectrum = spectrum_for(given);
        for (const auto& [column, part] :
             {std::pair("dni_extra", &Light::extraterrestrial),
              std::pair("dni", &Light::direct_normal), std::pair("dhi", &Light::diffuse_horizontal),
              std::pair("poa_direct", &Light::direct),
              std::pair("poa_sky_diffuse", &Light::diffuse),
              std::pair("poa_ground", &Light::reflected),
              std::pair("poa_global", &Light::global)}) {
            const double error = std::abs(solar::broadband(spectrum, part) - given.at(column));
            EXPECT_LE(error, 1e-4 * given.at(column) + 1e-9)
                << column << " in case " << given.at("case");
            worst = std::max(worst, error / std::max(given.at(column), 1e-3));
        }

        const reference::Light plain = reference::light_on(
            {given.at("tilt_deg"), given.at("aspect_deg")},
            {given.at("zenith_apparent_deg"), given.at("sun_azimuth_deg"),
             1 / std::sqrt(given.at("distance_factor"))},
            true, (1 + std::cos(given.at("tilt_deg") * degree)) / 2,
            {given.at("pressure_Pa"), given.at("water_cm"), given.at("ozone_atm_cm"),
             given.at("aod500"), given.at("angstrom_alpha"), given.at("ssa400"),
             given.at("asymmetry")},
            given.at("albedo"));
        EXPECT_NEAR(plain.global() / given.at("poa_global"), 1, 1e-4);
    }
    std::cout << "Worst share: " << worst << "\n";
}

TEST_F(PublishedCases, SpectraAreWithinAHundredthOfAPercent) {
    const std::vector<Case> cases = cases_in("spectrl2_cases.csv");
    const std::vector<Case> bands = cases_in("spectrl2_spectra_cases0-9.csv");
    ASSERT_EQ(bands.size(), solar::band_count);
    for (int index = 0; index < 10; ++index) {
        for (int band = 0; const solar::SpectralLight& light : spectrum_for(cases[index])) {
            const Case& expected = bands[band++];
            EXPECT_EQ(light.wavelength, expected.at("wavelength_nm"));
            for (const auto& [name, value] :
                 {std::pair("dni", light.direct_normal), std::pair("dhi", light.diffuse_horizontal),
                  std::pair("poa_global", light.global)}) {
                const double wanted = expected.at(fmt::format("case{}_{}", index, name));
                EXPECT_NEAR(value, wanted, 1e-4 * wanted)
                    << name << " of case " << index << " at " << light.wavelength;
            }
        }
    }
}

TEST(ClearSkyTable, IsWithinATenthOfAWattOfTheSum) {
    Dice dice(1);
    Progress unwatched;
    for (int trial = 0; trial < 10; ++trial) {
        const solar::Atmosphere air{{.water = dice.between(0, 6),
                                     .aod500 = dice.between(0, 1),
                                     .angstrom = dice.between(0, 2)}};
        const solar::ClearSkyTable table(air, kernels::AirLevels::only(0), {}, 0.6, unwatched);
        for (int sample = 0; sample < 100; ++sample) {
            const double cosine = std::pow(dice.between(0, 1), 2);
            const solar::Spectrum exact =
                solar::spectrum_of(air, 0, {.zenith_cosine = cosine, .albedo = 0.6});
            const kernels::ClearLight light = table.at(cosine);
            EXPECT_NEAR(light.direct_normal,
                        solar::broadband(exact, &solar::SpectralLight::direct_normal), 0.1);
            EXPECT_NEAR((light.circumsolar + light.isotropic) * cosine,
                        solar::broadband(exact, &solar::SpectralLight::diffuse_horizontal), 0.1);
        }
    }
}

TEST(Atmosphere, FollowsTheStandardOne) {
    const solar::Atmosphere air;
    EXPECT_EQ(std::round(solar::column_above(air, 5000).pressure), 54'020);  // As tables of it say.
    EXPECT_NEAR(solar::column_above(air, 2000).water, 1.42 / std::numbers::e, 1e-12);
    EXPECT_NEAR(solar::geopotential_height(5000, 45.5425), 4996.07, 0.05);
    EXPECT_NEAR(solar::geopotential_height(5000, 90) - solar::geopotential_height(5000, 0), 26.4,
                0.2);
}

TEST(Wavelengths, RangesThatMeetAddUpAndSpanTheirWidth) {
    const auto ranges = solar::parse_wavelengths({"UV", "400-555.5", "555.5:700", "nir"});
    for (std::size_t band = 0; band < solar::band_count; ++band) {
        double sum = 0;
        for (const solar::Wavelengths& range : ranges) sum += range.weights()[band];
        EXPECT_NEAR(sum, solar::Wavelengths{}.weights()[band], 1e-9);
    }
    const auto weights = ranges[1].weights();
    EXPECT_NEAR(std::accumulate(weights.begin(), weights.end(), 0.0), 155.5, 1e-9);
    for (const char* text :
         {"red", "500", "700-400", "0.4-0.7", "400-5000", "280-290", "-", "nan-700"}) {
        EXPECT_THROW(solar::parse_wavelengths({text}), InputError) << text;
    }
}

}  // namespace
}  // namespace terracast::test
