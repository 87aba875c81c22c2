// Walks two schemas side by side, a row for each field. What lies beneath a row that is not opened
// is left to the resolvers, so the verdict never depends on how much is listed.
#include "compare/differ.h"

#include <algorithm>
#include <unordered_map>

#include "base/limits.h"
#include "compare/change.h"
#include "compare/pairing.h"
#include "compare/referee.h"
#include "schema/spelling.h"
#include "schema/walk.h"

namespace weir {
namespace {

using enum Direction;

// The directions in which data flows between two fields. An alias, for one, works only one way.
using Flow = Verdict;

class Differ {
 public:
  Differ(const Schema& old_schema, const Schema& new_schema, Naming naming)
      : old_(old_schema),
        new_(new_schema),
        dialect_(Dialect::Between(old_schema, new_schema, naming)),
        changes_(old_schema, new_schema, dialect_),
        referee_(old_schema, new_schema, naming, result_) {
    result_.fields.reserve(std::min(8 * new_schema.named_types.size(), kMaxFields));
  }

  Result<Comparison> Roots(Flow flow) && {
    const Sides<Field> roots{&old_.root, &new_.root};
    Diff(roots, AddRow(roots, {.always_listed = false}), flow);
    WEIR_RETURN_IF_ERROR(referee_.Conclude({&roots, 1}));
    return std::move(result_);
  }

  Result<Comparison> Parts(Flow flow) && {
    const StructType before = PartsOf(old_, new_);
    const StructType after = PartsOf(new_, old_);
    const std::vector<Sides<Field>> pairs = PairParts({&before, &after}, dialect_);
    result_.fields.push_back({.always_listed = false});
    for (const Sides<Field> parts : pairs) {
      FieldDiff place{.path = (parts.after != nullptr ? parts.after : parts.before)->name,
                      .always_listed = false};
      if (parts.both() && parts.before->name != place.path) place.old_path = parts.before->name;
      const size_t row = AddRow(parts, std::move(place));
      const Direction lacking = parts.after == nullptr ? kBackward : kForward;
      if (parts.both()) Diff(parts, row, flow);
      if (!parts.both() && Flows(flow, lacking)) referee_.NoteMissingPart(row, lacking);
    }
    WEIR_RETURN_IF_ERROR(referee_.Conclude(pairs));
    return std::move(result_);
  }

 private:
  // The paths of something inside another.
  struct Place {
    std::string path;
    std::optional<std::string> old_path;
  };

  size_t AddRow(Sides<Field> fields, FieldDiff&& row) {
    changes_.Describe(fields, result_.fields.emplace_back(std::move(row)));
    return result_.fields.size() - 1;
  }

  Place PlaceOf(size_t row) const {
    return {result_.fields[row].path, result_.fields[row].old_path};
  }

  static FieldDiff Inside(const Place& parent, std::string (*step)(std::string_view)) {
    return {.path = step(parent.path), .old_path = parent.old_path.transform(step)};
  }

  static FieldDiff Member(const Place& parent, std::string_view old_name, std::string_view name) {
    FieldDiff row{.path = FieldPath(parent.path, name)};
    if (parent.old_path || old_name != name) {
      row.old_path = FieldPath(parent.old_path.value_or(parent.path), old_name);
    }
    return row;
  }

  void Diff(Sides<Field> fields, size_t row, Flow flow) {
    for (const Direction direction : kDirections) {
      if (!Flows(flow, direction)) continue;
      referee_.CheckField(row, direction, fields.Reader(direction), fields.Writer(direction));
    }
    if (fields.before->type == fields.after->type && !IsContainer(*fields.after->type) &&
        !fields.after->type->Is<UnionType>()) {
      return;
    }
    const Sides<Type> types{&old_.Resolve(*fields.before->type),
                            &new_.Resolve(*fields.after->type)};
    if (CanOpen(types)) return Open(types, row, PlaceOf(row), flow);
    DiffBranches(fields, row, flow);
  }

  void DiffBranches(Sides<Field> fields, size_t row, Flow flow) {
    std::vector<const Type*> opened_old;
    std::vector<const Type*> opened_new;
    const std::vector<Sides<Type>> common = CommonBranches(fields);
    const Place place = common.empty() ? Place() : PlaceOf(row);
    for (const Sides<Type> branches : common) {
      const Sides<Type> inner{&old_.Resolve(*branches.before), &new_.Resolve(*branches.after)};
      if (!CanOpen(inner)) continue;
      // A branch that any of the reader's can take breaks nothing, whatever its namesake does.
      Flow failing = flow;
      for (const Direction direction : kDirections) {
        Flows(failing, direction) =
            Flows(flow, direction) &&
            !referee_.Takes(direction, fields.Reader(direction), branches.Writer(direction));
      }
      const std::string name = BranchName(*inner.after);
      FieldDiff branch = Member(place, name, name);
      Open(inner, row, {std::move(branch.path), std::move(branch.old_path)}, failing);
      opened_old.push_back(branches.before);
      opened_new.push_back(branches.after);
    }
    for (const Direction direction : kDirections) {
      if (!Flows(flow, direction)) continue;
      std::vector<const Type*>& opened = direction == kBackward ? opened_old : opened_new;
      std::ranges::sort(opened);
      for (const TypePtr& branch : Branches(fields.Writer(direction))) {
        if (std::ranges::binary_search(opened, branch.get())) continue;
        referee_.CheckBranch(row, direction, fields.Reader(direction), *branch);
      }
    }
  }

  // The containers that go by one name on both sides, where either is a union.
  static std::vector<Sides<Type>> CommonBranches(Sides<Field> fields) {
    if (!fields.before->type->Is<UnionType>() && !fields.after->type->Is<UnionType>()) return {};
    std::unordered_map<std::string, const Type*> unpaired;
    for (const TypePtr& branch : Branches(*fields.before)) {
      unpaired.emplace(BranchName(*branch), branch.get());
    }
    std::vector<Sides<Type>> common;
    for (const TypePtr& branch : Branches(*fields.after)) {
      if (const auto match = unpaired.extract(BranchName(*branch))) {
        common.push_back({match.mapped(), branch.get()});
      }
    }
    return common;
  }

  bool CanOpen(Sides<Type> types) {
    if (!IsContainer(*types.after) || types.before->shape.index() != types.after->shape.index())
      return false;
    if (result_.fields.size() < kMaxFields && open_.size() <= kMaxNesting) return true;
    if (result_.warnings.empty()) result_.warnings.push_back(TooManyPathsWarning());
    return false;
  }

  void Open(Sides<Type> types, size_t row, const Place& place, Flow flow) {
    if (std::ranges::contains(open_, types)) return;  // recursion: its rows are listed above
    for (const Direction direction : kDirections) {
      if (!Flows(flow, direction)) continue;
      referee_.CheckContainer(row, direction, types.Reader(direction), types.Writer(direction));
    }
    open_.push_back(types);
    if (const auto* list = types.after->As<ListType>()) {
      const Sides<Field> elements{&types.before->As<ListType>()->element, &list->element};
      Diff(elements, AddRow(elements, Inside(place, ElementPath)), flow);
    } else if (const auto* map = types.after->As<MapType>()) {
      const Sides<Field> keys{&types.before->As<MapType>()->key, &map->key};
      const Sides<Field> values{&types.before->As<MapType>()->value, &map->value};
      FieldDiff key = Inside(place, KeyPath);
      key.always_listed = false;
      Diff(keys, AddRow(keys, std::move(key)), flow);
      Diff(values, AddRow(values, Inside(place, ValuePath)), flow);
    } else {
      DiffMembers({types.before->As<StructType>(), types.after->As<StructType>()}, place, flow);
    }
    open_.pop_back();
  }

  void DiffMembers(Sides<StructType> structs, const Place& parent, Flow flow) {
    for (const auto& [fields, sources] : PairUp(structs, dialect_)) {
      const Field& before = *(fields.before != nullptr ? fields.before : fields.after);
      const Field& after = *(fields.after != nullptr ? fields.after : fields.before);
      const size_t row = AddRow(fields, Member(parent, before.name, after.name));
      const Flow through{flow.backward && fields.both() && sources.before == fields.before,
                         flow.forward && fields.both() && sources.after == fields.after};
      if (fields.both()) Diff(fields, row, through);
      if (flow.backward && !through.backward && fields.after != nullptr) {
        referee_.CheckUnpaired(row, kBackward, after, sources.before);
      }
      if (flow.forward && !through.forward && fields.before != nullptr) {
        referee_.CheckUnpaired(row, kForward, before, sources.after);
      }
    }
  }

  const Schema& old_;
  const Schema& new_;
  Dialect dialect_;
  Comparison result_;
  ChangeFinder changes_;
  Referee referee_;
  std::vector<Sides<Type>> open_;
};

}  // namespace

Result<Comparison> Differences(const Schema& old_schema, const Schema& new_schema, DiffPlan plan) {
  Differ differ(old_schema, new_schema, plan.naming);
  const Flow flow{plan.judges, plan.judges};
  return plan.all_parts ? std::move(differ).Parts(flow) : std::move(differ).Roots(flow);
}

Comparison Pruned(Comparison comparison) {
  std::erase_if(comparison.fields, [](const FieldDiff& row) {
    return !row.always_listed && row.change == Change::kNone;
  });
  return comparison;
}

}  // namespace weir
