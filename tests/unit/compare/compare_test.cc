#include "compare/compare.h"

#include <gmock/gmock.h>

#include "base/text.h"
#include "compare/report.h"
#include "support/schemas.h"

namespace weir::testing {
namespace {

Comparison Between(const std::string& before, const std::string& after) {
  return Must(Compare(SchemaOf(before), SchemaOf(after)));
}

// "a TYPE_CHANGED backward:type_narrowed", for each field that changed.
std::string Changes(const Comparison& comparison) {
  std::vector<std::string> changes;
  for (const FieldDiff& field : comparison.fields) {
    if (field.change == Change::kNone) continue;
    changes.push_back(Format("{} {}", field.path, ChangeName(field.change)));
    for (const Break& found : field.breaks) {
      changes.back() +=
          (found.direction == Direction::kBackward ? " backward:" : " forward:") + found.rule;
    }
  }
  return Join(changes, "; ");
}

void ExpectChanges(const std::vector<std::array<std::string, 3>>& cases) {
  for (const auto& [before, after, expected] : cases) {
    EXPECT_EQ(Changes(Between(before, after)), expected) << before << "\n" << after;
  }
}

std::string Decimal(int precision, int scale) {
  return Logical("bytes", "decimal", Format(",'precision':{},'scale':{}", precision, scale));
}

TEST(Compare, ANewSymbolNeedsADefaultInTheOldEnum) {
  const std::string head = "{'type':'enum','name':'E','symbols':['ON','OFF'";
  const Comparison plain = Between(head + "]}", head + ",'IDLE']}");
  EXPECT_EQ(plain.verdict.Name(), "BACKWARD_COMPATIBLE");
  EXPECT_EQ(plain.fields[0].detail, "+IDLE");
  EXPECT_EQ(Between(head + "],'default':'ON'}", head + ",'IDLE']}").verdict.Name(),
            "FULLY_COMPATIBLE");
}

TEST(Compare, AnAbsentDefaultIsNotNull) {
  for (const std::string type : {"['null','int']", "'null'"}) {
    const std::string fields = "{'name':'a','type':'int'},{'name':'b','type':" + type;
    EXPECT_EQ(Between(AvroOf("'int'"), Record(fields + ",'default':null}")).verdict.Name(),
              "FULLY_COMPATIBLE");
    EXPECT_EQ(Between(AvroOf("'int'"), Record(fields + "}")).verdict.Name(), "FORWARD_COMPATIBLE");
  }
}

TEST(Compare, WhatIsReadableMayStillChangeItsMeaning) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {Logical("long", "timestamp-micros"), Logical("long", "time-micros")},
      {Logical("long", "timestamp-millis"), Logical("long", "timestamp-micros")},
      {Logical("long", "timestamp-micros"), Logical("long", "local-timestamp-micros")},
      {Logical("int", "date"), "'int'"},
      {Decimal(9, 2), Decimal(10, 3)}};
  for (const auto& [before, after] : cases) {
    const Comparison comparison = Between(AvroOf(before), AvroOf(after));
    EXPECT_EQ(Changes(comparison),
              "a TYPE_CHANGED backward:meaning_changed forward:meaning_changed");
    EXPECT_EQ(comparison.wire_verdict->Name(), "FULLY_COMPATIBLE");
  }
}

TEST(Compare, BlamesTheFieldThatChanged) {
  const auto inner = [](const std::string& type) {
    return Record("{'name':'x','type':'" + type + "'}", "S");
  };
  const auto list = [](const std::string& items) {
    return "{'type':'array','items':" + items + "}";
  };
  ExpectChanges({
      {AvroOf(list(inner("long"))), AvroOf(list(inner("int"))),
       "a[].x TYPE_CHANGED backward:type_narrowed"},
      {AvroOf("['int'," + inner("int") + "]"), AvroOf("[" + inner("long") + ",'int']"),
       "a.S.x TYPE_CHANGED forward:type_narrowed"},
      {AvroOf("['int','string']"), AvroOf("['int','boolean']"),
       "a TYPE_CHANGED backward:missing_branch forward:missing_branch"},
      {AvroOf("['null','int']"), AvroOf("'int'"),
       "a NULLABILITY_CHANGED backward:null_not_allowed"},
      {AvroOf("'int'"), AvroOf("'int'", ",'default':1"), "a DEFAULT_CHANGED"},
      {AvroOf("'int'"), Record("{'name':'b','type':'int','aliases':['a']}"),
       "b RENAMED forward:missing_default"},
      {Record("", "R"), Record("", "S"),
       " TYPE_CHANGED backward:name_mismatch forward:name_mismatch"},
      {AvroOf(Decimal(9, 0)),
       AvroOf(Logical("fixed", "decimal", ",'name':'F','size':4,'precision':9")),
       "a TYPE_CHANGED backward:encoding_changed forward:encoding_changed"},
      {AvroOf("['null','R']"), AvroOf("['null','R']"), ""},
  });
}

TEST(Compare, WorksAcrossFormats) {
  EXPECT_FALSE(Between(SparkOf("'long'"), AvroOf("'long'")).wire_verdict);
  ExpectChanges({
      {SparkOf("'timestamp'"), AvroOf(Logical("long", "timestamp-micros")), ""},
      {SparkOf("'timestamp'"), AvroOf(Logical("long", "timestamp-millis")),
       "a TYPE_CHANGED backward:type_narrowed"},
      {SparkOf("'timestamp'"), IcebergOf("'timestamp'"),
       "a TYPE_CHANGED backward:meaning_changed forward:meaning_changed"},
      {SparkOf("'decimal(9,2)'"), AvroOf(Decimal(10, 3)), "a TYPE_CHANGED forward:type_narrowed"},
      {SparkOf("'varchar(5)'"), AvroOf("'string'"), "a TYPE_CHANGED forward:type_narrowed"},
      {SparkOf("'string'"), AvroOf("{'type':'enum','name':'E','symbols':['A']}"),
       "a TYPE_CHANGED backward:type_narrowed"},
      {SparkOf("{'type':'map','keyType':'long','valueType':'long','valueContainsNull':false}"),
       AvroOf("{'type':'map','values':'long'}"),
       "a{key} TYPE_CHANGED backward:type_mismatch forward:type_mismatch"},
      {Record(""), Struct("{'name':'a','type':'long','nullable':true}"), "a ADDED"},
  });
}

TEST(Compare, TablesKnowAColumnByItsId) {
  ExpectChanges({
      {IcebergOf("'int'"), Struct("{'id':1,'name':'b','required':true,'type':'int'}"), "b RENAMED"},
      {IcebergOf("'int'"), Struct("{'id':2,'name':'a','required':false,'type':'int'}"),
       "a ADDED; a REMOVED forward:missing_default"},
      {SparkOf("'long'"), Struct("{'name':'A','nullable':false,'type':'long'}"), "A RENAMED"},
  });
}

TEST(Compare, JudgesWhatItHasNoRoomToList) {
  const Comparison comparison = Between(Doubling(60, "int"), Doubling(60, "long"));
  EXPECT_EQ(comparison.verdict.Name(), "BACKWARD_COMPATIBLE");
  EXPECT_EQ(comparison.fields.back().breaks.size(), 1);
  EXPECT_EQ(comparison.warnings.size(), 1);
}

}  // namespace
}  // namespace weir::testing
