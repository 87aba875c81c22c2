#include <gmock/gmock.h>

#include <random>

#include "base/text.h"
#include "store/layout.h"
#include "store/reference.h"
#include "support/results.h"

namespace weir::store {
namespace {

using ::testing::ElementsAre;
using testing::ErrorOf;
using ::testing::HasSubstr;
using testing::Must;

TEST(Reference, HasAnOptionalContextAndVersion) {
  const std::vector<std::pair<std::string, Reference>> cases = {
      {"orders", {{}, "orders"}},           {"orders@12", {{}, "orders", 12}},
      {"orders@latest", {{}, "orders"}},    {":.eu.prod:a:b@3", {"eu.prod", "a:b", 3}},
      {":.:orders", {"default", "orders"}}, {"team@example.org", {{}, "team@example.org"}},
  };
  for (const auto& [text, expected] : cases)
    EXPECT_EQ(Must(ParseReference(text)), expected) << text;
}

TEST(Reference, SaysWhatIsWrong) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "empty"},
      {"@1", "empty"},
      {":.eu:", "empty"},
      {":.eu", "':.context:subject'"},
      {":.a::.b:c", "second context"},
      {"a@0", "count from 1"},
      {"a@99999999999", "not a version"},
      {"a\nb", "control"},
      {"\xff", "UTF-8"},
      {"a ", "space"},
      {std::string(1001, 'a'), "1000 bytes"},
  };
  for (const auto& [text, cause] : cases)
    EXPECT_THAT(ErrorOf(ParseReference(text)), HasSubstr(cause));
  EXPECT_THAT(ErrorOf(ParseSubjectName("a@latest")), HasSubstr("names a version"));
}

TEST(Layout, EncodesWhatAFileSystemOrTheLayoutWouldMisread) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"orders-value_1.x", "orders-value_1.x"},
      {"a/b c%~", "a%2Fb%20c%25%7E"},
      {"..", "%2E."},
      {".git", "%2Egit"},
      {"v12", "%7612"},
      {"v", "v"},
      {"v1x", "v1x"},
      {"é", "%C3%A9"},
      {std::string(100, 'a'), std::string(100, 'a')},
  };
  for (const auto& [name, encoded] : cases) EXPECT_EQ(EncodeSegment(name), encoded);
}

TEST(Layout, NamesThatDifferOnlyByCaseKeepTheirFolders) {
  const std::string second = EncodeSegment("ABC", std::vector<std::string>{"abc"});
  EXPECT_EQ(second, "ABC~b5d4045c3f46");
  EXPECT_EQ(EncodeSegment("abc", std::vector<std::string>{"abc", second}), "abc");
  EXPECT_EQ(EncodeSegment("ABC", std::vector<std::string>{second}), second);
}

TEST(Layout, DifferentNamesNeverShareAFolderOnAnyFileSystem) {
  const std::vector<std::string> pieces = {"a", "A", "v", "1", ".",
                                           "/", "%", "~", "é", std::string(40, '#')};
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): repeatable on purpose
  std::map<std::string, std::string> owners;
  std::vector<std::string> siblings;
  for (int i = 0; i < 1000; ++i) {
    std::string name;
    for (size_t n = 1 + random() % 5; n > 0; --n) name += pieces[random() % pieces.size()];
    const std::string folder = EncodeSegment(name, siblings);
    siblings.push_back(folder);
    EXPECT_EQ(owners.try_emplace(ToLower(folder), name).first->second, name);
    EXPECT_LE(folder.size(), 255);
    EXPECT_FALSE(folder.starts_with('.') || folder.contains('/') || VersionOfFolder(folder));
  }
}

TEST(Layout, AContextEntersATablesPathOnlyIfItIsNotThePlatforms) {
  EXPECT_THAT(SubjectFolders("kafka", "default", "a.b"), ElementsAre("kafka", "default", "a.b"));
  EXPECT_THAT(SubjectFolders("delta", "delta", "a.b.c"), ElementsAre("delta", "a", "b", "c"));
  EXPECT_THAT(SubjectFolders("delta", "eu", "a.b"), ElementsAre("delta", "eu", "a", "b"));
  EXPECT_THAT(SubjectFolders("delta", "delta", "a..b"), ElementsAre("delta", "a..b"));
}

}  // namespace
}  // namespace weir::store
