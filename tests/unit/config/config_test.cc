#include "config/config.h"

#include <gmock/gmock.h>

#include "support/results.h"

namespace weir {
namespace {

using testing::ErrorOf;
using ::testing::HasSubstr;
using testing::Must;

TEST(Config, ReadsWhatInitWrites) {
  EXPECT_EQ(Must(ParseConfig(InitialConfig())).format_version, 1);
}

TEST(Config, ReadsAFileSavedOnWindows) {
  EXPECT_EQ(Must(ParseConfig("\xEF\xBB\xBF# note\r\nformatVersion: 1\r\n")).format_version, 1);
}

TEST(Config, SuggestsTheKeyThatWasMeant) {
  EXPECT_EQ(ErrorOf(ParseConfig("\nformatVerison: 1\n")),
            "line 2: unknown key 'formatVerison'; did you mean 'formatVersion'?");
}

TEST(Config, BlamesANewerFormatAndNotItsKeys) {
  EXPECT_THAT(ErrorOf(ParseConfig("novelty: 1\nformatVersion: 2\n")), HasSubstr("upgrade Weir"));
}

TEST(Config, NeedsAVersion) {
  for (const char* text : {"", "[1]", "formatVersion:", "formatVersion: one", "formatVersion: 0"}) {
    EXPECT_THAT(ErrorOf(ParseConfig(text)), HasSubstr("expected 'formatVersion: 1'")) << text;
  }
}

}  // namespace
}  // namespace weir
