#include "jni/kernel/kernel.h"

#include <gmock/gmock.h>

#include "base/yaml.h"
#include "jni/kernel/plan_json.h"
#include "support/contracts.h"
#include "support/results.h"

namespace weir::jni {
namespace {

using testing::ContractText;
using testing::Custom;
using ::testing::ElementsAre;
using testing::ErrorOf;
using ::testing::HasSubstr;
using testing::Must;

template <typename T>
class Array final : public ForeignArray {
 public:
  Array(std::initializer_list<T> values) : values_(values) {}
  size_t size_bytes() const override { return values_.size() * sizeof(T); }
  void CopyTo(std::span<std::byte> out) const override {
    std::ranges::copy(std::as_bytes(std::span(values_)).first(out.size()), out.begin());
  }

 private:
  std::vector<T> values_;
};

std::unique_ptr<Kernel> Open(const std::string& properties, std::string_view columns) {
  return Must(Kernel::Open(ContractText(properties), "c.yaml", "", testing::TableJson(columns)));
}

std::string StampOf(const char* protect, char key_digit = 'a') {
  const auto kernel = Open("{name: a, " + Custom("protect", protect) + "}", "a: string");
  for (const char* name : {"unit-1", "unit-2"}) kernel->OfferKey(name, std::string(32, key_digit));
  const Result<std::string> stamp = kernel->Stamp(0);
  return stamp ? *stamp : stamp.error().message;
}

TEST(Kernel, DescribesNestedColumnsAndRules) {
  const auto kernel =
      Open(Format(R"({{name: tags, required: true, logicalTypeOptions: {{uniqueItems: true}},
                  items: {{properties: [{{name: code, relationships: [{{to: codes.id}}], {}}}]}}}},
                {{name: m, map: {{key: {{enum: [1]}}, value: {{{}}}}},
                  quality: [{{metric: nullValues, mustBeLessThan: 5, unit: percent}}]}})",
                  Custom("protect", "{method: hmac, key: k}"),
                  Custom("protect", "{method: siv, key: s}")),
           "Tags: [{code: string}], m: {map: [long, string]}");
  EXPECT_EQ(ToYaml(PlanToJson(kernel->plan())), ToYaml(Must(ParseYaml(R"(
    {id: c, version: 1.0.0, object: t, onFail: reject, mismatches: [], absent: [], keys: [k, s],
     needsSealKey: false,
     columns: [
       {name: Tags, path: [{field: Tags}], encoding: presence, protect: null},
       {name: Tags, path: [{field: Tags}], encoding: repeats, protect: null},
       {name: 'Tags[].code', path: [{field: Tags}, element, {field: code}], encoding: bytes,
        protect: {method: hmac, key: k}},
       {name: m, path: [{field: m}], encoding: presence, protect: null},
       {name: 'm{key}', path: [{field: m}, key], encoding: integer, protect: null},
       {name: 'm{}', path: [{field: m}, value], encoding: bytes, protect: {method: siv, key: s}}],
     rules: [
       {name: required, column: Tags, action: reject, kind: row, input: 0, rejectsNull: true},
       {name: uniqueItems, column: Tags, action: reject, kind: row, input: 1, rejectsNull: false},
       {name: foreignKey, column: 'Tags[].code', action: reject, kind: foreignKey,
        paths: [[{field: Tags}, element, {field: code}]], table: codes, to: [id]},
       {name: nullValues, column: m, action: reject, kind: tally, input: 3, rejectsNull: true,
        threshold: < 5 percent},
       {name: enum, column: 'm{key}', action: reject, kind: row, input: 4, rejectsNull: false}]}
  )"))));
  EXPECT_TRUE(Must(kernel->Holds(3, "4", 100)));
  EXPECT_FALSE(Must(kernel->Holds(3, "5", 100)));
  EXPECT_THAT(ErrorOf(kernel->Holds(3, "NaN", 0)), HasSubstr("did not measure a number"));
  EXPECT_THAT(ErrorOf(kernel->Holds(0, "1", 0)), HasSubstr("no rule 0 with a threshold"));
  EXPECT_FALSE(kernel->TooManyFailed(9, 9));
}

TEST(Kernel, TrustsNoCountOrOffset) {
  const auto kernel =
      Open("{name: a, enum: [x]}, {name: b, enum: [1]}", "a: string, b: 'decimal(3,0)'");
  const Array<uint8_t> nulls{0, 0};
  const Array<char> text{'x', 'y'};
  const auto check = [&](int column, int count, const Array<int32_t>& offsets) {
    return kernel->Check(column, {count, &nulls, text, offsets});
  };
  EXPECT_THAT(Must(check(0, 2, {0, 1, 2})), ElementsAre(1, 0));
  EXPECT_THAT(ErrorOf(check(0, 2, {0, 1})), HasSubstr("short of offsets"));
  EXPECT_THAT(ErrorOf(check(0, 2, {0, 1, 3})), HasSubstr("short of data"));
  EXPECT_THAT(ErrorOf(check(0, 2, {0, 2, 1})), HasSubstr("do not ascend"));
  EXPECT_THAT(ErrorOf(check(0, 1, {-1, 1})), HasSubstr("do not ascend"));
  EXPECT_THAT(ErrorOf(check(0, 3, {0, 1, 2, 2})), HasSubstr("short of nulls"));
  EXPECT_THAT(ErrorOf(check(0, -1, {0})), HasSubstr("negative count"));
  EXPECT_THAT(ErrorOf(check(1, 1, {})), HasSubstr("short of data"));
  EXPECT_THAT(ErrorOf(check(2, 0, {0})), HasSubstr("no column 2"));
  EXPECT_THAT(ErrorOf(kernel->Stamp(0)), HasSubstr("not protected"));
  EXPECT_THAT(Must(kernel->Check(1, {2, &nulls, Array<Int128>{(Int128{1} << 64) + 1, 1}, text})),
              ElementsAre(0, 1));
}

TEST(Kernel, StampsAreEqualExactlyIfTokensAre) {
  const std::string plain = StampOf("{method: ff1, key: unit-1}");
  EXPECT_EQ(StampOf("{key: unit-2, keepLast: 0, alphabet: '0123456789', method: ff1}"), plain);
  EXPECT_NE(StampOf("{method: ff1, key: unit-1}", 'b'), plain);
  EXPECT_NE(StampOf("{method: ff1, key: unit-1, alphabet: '1023456789'}"), plain);
  EXPECT_NE(StampOf("{method: ff1, key: unit-1, tweak: t}"), plain);
  EXPECT_NE(StampOf("{method: ff1, key: unit-1, keepFirst: 1}"), plain);
  EXPECT_EQ(StampOf("{method: mask, keepLast: 4}"),
            R"({"method":"mask","keepFirst":0,"keepLast":4})");
  EXPECT_EQ(StampOf("{method: siv, key: unit-1}"),
            "key 'unit-1': siv needs a key of 64 bytes, not 16");
  EXPECT_THAT(StampOf("{method: hmac, key: unit-1}", 'z'), HasSubstr("other than hex digits"));
}

}  // namespace
}  // namespace weir::jni
