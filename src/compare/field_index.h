#pragma once

#include <string>
#include <unordered_map>

#include "compare/common/mode.h"
#include "compare/dialect.h"
#include "schema/schema.h"

namespace weir {

// OLD's and NEW's; null where a side lacks it.
template <typename T>
struct Sides {
  const T* before = nullptr;
  const T* after = nullptr;

  const T& Reader(Direction direction) const {
    return *(direction == Direction::kBackward ? after : before);
  }
  const T& Writer(Direction direction) const {
    return *(direction == Direction::kBackward ? before : after);
  }
  bool operator==(const Sides&) const = default;
};

// A writer's fields, as a reader finds them.
class FieldIndex {
 public:
  FieldIndex(const StructType& writer, Dialect dialect);

  // The field that `reader` takes its value from, or null.
  const Field* SourceOf(const Field& reader) const;

 private:
  const Field* Named(const std::string& name) const;

  Dialect dialect_;
  std::unordered_map<std::string, const Field*> by_name_;
  std::unordered_map<int64_t, const Field*> by_id_;
};

// Every field of either side once: NEW's in their order, then those that were removed.
std::vector<Sides<Field>> PairUp(Sides<StructType> structs, const FieldIndex& old_index,
                                 const FieldIndex& new_index);

}  // namespace weir
