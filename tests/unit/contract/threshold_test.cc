#include "contract/threshold.h"

#include <gmock/gmock.h>

#include <random>

#include "base/yaml.h"
#include "support/results.h"

namespace weir {
namespace {

using testing::Must;

Threshold Read(std::string_view yaml, bool percent = false) {
  return Must(Threshold::Read(Must(ParseYaml(yaml)), percent));
}

TEST(Threshold, EachOperatorAroundItsBounds) {
  const std::pair<const char*, const char*> verdicts_on_one_to_four[] = {
      {"mustBe: 2", "-+--"},
      {"mustNotBe: 2.0", "+-++"},
      {"mustBeGreaterThan: 2", "--++"},
      {"mustBeGreaterOrEqualTo: 2", "-+++"},
      {"mustBeLessThan: 2", "+---"},
      {"mustBeLessOrEqualTo: 2", "++--"},
      {"mustBeBetween: [2, 3]", "-++-"},
      {"mustNotBeBetween: [2, 3]", "+--+"},
      {"{mustBeGreaterThan: 1, mustNotBe: 3}", "-+-+"},
      {"mustBe: true", "+---"}};
  for (const auto& [rule, expected] : verdicts_on_one_to_four) {
    std::string verdicts;
    for (int n = 1; n <= 4; ++n) verdicts += Read(rule).Holds(Number(n), 0) ? '+' : '-';
    EXPECT_EQ(verdicts, expected) << rule;
  }
}

TEST(Threshold, PercentagesAreExact) {
  EXPECT_TRUE(Read("mustBe: 7", true).Holds(Number(7), 100));
  EXPECT_TRUE(Read("mustBeGreaterThan: 33.33333333333333333333", true).Holds(Number(1), 3));
  EXPECT_TRUE(Read("mustBeLessThan: 5", true).Holds(Number(0), 0));
  EXPECT_EQ(Read("mustBeLessThan: 5", true).ToText(), "< 5 percent");
}

TEST(Number, AgreesWithIntegerArithmetic) {
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed)
  const auto any = [&] { return static_cast<int64_t>(random() % 4001) - 2000; };
  for (int i = 0; i < 5000; ++i) {
    const int64_t a = any();
    const int64_t b = any();
    ASSERT_EQ(Number(a) * Number(b), Number(a * b));
    ASSERT_TRUE((Number(a) <=> Number(b)) == (a <=> b));
    const Units units = Number::Parse(Format("{}e-3", a))->Scaled(1);
    ASSERT_EQ(static_cast<int64_t>(units.floor), (a + 2000) / 100 - 20) << a;
    ASSERT_EQ(units.exact, a % 100 == 0);
  }
  for (const char* text : {"", "-", ".", "1e", "1.2.3", "NaN", "1e9999999999", " 1"}) {
    EXPECT_FALSE(Number::Parse(text)) << text;
  }
}

}  // namespace
}  // namespace weir
