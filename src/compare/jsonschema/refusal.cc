#include "compare/jsonschema/refusal.h"

#include <algorithm>

#include "base/limits.h"
#include "schema/spelling.h"

namespace weir::jsonschema {
namespace {

using Kind = Node::Kind;

// The inner schema that is to blame, if one is. `refusal` moves to the part that it refuses.
const Node* StepInwards(const Node& node, Refusal& refusal, Validator& validator) {
  const Json& value = *refusal.value;
  const auto refuses = [&](const Node* inner, const Json& part) {
    return inner != nullptr && validator.Allows(*inner, part) == false;
  };
  for (size_t i = 0; i < value.items().size(); ++i) {
    if (!refuses(node.kind == Kind::kArray ? node.ItemAt(i) : nullptr, value.items()[i])) continue;
    refusal = {ElementPath(refusal.path), &value.items()[i]};
    return node.ItemAt(i);
  }
  for (const auto& [name, member] : value.members()) {
    for (const Node* inner :
         node.kind == Kind::kObject ? validator.NodesFor(node, name) : Nodes{}) {
      if (!refuses(inner, member)) continue;
      const bool is_declared = node.properties.contains(name);
      refusal = {is_declared ? FieldPath(refusal.path, name) : ValuePath(refusal.path), &member};
      return inner;
    }
  }
  if (!node.IsCombination()) return nullptr;
  Nodes refusers = node.branches;
  std::erase_if(refusers, [&](const Node* branch) { return !refuses(branch, value); });
  if (node.kind == Kind::kAllOf) return refusers.empty() ? nullptr : refusers.front();
  const size_t matches = node.branches.size() - refusers.size();
  refusal.is_ambiguous = node.kind == Kind::kOneOf && matches > 1;
  std::erase_if(refusers, [&](const Node* branch) { return !(branch->kinds & ExactKind(value)); });
  return matches == 0 && refusers.size() == 1 ? refusers.front() : nullptr;
}

}  // namespace

Refusal FindRefusal(const Node& node, const Json& value, std::string path, Validator& validator) {
  Refusal refusal = {std::move(path), &value};
  const Node* blamed = &node;
  for (size_t steps = 0; blamed != nullptr && steps < kMaxDocumentNesting; ++steps) {
    blamed = StepInwards(*blamed, refusal, validator);
  }
  return refusal;
}

}  // namespace weir::jsonschema
