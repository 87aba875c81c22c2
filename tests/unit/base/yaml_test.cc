#include "base/yaml.h"

#include <gmock/gmock.h>

#include <random>

#include "support/results.h"

namespace weir {
namespace {

using testing::ErrorOf;
using ::testing::HasSubstr;
using testing::Must;

std::string AsJson(std::string_view yaml) { return ToJson(Must(ParseYaml(yaml))); }

TEST(Yaml, ReadsCoreScalars) {
  EXPECT_EQ(AsJson("[no, True, ~, '1', 2024-01-01, 1.0.0, !!str 5, .inf, 'null', \"\\_\"]"),
            "[\"no\",true,null,\"1\",\"2024-01-01\",\"1.0.0\",\"5\",\".inf\",\"null\",\"\u00a0\"]");
  EXPECT_EQ(AsJson("[+1, 007, .5, 1., 0x1f, 0o17, -1.50E3, 123456789012345678901234567890.10]"),
            "[1,7,0.5,1.0,31,15,-1.50E3,123456789012345678901234567890.10]");
  EXPECT_EQ(AsJson("a: |\r\n  x\r\n  y\r\n---\r\n"), R"({"a":"x\ny\n"})");
  EXPECT_EQ(AsJson("a: 1\rb: 2\r"), R"({"a":1,"b":2})");
  EXPECT_EQ(AsJson("# nothing\n"), "null");
}

TEST(Yaml, KeepsLines) {
  EXPECT_EQ(Must(ParseYaml("a: 1\n\nb:\n  - x\n  - y\n"))["b"].items()[1].line(), 5);
}

TEST(Yaml, ExpandsAliasesAndMergeKeys) {
  EXPECT_EQ(AsJson("- &a {x: 1, y: 2}\n- {<<: [*a, {x: 9, z: 4}], y: 3}\n- {'<<': *a}"),
            R"([{"x":1,"y":2},{"x":1,"z":4,"y":3},{"<<":{"x":1,"y":2}}])");
}

TEST(Yaml, NamesWhatIsWrong) {
  EXPECT_EQ(ErrorOf(ParseYaml("a: 1\na: 2")), "line 2: the key 'a' is given twice");
  EXPECT_THAT(ErrorOf(ParseYaml("a: 1\nb: [1,\n")), HasSubstr("not valid YAML"));
  EXPECT_THAT(ErrorOf(ParseYaml("a: 'open\nb: 1\n")), HasSubstr("not valid YAML"));
  EXPECT_THAT(ErrorOf(ParseYaml("a: 1\n---\nb: 2\n")), HasSubstr("line 3"));
  EXPECT_THAT(ErrorOf(ParseYaml("a:\n\t- b: 1\n\t\tc: 2\n")), HasSubstr("not tabs"));
  EXPECT_THAT(ErrorOf(ParseYaml(", a")), HasSubstr("not valid YAML"));
  EXPECT_THAT(ErrorOf(ParseYaml("&a [*a]")), HasSubstr("inside itself"));
  EXPECT_THAT(ErrorOf(ParseYaml("a: {{x}}")), HasSubstr("a key must be text"));
  EXPECT_THAT(ErrorOf(ParseYaml(std::string(5000, '['))), HasSubstr("limit of 200 levels"));
}

TEST(Yaml, RefusesAliasFanOut) {
  std::string text = "- &a0 " + std::string(10'000, 'x') + "\n";
  for (int i = 1; i < 40; ++i) text += Format("- &a{0} [*a{1}, *a{1}]\n", i, i - 1);
  EXPECT_THAT(ErrorOf(ParseYaml(text)), HasSubstr("aliases expand beyond the limit"));
}

TEST(Yaml, WritesBlocksAndQuotesLookalikes) {
  const char* json = R"({"a":[{"b":"No","c":[]},["1.0","2024-01-01",1e3]],"on":{"d":"x y"}})";
  EXPECT_EQ(ToYaml(Must(ParseJson(json))), R"(a:
  - b: "No"
    c: []
  - - "1.0"
    - "2024-01-01"
    - 1.0e+3
"on":
  d: x y
)");
}

TEST(Yaml, RandomStringsSurviveARoundTrip) {
  const std::vector<std::string> pieces = {"a",  "e", "1",  " ",    ":",      "#",      "-",
                                           "\n", "'", "\"", "\\",   "\t",     "\u0085", "\u2028",
                                           "<<", "~", "[",  "null", "\ufeff", "\u00e9", {'\0'}};
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int i = 0; i < 2000; ++i) {
    std::string text(i % 100 == 0 ? 1100 : 0, 'k');
    for (size_t n = random() % 5; n > 0; --n) text += pieces[random() % pieces.size()];
    const Json value = Json::Array({Json::Object({{text, Json::Array({text})}})});
    ASSERT_EQ(Must(ParseYaml(ToYaml(value))), value) << ToYaml(value);
  }
}

}  // namespace
}  // namespace weir
