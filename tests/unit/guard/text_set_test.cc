#include "guard/text_set.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace weir {
namespace {

TEST(TextSet, AgreesWithASearch) {
  std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed)
  const auto text = [&] {
    std::string made(random() % 10, '\0');
    for (char& c : made) c = random() % 4 == 0 ? '\xff' : '\0';
    return made;
  };
  for (size_t size = 0; size < 40; ++size) {
    std::vector<std::string> values(size);
    std::ranges::generate(values, text);
    const TextSet set(values);
    for (int i = 0; i < 200; ++i) {
      const std::string probe = text();
      ASSERT_EQ(set.contains(probe), std::ranges::contains(values, probe));
    }
  }
}

}  // namespace
}  // namespace weir
