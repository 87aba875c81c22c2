#include "compare/jsonschema/node.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/text.h"

namespace weir::jsonschema {
namespace {

const LimitKind& LimitKindOf(std::string_view keyword) {
  return *std::ranges::find(kLimitKinds, keyword, &LimitKind::keyword);
}

size_t AsCount(long double value) { return static_cast<size_t>(std::clamp(value, 0.0L, 1e18L)); }

}  // namespace

bool Limit::Admits(long double measured) const {
  if (measured == value) return !kind->is_exclusive;
  return kind->is_upper == (measured < value);
}

Limit MakeLimit(std::string_view keyword, long double value) {
  return {&LimitKindOf(keyword), value};
}

const Limit* Node::FindLimit(const LimitKind& wanted) const {
  const auto found = std::ranges::find(limits, &wanted, &Limit::kind);
  return found == limits.end() ? nullptr : &*found;
}

const Node* Node::ItemAt(size_t position) const {
  if (!is_tuple) return items;
  return position < prefix.size() ? prefix[position] : additional;
}

size_t Node::LeastMatches() const {
  const Limit* least = FindLimit(LimitKindOf("minContains"));
  return least == nullptr ? 1 : AsCount(least->value);
}

size_t Node::MostMatches() const { return SpanOf({this}, Measure::kMatches).most; }

Graph::Graph()
    : anything_(&Add(Node::Kind::kEmpty)),
      nothing_(&Add(Node::Kind::kFalse, 0)),
      any_string_(&Add(Node::Kind::kString, kStrings)) {}

Node& Graph::Add(Node::Kind kind, Kinds kinds) {
  Node& node = nodes_.emplace_back();
  node.kind = kind;
  node.kinds = kinds;
  return node;
}

const Node* Graph::Combine(Node::Kind kind, Nodes branches) {
  Node& node = Add(kind);
  node.branches = std::move(branches);
  return &node;
}

const Node* Graph::Not(const Node* node) {
  const Node*& negation = negations_[node];
  if (negation == nullptr) negation = Combine(Node::Kind::kNot, {node});
  return negation;
}

const Node* Graph::Enum(std::vector<Json> values) {
  Node& node = Add(Node::Kind::kEnum);
  for (Json& value : values) {
    const Json& kept = values_.emplace_back(std::move(value));
    node.values.emplace(ValueKey(kept), &kept);
  }
  return &node;
}

const Node* Graph::Matching(std::string_view pattern) {
  Node& node = Add(Node::Kind::kString, kStrings);
  node.pattern = pattern;
  return &node;
}

const Node* Graph::Having(std::set<std::string_view> names) {
  Node& node = Add(Node::Kind::kObject, kObjects);
  node.required = std::move(names);
  return &node;
}

const Node* Graph::DeclaredNames(const Node& object) {
  const Node*& declared = declared_names_[&object];
  if (declared != nullptr) return declared;
  std::vector<Json> names;
  names.reserve(object.properties.size());
  for (const auto& [name, property] : object.properties) names.emplace_back(name);
  return declared = Enum(std::move(names));
}

const Node* Graph::OtherNames(const Node& object) {
  Nodes demands = {Not(DeclaredNames(object))};
  for (const Members& members : object.patterns) demands.push_back(Not(members.name));
  return Combine(Node::Kind::kAllOf, std::move(demands));
}

std::string ValueKey(const Json& value) {
  // Adding zero turns -0 into 0.
  if (value.is_number()) return Format("{}", Magnitude(value) + 0.0L);
  if (!value.is_array() && !value.is_object()) return ToJson(value);
  std::vector<std::string> parts;
  for (const Json& item : value.items()) parts.push_back(ValueKey(item));
  for (const auto& [key, member] : value.members()) parts.push_back(ToJson(key) + ValueKey(member));
  if (value.is_array()) return "[" + Join(parts, ",") + "]";
  std::ranges::sort(parts);
  return "{" + Join(parts, ",") + "}";
}

Kinds ExactKind(const Json& value) {
  if (!value.is_number()) return KindOfValue(value);
  const long double number = Magnitude(value);
  return std::floor(number) == number ? kIntegers : kFractions;
}

bool IsMultiple(long double value, long double divisor) {
  if (std::floor(divisor) == divisor) return std::fmod(value, divisor) == 0;
  // Decimal fractions are rounded when they are read.
  const long double quotient = value / divisor;
  return std::abs(quotient - std::round(quotient)) <=
         4 * std::numeric_limits<long double>::epsilon() * std::abs(quotient);
}

Span SpanOf(const Nodes& nodes, Measure measure) {
  Span span;
  for (const Node* node : nodes) {
    for (const Limit& limit : node->limits) {
      if (limit.kind->measure != measure) continue;
      if (limit.kind->is_upper) span.most = std::min(span.most, AsCount(limit.value));
      if (!limit.kind->is_upper) span.least = std::max(span.least, AsCount(limit.value));
    }
  }
  return span;
}

}  // namespace weir::jsonschema
