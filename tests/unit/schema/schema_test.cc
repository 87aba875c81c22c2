#include <gmock/gmock.h>

#include <random>

#include "base/limits.h"
#include "schema/spelling.h"
#include "schema/values.h"
#include "schema/walk.h"
#include "support/schemas.h"

namespace weir::testing {
namespace {

TEST(Spelling, QuotesNamesThatWouldReadAsPaths) {
  EXPECT_EQ(FieldPath("a", "b c"), "a.b c");
  EXPECT_EQ(FieldPath("", "a.b"), "`a.b`");
  EXPECT_EQ(ElementPath(FieldPath("x", "m{`")), "x.`m{```[]");
}

TEST(Values, SpellsTimesBeforeTheEpoch) {
  EXPECT_EQ(TemporalText({DateType{}}, -1), "1969-12-31");
  EXPECT_EQ(TemporalText({TimestampType{}}, -1), "1969-12-31T23:59:59.999999+00:00");
  EXPECT_EQ(TemporalText({TimestampType{TimeUnit::kMillis}}, INT64_MIN), std::nullopt);
  EXPECT_EQ(TemporalCount({DateType{}}, "2023-02-29"), std::nullopt);
}

TEST(Values, SurviveTheirSpelling) {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): runs must repeat.
  const Type nanos{TimestampType{TimeUnit::kNanos}};
  for (int i = 0; i < 2000; ++i) {
    const int64_t count = static_cast<int64_t>(random()) >> (i % 64);
    EXPECT_EQ(TemporalCount(nanos, *TemporalText(nanos, count)), count);
    const std::string bytes = *DecimalBytes(std::to_string(count), 0, std::nullopt);
    EXPECT_EQ(DecimalText(bytes, 0), std::to_string(count));
    EXPECT_EQ(DecimalBytes(*DecimalText(bytes, i % 20), i % 20, std::nullopt), bytes);
  }
}

TEST(Flatten, StopsAtRecursionAndNotAtReuse) {
  const Schema schema =
      SchemaOf(Record("{'name':'a','type':" + Record("{'name':'up','type':['null','R']}", "A") +
                      "},{'name':'b','type':'A'}"));
  std::vector<std::string> rows;
  for (const FlatField& row : Flatten(schema).fields)
    rows.push_back(row.path + " " + TypeName(*row.type));
  EXPECT_THAT(rows, ::testing::ElementsAre("a struct", "a.up ref", "b struct", "b.up ref"));
}

TEST(Flatten, OpensNoFurtherLevelBeyondTheLimit) {
  const Schema schema = SchemaOf(Doubling(60, "int"));
  const FlatSchema flat = Flatten(schema);
  EXPECT_NEAR(flat.fields.size(), kMaxFields, 60);
  // Fifteen levels have 65,534 paths, so the limit falls within the next.
  EXPECT_EQ(flat.fields.back().path, "r.r.r.r.r.r.r.r.r.r.r.r.r.r.r");
  EXPECT_EQ(flat.warnings.size(), 1);
}

}  // namespace
}  // namespace weir::testing
