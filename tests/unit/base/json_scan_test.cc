#include "base/json_scan.h"

#include <gmock/gmock.h>

#include <random>

namespace weir::testing {
namespace {

std::string WithLines(const Json& value) {
  std::string text = Format("{} {} '{}' (", value.line(), value.KindName(), value.text());
  for (const Json& item : value.items()) text += WithLines(item);
  for (const auto& [key, member] : value.members()) text += key + ":" + WithLines(member);
  return text + ")";
}

// A comment in front leaves the text to the library.
Result<Json> ByLibrary(const std::string& text) {
  return ParseJson("/**/" + text, {.allow_comments = true});
}

TEST(ScanPlainJson, TakesOnlyWhatTheLibraryReadsTheSameWay) {
  const std::string seed =
      "{\"a\": [0, -1.50, 12345678901234567890123, true,\r\n            false, null, {}, []],\n"
      "\t\"b\":{\"\":\"gr\xc3\xb6\xc3\x9f"
      "e \\\"q\\\" \\\\ \\/\\b\\f\\n\\r\\t and more\", \"c\":\n7\n}}\n";
  ASSERT_TRUE(ScanPlainJson(seed));
  const std::string bytes = std::string("\"\\{}[],:\n -.0abeu\x1f\x7f\x80\xc3") + '\0';
  std::mt19937 dice(7);  // NOLINT(bugprone-random-generator-seed): the test must repeat
  int taken = 0;
  for (int round = 0; round < 20'000; ++round) {
    std::string text = seed;
    for (int edit = 0; edit <= round % 3; ++edit) {
      const size_t at = dice() % text.size();
      const size_t dropped = dice() % 3;
      text.replace(at, dropped, dice() % 2, bytes[dice() % bytes.size()]);
    }
    if (round % 16 == 0) text.resize(dice() % text.size());
    const std::optional<Json> scanned = ScanPlainJson(text);
    if (!scanned) continue;
    ++taken;
    const Result<Json> parsed = ByLibrary(text);
    ASSERT_TRUE(parsed) << text;
    ASSERT_EQ(WithLines(*scanned), WithLines(*parsed)) << text;
  }
  EXPECT_GT(taken, 2'000);
}

}  // namespace
}  // namespace weir::testing
