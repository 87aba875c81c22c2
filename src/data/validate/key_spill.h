// Brings equal keys together in bounded memory.
//
// Keys are dealt into 256 buckets by a byte of their digest. Each thread buffers each bucket, and
// writes a full buffer to disk as a chunk that starts with the position of the chunk before it.
// Buckets are then matched one by one in a hash table; one with too many keys is dealt again.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "base/result.h"
#include "data/options.h"
#include "data/validate/scratch_file.h"

namespace weir::data {

// Uniformly random, and equal for equal keys of one rule.
struct Digest {
  uint64_t high = 0;
  uint64_t low = 0;

  bool operator==(const Digest&) const = default;
};

struct KeyRecord {
  Digest digest;
  uint64_t row : 47;
  uint64_t flag : 1;
  uint64_t rule : 16;
};

// What the records of one digest have in common.
struct KeyGroup {
  Digest digest;
  uint64_t size : 62;
  uint64_t has_flag : 1;
  uint64_t was_visited : 1;  // false for the first of its records to be visited
};

class KeySpill {
 public:
  struct Limits {
    size_t buffered_records = 1 << 20;  // over all threads
    size_t table_slots = 1 << 18;       // for each thread; a power of two
  };
  enum class Wanted { kRepeated, kAll };
  using Visitor = std::function<Status(int thread, const KeyRecord&, const KeyGroup&)>;

  KeySpill(int threads, Limits limits, int level = 0);

  Status Add(int thread, const KeyRecord& record) {
    Bucket& bucket = shares_[thread][record.digest.high >> (8 * level_) & 0xff];
    if (bucket.buffer.size() == bucket.buffer.capacity()) [[unlikely]] {
      WEIR_RETURN_IF_ERROR(MakeRoom(bucket));
    }
    bucket.buffer.push_back(record);
    // The processor does not foresee writes in so many places.
    __builtin_prefetch(bucket.buffer.data() + std::min(bucket.buffer.size() + 4, chunk_records_),
                       1);
    return {};
  }

  // Shows `visit` each record with its group, in no order.
  Status Match(Wanted wanted, const Pace& pace, const Visitor& visit) const;

 private:
  static constexpr size_t kBuckets = 256;

  struct Bucket {
    std::vector<KeyRecord> buffer;  // the first is room for the link to `last_chunk`
    int64_t last_chunk = -1;
    size_t chunks = 0;
  };
  class Table;

  Status MakeRoom(Bucket& bucket);
  size_t SizeOf(size_t bucket) const;
  Status Read(size_t bucket, const std::function<Status(std::span<const KeyRecord>)>& visit) const;
  Status MatchBucket(size_t bucket, Wanted wanted, int thread, Table& table,
                     const Visitor& visit) const;

  Limits limits_;
  int level_;  // which byte deals
  size_t chunk_records_;
  std::vector<std::array<Bucket, kBuckets>> shares_;  // by thread
  ScratchFile file_;
  std::atomic<int64_t> file_size_ = 0;
};

}  // namespace weir::data
