// Foreign keys, uniqueness and duplicates: the rules that compare rows with other rows.
//
// There are two rounds, each of which collects keys and then matches them. Foreign keys come
// first, because a row that they hold back takes no part in uniqueness.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "data/validate/counts.h"
#include "data/validate/judge.h"
#include "data/validate/key_digests.h"
#include "data/validate/key_spill.h"
#include "data/validate/row_marks.h"

namespace weir::data {

// Many threads may add keys and blame at once.
class KeyRules {
 public:
  // `plan` and `pace` must outlive it.
  static Result<std::unique_ptr<KeyRules>> Make(const Plan& plan, const Pace& pace);

  // The first round. With `verdicts`, rows that are held back are no parents.
  Status AddParents(int thread, size_t rule, std::span<const Flat> columns,
                    const Verdicts* verdicts);
  Status AddChildren(int thread, size_t rule, const Batch& batch);
  Status FindOrphans();

  // The second round, which adds what it finds to `counts`.
  Status AddKeys(int thread, const Batch& batch, const Verdicts& verdicts);
  Status FindRepeats(Counts& counts);

  // Adds what the rounds so far have found.
  Status Blame(const Batch& batch, Verdicts& verdicts) const;

 private:
  KeyRules(const Plan& plan, const Pace& pace, std::vector<size_t> rules);

  // `flag` says of a row whether its records are flagged, or nothing if it is to have none.
  template <typename Flag>
  Status Add(int thread, size_t rule, std::span<const Flat> columns, int64_t first_id, Flag flag);
  Status CountRepeated(Counts& counts) const;

  const Plan& plan_;
  const Pace& pace_;
  // The plan's rules that are about keys. A record's `rule` and a row's marks are indexes of this;
  // the mark after the last says that the row had failed before the second round.
  std::vector<size_t> rules_;
  std::vector<KeyDigester> digesters_;
  std::optional<KeySpill> spill_;
  RowMarks marks_;
};

std::vector<Flat> FlattenAll(const arrow::RecordBatch& rows, std::span<const Path> paths);

}  // namespace weir::data
