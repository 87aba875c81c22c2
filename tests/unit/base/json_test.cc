#include "base/json.h"

#include <gtest/gtest.h>

#include "base/text.h"
#include "support/results.h"

namespace weir {
namespace {

using testing::ErrorOf;
using testing::Must;

TEST(Json, KeepsOrderNumbersAndEscapes) {
  const std::string text =
      R"({"z":1.50,"a":[123456789012345678901234567890,null],"s":"\"\n\u0001é"})";
  EXPECT_EQ(ToJson(Must(ParseJson(text))), text);
}

TEST(Json, KnowsTheLineOfEachValue) {
  const Json json = Must(ParseJson("{\r\n\"a\": 1\n,\n\"b\": [\n\"x\"]}"));
  EXPECT_EQ(json.line(), 1);
  EXPECT_EQ(json["a"].line(), 2);
  EXPECT_EQ(json["b"].line(), 4);
  EXPECT_EQ(json["b"].items()[0].line(), 5);
}

TEST(Json, ErrorsNameLineAndCause) {
  EXPECT_EQ(ErrorOf(ParseJson("{\n\"a\": 1,\n}")),
            "line 3: not valid JSON: unexpected '}'; expected string literal");
  EXPECT_EQ(ErrorOf(ParseJson("{\"a\": 1,\n\"a\": 2}")), "line 2: the key 'a' is given twice");
  EXPECT_EQ(ErrorOf(ParseJson(std::string(5000, '['))),
            "line 1: nested beyond the limit of 200 levels");
}

TEST(Json, EqualityIgnoresTheOrderOfMembers) {
  const Json json = Json::Object({{"a", 1}, {"b", true}});
  EXPECT_TRUE(json == Must(ParseJson(R"({"b":true,"a":1})")));
  EXPECT_FALSE(json == Must(ParseJson(R"({"b":true,"a":"1"})")));
}

TEST(Text, DecodesFilesAsTheyAreSaved) {
  using namespace std::string_literals;
  EXPECT_EQ(Must(DecodeText("\xEF\xBB\xBFhé")), "hé");
  EXPECT_EQ(Must(DecodeText("\xFF\xFEh\0\xE9\0"s)), "hé");
  EXPECT_EQ(Must(DecodeText("\xFE\xFF\0h\0\xE9"s)), "hé");
  EXPECT_EQ(ErrorOf(DecodeText("a\nh\xE9")),
            "line 2: the text is not UTF-8; save the file as UTF-8");
}

TEST(Text, SuggestsOnlyCloseWords) {
  constexpr std::string_view kWords[] = {"protect", "onFail"};
  EXPECT_EQ(Closest("protct", kWords), "protect");
  EXPECT_EQ(Closest("ONFAIL", kWords), "onFail");
  EXPECT_EQ(Closest("owner", kWords), std::nullopt);
}

}  // namespace
}  // namespace weir
