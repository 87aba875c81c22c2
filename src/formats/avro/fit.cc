#include "formats/avro/fit.h"

#include <unordered_set>

#include "formats/avro/logical_types.h"
#include "formats/avro/names.h"
#include "schema/spelling.h"

namespace weir::avro {
namespace {

// What two branches may not share; empty for a type that has a name in Avro.
std::string PlainKind(const Type& type, bool is_avro, const WriteOptions& options) {
  if (const auto* map = type.As<MapType>()) return map->key.type->Is<StringType>() ? "map" : "list";
  Losses unheard("");
  const bool keeps_carrier = is_avro && type.carrier && !options.iceberg_profile;
  const std::optional<Type> carrier =
      keeps_carrier ? *type.carrier : ChooseCarrier(type, options, "", unheard);
  const Type& plain = carrier ? *carrier : type;
  const bool is_named = plain.Is<StructType>() || plain.Is<EnumType>() || plain.Is<FixedType>();
  return is_named ? "" : TypeName(plain);
}

}  // namespace

std::vector<std::string> AllowedNames(const std::vector<std::string>& names) {
  UniqueNames taken;
  std::vector<std::string> allowed;
  allowed.reserve(names.size());
  for (const std::string& name : names) {
    allowed.push_back(MakeName(name) == name && taken.Reserve(name) ? name : "");
  }
  for (size_t i = 0; i < names.size(); ++i) {
    if (allowed[i].empty()) allowed[i] = taken.Claim(MakeName(names[i]));
  }
  return allowed;
}

std::vector<std::string> AllowedNames(const std::vector<Field>& fields) {
  std::vector<std::string> names;
  names.reserve(fields.size());
  for (const Field& field : fields) names.push_back(field.name);
  return AllowedNames(names);
}

Branches BranchesOf(const Type& type, const Schema& schema, const WriteOptions& options) {
  if (!schema.Resolve(type).Is<UnionType>()) return {.list = {{&schema.Resolve(type)}}};
  const bool is_avro = schema.format == "avro";
  Branches branches;
  std::unordered_set<const Type*> seen;
  std::unordered_set<std::string> kinds;
  std::unordered_set<std::string> scalars;
  for (std::vector<const Type*> waiting = {&type}; !waiting.empty();) {
    const Type& next = schema.Resolve(*waiting.back());
    waiting.pop_back();
    if (!seen.insert(&next).second) {
      branches.is_merged = true;
      continue;
    }
    if (const auto* choice = next.As<UnionType>()) {
      branches.is_merged |= !branches.unions.empty();
      branches.unions.push_back(&next);
      for (auto at = choice->branches.rbegin(); at != choice->branches.rend(); ++at) {
        waiting.push_back(at->get());
      }
    } else if (next.Is<NullType>()) {
      branches.has_null = true;
    } else if (const std::string kind = PlainKind(next, is_avro, options); kind.empty()) {
      branches.list.push_back({&next});
    } else if (kind == "map" || kind == "list" || scalars.insert(DetailedTypeName(next)).second) {
      branches.list.push_back({&next, !kinds.insert(kind).second});
    } else {
      branches.is_merged = true;
    }
  }
  return branches;
}

}  // namespace weir::avro
