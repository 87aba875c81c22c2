#include "compare/change.h"

#include <algorithm>

#include "base/text.h"
#include "compare/constraints.h"
#include "compare/pairing.h"
#include "compare/table_evolution.h"
#include "schema/parts.h"
#include "schema/spelling.h"

namespace weir {
namespace {

using Names = std::vector<std::string>;

Names Sorted(Names names) {
  std::ranges::sort(names);
  return names;
}

// An enum's symbols, or a union's branches.
Names Choices(const Type& type) {
  if (const auto* symbols = type.As<EnumType>()) return Sorted(symbols->symbols);
  Names names;
  if (const auto* choice = type.As<UnionType>()) {
    for (const TypePtr& branch : choice->branches) names.push_back(BranchName(*branch));
  }
  return Sorted(std::move(names));
}

void ListMissing(const Names& all, const Names& others, const char* sign, Names& list) {
  for (const std::string& name : all) {
    if (!std::ranges::binary_search(others, name)) list.push_back(sign + name);
  }
}

std::string DescribeTypes(const Type& before, const Type& after, Dialect dialect) {
  const std::string_view condition = PromotionCondition(before, after, dialect.table);
  if (!condition.empty() || before.shape.index() != after.shape.index()) {
    return std::string(condition);
  }
  Names parts;
  if (before.name != after.name && !before.name.empty() && !after.name.empty()) {
    parts.push_back(Format("{} to {}", before.name, after.name));
  }
  const Names old_choices = Choices(before);
  const Names new_choices = Choices(after);
  ListMissing(new_choices, old_choices, "+", parts);
  ListMissing(old_choices, new_choices, "-", parts);
  if (const auto* symbols = after.As<EnumType>();
      symbols != nullptr && dialect.is_one_format &&
      symbols->fallback != before.As<EnumType>()->fallback) {
    parts.push_back("default " + symbols->fallback.value_or("none"));
  }
  return ListNames(parts);
}

std::string DescribeDefault(const Field& field) {
  return field.default_value ? ToJson(*field.default_value) : "none";
}

}  // namespace

void ChangeFinder::Describe(Sides<Field> fields, FieldDiff& row) {
  Sides<Type> types;
  if (fields.before != nullptr) {
    types.before = &old_.Resolve(*fields.before->type);
    row.old_type = DetailedTypeName(*types.before, fields.before->constraints);
    row.old_nullable = fields.before->nullable;
  }
  if (fields.after != nullptr) {
    types.after = &new_.Resolve(*fields.after->type);
    row.new_type = types.after == types.before && !fields.before->constraints.max_length &&
                           !fields.after->constraints.max_length
                       ? row.old_type
                       : DetailedTypeName(*types.after, fields.after->constraints);
    row.new_nullable = fields.after->nullable;
  }
  if (!fields.both()) {
    row.change = fields.before == nullptr ? Change::kAdded : Change::kRemoved;
    return;
  }
  const Field& before = *fields.before;
  const Field& after = *fields.after;
  std::optional<std::string> type_change = TypeChange(types);
  if (row.always_listed && before.name != after.name &&
      NameKey(before.name, dialect_.naming) != NameKey(after.name, dialect_.naming)) {
    row.change = Change::kRenamed;
    row.old_name = before.name;
  } else if (type_change || row.old_type != row.new_type) {
    row.change = Change::kTypeChanged;
    row.detail = std::move(type_change).value_or("");
  } else if (before.nullable != after.nullable) {
    row.change = Change::kNullabilityChanged;
  } else if (!HasSameDefault(fields)) {
    row.change = Change::kDefaultChanged;
    row.detail = Format("{} to {}", DescribeDefault(before), DescribeDefault(after));
  }
  const std::string rules = DescribeConstraints(before.constraints, after.constraints, dialect_);
  if (rules.empty()) return;
  if (row.change == Change::kNone) row.change = Change::kConstraintsChanged;
  row.detail += row.detail.empty() ? rules : "; " + rules;
}

std::optional<std::string> ChangeFinder::TypeChange(Sides<Type> types) {
  const auto find = [&]() -> std::optional<std::string> {
    if (IsSameType(types)) return std::nullopt;
    return DescribeTypes(*types.before, *types.after, dialect_);
  };
  if (!types.after->Is<EnumType>() && !types.after->Is<UnionType>()) return find();
  const auto [entry, is_new] = known_.try_emplace(types);
  if (is_new) entry->second = find();
  return entry->second;
}

bool ChangeFinder::IsSameType(Sides<Type> types) const {
  const Type& before = *types.before;
  const Type& after = *types.after;
  if (&before == &after) return true;
  if (before.shape.index() != after.shape.index()) return false;
  if (const auto* choice = after.As<UnionType>()) {
    return HasSameBranches(*before.As<UnionType>(), *choice);
  }
  if (after.Is<StructType>()) return !dialect_.has_wire || before.name == after.name;
  return Identity(before) == Identity(after);
}

// In any order.
bool ChangeFinder::HasSameBranches(const UnionType& before, const UnionType& after) const {
  if (before.branches.size() != after.branches.size()) return false;
  const auto same = [this](const TypePtr& a, const TypePtr& b) {
    return IsSameType({&old_.Resolve(*a), &new_.Resolve(*b)});
  };
  const auto identities = [this](const Schema& schema, const UnionType& choice) {
    Names all;
    for (const TypePtr& branch : choice.branches) all.push_back(Identity(schema.Resolve(*branch)));
    return Sorted(std::move(all));
  };
  return std::ranges::equal(before.branches, after.branches, same) ||
         identities(old_, before) == identities(new_, after);
}

// What tells a type from another, but for what is nested in it.
std::string ChangeFinder::Identity(const Type& type) const {
  std::string identity = DetailedTypeName(type);
  if (dialect_.has_wire) identity.append(" ").append(type.name);
  if (dialect_.has_wire && type.carrier) identity.append(" ").append(TypeName(*type.carrier));
  if (const auto* symbols = type.As<EnumType>()) {
    for (const std::string& symbol : Choices(type)) identity.append(1, '\0').append(symbol);
    // Whether an enum has one depends on the format more than on its author.
    if (dialect_.is_one_format) identity.append(1, '\1').append(symbols->fallback.value_or(""));
  }
  return identity;
}

bool ChangeFinder::HasSameDefault(Sides<Field> fields) const {
  const auto& before = fields.before->default_value;
  const auto& after = fields.after->default_value;
  if (before && after) return IsSameValue(*before, *after);
  if (!before && !after) return true;
  // A table cannot say that an optional column has no default.
  return !dialect_.has_wire && (before ? before : after)->is_null();
}

}  // namespace weir
