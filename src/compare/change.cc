#include "compare/change.h"

#include <set>

#include "base/text.h"
#include "schema/spelling.h"

namespace weir {
namespace {

// What tells a type from another, but for what is nested in it, and in no order.
void CollectTraits(const Schema& schema, const Type& written, Dialect dialect,
                   std::set<std::string>& traits) {
  const Type& type = schema.Resolve(written);
  std::string identity = DetailedTypeName(type);
  if (dialect.has_wire) {
    identity += Format(" {} {}", type.name, type.carrier ? TypeName(*type.carrier) : "");
  }
  if (const auto* symbols = type.As<EnumType>()) {
    for (const std::string& symbol : symbols->symbols)
      traits.insert(Format("{} has {}", identity, symbol));
    traits.insert(Format("{} defaults to {}", identity, symbols->fallback.value_or("")));
  } else if (const auto* choice = type.As<UnionType>()) {
    for (const TypePtr& branch : choice->branches) CollectTraits(schema, *branch, dialect, traits);
  }
  traits.insert(std::move(identity));
}

std::set<std::string> Traits(FieldOf side, Dialect dialect) {
  std::set<std::string> traits = {DescribeType(side)};
  CollectTraits(side.schema, side.type(), dialect, traits);
  return traits;
}

// An enum's symbols, or a union's branches.
std::set<std::string> Choices(const Type& type) {
  if (const auto* symbols = type.As<EnumType>())
    return {symbols->symbols.begin(), symbols->symbols.end()};
  std::set<std::string> names;
  if (const auto* choice = type.As<UnionType>()) {
    for (const TypePtr& branch : choice->branches) names.insert(BranchName(*branch));
  }
  return names;
}

std::string DescribeDefault(const Field& field) {
  return field.default_value ? ToJson(*field.default_value) : "none";
}

}  // namespace

std::string DescribeChange(FieldOf old_side, FieldOf new_side, Change change) {
  if (change == Change::kDefaultChanged) {
    return Format("{} to {}", DescribeDefault(old_side.field), DescribeDefault(new_side.field));
  }
  const Type& before = old_side.type();
  const Type& after = new_side.type();
  if (change != Change::kTypeChanged || before.shape.index() != after.shape.index()) return "";
  std::vector<std::string> parts;
  if (before.name != after.name && !before.name.empty() && !after.name.empty()) {
    parts.push_back(Format("{} to {}", before.name, after.name));
  }
  std::set<std::string> dropped = Choices(before);
  for (const std::string& choice : Choices(after)) {
    if (dropped.erase(choice) == 0) parts.push_back("+" + choice);
  }
  for (const std::string& choice : dropped) parts.push_back("-" + choice);
  return Join(parts, ", ");
}

Change ChangeBetween(FieldOf old_side, FieldOf new_side, Dialect dialect) {
  const Field& before = old_side.field;
  const Field& after = new_side.field;
  if (before.name != after.name) return Change::kRenamed;
  if (Traits(old_side, dialect) != Traits(new_side, dialect)) return Change::kTypeChanged;
  if (before.nullable != after.nullable) return Change::kNullabilityChanged;
  // A table cannot say that an optional column has no default.
  const bool same_default = dialect.has_wire ? before.default_value == after.default_value
                                             : before.default_value.value_or(Json()) ==
                                                   after.default_value.value_or(Json());
  return same_default ? Change::kNone : Change::kDefaultChanged;
}

std::string DescribeType(FieldOf side) {
  return DetailedTypeName(side.type(), side.field.constraints);
}

}  // namespace weir
