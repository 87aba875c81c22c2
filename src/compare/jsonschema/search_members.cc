#include <algorithm>

#include "compare/jsonschema/search.h"

namespace weir::jsonschema {
namespace {

using Kind = Node::Kind;

bool IsRequired(const Nodes& shapes, std::string_view name) {
  return std::ranges::any_of(shapes,
                             [&](const Node* shape) { return shape->required.contains(name); });
}

// Schemas that a name must satisfy to satisfy `node`.
Nodes Conjuncts(const Node& node) {
  return node.kind == Kind::kAllOf ? node.branches : Nodes{&node};
}

}  // namespace

Search::Found Search::BuildObject(const Nodes& shapes, size_t spare) {
  // The latest demand is the likeliest to be impossible. Trying it first keeps wide objects linear.
  if (!shapes.empty() && shapes.back()->properties.size() == 1) {
    const std::string_view name = shapes.back()->properties.begin()->first;
    if (IsRequired(shapes, name) && !Find(MemberGoal(shapes, name))) return std::nullopt;
  }
  const Span span = SpanOf(shapes, Measure::kProperties);
  if (span.least > span.most) return std::nullopt;
  if (span.least > kMaxFields) return GiveUp();
  Goals goals;
  for (const Node* shape : shapes) {
    for (const std::string_view name : shape->required) {
      const Nodes& goal = goals[std::string(name)] = MemberGoal(shapes, name);
      if (!Find(goal)) return std::nullopt;
    }
  }
  if (goals.size() > span.most) return std::nullopt;
  // A second demand may fail only by the name that the first one took.
  bool has_chosen = false;
  for (const Node* shape : shapes) {
    if (shape->some_member.name == nullptr) continue;
    if (!AddMember(shapes, shape->some_member, 0, goals)) return has_chosen ? GiveUp() : Found();
    has_chosen = true;
  }
  const size_t size = std::max(goals.size(), span.least) + spare;
  if (goals.size() < size &&
      !AddMember(shapes, {graph_.anything(), graph_.anything()}, size, goals)) {
    return std::nullopt;
  }
  Json object = Json::Object();
  for (const auto& [name, goal] : goals) {
    Found value = Find(goal);
    if (!value) return GiveUp();
    object.Add(name, *std::move(value));
  }
  return object;
}

Nodes Search::MemberGoal(const Nodes& shapes, std::string_view name) {
  Nodes goal;
  Nodes unevaluated;
  bool is_evaluated = false;
  budget_.Spend(shapes.size());
  for (const Node* shape : shapes) {
    if (shape->names && validator_.Allows(*shape->names, name) == false) return {graph_.nothing()};
    const Nodes demands = validator_.NodesFor(*shape, name);
    goal.insert(goal.end(), demands.begin(), demands.end());
    is_evaluated = is_evaluated || (!demands.empty() && !shape->is_way);
    if (demands.empty() && shape->unevaluated != nullptr) {
      (shape->scope == shape && shape->implied.empty() ? goal : unevaluated)
          .push_back(shape->unevaluated);
    }
  }
  // Which branches evaluate it is not settled yet, so this is a guess.
  if (!is_evaluated && !unevaluated.empty()) {
    ++guesses_;
    goal.insert(goal.end(), unevaluated.begin(), unevaluated.end());
  }
  return goal;
}

// Makes one member as `wanted` says; or, with a `count`, adds such members until there are so many.
bool Search::AddMember(const Nodes& shapes, const Members& wanted, size_t count, Goals& goals) {
  if (!Find({wanted.value})) return false;
  const auto completes = [&](std::string_view name) {
    const auto present = goals.find(name);
    if (present != goals.end() && count > 0) return false;
    if (validator_.Allows(*wanted.name, name) != true) return false;
    Nodes goal = present != goals.end() ? present->second : MemberGoal(shapes, name);
    goal.push_back(wanted.value);
    if (!Find(goal)) return false;
    goals[std::string(name)] = std::move(goal);
    return goals.size() >= count;
  };
  for (const auto& [name, goal] : goals) {
    if (count == 0 && completes(name)) return true;
  }
  bool is_plain = true;  // all undeclared names are alike
  for (const Node* shape : shapes) {
    for (const auto& [name, property] : shape->properties) {
      if (completes(name)) return true;
    }
    is_plain = is_plain && shape->patterns.empty() && shape->names == nullptr;
  }
  const auto rules_out = [&](const Node* shape) { return RulesOutOthers(*shape, wanted); };
  if (std::ranges::any_of(shapes, rules_out)) return false;
  if (!Find({graph_.any_string(), wanted.name})) return false;
  const std::vector<std::string> names = OtherNames(shapes, *wanted.name, count);
  if (std::ranges::any_of(names, completes)) return true;
  if (!is_plain || names.empty()) ++guesses_;
  return false;
}

// Whether no member that `shape` does not declare can be as `wanted` says.
bool Search::RulesOutOthers(const Node& shape, const Members& wanted) {
  const Nodes conjuncts = Conjuncts(*wanted.name);
  const auto demands = [&](const Node& name) {
    return std::ranges::any_of(conjuncts, [&](const Node* one) { return twins_.Are(*one, name); });
  };
  const auto excludes = [&](const Node* value) { return value && !Find({value, wanted.value}); };
  if (shape.names && !Find({graph_.any_string(), shape.names, wanted.name})) {
    return true;
  }
  bool excludes_all = excludes(shape.additional);
  for (const Members& members : shape.patterns) {
    budget_.Spend(conjuncts.size());
    if (demands(*graph_.Not(members.name))) continue;
    if (demands(*members.name) && excludes(members.value)) return true;
    excludes_all = excludes_all && excludes(members.value);
  }
  return excludes_all;
}

// Names that `wanted` allows and no shape declares: some for each pattern, and some for none.
std::vector<std::string> Search::OtherNames(const Nodes& shapes, const Node& wanted, size_t count) {
  Nodes base = {graph_.any_string(), &wanted};
  Nodes regions = {nullptr};
  Nodes unmatched;
  for (const Node* shape : shapes) {
    base.push_back(shape->names);
    if (!shape->properties.empty()) base.push_back(graph_.Not(graph_.DeclaredNames(*shape)));
    for (const Members& members : shape->patterns) {
      regions.push_back(members.name);
      unmatched.push_back(graph_.Not(members.name));
    }
  }
  if (!unmatched.empty()) regions.front() = graph_.Combine(Kind::kAllOf, std::move(unmatched));
  std::vector<std::string> names;
  for (const Node* region : regions) {
    std::vector<Json> found;
    while (found.size() < std::max<size_t>(count, 2)) {
      Nodes goal = base;
      goal.insert(goal.end(), {region, found.empty() ? nullptr : graph_.Not(graph_.Enum(found))});
      budget_.Spend(4 * found.size());
      const Found name = Find(std::move(goal));
      if (!name) break;
      names.push_back(found.emplace_back(*name).text());
    }
  }
  return names;
}

}  // namespace weir::jsonschema
