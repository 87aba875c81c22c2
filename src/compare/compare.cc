#include "compare/compare.h"

#include "compare/differ.h"

namespace weir {

std::vector<Break> Comparison::Breaks(Mode mode) const {
  std::vector<Break> forbidden;
  for (const FieldDiff& field : fields) {
    for (const Break& found : field.breaks) {
      if (Requires(mode, found.direction)) forbidden.push_back(found);
    }
  }
  return forbidden;
}

Result<Comparison> Compare(const Schema& old_schema, const Schema& new_schema,
                           const CompareOptions& options) {
  return Differences(old_schema, new_schema, {.naming = options.naming}).transform(Pruned);
}

}  // namespace weir
