#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <random>
#include <set>

#include "data/validate/key_spill.h"
#include "data/validate/row_marks.h"

namespace weir::data {
namespace {

// Limits so small that every bucket goes to disk and is dealt again, with one key that is common.
TEST(KeySpill, FindsEveryGroupInLittleMemory) {
  std::mt19937_64 random(7);  // NOLINT(bugprone-random-generator-seed)
  std::vector<Digest> keys(5000);
  for (Digest& key : keys) key = {random(), random()};
  KeySpill spill(2, {.buffered_records = 4096, .table_slots = 16});
  std::vector<size_t> key_of_row;
  std::map<size_t, uint64_t> sizes;
  for (uint32_t row = 0; row < 20'000; ++row) {
    const size_t key = key_of_row.emplace_back(row % 3 == 0 ? 0 : random() % keys.size());
    ++sizes[key];
    ASSERT_TRUE(spill.Add(static_cast<int>(row % 2), {keys[key], row, key % 2 == 0, 0}));
  }

  std::mutex mutex;
  std::set<uint64_t> rows;
  size_t firsts = 0;
  const auto visit = [&](int, const KeyRecord& record, const KeyGroup& group) {
    const std::lock_guard lock(mutex);
    const size_t key = key_of_row[record.row];
    EXPECT_EQ(uint64_t{group.size}, sizes[key]);
    EXPECT_EQ(group.has_flag != 0, key % 2 == 0);
    EXPECT_TRUE(rows.insert(uint64_t{record.row}).second);
    firsts += group.was_visited ? 0 : 1;
    return Status();
  };
  ASSERT_TRUE(spill.Match(KeySpill::Wanted::kAll, {.threads = 2}, visit));
  EXPECT_EQ(rows.size(), key_of_row.size());
  EXPECT_EQ(firsts, sizes.size());
}

TEST(RowMarks, ReadsBackInOrderWhatWasSetInAny) {
  std::mt19937_64 random(11);  // NOLINT(bugprone-random-generator-seed)
  RowMarks marks(19, 2);
  std::set<std::pair<int64_t, size_t>> expected;
  for (int i = 0; i < 5000; ++i) {
    const auto [row, mark] = *expected.emplace(random() % 9000, random() % 19).first;
    ASSERT_TRUE(marks.Set(i % 2, row, mark));
  }
  ASSERT_TRUE(marks.Flush());

  std::vector<std::pair<int64_t, size_t>> found;
  for (int64_t first = 0; first < 12'000; first += 777) {
    ASSERT_TRUE(marks.Read(first, 777, [&](int32_t row, std::span<const size_t> of_row) {
      for (const size_t mark : of_row) found.emplace_back(first + row, mark);
    }));
  }
  EXPECT_TRUE(std::ranges::equal(found, expected));
}

}  // namespace
}  // namespace weir::data
