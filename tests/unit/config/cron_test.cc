#include "config/cron.h"

#include <gtest/gtest.h>

#include <chrono>
#include <random>

namespace weir {
namespace {

using namespace std::chrono;  // NOLINT(google-build-using-namespace)

// A Friday.
constexpr sys_seconds kNoon = sys_days(2026y / January / 2) + 12h;

std::string NextAfterNoon(std::string_view schedule) {
  const Result<Cron> cron = Cron::Parse(schedule);
  if (!cron) return cron.error().message;
  return Format("{:%F %T}", sys_seconds(seconds(cron->Next(kNoon.time_since_epoch().count()))));
}

TEST(Cron, FindsTheNextTime) {
  EXPECT_EQ(NextAfterNoon("* * * * *"), "2026-01-02 12:01:00");
  EXPECT_EQ(NextAfterNoon("*/20 * * * * *"), "2026-01-02 12:00:20");
  EXPECT_EQ(NextAfterNoon(" 0\t12 * * * "), "2026-01-03 12:00:00");
  EXPECT_EQ(NextAfterNoon("10/25 9-17 * * MON-thu"), "2026-01-05 09:10:00");
  EXPECT_EQ(NextAfterNoon("0 0 * * sat-sun"), "2026-01-03 00:00:00");
  EXPECT_EQ(NextAfterNoon("0 0 * * 7"), "2026-01-04 00:00:00");
  EXPECT_EQ(NextAfterNoon("@Monthly"), "2026-02-01 00:00:00");
  EXPECT_EQ(NextAfterNoon("0 0 29 feb *"), "2028-02-29 00:00:00");
}

TEST(Cron, TwoDayFieldsAreAlternatives) {
  EXPECT_EQ(NextAfterNoon("0 0 20 * mon"), "2026-01-05 00:00:00");
  EXPECT_EQ(NextAfterNoon("0 0 3 * mon"), "2026-01-03 00:00:00");
  EXPECT_EQ(NextAfterNoon("0 0 */2 * tue"), "2026-01-13 00:00:00");
}

TEST(Cron, SaysWhatIsWrong) {
  EXPECT_EQ(NextAfterNoon("60 * * * *"), "'60' is no minute, which is from 0 to 59");
  EXPECT_EQ(NextAfterNoon("*/0 * * * *"), "'0' is no step, which is from 1 to 59");
  EXPECT_EQ(NextAfterNoon("1,,2 * * * *"), "'' is no minute, which is from 0 to 59");
  EXPECT_EQ(NextAfterNoon("0 5-2 * * *"), "the range '5-2' runs backwards");
  EXPECT_EQ(NextAfterNoon("0 0 30 2 *"), "the schedule '0 0 30 2 *' never comes");
  EXPECT_TRUE(NextAfterNoon("every day").starts_with("a schedule is five fields"));
}

TEST(Cron, AgreesWithTryingEveryMinute) {
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed)
  const auto below = [&](uint32_t bound) { return static_cast<int64_t>(random() % bound); };
  for (int round = 0; round < 200; ++round) {
    const int64_t step = 1 + below(59);
    const int64_t hour = below(24);
    const int64_t weekday = below(7);
    const int64_t start = below(UINT32_MAX);
    int64_t minute = (start / 60) + 1;
    // 1970 began on a Thursday.
    while (minute % 60 % step != 0 || minute / 60 % 24 != hour ||
           ((minute / 1440) + 4) % 7 != weekday) {
      ++minute;
    }
    const Result<Cron> cron = Cron::Parse(Format("*/{} {} * * {}", step, hour, weekday));
    ASSERT_TRUE(cron);
    EXPECT_EQ(cron->Next(start), minute * 60) << cron->text() << " after " << start;
  }
}

}  // namespace
}  // namespace weir
