#include "data/validate/key_spill.h"

#include <bit>

#include "data/scan.h"

namespace weir::data {

// Open addressing, at most half full.
class KeySpill::Table {
 public:
  void Reset(size_t slots) {
    slots_.assign(slots, {});
    groups_ = 0;
  }

  size_t groups() const { return groups_; }
  bool is_overfull() const { return 2 * groups_ > slots_.size(); }

  // Stops once it is overfull.
  void Add(std::span<const KeyRecord> records) {
    constexpr size_t kAhead = 8;
    for (size_t i = 0; i < records.size() && !is_overfull(); ++i) {
      if (i + kAhead < records.size())
        __builtin_prefetch(&slots_[Home(records[i + kAhead].digest)]);
      KeyGroup& group = Find(records[i].digest);
      groups_ += group.size == 0 ? 1 : 0;
      group = {records[i].digest, group.size + 1U, group.has_flag || records[i].flag, false};
    }
  }

  KeyGroup& Find(const Digest& digest) {
    size_t at = Home(digest);
    while (slots_[at].size != 0 && slots_[at].digest != digest) at = (at + 1) & (slots_.size() - 1);
    return slots_[at];
  }

 private:
  size_t Home(const Digest& digest) const { return digest.low & (slots_.size() - 1); }

  std::vector<KeyGroup> slots_;
  size_t groups_ = 0;
};

KeySpill::KeySpill(int threads, Limits limits, int level)
    : limits_(limits),
      level_(level),
      chunk_records_(std::max<size_t>(2, limits.buffered_records / kBuckets / threads)),
      shares_(threads) {}

Status KeySpill::MakeRoom(Bucket& bucket) {
  if (!bucket.buffer.empty()) {
    bucket.buffer[0].digest.low = bucket.last_chunk;
    const auto bytes = std::as_bytes(std::span(bucket.buffer));
    bucket.last_chunk = file_size_.fetch_add(std::ssize(bytes));
    ++bucket.chunks;
    WEIR_RETURN_IF_ERROR(file_.Write(bucket.last_chunk, bytes));
  }
  bucket.buffer.reserve(chunk_records_);
  bucket.buffer.resize(1);
  return {};
}

size_t KeySpill::SizeOf(size_t bucket) const {
  size_t size = 0;
  for (const auto& share : shares_) {
    const Bucket& part = share[bucket];
    if (!part.buffer.empty()) size += part.chunks * (chunk_records_ - 1) + part.buffer.size() - 1;
  }
  return size;
}

Status KeySpill::Read(size_t bucket,
                      const std::function<Status(std::span<const KeyRecord>)>& visit) const {
  std::vector<KeyRecord> chunk;
  for (const auto& share : shares_) {
    const Bucket& part = share[bucket];
    if (part.buffer.empty()) continue;
    WEIR_RETURN_IF_ERROR(visit(std::span(part.buffer).subspan(1)));
    for (int64_t at = part.last_chunk; at >= 0; at = static_cast<int64_t>(chunk[0].digest.low)) {
      chunk.resize(chunk_records_);
      WEIR_RETURN_IF_ERROR(file_.Read(at, std::as_writable_bytes(std::span(chunk))));
      WEIR_RETURN_IF_ERROR(visit(std::span(chunk).subspan(1)));
    }
  }
  return {};
}

Status KeySpill::MatchBucket(size_t bucket, Wanted wanted, int thread, Table& table,
                             const Visitor& visit) const {
  const size_t size = SizeOf(bucket);
  if (size == 0) return {};
  table.Reset(std::min(std::bit_ceil(2 * size), limits_.table_slots));
  WEIR_RETURN_IF_ERROR(Read(bucket, [&](std::span<const KeyRecord> records) {
    table.Add(records);
    return Status();
  }));
  if (table.is_overfull()) {
    KeySpill finer(1, {limits_.buffered_records / 8, limits_.table_slots}, level_ + 1);
    const auto deal = [&](std::span<const KeyRecord> records) -> Status {
      for (const KeyRecord& record : records) WEIR_RETURN_IF_ERROR(finer.Add(0, record));
      return {};
    };
    WEIR_RETURN_IF_ERROR(Read(bucket, deal));
    for (size_t i = 0; i < kBuckets; ++i) {
      WEIR_RETURN_IF_ERROR(finer.MatchBucket(i, wanted, thread, table, visit));
    }
    return {};
  }
  if (wanted == Wanted::kRepeated && table.groups() == size) return {};
  return Read(bucket, [&](std::span<const KeyRecord> records) -> Status {
    for (const KeyRecord& record : records) {
      KeyGroup& group = table.Find(record.digest);
      if (wanted == Wanted::kRepeated && group.size == 1) continue;
      WEIR_RETURN_IF_ERROR(visit(thread, record, group));
      group.was_visited = true;
    }
    return {};
  });
}

Status KeySpill::Match(Wanted wanted, const Pace& pace, const Visitor& visit) const {
  std::vector<Table> tables(pace.threads);
  size_t next = 0;
  return RunTasks(pace.threads, [&]() -> Result<Task> {
    if (next == kBuckets) return Task();
    pace.progress("comparing keys", static_cast<double>(next + 1) / kBuckets);
    return [&, bucket = next++](int thread) {
      return MatchBucket(bucket, wanted, thread, tables[thread], visit);
    };
  });
}

}  // namespace weir::data
