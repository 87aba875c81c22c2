#pragma once

#include "compare/compare.h"
#include "schema/schema.h"

namespace weir {

// How the data of one schema reaches a reader of the other. The defaults are for two formats, whose
// data an engine converts value by value.
struct Dialect {
  enum class Table { kNone, kIceberg, kDelta };

  // The reader decodes the writer's bytes, so carriers and the names of types must agree.
  bool has_wire = false;
  // Whether a value is converted to the reader's unit or scale, or else taken as it is stored.
  bool rescales = true;
  // An id stands for one field on both sides, so it tells a rename that no name or alias does.
  bool shares_ids = true;
  // Fields that both have an id are the same field if, and only if, the ids are equal.
  bool ids_decide = false;
  bool ignores_case = false;
  // A field that was not written is read as empty, unless it is declared `required`.
  bool fills_missing = false;
  // Both sides would state a primary, unique or foreign key if they had one.
  bool has_keys = true;
  bool is_one_format = true;
  // Both are versions of one table, whose format says how it may evolve.
  Table table = Table::kNone;
  Naming naming = Naming::kExact;  // as the user asked

  static Dialect Between(const Schema& a, const Schema& b, Naming naming = Naming::kExact);
};

}  // namespace weir
