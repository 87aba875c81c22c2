// Values of an Avro schema, in JSON. A logical type is spelt as its carrier, and bytes as the
// characters of those code points.
#pragma once

#include <optional>
#include <unordered_set>

#include "base/json.h"
#include "base/limits.h"
#include "schema/schema.h"

namespace weir {

// Each function gives nothing for a type that has no value, as a record that must contain itself,
// and once the values have grown too large to show.
class AvroValues {
 public:
  // `tags_branches` gives Avro's JSON encoding, in which a union's value names its branch.
  AvroValues(const Schema& schema, bool tags_branches)
      : schema_(schema), tags_branches_(tags_branches) {}

  // As little as it can be: null, zero or empty.
  std::optional<Json> Least(const Field& field);
  // One that no narrower type holds, and that another unit or scale would change.
  std::optional<Json> Telling(const Type& type);
  // A record with `value` in `member`, which may be null, and the least in its other fields.
  std::optional<Json> Record(const StructType& record, const Field* member, Json value);

  // `value`, which is of the type `branch`, as `field` holds it.
  Json InField(const Field& field, const Type& branch, Json value) const;

  // Counts work against the budget; false once it is spent.
  bool Spend(int64_t steps) { return (budget_ -= steps) >= 0; }

 private:
  std::optional<Json> OfType(const Type& written, bool telling);
  std::optional<Json> OfBytes(const Type& type, bool telling);

  const Schema& schema_;
  bool tags_branches_;
  std::unordered_set<const Type*> open_;
  int64_t budget_ = 8 * kMaxFields;
};

}  // namespace weir
