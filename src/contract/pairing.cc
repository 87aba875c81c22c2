#include "contract/pairing.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "contract/type_fit.h"
#include "schema/spelling.h"

namespace weir {
namespace {

bool CountsNulls(const Property& property) {
  return std::ranges::any_of(property.rules, [](const Rule& rule) {
    const bool tests_values = rule.kind == RuleKind::kRow || rule.kind == RuleKind::kTally;
    return tests_values && rule.obstacle.empty() && RejectsNull(rule.test);
  });
}

Path Extended(Path path, Step step) {
  path.push_back(std::move(step));
  return path;
}

// The walk follows the contract, which is finite, so a recursive table does not trap it.
class Walk {
 public:
  Walk(const Schema& table, bool has_timestamps) : table_(table), has_timestamps_(has_timestamps) {}

  Pairing Run(const Property& object) && {
    VisitMembers(object, table_.fields(), "", {});
    return std::move(pairing_);
  }

 private:
  void Visit(const Property& property, const Field& field, const std::string& name,
             const Path& path) {
    const Type& type = table_.Resolve(*field.type);
    if (auto misfit = Misfit(property, type, field.constraints, has_timestamps_)) {
      pairing_.mismatches.push_back({"retyped_column", name, *std::move(misfit)});
      return;
    }
    pairing_.pairs.push_back(
        {&property, name, path, &type == field.type.get() ? field.type : MakeType(type)});
    if (const auto* record = type.As<StructType>()) {
      VisitMembers(property, record->fields, name, path);
    } else if (const auto* list = type.As<ListType>(); list && !property.items.empty()) {
      Visit(property.items[0], list->element, ElementPath(name),
            Extended(path, {Step::Kind::kElement}));
    } else if (const auto* map = type.As<MapType>(); map && !property.entry.empty()) {
      Visit(property.entry[0], map->key, KeyPath(name), Extended(path, {Step::Kind::kKey}));
      Visit(property.entry[1], map->value, ValuePath(name), Extended(path, {Step::Kind::kValue}));
    }
  }

  void VisitMembers(const Property& parent, const std::vector<Field>& fields,
                    const std::string& name, const Path& path) {
    std::multimap<std::string, const Field*> unclaimed;
    for (const Field& field : fields) unclaimed.emplace(ToLower(field.name), &field);
    for (const Property& member : parent.properties) {
      const std::string wanted = ToLower(member.physical_name);
      if (const auto at = unclaimed.lower_bound(wanted);
          at != unclaimed.end() && at->first == wanted) {
        const Field& field = *unclaimed.extract(at).mapped();
        Visit(member, field, FieldPath(name, field.name),
              Extended(path, {Step::Kind::kField, field.name}));
      } else if (CountsNulls(member)) {
        pairing_.mismatches.push_back({"missing_column", FieldPath(name, member.physical_name),
                                       "the contract requires it, but there is no such column"});
      } else if (path.empty()) {
        pairing_.absent.push_back(member.physical_name);
      }
    }
    if (parent.is_open) return;
    for (const auto& [lower, field] : unclaimed) {
      pairing_.mismatches.push_back(
          {"extra_column", FieldPath(name, field->name), "the contract does not have this column"});
    }
  }

  const Schema& table_;
  bool has_timestamps_;
  Pairing pairing_;
};

}  // namespace

Pairing PairWithColumns(const Property& object, const Schema& table, bool has_timestamps) {
  return Walk(table, has_timestamps).Run(object);
}

}  // namespace weir
