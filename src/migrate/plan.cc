#include "migrate/plan.h"

#include <algorithm>

#include "compare/pairing.h"
#include "schema/spelling.h"
#include "schema/walk.h"

namespace weir::migrate {
namespace {

using sql::Nest;
using sql::WrittenField;
using sql::WrittenType;

const WrittenField* MemberFor(const Field* field, const WrittenType& record) {
  if (field == nullptr) return nullptr;
  return &record.members[field - record.record->As<StructType>()->fields.data()];
}

// What a change means for the type that holds the field.
Fit FitOfHolder(const Change& change) {
  if (!change.is_paired()) return change.after == nullptr ? Fit::kLossy : Fit::kSafe;
  const bool differs = change.before->name != change.after->name ||
                       change.before->is_required != change.after->is_required ||
                       change.fills_nulls();
  return std::max(change.fit, differs ? Fit::kSafe : Fit::kSame);
}

std::vector<std::string> LostSymbols(const Type& before, const Type& after) {
  if (!before.Is<EnumType>() || !after.Is<EnumType>()) return {};
  const std::vector<std::string>& symbols = after.As<EnumType>()->symbols;
  const std::set<std::string_view> kept(symbols.begin(), symbols.end());
  std::vector<std::string> lost = before.As<EnumType>()->symbols;
  std::erase_if(lost, [&](const std::string& symbol) { return kept.contains(symbol); });
  return lost;
}

}  // namespace

const Json* DefaultOf(const WrittenField& field) {
  const std::optional<Json>& value = field.field->default_value;
  return value && !value->is_null() ? &*value : nullptr;
}

std::string_view FromCount(const Change& change, const Phrasebook& book) {
  const Type& target = *change.after->field->type;
  if (!change.before->field->type->Is<IntegerType>() || target.carrier == nullptr) return "";
  if (target.Is<DateType>()) return book.from_days;
  const auto* stamp = target.As<TimestampType>();
  if (stamp == nullptr || !stamp->is_instant || stamp->unit == TimeUnit::kNanos) return "";
  return stamp->unit == TimeUnit::kMillis ? book.from_millis : book.from_micros;
}

bool Change::fills_nulls() const {
  return is_paired() && before->field->nullable && !after->field->nullable &&
         DefaultOf(*after) != nullptr;
}

Change Planner::PlanRow() const {
  Change row = {&tables_.before.row, &tables_.after.row};
  MatchMembers(row);
  return row;
}

std::optional<Change> Planner::Match(const WrittenField& before, const WrittenField& after,
                                     std::string path) const {
  Change change = {&before, &after, std::move(path)};
  if (!MatchTypes(change)) return std::nullopt;
  if (before.type.defined != after.type.defined || replaced_.contains(before.type.defined)) {
    change.fit = std::max(change.fit, Fit::kSafe);
  }
  return change;
}

bool Planner::MatchTypes(Change& change) const {
  const WrittenType& from = change.before->type;
  const WrittenType& to = change.after->type;
  const bool was_union = change.before->field->type->Is<UnionType>();
  const bool is_union = change.after->field->type->Is<UnionType>();
  if (to.nest == Nest::kStruct && is_union && !was_union && MatchBranch(change)) return true;
  if (from.nest != to.nest) {
    change.fit = Fit::kSafe;
    return to.nest == Nest::kNone && FamilyOf(to) == Family::kJson;
  }
  if (to.nest == Nest::kNone) return MatchScalars(change);
  if (to.nest == Nest::kStruct) {
    MatchMembers(change);
    return true;
  }
  for (size_t i = 0; i < to.members.size(); ++i) {
    const auto path_of = to.nest == Nest::kList ? ElementPath : i == 0 ? KeyPath : ValuePath;
    std::optional<Change> inner = Match(from.members[i], to.members[i], path_of(change.path));
    if (!inner) return false;
    change.fit = std::max(change.fit, FitOfHolder(*inner));
    change.inner.push_back(*std::move(inner));
  }
  return true;
}

bool Planner::MatchScalars(Change& change) const {
  const WrittenType& from = change.before->type;
  const WrittenType& to = change.after->type;
  const Type& source = *change.before->field->type;
  const Type& target = *change.after->field->type;
  const bool is_count = !FromCount(change, SqlPhrasebook(tables_.dialect)).empty();
  const std::optional<Fit> fit = is_count ? Fit::kSafe : ScalarFit(from, to, tables_.dialect);
  // A number is JSON too, but not the list or the map that the column is to hold.
  const bool is_document = FamilyOf(from) == Family::kJson || FamilyOf(from) == Family::kText;
  if (!fit || (fit != Fit::kSame && IsContainer(target) && !is_document)) return false;
  change.fit = from.defined == to.defined && extended_.contains(to.defined) ? Fit::kSame : *fit;
  change.lost_symbols = LostSymbols(source, target);
  if (!change.lost_symbols.empty() && target.As<EnumType>()->fallback) change.fit = Fit::kLossy;
  return true;
}

void Planner::MatchMembers(Change& change) const {
  const WrittenType& from = change.before->type;
  const WrittenType& to = change.after->type;
  const Sides<StructType> structs = {from.record->As<StructType>(), to.record->As<StructType>()};
  std::vector<Change> removed;
  for (const FieldPair& paired : PairUp(structs, tables_.pairing)) {
    const Sides<Field>& pair = paired.fields;
    const WrittenField* before = MemberFor(pair.before, from);
    const WrittenField* after = MemberFor(pair.after, to);
    const auto path_of = [&](const WrittenField* member) {
      return FieldPath(change.path, member->field->name);
    };
    if (before != nullptr && after != nullptr) {
      if (std::optional<Change> matched = Match(*before, *after, path_of(after))) {
        change.inner.push_back(*std::move(matched));
        continue;
      }
    }
    if (after != nullptr) change.inner.push_back({nullptr, after, path_of(after)});
    if (before != nullptr) {
      removed.push_back({.before = before, .path = path_of(before), .successor = after});
    }
  }
  const bool is_in_order = std::ranges::is_sorted(change.inner, {}, &Change::before);
  change.fit = is_in_order ? Fit::kSame : Fit::kSafe;
  std::ranges::move(removed, std::back_inserter(change.inner));
  for (const Change& inner : change.inner) change.fit = std::max(change.fit, FitOfHolder(inner));
}

bool Planner::MatchBranch(Change& change) const {
  const std::string branch = BranchName(*change.before->field->type);
  std::vector<Change> branches;
  change.fit = Fit::kSafe;
  for (const WrittenField& member : change.after->type.members) {
    const std::string path = FieldPath(change.path, member.field->name);
    std::optional<Change> matched;
    if (member.field->name == branch) matched = Match(*change.before, member, path);
    branches.push_back(std::move(matched).value_or(Change{nullptr, &member, path}));
    change.fit = std::max(change.fit, branches.back().fit);
  }
  if (std::ranges::none_of(branches, &Change::is_paired)) return false;
  change.inner = std::move(branches);
  return true;
}

}  // namespace weir::migrate
