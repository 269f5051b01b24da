#include "engine/tools.hpp"

#include <gmock/gmock.h>

#include <set>

#include "engine/catalogue/parse.hpp"
#include "engine/execution/device_choice.hpp"
#include "engine/execution/provenance.hpp"
#include "engine/tools/visibility/viewshed.hpp"
#include "tests/support/back_ends.hpp"

namespace terracast::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Pair;
using testing::ThrowsMessage;

TEST(Catalogue, EveryToolHasTheSharedParametersAndValidDefaults) {
    for (const Tool& tool : catalogue()) {
        std::set<std::string> keys;
        for (const Parameter& parameter : tool.declaration.parameters) {
            SCOPED_TRACE(parameter.key);
            EXPECT_TRUE(keys.insert(parameter.key).second);
            EXPECT_TRUE(parameter.help.ends_with('.'));
            const Kind kind = parameter.value.kind;
            EXPECT_NE(parameter.value.style.empty(),
                      kind == Kind::raster_output || kind == Kind::layer_output);
            if (parameter.presence != Presence::required) {
                EXPECT_NO_THROW(parameter.validate());
            }
        }
        EXPECT_THAT(keys, testing::IsSupersetOf({"output", "device", "threads", "memory_limit",
                                                 "creation_options", "overwrite"}));
    }
}

TEST(Catalogue, NamesAnUnknownOrMissingParameter) {
    const Tool& tool = find_tool("viewshed");
    EXPECT_THAT([&] { tool.run({{"hieght", "2"}}, {}); },
                ThrowsMessage<InputError>(HasSubstr("`hieght`")));
    EXPECT_THAT([&] { tool.run({}, {}); },
                ThrowsMessage<InputError>(HasSubstr("`input` is required")));
}

TEST(Catalogue, ChecksTheTypedOptionsOfCppCallersToo) {
    ViewshedOptions options;
    options.input.path = "dem.tif";
    options.observer = Point{};
    options.observer_height = nodata;
    EXPECT_THAT([&] { viewshed(options); },
                ThrowsMessage<InputError>(HasSubstr("`observer_height` must be from 0 to")));
}

TEST(Parse, ReadsPointsAsQgisWritesThem) {
    const Point point = parse::point(" -7.1 , +4.37e1 [EPSG:4326] ");
    EXPECT_EQ(point.at.x, -7.1);
    EXPECT_EQ(point.at.y, 43.7);
    EXPECT_EQ(point.crs, "EPSG:4326");
    EXPECT_EQ(parse::point(R"(1,2[LOCAL_CS["a",UNIT["m",1]]])").crs,
              R"(LOCAL_CS["a",UNIT["m",1]])");
}

TEST(Parse, RefusesWhatCouldBeMisread) {
    for (const char* text :
         {"", "1", "1,2,3", "7,1,43,7", "1;2", "1 2", "1,2 EPSG:4326", "1,2 [a", "1,"}) {
        EXPECT_THROW(parse::point(text), InputError) << text;
    }
    for (const char* text : {"", "1,7", "5km", "0x10", "1 000", "+-1", "true"}) {
        EXPECT_THROW(parse::number(text), InputError) << text;
    }
    EXPECT_THROW(parse::integer("1.5"), InputError);
    EXPECT_THROW(parse::flag("maybe"), InputError);
}

TEST(Provenance, LeavesOutPasswordsAndSignatures) {
    ViewshedOptions options;
    options.input.path = "/vsicurl/https://me:secret@example.org/dem.tif?signature=abc";
    options.screening.path = "PG:dbname=gis password='a b' table=woods";
    const auto items = provenance(declare(options), "cpu");
    EXPECT_THAT(items, Contains(Pair("TERRACAST_INPUT", "/vsicurl/https://example.org/dem.tif")));
    EXPECT_THAT(items,
                Contains(Pair("TERRACAST_SCREENING", "PG:dbname=gis password= table=woods")));
}

Device chosen(const char* request, const Workload& work, std::string* warning = nullptr) {
    DeviceChoice choice(request);
    choice.prepare(work, 4);
    return choice.settle([&](const std::string& message) { *warning = message; });
}

TEST(GpuPays, OnlyForWorkThatOutlastsItsStartAndTheCopying) {
    constexpr int threads = 16;
    const auto pays = [](const Workload& work) { return gpu_pays(work, threads, false); };
    EXPECT_TRUE(pays({.cpu_seconds = 16}));
    EXPECT_FALSE(pays({.cpu_seconds = 1}));
    EXPECT_TRUE(pays({.cpu_seconds = 1, .most_threads = 1}));
    EXPECT_FALSE(pays({.kernel_bytes = 50'000'000'000, .cpu_seconds = 16}));
    EXPECT_TRUE(gpu_pays({.cpu_seconds = 1}, threads, true));
    EXPECT_FALSE(gpu_pays({.cpu_seconds = 0.001}, threads, true));
}

TEST(GpuPays, SoonerIfReadingHidesPartOfItsStart) {
    EXPECT_FALSE(gpu_pays({.cpu_seconds = 0.2}, 1, false));
    EXPECT_TRUE(gpu_pays({.cpu_seconds = 0.2, .reading_seconds = 0.1}, 1, false));
    EXPECT_FALSE(gpu_pays({.cpu_seconds = 0.05, .reading_seconds = 100}, 1, false));
}

TEST(DeviceChoice, AutoTakesAGpuOnlyForALargeJobAndOnlyIfThereIsOne) {
    EXPECT_EQ(chosen("auto", {1000, 0.001}).name(), "cpu");
    EXPECT_EQ(chosen("cpu", {1000, 100}).name(), "cpu");
    EXPECT_EQ(chosen("auto", {1000, 100}).name(), reason_to_skip_cuda().empty() ? "cuda:0" : "cpu");
    EXPECT_THAT([] { chosen("cuda:99", {}); },
                ThrowsMessage<InputError>(HasSubstr("cannot be used")));
}

TEST(DeviceChoice, AutoCountsOnlyTheThreadsThatAJobCanUseAndMayThinkAgain) {
    if (const std::string reason = reason_to_skip_cuda(); !reason.empty()) GTEST_SKIP() << reason;
    DeviceChoice choice("auto");
    choice.prepare({.cpu_seconds = 1}, 1000);
    EXPECT_EQ(choice.settle({}).name(), "cpu");
    choice.reconsider({.cpu_seconds = 1, .most_threads = 1}, 1000);
    EXPECT_EQ(choice.settle({}).name(), "cuda:0");
}

TEST(DeviceChoice, AJobTooLargeForTheGpuIsRefusedOrMovedToTheCpu) {
    if (const std::string reason = reason_to_skip_cuda(); !reason.empty()) GTEST_SKIP() << reason;
    const Workload terabyte{std::size_t{1} << 40, 1e6};
    std::string warning;
    EXPECT_EQ(chosen("auto", terabyte, &warning).name(), "cpu");
    EXPECT_THAT(warning, HasSubstr("so it runs on the CPU"));
    EXPECT_THAT([&] { chosen("cuda", terabyte); }, ThrowsMessage<InputError>(HasSubstr("MB free")));
}

}  // namespace
}  // namespace terracast::test
