#include "compare/jsonschema/validator.h"

#include <algorithm>
#include <cmath>

#include "base/code_points.h"
#include "base/limits.h"

namespace weir::jsonschema {
namespace {

using Kind = Node::Kind;

bool IsWithin(const Node& node, Measure measure, long double measured) {
  return std::ranges::all_of(node.limits, [&](const Limit& limit) {
    return limit.kind->measure != measure || limit.Admits(measured);
  });
}

// Whether `node` is `part`, or is the list of types that `part` is one of.
bool HoldsPart(const Node& node, const Node& part) {
  return &node == &part ||
         (node.kind == Kind::kAnyOf && std::ranges::contains(node.branches, &part));
}

}  // namespace

std::optional<bool> Validator::Allows(const Node& node, const Json& value) {
  return Conclude(&Validator::Check, node, value);
}

std::optional<bool> Validator::AllowsAlone(const Node& node, const Json& value) {
  return Conclude(&Validator::CheckAlone, node, value);
}

std::optional<bool> Validator::Conclude(bool (Validator::*check)(const Node&, const Json&),
                                        const Node& node, const Json& value) {
  known_.clear();
  names_.clear();
  is_unsure_ = false;
  const bool is_valid = (this->*check)(node, value);
  return is_unsure_ ? std::nullopt : std::optional(is_valid);
}

bool Validator::Matches(std::string_view pattern, std::string_view text) {
  budget_.Spend(1 + text.size() / 64);
  auto found = patterns_.find(pattern);
  if (found == patterns_.end()) {
    found = patterns_.emplace(pattern, std::nullopt).first;
    if (auto compiled = Pattern::Compile(pattern)) found->second.emplace(*std::move(compiled));
  }
  is_unsure_ = is_unsure_ || !found->second;
  return found->second && found->second->Search(text);
}

Nodes Validator::NodesFor(const Node& object, std::string_view name) {
  Nodes nodes;
  const auto declared = object.properties.find(name);
  if (declared != object.properties.end()) nodes.push_back(declared->second.node);
  for (const Members& members : object.patterns) {
    if (Matches(*members.name->pattern, name)) nodes.push_back(members.value);
  }
  if (nodes.empty() && object.additional != nullptr) nodes.push_back(object.additional);
  return nodes;
}

bool Validator::Check(const Node& node, const Json& value) {
  budget_.Spend(1);
  if (depth_ > kMaxDocumentNesting || !budget_.Check()) {
    is_unsure_ = true;
    return false;
  }
  // References can lead to one combination by exponentially many ways.
  const bool is_shared = !node.branches.empty() || !node.implied.empty();
  if (const auto known = known_.find({&node, &value}); known != known_.end()) return known->second;
  ++depth_;
  const bool is_valid = CheckAlone(node, value) && CheckBranches(node, value);
  --depth_;
  if (is_shared) known_[{&node, &value}] = is_valid;
  return is_valid;
}

bool Validator::CheckBranches(const Node& node, const Json& value) {
  const auto allows = [&](const Node* branch) { return Check(*branch, value); };
  if (!std::ranges::all_of(node.implied, allows)) return false;
  switch (node.kind) {
    case Kind::kNot:
      return std::ranges::none_of(node.branches, allows);
    case Kind::kAnyOf:
      return std::ranges::any_of(node.branches, allows);
    case Kind::kOneOf:
      return std::ranges::count_if(node.branches, allows) == 1;
    default:
      return std::ranges::all_of(node.branches, allows);
  }
}

bool Validator::CheckAlone(const Node& node, const Json& value) {
  if ((node.kinds & ExactKind(value)) == 0) return false;
  if (node.excluded != nullptr && Check(*node.excluded, value)) return false;
  if (node.ListsValues()) return node.values.contains(ValueKey(value));
  if (node.kind == Kind::kNumber && value.is_number()) return CheckNumber(node, value);
  if (node.kind == Kind::kString && value.is_string()) {
    return IsWithin(node, Measure::kLength, CountCodePoints(value.text()).value_or(0)) &&
           (!node.pattern || Matches(*node.pattern, value.text()));
  }
  if (node.kind == Kind::kArray && value.is_array()) {
    return CheckItems(node, value) && CheckUnevaluated(node, value);
  }
  if (node.kind == Kind::kObject && value.is_object()) {
    return CheckMembers(node, value) && CheckUnevaluated(node, value);
  }
  return true;
}

bool Validator::CheckNumber(const Node& node, const Json& value) {
  const long double number = Magnitude(value);
  if (!IsWithin(node, Measure::kValue, number)) return false;
  if (node.multiple_of == nullptr) return true;
  const long double divisor = Magnitude(*node.multiple_of);
  const bool is_multiple = IsMultiple(number, divisor);
  // To validators that divide doubles, 0.3 is no multiple of 0.1.
  if (std::floor(divisor) != divisor) {
    const double quotient = static_cast<double>(number) / static_cast<double>(divisor);
    is_unsure_ = is_unsure_ || is_multiple != (std::floor(quotient) == quotient);
  }
  return is_multiple;
}

bool Validator::CheckItems(const Node& node, const Json& array) {
  const std::vector<Json>& items = array.items();
  if (!IsWithin(node, Measure::kItems, items.size())) return false;
  budget_.Spend(items.size());
  std::unordered_set<std::string> keys;
  size_t matches = 0;
  for (size_t i = 0; i < items.size(); ++i) {
    if (const Node* item = node.ItemAt(i); item && !Check(*item, items[i])) return false;
    if (node.is_unique && !keys.insert(ValueKey(items[i])).second) return false;
    const bool counts = node.contains && node.contains_from <= i && i < node.contains_until;
    if (counts && Check(*node.contains, items[i])) ++matches;
  }
  return !node.contains || (node.LeastMatches() <= matches && matches <= node.MostMatches());
}

bool Validator::CheckMembers(const Node& node, const Json& object) {
  if (!IsWithin(node, Measure::kProperties, object.members().size())) return false;
  budget_.Spend(object.members().size());
  const Members& wanted = node.some_member;
  bool has_wanted = wanted.name == nullptr;
  size_t required = 0;
  for (const auto& [name, value] : object.members()) {
    required += node.required.count(name);
    for (const Node* demand : NodesFor(node, name)) {
      if (!Check(*demand, value)) return false;
    }
    if (node.names != nullptr && !Check(*node.names, names_.emplace_back(name))) return false;
    has_wanted = has_wanted ||
                 (Check(*wanted.name, names_.emplace_back(name)) && Check(*wanted.value, value));
  }
  return has_wanted && required == node.required.size();
}

bool Validator::CheckUnevaluated(const Node& node, const Json& value) {
  if (node.unevaluated == nullptr) return true;
  std::set<const Node*> seen;
  Evaluated evaluated;
  Evaluate(*node.scope, value, node, seen, evaluated);
  const auto passes = [&](const Json& inner) {
    return evaluated.contains(&inner) || Check(*node.unevaluated, inner);
  };
  return std::ranges::all_of(value.items(), passes) &&
         std::ranges::all_of(value.members(), passes, &Json::Member::value);
}

// Adds what `node`, and those of its branches that allow `value`, have a say about.
void Validator::Evaluate(const Node& node, const Json& value, const Node& asker,
                         std::set<const Node*>& seen, Evaluated& evaluated) {
  if (!seen.insert(&node).second) return;
  const bool takes_all = node.unevaluated != nullptr && node.scope != asker.scope;
  for (size_t i = 0; node.kind == Kind::kArray && i < value.items().size(); ++i) {
    const Json& item = value.items()[i];
    if (takes_all || node.ItemAt(i) != nullptr || (node.contains && Check(*node.contains, item))) {
      evaluated.insert(&item);
    }
  }
  for (const auto& [name, member] : value.members()) {
    if (node.kind != Kind::kObject) break;
    if (takes_all || !NodesFor(node, name).empty()) evaluated.insert(&member);
  }
  ++depth_;
  for (const Nodes* inner : {&node.branches, &node.implied}) {
    if (node.kind == Kind::kNot && inner == &node.branches) continue;
    for (const Node* branch : *inner) {
      // The asker's own verdict is what is being settled.
      if (HoldsPart(*branch, asker) || Check(*branch, value)) {
        Evaluate(*branch, value, asker, seen, evaluated);
      }
    }
  }
  --depth_;
}

}  // namespace weir::jsonschema
