// Walks two schemas side by side, a row for each field. What lies beneath a row that is not opened
// is left to the resolvers, so the verdict never depends on how much is listed.
#include "compare/compare.h"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <unordered_set>

#include "base/limits.h"
#include "compare/change.h"
#include "compare/field_index.h"
#include "compare/resolver.h"
#include "schema/spelling.h"
#include "schema/walk.h"

namespace weir {
namespace {

using enum Direction;

constexpr std::array kDirections = {kBackward, kForward};

// The directions in which data flows between two fields. An alias, for one, works only one way.
struct Flow {
  bool backward = true;
  bool forward = true;

  bool& operator[](Direction direction) { return direction == kBackward ? backward : forward; }
};

class Differ {
 public:
  Differ(const Schema& old_schema, const Schema& new_schema)
      : old_(old_schema),
        new_(new_schema),
        dialect_(Dialect::Between(old_schema, new_schema)),
        backward_(old_schema, new_schema, kBackward, Resolver::Level::kMeaning),
        forward_(old_schema, new_schema, kForward, Resolver::Level::kMeaning) {}

  Comparison Run() {
    DiffQuietly({&old_.root, &new_.root}, "", {});
    return std::move(result_);
  }

  bool too_deep() const { return backward_.too_deep() || forward_.too_deep(); }

 private:
  Resolver& Judge(Direction direction) { return direction == kBackward ? backward_ : forward_; }

  size_t AddRow(Sides<Field> fields, const std::string& path) {
    FieldDiff row{.path = path,
                  .change = fields.before == nullptr ? Change::kAdded : Change::kRemoved};
    if (fields.before != nullptr) {
      row.old_type = DescribeType({old_, *fields.before});
      row.old_nullable = fields.before->nullable;
    }
    if (fields.after != nullptr) {
      row.new_type = DescribeType({new_, *fields.after});
      row.new_nullable = fields.after->nullable;
    }
    if (fields.before != nullptr && fields.after != nullptr) {
      row.change = ChangeBetween({old_, *fields.before}, {new_, *fields.after}, dialect_);
      row.detail = DescribeChange({old_, *fields.before}, {new_, *fields.after}, row.change);
      if (row.change == Change::kRenamed) row.old_name = fields.before->name;
    }
    result_.fields.push_back(std::move(row));
    return result_.fields.size() - 1;
  }

  void Note(size_t index, Direction direction, std::optional<Mismatch> mismatch) {
    if (!mismatch) return;
    FieldDiff& row = result_.fields[index];
    row.breaks.push_back(
        {{std::string(RuleId(mismatch->rule)), row.path, std::move(mismatch->detail)}, direction});
    if (row.change == Change::kNone) row.change = Change::kTypeChanged;
    (direction == kBackward ? result_.verdict.backward : result_.verdict.forward) = false;
  }

  size_t Diff(Sides<Field> fields, const std::string& path, Flow flow) {
    const size_t row = AddRow(fields, path);
    for (const Direction direction : kDirections) {
      if (!flow[direction]) continue;
      Note(row, direction,
           Judge(direction).CheckNull(fields.Reader(direction), fields.Writer(direction)));
      Note(row, direction,
           Judge(direction).CheckLength(fields.Reader(direction), fields.Writer(direction)));
    }
    DiffTypes(fields, row, path, flow);
    return row;
  }

  // For the root and for a map's key, whose row is kept only if it changed.
  void DiffQuietly(Sides<Field> fields, const std::string& path, Flow flow) {
    const size_t row = Diff(fields, path, flow);
    if (result_.fields[row].change != Change::kNone) return;
    result_.fields.erase(result_.fields.begin() + static_cast<std::ptrdiff_t>(row));
  }

  void DiffTypes(Sides<Field> fields, size_t row, const std::string& path, Flow flow) {
    const Sides<Type> types{&old_.Resolve(*fields.before->type),
                            &new_.Resolve(*fields.after->type)};
    if (CanOpen(types)) return Open(types, row, path, flow);
    std::unordered_set<const Type*> opened_old;
    std::unordered_set<const Type*> opened_new;
    for (const Sides<Type> branches : CommonBranches(fields)) {
      const Sides<Type> inner{&old_.Resolve(*branches.before), &new_.Resolve(*branches.after)};
      if (!CanOpen(inner)) continue;
      // A branch that any of the reader's can take breaks nothing, whatever its namesake does.
      Flow failing = flow;
      for (const Direction direction : kDirections) {
        failing[direction] =
            flow[direction] &&
            Judge(direction).CheckBranch(fields.Reader(direction), branches.Writer(direction));
      }
      Open(inner, row, FieldPath(path, BranchName(*inner.after)), failing);
      opened_old.insert(branches.before);
      opened_new.insert(branches.after);
    }
    for (const Direction direction : kDirections) {
      for (const Type* branch : Branches(fields.Writer(direction))) {
        if (!flow[direction] || (direction == kBackward ? opened_old : opened_new).contains(branch))
          continue;
        Note(row, direction, Judge(direction).CheckBranch(fields.Reader(direction), *branch));
      }
    }
  }

  // The containers that go by one name on both sides, where either is a union.
  static std::vector<Sides<Type>> CommonBranches(Sides<Field> fields) {
    if (!fields.before->type->Is<UnionType>() && !fields.after->type->Is<UnionType>()) return {};
    std::unordered_map<std::string, const Type*> unpaired;
    for (const Type* branch : Branches(*fields.before))
      unpaired.emplace(BranchName(*branch), branch);
    std::vector<Sides<Type>> common;
    for (const Type* branch : Branches(*fields.after)) {
      if (const auto match = unpaired.extract(BranchName(*branch)))
        common.push_back({match.mapped(), branch});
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

  void Open(Sides<Type> types, size_t row, const std::string& path, Flow flow) {
    if (std::ranges::contains(open_, types)) return;  // recursion: its rows are listed above
    for (const Direction direction : kDirections) {
      if (!flow[direction]) continue;
      Note(row, direction,
           Judge(direction).CheckOuter(types.Reader(direction), types.Writer(direction)));
    }
    open_.push_back(types);
    if (const auto* list = types.after->As<ListType>()) {
      Diff({&types.before->As<ListType>()->element, &list->element}, ElementPath(path), flow);
    } else if (const auto* map = types.after->As<MapType>()) {
      DiffQuietly({&types.before->As<MapType>()->key, &map->key}, KeyPath(path), flow);
      Diff({&types.before->As<MapType>()->value, &map->value}, ValuePath(path), flow);
    } else {
      DiffMembers({types.before->As<StructType>(), types.after->As<StructType>()}, path, flow);
    }
    open_.pop_back();
  }

  void DiffMembers(Sides<StructType> structs, const std::string& parent, Flow flow) {
    const FieldIndex old_index(*structs.before, dialect_);
    const FieldIndex new_index(*structs.after, dialect_);
    for (const Sides<Field> fields : PairUp(structs, old_index, new_index)) {
      const std::string path =
          FieldPath(parent, (fields.after != nullptr ? fields.after : fields.before)->name);
      // Each reader's source, which is the other half of the pair unless a name was changed.
      const Sides<Field> sources{
          fields.after != nullptr ? old_index.SourceOf(*fields.after) : nullptr,
          fields.before != nullptr ? new_index.SourceOf(*fields.before) : nullptr};
      const bool paired = fields.before != nullptr && fields.after != nullptr;
      Flow through{flow.backward && paired && sources.before == fields.before,
                   flow.forward && paired && sources.after == fields.after};
      const size_t row = paired ? Diff(fields, path, through) : AddRow(fields, path);
      if (flow.backward && !through.backward)
        NoteUnpaired(row, kBackward, fields.after, sources.before);
      if (flow.forward && !through.forward)
        NoteUnpaired(row, kForward, fields.before, sources.after);
    }
  }

  void NoteUnpaired(size_t row, Direction direction, const Field* reader, const Field* source) {
    if (reader == nullptr) return;
    Resolver& judge = Judge(direction);
    Note(row, direction,
         source != nullptr ? judge.Check(*reader, *source) : judge.CheckUnwritten(*reader));
  }

  const Schema& old_;
  const Schema& new_;
  Dialect dialect_;
  Resolver backward_;
  Resolver forward_;
  std::vector<Sides<Type>> open_;
  Comparison result_;
};

}  // namespace

std::vector<Break> Comparison::Breaks(Mode mode) const {
  std::vector<Break> forbidden;
  for (const FieldDiff& field : fields) {
    for (const Break& found : field.breaks) {
      if (Requires(mode, found.direction)) forbidden.push_back(found);
    }
  }
  return forbidden;
}

Result<Comparison> Compare(const Schema& old_schema, const Schema& new_schema) {
  Differ differ(old_schema, new_schema);
  Comparison comparison = differ.Run();
  bool too_deep = differ.too_deep();
  if (Dialect::Between(old_schema, new_schema).has_wire) {
    Resolver backward(old_schema, new_schema, kBackward, Resolver::Level::kWire);
    Resolver forward(old_schema, new_schema, kForward, Resolver::Level::kWire);
    comparison.wire_verdict = Verdict{!backward.Check(new_schema.root, old_schema.root),
                                      !forward.Check(old_schema.root, new_schema.root)};
    too_deep = too_deep || backward.too_deep() || forward.too_deep();
  }
  if (too_deep) {
    return Fail(ErrorKind::kLimit,
                "side by side, their recursion unfolds far beyond the limit of {} levels",
                kMaxNesting);
  }
  return comparison;
}

}  // namespace weir
