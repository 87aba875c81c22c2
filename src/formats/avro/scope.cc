#include "formats/avro/scope.h"

#include <algorithm>

#include "formats/common/reading.h"
#include "schema/spelling.h"

namespace weir::avro {

std::string Scope::Path() const {
  std::string outer = parent != nullptr ? parent->Path() : "";
  if (step == Step::kNone) return outer;
  if (step == Step::kMember) return FieldPath(outer, member);
  return step == Step::kElement ? ElementPath(outer) : ValuePath(outer);
}

Result<const Json*> Scope::Require(const Json& object, std::string_view key,
                                   std::optional<Json::Kind> kind) const {
  const Json* value = object.Find(key);
  if (value != nullptr && value->kind() == kind.value_or(value->kind())) return value;
  return weir::Require(object, key, Path(), kind);
}

bool NameSet::Add(std::string_view name) {
  if (!is_small_) return many_.insert(name).second;
  if (std::ranges::contains(few_, name)) return false;
  few_.push_back(name);
  return true;
}

}  // namespace weir::avro
