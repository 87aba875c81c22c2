#include "formats/jsonschema/conjunction.h"

#include <algorithm>
#include <ranges>
#include <unordered_map>

#include "formats/common/reading.h"

namespace weir::jsonschema {

struct Conjunction::Walk {
  struct Found {
    const Json* schema;
    bool inherited;
  };

  Status Visit(const Json& schema, bool inherited, size_t depth) {
    if (!seen.insert(&schema).second) return {};
    if (const Status within = ReadLimits::CheckDepth(depth / 2, schema); !within) {
      return references.Locate(schema, within.error());
    }
    budget.Spend(1 + schema.members().size() + schema["allOf"].items().size());
    if (const Json* target = references.Target(schema); target != nullptr && follow) {
      WEIR_RETURN_IF_ERROR(Visit(*target, true, depth + 1));
    } else if (target != nullptr && seen_targets.insert(target).second) {
      targets.push_back(target);
    }
    if (!references.HidesSiblings(schema)) {
      for (const Json& part : schema["allOf"].items()) {
        WEIR_RETURN_IF_ERROR(Visit(part, inherited, depth + 1));
      }
    }
    found.push_back({&schema, inherited});
    return {};
  }

  const References& references;
  Budget& budget;
  bool follow;
  std::unordered_set<const Json*> seen;
  std::unordered_set<const Json*> seen_targets;
  Schemas targets;
  std::vector<Found> found;  // each after those that it brings in
};

bool SaysNullable(const Json& schema) {
  return schema["nullable"].AsBool() == true || schema["x-nullable"].AsBool() == true;
}

Result<Conjunction> Conjunction::Of(const Schemas& schemas, bool follow,
                                    const References& references, Budget& budget) {
  Walk walk{references, budget, follow};
  for (const Json* schema : schemas) WEIR_RETURN_IF_ERROR(walk.Visit(*schema, false, 0));
  Conjunction all;
  for (const Walk::Found& found : walk.found) all.bases_first_.push_back(found.schema);
  for (const bool inherited : {false, true}) {
    for (const Walk::Found& found : std::views::reverse(walk.found)) {
      if (found.inherited != inherited) continue;
      all.Index(*found.schema, inherited, references.HidesSiblings(*found.schema));
    }
  }
  for (const std::string_view keyword : {"properties", "required", "enum", "anyOf", "oneOf"}) {
    for (const Use& use : all.Uses(keyword)) {
      budget.Spend(use.value->items().size() + use.value->members().size());
    }
  }
  WEIR_RETURN_IF_ERROR(budget.Check());
  all.DropSettledChoices(walk);
  all.targets_ = std::move(walk.targets);
  return all;
}

void Conjunction::Index(const Json& schema, bool inherited, bool hides_siblings) {
  has_false_ = has_false_ || schema.AsBool() == false;
  adds_null_ = adds_null_ || (!inherited && SaysNullable(schema));
  for (const auto& [key, value] : schema.members()) {
    const Role role = KeywordOf(key).role;
    const bool is_flag = key == "required" && value.is_bool();  // its parent reads it
    if (role == Role::kAddress || (role == Role::kLink && key != "allOf") || is_flag ||
        IsBlank(key, value)) {
      Take(value);
    } else if (const bool is_hidden = hides_siblings && role != Role::kAnnotation;
               is_hidden || role == Role::kLink) {
      Take(value);
      if (is_hidden && key != "type") hidden_.push_back(key);
    } else {
      uses_[key].push_back({&value, &schema, schemas_.size(), inherited});
    }
  }
  schemas_.push_back(&schema);
}

// Cat extends Pet, and Pet is one of Cat and Dog: for a Cat, that choice is made.
void Conjunction::DropSettledChoices(const Walk& walk) {
  for (const Use& choice : Choices()) {
    const auto is_among_us = [&](const Json& branch) {
      const Json* target = walk.references.Target(branch);
      return walk.seen.contains(&branch) ||
             (choice.inherited && branch.members().size() == 1 && walk.seen.contains(target));
    };
    if (std::ranges::any_of(choice.value->items(), is_among_us)) Take(*choice.value);
  }
}

std::vector<Conjunction::Use> Conjunction::Uses(std::string_view keyword) const {
  const auto found = uses_.find(keyword);
  if (found == uses_.end()) return {};
  std::vector<Use> uses = found->second;
  std::erase_if(uses, [this](const Use& use) { return IsTaken(*use.value); });
  return uses;
}

const Json& Conjunction::Peek(std::string_view keyword) const {
  static const Json kAbsent;
  const auto found = uses_.find(keyword);
  if (found == uses_.end()) return kAbsent;
  for (const Use& use : found->second) {
    if (!IsTaken(*use.value)) return *use.value;
  }
  return kAbsent;
}

Schemas Conjunction::TakeAll(std::string_view keyword) {
  Schemas values;
  for (const Use& use : Uses(keyword)) values.push_back(use.value);
  taken_.insert(values.begin(), values.end());
  std::ranges::reverse(values);
  return values;
}

const Json* Conjunction::TakeFirst(std::string_view keyword, Json::Kind kind) {
  return Peek(keyword).kind() == kind ? TakeAll(keyword).back() : nullptr;
}

void Conjunction::DropInheritedAnnotations() {
  for (const auto& [keyword, uses] : uses_) {
    for (const Use& use : uses) {
      if (use.inherited && !Validates(keyword) && keyword != "default") Take(*use.value);
    }
  }
}

Kinds Conjunction::TakeKinds() {
  Kinds kinds = has_false_ ? 0 : kAnything;
  for (const Use& type : Uses("type")) {
    kinds &= KindsNamed(*type.value) | (SaysNullable(*type.schema) ? kNulls : 0);
  }
  TakeAll("type");
  TakeFirst("nullable", Json::Kind::kBool);
  TakeFirst("x-nullable", Json::Kind::kBool);
  return kinds;
}

std::optional<std::vector<const Json*>> Conjunction::TakeValues(Kinds kinds) {
  static const Json kNull;
  std::optional<std::vector<const Json*>> allowed;
  for (const std::string_view keyword : {"const", "enum"}) {
    for (const Use& use : Uses(keyword)) {
      std::vector<const Json*> listed;
      if (keyword == "const") listed.push_back(use.value);
      if (keyword == "enum") {
        for (const Json& value : use.value->items()) listed.push_back(&value);
      }
      if (SaysNullable(*use.schema)) listed.push_back(&kNull);
      std::unordered_set<std::string> texts;
      for (const Json* value : listed) texts.insert(ToJson(*value));
      if (!allowed) allowed = std::move(listed);
      std::erase_if(*allowed, [&](const Json* value) {
        return texts.erase(ToJson(*value)) == 0 || (KindOfValue(*value) & ~kinds) != 0;
      });
      Take(*use.value);
    }
  }
  return allowed;
}

std::vector<Property> Conjunction::TakeProperties() {
  std::vector<Property> properties;
  std::unordered_map<std::string_view, size_t> places;
  for (const Json* schema : bases_first_) {
    const Json& declared = (*schema)["properties"];
    if (IsTaken(declared)) continue;
    for (const auto& [name, value] : declared.members()) {
      const size_t place = places.emplace(name, properties.size()).first->second;
      if (place == properties.size()) properties.push_back({.name = name});
      properties[place].schemas.push_back(&value);
      if (value["required"].AsBool() == true) properties[place].required = true;
    }
  }
  TakeAll("properties");
  for (const Use& required : Uses("required")) {
    bool all_held = true;
    for (const Json& name : required.value->items()) {
      const auto place = places.find(name.text());
      if (place != places.end()) properties[place->second].required = true;
      all_held = all_held && place != places.end();
    }
    if (all_held) Take(*required.value);
  }
  return properties;
}

std::vector<Conjunction::Use> Conjunction::Choices() const {
  std::vector<Use> choices = Uses("anyOf");
  for (const Use& use : Uses("oneOf")) choices.push_back(use);
  std::ranges::stable_sort(choices, {}, &Use::rank);
  return choices;
}

bool Conjunction::HasShape() const {
  return has_false_ || std::ranges::any_of(uses_, [](const auto& entry) {
           return entry.first != "type" && KeywordOf(entry.first).role == Role::kShape;
         });
}

Kinds Conjunction::Described() const {
  Kinds kinds = 0;
  for (const std::string_view keyword :
       {"properties", "patternProperties", "additionalProperties", "items", "prefixItems"}) {
    for (const Use& use : Uses(keyword)) {
      const bool is_empty = use.value->members().empty() && use.value->items().empty();
      if (!is_empty) kinds |= KeywordOf(keyword).about;
    }
  }
  return kinds;
}

}  // namespace weir::jsonschema
