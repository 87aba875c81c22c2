#include "support/contracts.h"

#include <gmock/gmock.h>

#include <random>

#include "base/pattern.h"
#include "base/text.h"
#include "formats/spark/reader.h"
#include "policy/contracts/judge.h"
#include "policy/contracts/pattern_counts.h"
#include "support/corpus.h"
#include "support/results.h"

namespace weir::policy {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using weir::testing::ContractText;
using weir::testing::Custom;
using weir::testing::Must;
using weir::testing::TableJson;

ContractFile File(std::string_view properties, std::string_view object = "",
                  std::string_view top = "") {
  return Must(ReadContractFile(ContractText(properties, object, top)));
}

// "rule field; rule field"
std::string Brief(const std::vector<Objection>& objections) {
  std::vector<std::string> parts;
  for (const Objection& each : objections) {
    EXPECT_TRUE(std::ranges::contains(ContractRules(), each.rule, &RuleSummary::id));
    parts.emplace_back(Trim(each.rule + " " + each.field));
  }
  return Join(parts, "; ");
}

std::string A(std::string_view keys) { return Format("{{name: a, {}}}", keys); }
std::string Options(std::string_view options) {
  return Format("logicalTypeOptions: {{{}}}", options);
}
std::string Quality(std::string_view rule) { return Format("quality: [{{{}}}]", rule); }
std::string Protect(std::string_view how) {
  return Custom("protect", Format("{{method: {}}}", how));
}

TEST(ContractGate, JudgesFf1sDomain) {
  constexpr const char* kNone = "ff1_domain_too_small a";
  constexpr const char* kSome = "ff1_values_refused a";
  const std::string ssn = Options(R"(pattern: '^\d{3}-\d{2}-\d{4}$')");
  const std::vector<std::array<std::string, 3>> cases = {
      {ssn, "", ""},
      {ssn, "keepLast: 3", ""},
      {ssn, "keepLast: 4", kNone},
      {Options(R"(pattern: '^\d{5}$')"), "", kNone},
      {Options(R"(pattern: '^\d{5}$')"), "alphabet: alphanumeric", ""},
      {Options(R"(pattern: '\d{5}')"), "", ""},
      {Options(R"(pattern: '^\d{3}|\d{3}$')"), "", ""},
      {Options(R"(pattern: '^\d{3}$|^\d{4}$')"), "", kNone},
      {Options(R"(pattern: '^\d{5}(-\d{4})?$')"), "", kSome},
      {Options(R"(pattern: '^[A-Z]{2}\d{8}$')"), "", kNone},
      {Options(R"(pattern: '^[A-Z0-9]{10}$')"), "", kSome},
      {Options(R"(pattern: '^\d+$', minLength: 6)"), "", ""},
      {Options(R"(pattern: '^\d+-\d+$', maxLength: 6)"), "", kNone},
      {Options(R"(pattern: '^(?=.{9})\d+$')"), "", ""},
      {Options(R"(pattern: '^(\d{3})\1$')"), "", ""},
      {Options("maxLength: 5"), "", kNone},
      {Options("maxLength: 6"), "", ""},
      {Options("minLength: 4"), "", kSome},
      {Options("format: email"), "", kSome},
      {"physicalType: char(5)", "", kNone},
      {"enum: ['12', '34']", "", kNone},
      {"enum: ['12', '345678']", "", kSome},
      {"logicalType: integer", "", "token_does_not_fit a"},
  };
  for (const auto& [keys, options, expected] : cases) {
    EXPECT_EQ(Brief(JudgeContract(File(A(keys + ", " + Protect("ff1, key: k, " + options))))),
              expected)
        << keys << options;
  }
  const Objection objection =
      JudgeContract(File(A(ssn + "," + Protect("ff1, key: k, keepLast: 4")))).at(0);
  EXPECT_EQ(objection.line, 2);
  EXPECT_EQ(objection.severity, Severity::kError);
  EXPECT_THAT(objection.message, HasSubstr("needs 10 characters"));
}

std::string RandomPattern(std::mt19937& random, int depth) {
  constexpr std::array kAtoms = {"1", "-",   "x", "\\d", "[1-]", "[^x]",
                                 ".", "\\w", "^", "$",   "(?!1)"};
  constexpr std::array kTimes = {"", "", "?", "*", "+", "{2}", "{0,2}", "{1,}?"};
  if (depth == 0) return kAtoms[random() % kAtoms.size()];
  const std::string first = RandomPattern(random, depth - 1);
  const std::string second = RandomPattern(random, static_cast<int>(random() % depth));
  const char* between = random() % 3 == 0 ? "|" : "";
  return Format("({}{}{}){}", first, between, second, kTimes[random() % kTimes.size()]);
}

TEST(ContractGate, CountsOfAPatternHoldForEveryValueThatMatches) {
  std::vector<std::string> values = {""};
  for (size_t i = 0; values[i].size() < 5; ++i) {
    for (const char c : {'1', '-', 'x'}) values.push_back(values[i] + c);
  }
  const auto within = [](int64_t n, Counts counts) {
    return n >= counts.least && n <= counts.most;
  };
  std::mt19937 random(8);  // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  int matches = 0;
  for (int round = 0; round < 600; ++round) {
    const std::string inner = RandomPattern(random, 1 + round % 3);
    const std::string source = round % 4 == 0 ? inner : "^" + inner + "$";
    Pattern pattern = Must(Pattern::Compile(source));
    const PatternCounts counts = CountPattern(source, "0123456789").value();
    for (const std::string& value : values) {
      if (!pattern.Search(value)) continue;
      ++matches;
      ASSERT_TRUE(within(std::ssize(value), counts.characters)) << source << " " << value;
      if (value.contains('x')) continue;
      ASSERT_TRUE(counts.is_readable && within(std::ranges::count(value, '1'), counts.numerals) &&
                  within(std::ranges::count(value, '-'), counts.punctuation))
          << source << " " << value;
    }
  }
  EXPECT_GT(matches, 10'000);
}

TEST(ContractGate, JudgesTokensAgainstTheDeclaredWidth) {
  const auto judge = [](const char* method, int width, std::string_view options = "") {
    return Brief(JudgeContract(File(
        A(Format("physicalType: VARCHAR({}), {}, {}", width, Options(options), Protect(method))))));
  };
  EXPECT_EQ(judge("hmac, key: k", 63), "token_does_not_fit a");
  EXPECT_EQ(judge("hmac, key: k", 64), "");
  EXPECT_EQ(judge("mask", 1), "");
  EXPECT_EQ(judge("siv, key: k", 21), "token_does_not_fit a");
  EXPECT_EQ(judge("siv, key: k", 100), "token_may_not_fit a");
  EXPECT_EQ(judge("siv, key: k", 35, R"(pattern: '^\d{11}$')"), "token_does_not_fit a");
  EXPECT_EQ(judge("siv, key: k", 36, R"(pattern: '^\d{11}$')"), "");
  EXPECT_EQ(judge("siv, key: k", 36, "maxLength: 11"), "token_may_not_fit a");
  EXPECT_EQ(judge("siv, key: k", 80, "maxLength: 11"), "");
}

TEST(ContractGate, JudgesTheFitOfATable) {
  const auto judge = [](const std::string& properties, const char* columns) {
    return JudgeContractFit(File(properties), "", Must(spark::ReadStructType(TableJson(columns))));
  };
  EXPECT_EQ(Brief(judge("{name: a, logicalType: integer}, {name: later}", "A: long")), "");
  EXPECT_EQ(Brief(judge("{name: a, logicalType: integer}, {name: b, required: true}",
                        "a: string, c: long")),
            "contract_table_mismatch a; contract_table_mismatch b; contract_table_mismatch c");
  EXPECT_EQ(Brief(judge(A("items: {" + Protect("hmac, key: k") + "}"), "a: ['varchar(20)']")),
            "token_does_not_fit a[]");
  EXPECT_EQ(Brief(judge(A(Protect("ff1, key: k")), "A: 'varchar(5)'")), "ff1_domain_too_small a");
  EXPECT_EQ(Brief(judge(A(Protect("ff1, key: k")), "a: long")), "contract_table_mismatch a");
  EXPECT_EQ(Brief(judge(A(Options("pattern: x")), "a: long")), "contract_rule_cannot_run a");
  EXPECT_EQ(Brief(judge(A("unique: true"), "a: {map: [string, long]}")),
            "contract_rule_cannot_run");
  for (const std::string& broken : {Options("pattern: '('"), Quality("engine: soda")}) {
    EXPECT_EQ(Brief(JudgeContract(File(A(broken)))), "contract_rule_cannot_run a");
    EXPECT_EQ(JudgeContract(File(A(broken))), judge(A(broken), "a: string"));
  }
}

std::string Change(const ContractFile& before, const ContractFile& after) {
  EXPECT_EQ(Brief(JudgeContractChange(after, &after)), "");
  return Brief(JudgeContractChange(before, &after));
}

TEST(ContractGate, TellsATighterRuleFromALooserOne) {
  const std::string date = "logicalType: date, ";
  const auto nulls = [](const char* limit) {
    return Quality(Format("metric: nullValues, {}", limit));
  };
  const std::vector<std::array<std::string, 2>> loose_then_tight = {
      {Options("maxLength: 20"), Options("maxLength: 9")},
      {Options("minimum: -1.5"), Options("minimum: -1")},
      {Options("minimum: 0"), Options("exclusiveMinimum: 0")},
      {Options("multipleOf: 0.05"), Options("multipleOf: 0.1")},
      {date + Options("format: dd/MM/yyyy, minimum: 31/01/2020"),
       date + Options("format: dd/MM/yyyy, minimum: 01/02/2020")},
      {"enum: [a, b]", "enum: [b]"},
      {nulls("mustBeLessThan: 10"), nulls("mustBeLessOrEqualTo: 8")},
      {nulls("mustBeLessOrEqualTo: 5, unit: percent"), nulls("mustBeLessThan: 5, unit: percent")},
      {nulls("mustBeLessThan: 10"), "required: true"},
      {Quality("metric: duplicateValues, mustBeLessThan: 3"), "unique: true"},
      {Quality("query: q, mustBeBetween: [-2, 2]"), Quality("query: q, mustBeBetween: [-1.5, 2]")},
  };
  for (const auto& [loose, tight] : loose_then_tight) {
    EXPECT_EQ(Change(File(A(loose)), File(A(tight))), "contract_rule_tightened a") << tight;
    EXPECT_EQ(Change(File(A(tight)), File(A(loose))), "") << tight;
  }
  EXPECT_EQ(Change(File(A(nulls("mustBeLessThan: 5"))), File(A(nulls("mustBeLessOrEqualTo: 4")))),
            "");
  EXPECT_EQ(Change(File(A(Options("pattern: a"))), File(A(Options("pattern: b")))),
            "contract_rule_tightened a");
}

TEST(ContractGate, JudgesNewRulesKeysAndTypes) {
  const ContractFile plain = File(A(""));
  EXPECT_EQ(Change(plain, File(A("required: true"))), "contract_rule_added a");
  EXPECT_EQ(Change(File(A("required: true")), plain), "");
  EXPECT_EQ(Change(plain, File("{name: A}, {name: b, enum: [x]}")), "");
  EXPECT_EQ(Change(plain, File("{name: a}, {name: b, required: true}")), "contract_rule_added b");
  EXPECT_EQ(Change(plain, File(A("properties: [{name: b, enum: [x]}]"))),
            "contract_rule_added a.b");
  EXPECT_EQ(Change(plain, File(A(""), Quality("metric: rowCount, mustBeGreaterThan: 0"))),
            "contract_rule_added");
  EXPECT_EQ(Change(File(A("logicalType: string")), File(A("logicalType: integer"))),
            "contract_type_changed a");
  const ContractFile one = File("{name: a, primaryKey: true}, {name: b, required: true}");
  const ContractFile two = File("{name: a, primaryKey: true}, {name: b, primaryKey: true}");
  EXPECT_EQ(Change(one, two), "");
  EXPECT_EQ(Change(two, one), "contract_rule_tightened");
}

TEST(ContractGate, ReportsAnActionOnceWhereItChanged) {
  const std::string rules = "required: true, unique: true, ";
  const ContractFile before = File(A(rules));
  EXPECT_EQ(Change(before, File(A(rules), "", Custom("onFail", "warn"))),
            "contract_on_fail_changed");
  EXPECT_EQ(Change(before, File(A(rules + Custom("onFail", "warn")))),
            "contract_on_fail_changed a");
  EXPECT_EQ(Change(File(A(Quality("metric: nullValues, mustBe: 0, severity: warning"))),
                   File(A(Quality("metric: nullValues, mustBe: 0")))),
            "contract_on_fail_changed a");
  EXPECT_EQ(Change(before, File(A(rules), Custom("maxFailedPercent", "5"))),
            "contract_max_failed_changed");
}

TEST(ContractGate, JudgesProtections) {
  const ContractFile before = File(A("id: x, " + Protect("ff1, key: pii")));
  EXPECT_EQ(Change(before, File(A(Protect("ff1, key: PII, alphabet: '0123456789', keepLast: 0")))),
            "");
  EXPECT_EQ(Change(before, File("{name: renamed, id: x, " + Protect("ff1, key: pii") + "}")), "");
  for (const char* how : {"siv, key: pii", "ff1, key: other", "ff1, key: pii, tweak: t"}) {
    EXPECT_EQ(Change(before, File(A(Protect(how)))), "protection_changed a") << how;
  }
  EXPECT_EQ(Change(before, File(A(""))), "protection_removed a");
  const std::string moved = "{name: b, id: x, " + Protect("mask") + "}";
  EXPECT_EQ(Change(File(A("properties: [" + moved + "]")), File("{name: a}, " + moved)),
            "protection_removed a.b");
  EXPECT_EQ(Change(before, File("")), "protection_removed a");
  EXPECT_EQ(Change(File(A("")), before), "protection_added a");
  EXPECT_EQ(Brief(JudgeContractChange(before, nullptr)), "contract_removed; protection_removed a");
}

TEST(ContractGate, PublicContractsAreNoChangeFromThemselves) {
  WEIR_REQUIRE_CORPUS();
  int judged = 0;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(weir::testing::Corpus() / "odcs")) {
    if (entry.path().extension() != ".yaml") continue;
    const Result<ContractFile> file = ReadContractFile(weir::testing::Slurp(entry.path()));
    if (!file) continue;
    ++judged;
    EXPECT_EQ(Brief(JudgeContractChange(*file, &*file)), "") << entry.path();
  }
  EXPECT_GE(judged, 10);
}

ContractFile Objects(std::string_view id, std::string_view objects) {
  return Must(ReadContractFile(
      Format("{{apiVersion: v3.2.0, kind: DataContract, id: {}, version: 1, schema: [{}]}}", id,
             objects)));
}

TEST(ContractGate, FollowsObjects) {
  const ContractFile one = Objects("c", "{name: t}");
  const ContractFile two = Objects("c", "{name: u}, {name: t}");
  EXPECT_EQ(Change(one, two), "contract_object_added");
  EXPECT_EQ(Change(two, one), "contract_removed");
  EXPECT_EQ(Change(one, Objects("d", "{name: t}")), "contract_removed");

  EXPECT_EQ(Objects("c.s.t", "{name: T}").objects[0].table, "c.s.t");
  EXPECT_EQ(Objects("c.s.t", "{name: t}, {name: u}").objects[1].table, "c.s.u");
  EXPECT_EQ(Objects("c.s.t", "{name: t, physicalName: d.e}").objects[0].table, "d.e");
  EXPECT_EQ(one.objects[0].table, "t");

  const std::string mask = Protect("mask");
  EXPECT_THAT(ProtectedPaths(File(Format("{{name: n, physicalName: a.b, {0}}}, {{name: l, items: "
                                         "{{properties: [{{name: m, map: {{value: {{{0}}}}}}}]}}}}",
                                         mask)),
                             "t"),
              ElementsAre("`a.b`", "l[].m{}"));
}

}  // namespace
}  // namespace weir::policy
