#include <gmock/gmock.h>

#include <cmath>
#include <limits>

#include "guard/guard.h"
#include "support/contracts.h"
#include "support/results.h"

namespace weir {
namespace {

using testing::Must;
using Texts = std::vector<std::string>;
using Longs = std::vector<int64_t>;
using Reals = std::vector<double>;
using Decimals = std::vector<Int128>;

constexpr int64_t kMaxLong = std::numeric_limits<int64_t>::max();
constexpr int64_t kMinLong = std::numeric_limits<int64_t>::min();

// For each value, + if it passes every rule of a property with these keys, or else -. Then the
// same for NULL, after a space.
template <typename T>
std::string Judge(const std::string& keys, const std::string& type, std::vector<T> values) {
  values.push_back(values.back());
  std::vector<uint8_t> nulls(values.size());
  nulls.back() = 1;
  TextColumn text;
  ColumnView view;
  if constexpr (std::is_same_v<T, std::string>) {
    for (const std::string& value : values) Must(text.Append(value));
    view = text.view();
  }
  if constexpr (std::is_same_v<T, int64_t>) view.integers = values;
  if constexpr (std::is_same_v<T, double>) view.reals = values;
  if constexpr (std::is_same_v<T, Int128>) view.decimals = values;
  view.size = values.size();
  view.nulls = nulls;
  const Plan plan =
      Must(testing::BindText(testing::ContractText("{name: a, " + keys + "}"), "a: " + type));
  if (plan.columns.empty()) return "no rule";
  std::string verdicts(values.size(), '+');
  for (const Violation& found : Must(Guard::Make(plan)).Run(0, view)) verdicts[found.value] = '-';
  return verdicts.insert(values.size() - 1, " ");
}

std::string Options(const std::string& options, const std::string& logical = "null") {
  return "logicalType: " + logical + ", logicalTypeOptions: {" + options + "}";
}

std::string Metric(const std::string& metric, const std::string& arguments = "") {
  return "quality: [{mustBe: 0, metric: " + metric + ", arguments: {" + arguments + "}}]";
}

std::string Matches(const std::string& pattern, const Texts& values) {
  return Judge(Options("pattern: '" + pattern + "'"), "string", values);
}

Int128 Big(const char* digits) { return Number::Parse(digits)->Scaled(0).floor; }

TEST(Check, OnlyThreeRulesFailNull) {
  EXPECT_EQ(Judge("required: true", "string", Texts{""}), "+ -");
  EXPECT_EQ(Judge(Metric("nullValues"), "variant", Longs{0}), "+ -");
  EXPECT_EQ(Judge(Metric("missingValues"), "string", Texts{"", " ", "x"}), "-++ -");
  EXPECT_EQ(Judge(Metric("missingValues"), "[long]", Longs{0}), "+ -");
  EXPECT_EQ(Judge(Metric("missingValues", "missingValues: [N/A, -1]"), "long", Longs{-1, 0}),
            "-+ -");
  EXPECT_EQ(Judge(Metric("missingValues", "missingValues: [NaN]"), "double", Reals{NAN, 0}),
            "-+ -");
  EXPECT_EQ(Judge(Metric("missingValues", "missingValues: [null]"), "string", Texts{""}), "+ -");
}

TEST(Check, IntegersAreExact) {
  constexpr int64_t kOdd = (int64_t{1} << 53) + 1;
  EXPECT_EQ(Judge(Options("minimum: 9007199254740993"), "long", Longs{kOdd - 1, kOdd}), "-+ +");
  EXPECT_EQ(Judge(Options("exclusiveMaximum: 9223372036854775807"), "long",
                  Longs{kMaxLong - 1, kMaxLong}),
            "+- +");
  EXPECT_EQ(Judge(Options("minimum: -1e50, maximum: 1e50"), "long", Longs{kMinLong, kMaxLong}),
            "++ +");
  EXPECT_EQ(Judge(Options("minimum: -1.5, maximum: 1.5"), "long", Longs{-2, -1, 1, 2}), "-++- +");
  EXPECT_EQ(
      Judge(Options("minimum: 1, exclusiveMinimum: true, maximum: 2, exclusiveMaximum: false"),
            "long", Longs{1, 2, 3}),
      "-+- +");
  EXPECT_EQ(Judge(Options("format: u8", "integer"), "short", Longs{-1, 0, 255, 256}), "-++- +");
  EXPECT_EQ(Judge(Options("format: u64", "integer"), "'decimal(20,0)'",
                  Decimals{Big("18446744073709551615"), Big("18446744073709551616")}),
            "+- +");
}

TEST(Check, DecimalsAreExact) {
  const Int128 top = Big("99999999999999999999999999999999999999");
  EXPECT_EQ(Judge(Options("exclusiveMaximum: 999999999999999999999999999999999999.99"),
                  "'decimal(38,2)'", Decimals{top - 1, top}),
            "+- +");
  EXPECT_EQ(Judge(Options("minimum: -1e36, maximum: 1e36"), "'decimal(38,2)'", Decimals{-top, top}),
            "++ +");
  EXPECT_EQ(Judge(Options("exclusiveMinimum: 0.005"), "'decimal(9,2)'", Decimals{0, 1}), "-+ +");
  EXPECT_EQ(Judge("enum: [{value: 1.5}, 0.001]", "'decimal(9,2)'", Decimals{150, 15, 0}), "+-- +");
}

TEST(Check, RealsCompareAsTheColumnRoundsThem) {
  EXPECT_EQ(Judge(Options("minimum: 0"), "double", Reals{NAN, -0.0, INFINITY, -1e-300}), "-++- +");
  EXPECT_EQ(Judge(Options("exclusiveMaximum: 0"), "double", Reals{NAN, -0.0, -5e-324}), "--+ +");
  EXPECT_EQ(Judge(Options("maximum: 0.1"), "float", Reals{0.1F, 0.10000001F}), "+- +");
  EXPECT_EQ(Judge(Options("exclusiveMinimum: 0.1"), "float", Reals{0.1F, 0.10000001F}), "-+ +");
  EXPECT_EQ(Judge("enum: [0.1]", "float", Reals{0.1F, NAN}), "+- +");
}

TEST(Check, MultipleOf) {
  EXPECT_EQ(Judge(Options("multipleOf: 0.1"), "double",
                  Reals{0.3, -0.0, 1e300, 0.35, 1e-300, NAN, INFINITY}),
            "+++---- +");
  EXPECT_EQ(Judge(Options("multipleOf: 0.01"), "float", Reals{19.99F, 19.995F}), "+- +");
  EXPECT_EQ(Judge(Options("multipleOf: 1.5"), "long", Longs{-3, 0, 4, kMinLong}), "++-- +");
  EXPECT_EQ(Judge(Options("multipleOf: 0.25"), "'decimal(9,2)'", Decimals{75, 80}), "+- +");
  EXPECT_EQ(Judge(Options("multipleOf: 1e60"), "long", Longs{0, kMaxLong}), "+- +");
}

TEST(Check, LengthsAndSizes) {
  EXPECT_EQ(
      Judge(Options("minLength: 2, maxLength: 2"), "string", Texts{"é😀", "é", "abc", "a\xff"}),
      "+--- +");
  EXPECT_EQ(Judge(Options("maxLength: 2"), "binary", Texts{"\xff\xff", "éa"}), "+- +");
  EXPECT_EQ(Judge(Options("minItems: 1, maxItems: 2"), "[long]", Longs{0, 1, 2, 3}), "-++- +");
  EXPECT_EQ(Judge(Options("uniqueItems: true"), "[long]", Longs{0, 1}), "+- +");
  EXPECT_EQ(Judge(Options("maxProperties: 1"), "{map: [string, long]}", Longs{1, 2}), "+- +");
  EXPECT_EQ(Judge(Options("dimensions: 3", "vector"), "[float]", Longs{2, 3, 4}), "-+- +");
}

TEST(Check, ValidValues) {
  EXPECT_EQ(Judge(Metric("invalidValues", "validValues: [no, 1, null]"), "string",
                  Texts{"no", "1", "NO", ""}),
            "++-- +");
  EXPECT_EQ(Judge(Metric("invalidValues", "validValues: [a, b], pattern: '[bc]'"), "string",
                  Texts{"a", "b", "c", "d"}),
            "-+-- +");
  EXPECT_EQ(Judge("quality: [{rule: validValues, validValues: [true]}]", "boolean", Longs{0, 1}),
            "-+ +");
  EXPECT_EQ(Judge("enum: [1970-01-03]", "date", Longs{1, 2}), "-+ +");
}

TEST(Check, PatternsAreEcmaSearches) {
  EXPECT_EQ(Matches("b", {"abc", "", "b\xff"}), "+-- +");
  EXPECT_EQ(Matches(R"(^\d+$)", {"12", "12\n", "\n12", "١٢"}), "+--- +");
  EXPECT_EQ(Matches("^.$", {"😀", "\r", "\u2028", "\v"}), "+--+ +");
  EXPECT_EQ(Matches(R"(^\s\S$)", {"\u00a0x", "\ufeff\u0085", " \u2003"}), "++- +");
  EXPECT_EQ(Matches(R"(^[^\S\n]$)", {"\u00a0", "\n", "x"}), "+-- +");
  EXPECT_EQ(Matches(R"(^[\w-.]+[.]\.$)", {"a-b..", "a,b..", "ab.x"}), "+-- +");
  EXPECT_EQ(Matches(R"(^\u00e9\u{1F600}[^]\v$)", {"é😀\n\v", "é😀\n\n"}), "+- +");
  EXPECT_EQ(Matches(R"(^(?=.*\p{Lu})(a)?\1X$)", {"X", "aaX", "aX"}), "++- +");
}

TEST(Check, ARunawayMatchFailsItsValueButALongOneDoesNot) {
  EXPECT_EQ(Matches("^(a+)+$|!", {std::string(60, 'a') + "!", "aaa!"}), "-+ +");
  EXPECT_EQ(Matches("^(a|bc)*$", {std::string(50'000, 'a')}), "+ +");
}

TEST(Check, StringFormats) {
  const std::tuple<std::string, Texts, Texts> good_and_bad[] = {
      {"email",
       {"a.b+c@ex-ample.com", "o'x@host"},
       {"a", "a@", "a..b@c", "a@-b", "a@b.", "a@b\n", "a b@c"}},
      {"uuid", {"123E4567-e89b-12d3-a456-426614174000"}, {"123e4567e89b12d3a456426614174000"}},
      {"uri",
       {"https://u:p@[::1]:80/a%20b?q=/#f", "urn:isbn:1", "file:///a"},
       {"/a", "http://a b", "a:%2", "http://a:x"}},
      {"hostname",
       {"a-1.example", std::string(63, 'a')},
       {"", "a_b", "a-.b", std::string(64, 'a')}},
      {"ipv4", {"0.0.0.0", "255.249.199.10"}, {"256.1.1.1", "01.1.1.1", "1.1.1"}},
      {"ipv6",
       {"::", "1::", "::ffff:1.2.3.4", "1:2:3:4:5:6:7:8", "1:2:3:4:5:6:7::", "1::3:4:5:6:7:8"},
       {":", "1::2::3", "12345::", "1:2:3:4:5:6:7", "1::2:3:4:5:6:7:8"}},
      {"byte", {"", "AA==", "a+/9"}, {"A", "A===", "a-_9"}},
      {"date", {"2024-02-29"}, {"2023-02-29", "2024-2-1"}},
      {"date-time",
       {"2024-01-01T10:00:00.5Z", "2024-01-01 10:00"},
       {"2024-01-01", "2024-01-01T24:00"}},
  };
  for (const auto& [format, good, bad] : good_and_bad) {
    EXPECT_EQ(Judge(Options("format: " + format), "string", good),
              std::string(good.size(), '+') + " +")
        << format;
    EXPECT_EQ(Judge(Options("format: " + format), "string", bad),
              std::string(bad.size(), '-') + " +")
        << format;
  }
}

TEST(Check, DatesAndTimestamps) {
  constexpr int64_t kHour = 3'600'000'000;
  EXPECT_EQ(Judge(Options("exclusiveMinimum: 1969-12-31, maximum: 1970-01-02"), "date",
                  Longs{-1, 0, 1, 2}),
            "-++- +");
  EXPECT_EQ(Judge(Options("format: dd/MM/yyyy, minimum: 02/01/1970", "date"), "date", Longs{0, 1}),
            "-+ +");
  EXPECT_EQ(Judge(Options("minimum: '1970-01-01T00:00:00.0000005+01:00'"), "timestamp",
                  Longs{-kHour, 1 - kHour}),
            "-+ +");
  const std::string tokyo = "defaultTimezone: Asia/Tokyo, minimum: ";
  EXPECT_EQ(Judge(Options(tokyo + "'1970-01-01 10:00'", "timestamp"), "timestamp",
                  Longs{kHour - 1, kHour}),
            "-+ +");
  EXPECT_EQ(Judge(Options(tokyo + "'1970-01-01 01:00'", "timestamp"), "timestamp_ntz",
                  Longs{kHour - 1, kHour}),
            "-+ +");
  EXPECT_EQ(Judge(Options(tokyo + "'1970-01-01 00:00Z'", "timestamp"), "timestamp_ntz",
                  Longs{9 * kHour - 1, 9 * kHour}),
            "-+ +");
}

TEST(Check, TimesAsText) {
  const auto judge = [](const char* logical, const char* options, const Texts& values) {
    return Judge(Options(options, logical), "string", values);
  };
  EXPECT_EQ(judge("date", "format: d.M.yyyy, minimum: 2020-02-01",
                  {"1.2.2020", "31.01.2020", "30.2.2020", "1.2.20", "1.2.2020 "}),
            "+---- +");
  EXPECT_EQ(judge("date", "format: yyyyMMdd", {"20240229", "2024229", "20241301", "20240100"}),
            "+--- +");
  EXPECT_EQ(judge("date", "format: 'EEE, d MMMM yy'", {"Thu, 1 February 24", "Fri, 1 February 24"}),
            "+- +");
  EXPECT_EQ(
      judge("date", "format: yyyy-DDD, maximum: 2024-12-30", {"2024-365", "2024-366", "2023-366"}),
      "+-- +");
  EXPECT_EQ(judge("timestamp", R"(format: "yyyy-MM-dd'T'HH:mm[.SSS]XXX", maximum: 2020-01-01)",
                  {"2020-01-01T02:00+02:00", "2020-01-01T00:00.001Z", "2019-01-01T00:00"}),
            "+-- +");
  EXPECT_EQ(judge("time", "format: 'h:mm a', minimum: '09:00'",
                  {"9:00 AM", "12:00 PM", "12:00 AM", "13:00 PM"}),
            "++-- +");
  EXPECT_EQ(judge("time", "timezone: false", {"23:59:59.999999999", "10:00Z", "10:60"}), "+-- +");
}

TEST(Check, ValuesThatCannotBeProtected) {
  const auto judge = [](const char* protect, const Texts& values) {
    return Judge(testing::Custom("protect", protect), "string", values);
  };
  EXPECT_EQ(
      judge("{method: ff1, key: k}", {"(12) 34-56", "12345", "123456a", "123456\t", "123456é", ""}),
      "+----- +");
  EXPECT_EQ(judge("{method: ff1, key: k, keepLast: 4}", {"123-45-6789", "1234567890"}), "-+ +");
  EXPECT_EQ(judge("{method: mask}", {"", "é", "\xc3"}), "++- +");
}

}  // namespace
}  // namespace weir
