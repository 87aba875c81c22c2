#include <algorithm>

#include "compare/jsonschema/pair_check.h"
#include "schema/parts.h"
#include "schema/spelling.h"

namespace weir::jsonschema {
namespace {

using Kind = Node::Kind;

// What `additionalProperties` and its like can be.
bool IsUnsaid(const Node* node) { return !node || (node->is_literal && node->kinds != 0); }
bool IsFalse(const Node* node) { return node && node->is_literal && node->kinds == 0; }

bool IsOpen(const Node& node) {
  return node.patterns.empty() && IsUnsaid(node.additional) && IsUnsaid(node.unevaluated);
}

}  // namespace

void PairCheck::CompareObjects() {
  for (const auto& [name, written] : writer_.properties) {
    const std::string path = FieldPath(path_, name);
    if (const auto read = reader_.properties.find(name); read != reader_.properties.end()) {
      Descend(*written.node, *read->second.node, path);
    } else if (!IsOpen(reader_)) {
      CompareRemoved(*written.node, CoverOf(reader_, name), "property", path);
    }
  }
  for (const auto& [name, read] : reader_.properties) {
    if (!writer_.properties.contains(name)) CompareAdded(name, read);
  }
  CompareRequired();
  CompareDependencies();
  CompareUndeclared(writer_.additional, reader_.additional, "additional_properties",
                    "additionalProperties", ValuePath(path_));
  CompareUndeclared(writer_.unevaluated, reader_.unevaluated, "unevaluated_properties",
                    "unevaluatedProperties", ValuePath(path_));
  if (step_ != nullptr) DoubtNames();
}

void PairCheck::CompareAdded(std::string_view name, const Property& property) {
  constexpr std::string_view kRule = "property_added_to_open_content_model";
  constexpr std::string_view kDetail = "{0} declares it, and {1}'s open object allows any value";
  const std::string path = FieldPath(path_, name);
  if (IsOpen(writer_)) {
    if (property.node->kind != Kind::kEmpty) Refuse(kRule, path, kDetail);
  } else if (const Node* cover = CoverOf(writer_, name)) {
    CompareCovered(*cover, *property.node,
                   "property_added_not_covered_by_partially_open_content_model", path);
  } else if (step_ != nullptr && IsUnsaid(writer_.additional) && IsUnsaid(writer_.unevaluated)) {
    // A registry takes any object with patterns for closed.
    Node& demand = NewDemand();
    demand.properties.emplace(name, property);
    AddDoubt(demand, kRule, path, Detail(kDetail));
  }
}

void PairCheck::CompareRequired() {
  for (const std::string_view name : reader_.required) {
    const auto read = reader_.properties.find(name);
    const bool is_declared = read != reader_.properties.end();
    const bool was_declared = writer_.properties.contains(name);
    if (writer_.required.contains(name) && (was_declared || !is_declared)) continue;
    const bool registry_looks = is_declared && (was_declared || !IsOpen(writer_));
    const std::string path = FieldPath(path_, name);
    const std::string_view detail = was_declared ? "{0} requires it, and {1} may leave it out"
                                                 : "{0} requires it, and {1} does not declare it";
    if (registry_looks && !read->second.has_default) {
      Refuse(was_declared ? "required_attribute_added"
                          : "required_property_added_to_unopen_content_model",
             path, detail);
    } else if (step_ != nullptr) {
      Node& demand = NewDemand();
      demand.required = {name};
      AddDoubt(demand,
               !registry_looks ? "required_name_added"
               : was_declared  ? "required_attribute_with_default_added"
                               : "required_property_with_default_added_to_unopen_content_model",
               path, Detail(detail));
    }
  }
}

void PairCheck::CompareDependencies() {
  for (const auto& [name, read] : reader_.dependent_names) {
    const auto written = writer_.dependent_names.find(name);
    const bool is_new = written == writer_.dependent_names.end();
    std::vector<std::string> more;
    for (const std::string_view other : read) {
      if (is_new || !written->second.contains(other)) more.emplace_back(other);
    }
    if (more.empty()) continue;
    Refuse(is_new                                                ? "dependency_array_added"
           : written->second.size() + more.size() == read.size() ? "dependency_array_extended"
                                                                 : "dependency_array_changed",
           FieldPath(path_, name), "beside it {0} needs {2}, and {1} does not", ListNames(more));
  }
  for (const auto& [name, read] : reader_.dependent_schemas) {
    const auto written = writer_.dependent_schemas.find(name);
    if (written != writer_.dependent_schemas.end()) {
      Descend(*written->second, *read, path_);
    } else {
      Refuse("dependency_schema_added", FieldPath(path_, name),
             "in {0} it brings a schema into force, and in {1} it does not");
    }
  }
}

void PairCheck::DoubtNames() {
  if (reader_.names != nullptr) {
    Node& demand = NewDemand();
    demand.names = reader_.names;
    AddDoubt(demand, "property_names_changed", path_,
             Detail("{0}'s propertyNames refuses names that {1} allows"));
  }
  for (const Members& members : reader_.patterns) {
    Node& demand = NewDemand();
    demand.patterns = {members};
    AddDoubt(demand, "pattern_properties_changed", path_,
             Detail("under names that match {2}, {0} refuses values that {1} allows",
                    ToJson(*members.name->pattern)));
  }
  if (IsUnsaid(reader_.additional)) return;
  for (const Members& members : writer_.patterns) {
    const auto is_kept = [&](const Members& read) {
      return read.name->pattern == members.name->pattern;
    };
    registry_.budget.Spend(reader_.patterns.size());
    if (std::ranges::any_of(reader_.patterns, is_kept)) continue;
    // Of the names that the reader does not declare, those that this pattern let in.
    Graph& graph = registry_.space.graph;
    Nodes name = graph.OtherNames(reader_)->branches;
    name.push_back(members.name);
    Node& lost = graph.Add(Kind::kObject, kObjects);
    lost.some_member = {graph.Combine(Kind::kAllOf, std::move(name)),
                        graph.Not(reader_.additional)};
    AddDoubt(*graph.Not(&lost), "pattern_properties_changed", path_,
             Detail("{0} refuses members that {1} allows under names that match {2}",
                    ToJson(*members.name->pattern)));
  }
}

void PairCheck::CompareArrays() {
  const std::string path = ElementPath(path_);
  if (reader_.items != nullptr && writer_.items != nullptr) {
    Descend(*writer_.items, *reader_.items, path);
  } else if (reader_.items != nullptr) {
    Refuse("schema_added", path, "{0} has one schema for all items, and {1} has none");
  }
  for (size_t i = 0; i < std::max(writer_.prefix.size(), reader_.prefix.size()); ++i) {
    if (i >= reader_.prefix.size()) {
      if (!IsOpen(reader_)) CompareRemoved(*writer_.prefix[i], CoverOf(reader_, ""), "item", path);
    } else if (i < writer_.prefix.size()) {
      Descend(*writer_.prefix[i], *reader_.prefix[i], path);
    } else if (const Node* cover = CoverOf(writer_, "")) {
      CompareCovered(*cover, *reader_.prefix[i],
                     "item_added_not_covered_by_partially_open_content_model", path);
    } else if (IsOpen(writer_) && reader_.prefix[i]->kind != Kind::kEmpty) {
      Refuse("item_added_to_open_content_model", path,
             "{0} declares item {2}, and {1}'s open tuple does not", i + 1);
    }
  }
  CompareUndeclared(writer_.additional, reader_.additional, "additional_items", "additionalItems",
                    path);
  CompareUndeclared(writer_.unevaluated, reader_.unevaluated, "unevaluated_items",
                    "unevaluatedItems", path);
  if (reader_.is_unique && !writer_.is_unique) {
    Refuse("unique_items_added", path_, "{0} has uniqueItems, and {1} allows repeats");
  }
  if (step_ != nullptr && reader_.contains != nullptr) {
    Node& demand = NewDemand();
    demand.contains = reader_.contains;
    for (const Limit& limit : reader_.limits) {
      if (limit.kind->measure == Measure::kMatches) demand.limits.push_back(limit);
    }
    AddDoubt(demand, "contains_changed", path_,
             Detail("{0}'s contains refuses arrays that {1} allows"));
  }
}

void PairCheck::CompareUndeclared(const Node* written, const Node* read, std::string_view rule,
                                  std::string_view keyword, const std::string& path) {
  if (IsUnsaid(read) || IsFalse(written)) return;
  if (IsFalse(read)) {
    Refuse(Format("{}_removed", rule), path_, "{2} is false in {0}, and not in {1}", keyword);
  } else if (IsUnsaid(written)) {
    Refuse(Format("{}_narrowed", rule), path_, "{0} has a schema for {2}, and {1} allows any value",
           keyword);
  } else {
    Descend(*written, *read, path);
  }
}

const Node* PairCheck::CoverOf(const Node& node, std::string_view name) {
  for (const Members& members : node.patterns) {
    if (registry_.validator.Matches(*members.name->pattern, name)) return members.value;
  }
  for (const Node* cover : {node.additional, node.unevaluated}) {
    if (!IsUnsaid(cover)) return IsFalse(cover) ? nullptr : cover;
  }
  return nullptr;
}

void PairCheck::CompareRemoved(const Node& written, const Node* cover, std::string_view noun,
                               const std::string& path) {
  if (cover != nullptr) {
    CompareCovered(written, *cover,
                   Format("{}_removed_not_covered_by_partially_open_content_model", noun), path);
  } else if (written.kind != Kind::kFalse) {
    Refuse(Format("{}_removed_from_closed_content_model", noun), path,
           "{1} declares this {2}, and {0}'s closed {3} does not", noun, KindText(reader_));
  }
}

void PairCheck::CompareCovered(const Node& written, const Node& read, std::string_view rule,
                               const std::string& path) {
  if (!registry_.Passes(written, read)) {
    Refuse(rule, path, "only one side declares it, and {0}'s {2} cannot read {1}'s {3}",
           KindText(read), KindText(written));
  }
  Descend(written, read, path);
}

}  // namespace weir::jsonschema
