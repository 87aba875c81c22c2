#include "contract/plan.h"

#include <gmock/gmock.h>

#include "base/text.h"
#include "formats/odcs/writer.h"
#include "formats/spark/reader.h"
#include "guard/guard.h"
#include "support/contracts.h"
#include "support/corpus.h"
#include "support/results.h"

namespace weir {
namespace {

using testing::BindText;
using testing::ContractText;
using testing::Custom;
using ::testing::ElementsAre;
using testing::ErrorOf;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using testing::Must;

std::vector<std::string> Mismatches(const Plan& plan) {
  std::vector<std::string> lines;
  lines.reserve(plan.mismatches.size());
  for (const Finding& found : plan.mismatches) lines.push_back(found.rule + " " + found.path);
  return lines;
}

std::vector<std::string> Rules(const Plan& plan) {
  std::vector<std::string> lines;
  lines.reserve(plan.rules.size());
  for (const PlannedRule& rule : plan.rules) {
    lines.push_back(
        Format("{}({}) {}", rule.name, rule.column, kActionNames[std::to_underlying(rule.action)]));
  }
  return lines;
}

TEST(Plan, ListsEveryMismatchAtOnce) {
  const Plan plan = Must(BindText(
      ContractText(R"(
      {name: id, primaryKey: true}, {name: later, logicalTypeOptions: {minLength: 1}},
      {name: counted, quality: [{metric: nullValues, mustBeLessThan: 5}]},
      {name: Age, physicalName: years, logicalType: integer},
      {name: home, properties: [{name: zip, required: true}, {name: later}]},
      {name: tags, items: {properties: [{name: code, logicalType: date}]}},
      {name: open, logicalType: object})"),
      "YEARS: string, home: {city: string}, tags: [{code: long}], open: {x: long}, a.b: long"));
  EXPECT_THAT(Mismatches(plan),
              ElementsAre("missing_column id", "missing_column counted", "retyped_column YEARS",
                          "missing_column home.zip", "extra_column home.city",
                          "retyped_column tags[].code", "extra_column `a.b`"));
  EXPECT_EQ(plan.mismatches[2].detail, "the column is string, but the contract says integer");
  EXPECT_THAT(plan.absent, ElementsAre("later"));
  EXPECT_THAT(plan.rules, IsEmpty());
}

TEST(Plan, KnowsWhichTypesFit) {
  const auto typed = [](const char* type, const char* options) {
    return Format("logicalType: {}, logicalTypeOptions: {{{}}}", type, options);
  };
  // A property's keys, a type that fits, and one that does not.
  const std::array<std::string, 3> cases[] = {
      {"logicalType: string", "string", "binary"},
      {typed("string", "format: byte"), "binary", "long"},
      {"logicalType: integer", "long", "double"},
      {"logicalType: integer", "'decimal(20,0)'", "'decimal(20,1)'"},
      {typed("integer", "format: i32"), "integer", "long"},
      {typed("integer", "format: u8"), "short", "float"},
      {typed("number", "format: f32"), "float", "double"},
      {"logicalType: number", "byte", "string"},
      {"logicalType: number, " + Custom("scale", "2"), "'decimal(9,2)'", "'decimal(9,3)'"},
      {"logicalType: number, " + Custom("precision", "9"), "'decimal(9,2)'", "'decimal(10,2)'"},
      {"logicalType: boolean", "boolean", "byte"},
      {"logicalType: date", "date", "timestamp"},
      {"logicalType: date, physicalType: timestamp", "timestamp", "string"},
      {typed("date", "format: yyyyMMdd"), "string", "integer"},
      {"logicalType: timestamp", "timestamp_ntz", "date"},
      {typed("timestamp", "timezone: false"), "timestamp_ntz", "timestamp"},
      {"logicalType: time", "string", "timestamp"},
      {"logicalType: object", "variant", "[long]"},
      {"logicalType: map", "{map: [string, long]}", "{b: long}"},
      {"logicalType: vector", "[float]", "float"},
      {"properties: [{name: b}]", "{b: long}", "variant"},
      {"physicalType: BIGINT", "long", "integer"},
      {"physicalType: 'varchar(9)'", "string", "binary"},
      {"physicalType: 'NUMERIC(9)'", "'decimal(9,0)'", "'decimal(9,2)'"},
      {"physicalType: 'map<varchar(3), long>'", "{map: [string, long]}", "{map: [string, date]}"},
      {"physicalType: 'struct<`b` INT NOT NULL>'", "{b: integer}", "{b: integer, c: date}"},
      {"physicalType: int4, " + Custom("protect", "{method: mask}"), "string", "long"},
      {Custom("protect", "{method: hmac, key: k}"), "varchar(64)", "varchar(63)"},
  };
  for (const auto& [keys, fitting, other] : cases) {
    const std::string contract = ContractText("{name: a, " + keys + "}");
    EXPECT_THAT(Mismatches(Must(BindText(contract, "a: " + fitting))), IsEmpty()) << keys;
    EXPECT_THAT(Mismatches(Must(BindText(contract, "a: " + other))),
                ElementsAre("retyped_column a"))
        << keys;
  }
}

TEST(Plan, TheNearestActionWins) {
  const Plan plan = Must(BindText(
      ContractText(Format(R"({{name: a, required: true, quality: [
                      {{id: soft, metric: nullValues, mustBe: 0, severity: Warning}},
                      {{name: hard, metric: nullValues, mustBe: 0, severity: info, {}}},
                      {{metric: nullValues, mustBeLessThan: 9}}, {{type: text}}]}},
                    {{name: b, {}, properties: [{{name: c, unique: true, {}}}]}})",
                          Custom("onFail", "reject"), Custom("onFail", "warn"),
                          Custom("protect", "{method: ff1, key: k}")),
                   "quality: [{metric: rowCount, mustBe: 0}]", Custom("onFail", "quarantine")),
      "a: long, b: {c: string}"));
  EXPECT_THAT(Rules(plan), ElementsAre("required(a) quarantine", "soft(a) warn", "hard(a) reject",
                                       "nullValues(a) reject", "unique(b.c) warn",
                                       "protect(b.c) quarantine", "rowCount() reject"));
  EXPECT_TRUE(plan.NeedsSealKey());
}

TEST(Plan, AnUnprotectableValueIsNeverOnlyAWarning) {
  const Plan plan =
      Must(BindText(ContractText("{name: a, " + Custom("protect", "{method: ff1, key: k}") + "}",
                                 "", Custom("onFail", "warn")),
                    "a: string"));
  EXPECT_THAT(Rules(plan), ElementsAre("protect(a) reject"));
  EXPECT_FALSE(plan.NeedsSealKey());
}

TEST(Plan, OrdersThePrimaryKeyAndResolvesReferences) {
  const Plan plan = Must(BindText(ContractText(R"(
      {name: a, id: a_id, physicalName: A1, primaryKey: true, primaryKeyPosition: 2},
      {name: b, primaryKey: true, primaryKeyPosition: 1, relationships: [{to: db.parents.id}]},
      {name: later})",
                                               R"(id: t_id,
      quality: [{metric: duplicateValues, mustBe: 0, arguments: {properties: [a, later]}}],
      relationships: [{from: [t.b, a], to: [schema/t_id/properties/a_id, t.b]}])"),
                                  "a1: long, b: long"));
  EXPECT_THAT(Rules(plan),
              ElementsAre("required(a1) reject", "required(b) reject", "foreignKey(b) reject",
                          "primaryKey(b, a1) reject", "foreignKey(b, a1) reject"));
  EXPECT_EQ(plan.rules[2].parent, "db.parents");
  EXPECT_EQ(plan.rules[4].parent, "t");
  EXPECT_THAT(plan.rules[4].parent_columns, ElementsAre("A1", "b"));
}

TEST(Plan, FillsPlaceholders) {
  const Plan plan = Must(BindText(ContractText(R"({name: s, properties: [{name: 'a`b', quality: [
      {type: sql, query: 'select max(${property}) from ${object}, {object}', mustBe: 1},
      {type: custom, engine: weir, implementation: '{property} > 0'}]}]})"),
                                  "s: {'a`b': long}"));
  EXPECT_EQ(plan.rules[0].sql, "select max(`s`.`a``b`) from {object}, {object}");
  EXPECT_EQ(plan.rules[1].sql, "`s`.`a``b` > 0");
}

TEST(Plan, ARuleThatCannotBeRunIsAnError) {
  const std::array<std::string, 3> cases[] = {
      {"quality: [{type: custom, engine: soda, severity: info}]", "long", "the engine 'soda'"},
      {"quality: [{rule: freshness}]", "long", "no such metric"},
      {"items: {quality: [{query: '{property}', mustBe: 0}]}", "[long]", "cannot reach into"},
      {"unique: true", "variant", "cannot be compared"},
      {"relationships: [{to: t.}]", "long", "'t.' is not a property of t"},
      {"relationships: [{to: t.nope}]", "long", "'t.nope' is not a property of t"},
      {"relationships: [{to: 'o.yaml#/schema/x/properties/y'}]", "long", "another file"},
      {"relationships: [{to: p.id}], " + Custom("protect", "{method: mask}"), "string", "mask is"},
      {"logicalTypeOptions: {pattern: '('}", "string", "missing closing parenthesis"},
      {"logicalTypeOptions: {pattern: x}", "long", "it needs text, and the column is int64"},
      {"logicalTypeOptions: {format: emial}", "string", "did you mean 'email'?"},
      {"logicalTypeOptions: {minimum: 1}", "string", "it needs a number or a time"},
      {"logicalTypeOptions: {minimum: 2021-02-30}", "date", "'2021-02-30' is not a date"},
      {"logicalTypeOptions: {maxProperties: 1}", "variant", "a struct or a map"},
      {"logicalTypeOptions: {uniqueItems: true}", "string", "it needs a list"},
      {"logicalType: date, logicalTypeOptions: {format: YYYY-MM}", "string", "has 'YYYY'"},
      {"logicalType: time, logicalTypeOptions: {defaultTimezone: Mars}", "string", "zone 'Mars'"},
      {"enum: [1, x]", "long", "'x' is not a number"},
  };
  for (const auto& [keys, type, why] : cases) {
    const std::string error = ErrorOf(
        BindText(ContractText("{name: a, " + keys + "}"), "a: " + type).and_then(Guard::Make));
    EXPECT_THAT(error, ::testing::AllOf(HasSubstr("line 2: the rule"), HasSubstr(why))) << keys;
  }
}

TEST(Plan, AContractMadeFromATableFitsIt) {
  const Schema table = Must(spark::ReadStructType(testing::TableJson(
      "a: byte, b: long, c: float, d: 'decimal(38,9)', e: varchar(5), f: binary, g: date, "
      "h: timestamp, i: timestamp_ntz, j: variant, k: boolean, l: interval day to second, "
      "m: {map: [{x y: 'decimal(3,0)'}, [timestamp_ntz]]}, n: [{p: [double]}]")));
  Schema named = table;
  named.name = "t";
  const Contract contract = Must(ReadContract(Must(odcs::Write(named, {})).text));
  const Plan plan = Must(Bind(contract, "", table));
  EXPECT_THAT(Mismatches(plan), IsEmpty());
  EXPECT_TRUE(Guard::Make(plan));
}

TEST(Plan, CompilesTheStandardsExampleOfEveryType) {
  WEIR_REQUIRE_CORPUS();
  const Plan plan = Must(BindText(
      testing::Slurp(testing::Corpus() / "odcs/bitol/examples/data-types/all-data-types.odcs.yaml"),
      "account_id: string, txn_ref_date: date, txn_timestamp: timestamp_ntz, "
      "txn_timestamp_tz: timestamp, txn_time: string, amount: double, age: integer, "
      "is_open: boolean, latest_txns: [long], "
      "customer_details: {num_children: long, date_of_birth: date, more: long}"));
  EXPECT_THAT(Mismatches(plan), IsEmpty());
  EXPECT_EQ(plan.rules.size(), 21);
  EXPECT_EQ(ErrorOf(Guard::Make(plan)), "(no error)");
}

}  // namespace
}  // namespace weir
