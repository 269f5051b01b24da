#include "engine/calendar.hpp"

#include <gtest/gtest.h>

namespace terracast::test {
namespace {

std::string respelt(const char* text) {
    const std::optional<Time> time = Time::parse(text);
    return time ? to_text(*time) : "refused";
}

TEST(Calendar, ReadsTheFormsOfIso8601) {
    for (const char* text :
         {"2024-02-29T07:05+05:45", "2024-02-29 07:05:00+0545", " 2024/02/29 7:05:00.000 +05:45 ",
          "20240229T0705+0545", "2024-02-29t07:05:00,0+05:45"}) {
        EXPECT_EQ(respelt(text), "2024-02-29T07:05:00+05:45") << text;
    }
    EXPECT_EQ(respelt("2024-12-31T24:00z"), "2025-01-01T00:00:00Z");
    EXPECT_EQ(respelt("1969-12-31T23:59:59.25-03"), "1969-12-31T23:59:59.250-03:00");
    EXPECT_EQ(respelt("2024-06-21"), "2024-06-21T00:00:00");
    EXPECT_EQ(Time::parse("2003-10-17T19:30:30 UTC").value_or(Time{}).clock, 1'066'419'030);
}

TEST(Calendar, RefusesWhatCouldBeMisread) {
    for (const char* text :
         {"", "01/02/2024", "21.06.2024", "24-06-21", "2023-02-29", "2100-02-29", "2024-13-01",
          "2024-06-21T25:00", "2024-06-21T24:01", "2024-06-21T12:60", "2024-06-21T12:00 CET",
          "2024-06-21 1:00 PM", "2024-06-21T12:00+15", "2024-06-21T12:00+2.5", "12:00",
          "3001-01-01", "1718928000"}) {
        EXPECT_EQ(respelt(text), "refused") << text;
    }
}

TEST(Calendar, AZoneHasItsOwnMidnight) {
    const Zone samoa{13 * seconds_per_hour};
    const double instant = 1'735'646'400;  // 2024-12-31T12:00Z
    EXPECT_EQ(to_text(samoa.date_at(instant)), "2025-01-01");
    EXPECT_EQ(samoa.midnight_of(samoa.date_at(instant)), instant - seconds_per_hour);
}

}  // namespace
}  // namespace terracast::test
