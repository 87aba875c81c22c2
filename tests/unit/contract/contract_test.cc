#include "contract/contract.h"

#include <gmock/gmock.h>

#include "support/contracts.h"
#include "support/corpus.h"
#include "support/results.h"

namespace weir {
namespace {

using testing::ContractText;
using testing::Custom;
using testing::ErrorOf;
using ::testing::HasSubstr;
using testing::Must;

// The error for a property `a` with these further keys.
std::string Refusal(const std::string& keys) {
  return ErrorOf(ReadContract(ContractText("{name: a, " + keys + "}")));
}

std::string Edited(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

TEST(Contract, ReadsEveryExampleOfTheStandard) {
  WEIR_REQUIRE_CORPUS();
  int count = 0;
  for (const auto& file :
       std::filesystem::recursive_directory_iterator(testing::Corpus() / "odcs")) {
    if (!file.path().native().ends_with(".odcs.yaml")) continue;
    EXPECT_EQ(ErrorOf(ReadContract(testing::Slurp(file))), "(no error)") << file;
    ++count;
  }
  EXPECT_GE(count, 18);
}

TEST(Contract, ChecksItsHeader) {
  const std::string text = ContractText("");
  const auto error = [&](auto from, auto to) {
    return ErrorOf(ReadContract(Edited(text, from, to)));
  };
  EXPECT_THAT(error("v3.1.0", "v2.2.2"), HasSubstr("Weir reads v3.0.0 to v3.2.x"));
  EXPECT_THAT(error("DataContract", "Other"), HasSubstr("not an ODCS contract"));
  EXPECT_THAT(error("status: active,", ""), HasSubstr("needs 'status'"));
  EXPECT_EQ(error("schema", "shema"),
            "line 2: unknown key 'shema' in the contract; did you mean 'schema'?");
  EXPECT_TRUE(ReadContract(Edited(Edited(text, "status: active,", ""), "v3.1", "v3.2")));
  EXPECT_THAT(ErrorOf(ReadContract("")), HasSubstr("not an ODCS contract"));
}

TEST(Contract, NamesWhatIsWrongWithAProperty) {
  const std::pair<std::string, std::string> cases[] = {
      {"requierd: true", "line 2: unknown key 'requierd' in a property; did you mean 'required'?"},
      {"required: yes", "required must be true or false"},
      {"protect: {method: mask}", "it goes under customProperties"},
      {"logicalType: strng", "did you mean 'string'?"},
      {"logicalType: string, logicalTypeOptions: {minimum: 1}", "unknown key 'minimum'"},
      {"logicalType: integer, logicalTypeOptions: {format: int}", "format must be one of i8"},
      {"logicalTypeOptions: {maxLength: -1}", "maxLength must be a whole number"},
      {"logicalTypeOptions: {multipleOf: 0}", "must be above 0"},
      {"logicalTypeOptions: {exclusiveMinimum: true}", "needs 'minimum'"},
      {"logicalTypeOptions: {required: [c]}, properties: [{name: b}]", "'c', which is not a"},
      {"properties: [{name: b}, {name: B}]", "'B' is given twice"},
      {"quality: [{metric: nulValues, mustBe: 0}]", "did you mean 'nullValues'?"},
      {"quality: [{metric: nullValues, mustbe: 0}]", "did you mean 'mustBe'?"},
      {"quality: [{metric: nullValues}]", "needs an operator"},
      {"quality: [{metric: nullValues, mustBeBetween: [2, 1]}]", "the smaller number first"},
      {"quality: [{metric: nullValues, mustBe: 1, unit: '%'}]", "unit must be one of"},
      {"quality: [{metric: rowCount, mustBe: 1}]", "rowCount belongs on an object"},
      {"quality: [{metric: invalidValues, mustBe: 0}]", "needs the argument"},
      {"quality: [{metric: missingValues, mustBe: 0, arguments: {values: []}}]", "unknown key"},
      {"quality: [{description: x}]", "for prose, 'type: text'"},
      {"quality: [{type: text, mustBe: 0}]", "unknown key 'mustBe' in a text rule"},
      {"relationships: [{to: [p.x, p.y]}]", "as many properties"},
      {Custom("protct", "{}"), "unknown custom property 'protct'; did you mean 'protect'?"},
      {Custom("onfail", "warn"), "did you mean 'onFail'?"},
      {Custom("tokenize", "{method: ff1}"), "did you mean 'protect'?"},
      {Custom("onFail", "quarantene"), "did you mean 'quarantine'?"},
      {Custom("maxFailedPercent", "5"), "belongs on the contract"},
      {Custom("protect", "null"), "needs a value"},
      {Custom("protect", "ff1"), "protect must be a mapping"},
      {Custom("protect", "{method: ff1, key: k, keeplast: 4}"), "did you mean 'keepLast'?"},
      {Custom("protect", "{method: ff1}"), "ff1 needs 'key'"},
      {Custom("protect", "{method: mask, key: k}"), "mask takes no key"},
      {Custom("protect", "{method: hmac, key: k, tweak: x}"), "hmac takes no tweak"},
      {Custom("protect", "{method: ff1, key: k, tweak: 007}"), "put it in quotes"},
      {Custom("protect", "{method: ff1, key: k, alphabet: digit}"), "did you mean 'digits'?"},
      {Custom("protect", "{method: ff1, key: k, alphabet: x}"), "from 2 to 65536"},
      {Custom("protect", "{method: siv, key: ../k}"), "a key's name is"},
      {Custom("protect", "{method: ff1, key: quarantine}"), "serves no method"},
      {"primaryKey: true, " + Custom("protect", "{method: mask}"), "mask is refused"},
      {"map: {key: {" + Custom("protect", "{method: siv, key: k}") + "}}", "cannot be protected"},
  };
  for (const auto& [keys, error] : cases) EXPECT_THAT(Refusal(keys), HasSubstr(error)) << keys;
}

TEST(Contract, LeavesOtherToolsCustomPropertiesAlone) {
  for (const char* name : {"project", "product", "owner", "email", "scale"}) {
    EXPECT_EQ(Refusal(Custom(name, "x")), "(no error)") << name;
  }
  EXPECT_EQ(Refusal("customProperties: [{property: protected, value: 1, vendor: x}]"),
            "(no error)");
}

TEST(Contract, AKeyServesOneMethod) {
  const auto with = [](const char* second) {
    return ReadContract(ContractText(Format("{{name: a, {}}}, {{name: b, {}}}",
                                            Custom("protect", "{method: ff1, key: my-key}"),
                                            Custom("protect", second))));
  };
  EXPECT_TRUE(with("{method: ff1, key: my-key, tweak: b}"));
  EXPECT_THAT(ErrorOf(with("{method: hmac, key: MY_KEY}")), HasSubstr("a key serves one method"));
}

TEST(Contract, FindsItsObjects) {
  const Contract contract = Must(
      ReadContract(Edited(ContractText(""), "schema: [", "schema: [{name: s, physicalName: p},")));
  EXPECT_EQ(Must(FindObject(contract, "P"))->name, "s");
  EXPECT_THAT(ErrorOf(FindObject(contract, "")), HasSubstr("name one, as in 'c#s'"));
  EXPECT_THAT(ErrorOf(FindObject(contract, "x")), HasSubstr("it has s, t"));
}

}  // namespace
}  // namespace weir
