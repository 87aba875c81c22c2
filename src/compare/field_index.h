// Pairing, for a caller that needs only the pairs.
#pragma once

#include <ranges>
#include <vector>

#include "compare/pairing.h"

namespace weir {

// A struct, and the dialect in which a reader looks its fields up.
struct FieldIndex {
  const StructType& writer;
  Dialect dialect;
};

inline std::vector<Sides<Field>> PairUp(Sides<StructType> structs, const FieldIndex& old_index,
                                        const FieldIndex& /*new_index*/) {
  return PairUp(structs, old_index.dialect) | std::views::transform(&FieldPair::fields) |
         std::ranges::to<std::vector>();
}

}  // namespace weir
