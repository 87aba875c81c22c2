#include "compare/jsonschema/opposite.h"

#include <algorithm>

namespace weir::jsonschema {
namespace {

using Kind = Node::Kind;

class Breaker {
 public:
  Breaker(const Node& node, Graph& graph) : node_(node), graph_(graph) {}

  Nodes Ways() && {
    if (node_.kinds != kAnything)
      ways_.push_back(&graph_.Add(Kind::kEmpty, kAnything & ~node_.kinds));
    if (node_.excluded != nullptr) ways_.push_back(node_.excluded);
    BreakBranches();
    BreakScalar();
    if (node_.kind == Kind::kObject) BreakMembers();
    if (node_.kind == Kind::kArray) BreakItems();
    for (const Limit& limit : node_.limits) BreakLimit(limit);
    for (const Node* demand : node_.implied) ways_.push_back(graph_.Not(demand));
    return std::move(ways_);
  }

 private:
  // A value of the kind that the node's keywords are about.
  Node& AddWay() {
    const Kinds kinds = node_.kind == Kind::kNumber   ? kNumbers
                        : node_.kind == Kind::kString ? kStrings
                        : node_.kind == Kind::kArray  ? kArrays
                        : node_.kind == Kind::kObject ? kObjects
                                                      : kAnything;
    Node& way = graph_.Add(kinds == kAnything ? Kind::kEmpty : node_.kind, kinds);
    way.is_way = true;
    ways_.push_back(&way);
    return way;
  }

  // The value fails whatever is put in the result.
  Node& Exclude(Node& way) {
    Node& excluded = graph_.Add(node_.kind);
    way.excluded = &excluded;
    return excluded;
  }

  void BreakBranches() {
    if (node_.kind == Kind::kNot) ways_.push_back(node_.branches.front());
    if (!node_.IsCombination()) return;
    Nodes negated;
    for (const Node* branch : node_.branches) negated.push_back(graph_.Not(branch));
    if (node_.kind == Kind::kAllOf) {
      ways_.insert(ways_.end(), negated.begin(), negated.end());
      return;
    }
    ways_.push_back(graph_.Combine(Kind::kAllOf, std::move(negated)));
    if (node_.kind != Kind::kOneOf) return;
    // Or a branch matches together with a later one. Each list of later ones holds the next.
    const Node* later = node_.branches.back();
    for (size_t i = node_.branches.size() - 1; i-- > 0;) {
      ways_.push_back(graph_.Combine(Kind::kAllOf, {node_.branches[i], later}));
      later = graph_.Combine(Kind::kAnyOf, {node_.branches[i], later});
    }
  }

  void BreakScalar() {
    if (node_.ListsValues()) Exclude(AddWay()).values = node_.values;
    if (node_.pattern) Exclude(AddWay()).pattern = node_.pattern;
    if (node_.multiple_of != nullptr) Exclude(AddWay()).multiple_of = node_.multiple_of;
  }

  void BreakLimit(const Limit& limit) {
    const LimitKind& kind = *limit.kind;
    if (kind.measure == Measure::kMatches ||
        (kind.measure != Measure::kValue && !kind.is_upper && limit.value == 0)) {
      return;
    }
    const bool is_count = kind.measure != Measure::kValue;
    const auto is_reverse = [&](const LimitKind& other) {
      return other.measure == kind.measure && other.is_upper != kind.is_upper &&
             (is_count || other.is_exclusive != kind.is_exclusive);
    };
    const long double step = !is_count ? 0 : kind.is_upper ? 1 : -1;
    AddWay().limits = {{std::ranges::find_if(kLimitKinds, is_reverse), limit.value + step}};
  }

  void BreakMembers() {
    for (const auto& [name, property] : node_.properties) {
      Node& way = AddWay();
      way.required = {name};
      way.properties.emplace(name, Property{graph_.Not(property.node)});
    }
    for (const std::string_view name : node_.required) {
      AddWay().properties.emplace(name, Property{graph_.nothing()});
    }
    for (const Members& members : node_.patterns) {
      AddWay().some_member = {members.name, graph_.Not(members.value)};
    }
    if (const Node* others = node_.additional ? node_.additional : node_.unevaluated) {
      AddWay().some_member = {graph_.OtherNames(node_), graph_.Not(others)};
    }
    if (node_.names != nullptr) AddWay().some_member = {graph_.Not(node_.names), graph_.anything()};
  }

  void BreakItems() {
    const size_t declared = node_.prefix.size();
    for (size_t i = 0; i < declared; ++i) BreakItem(*node_.prefix[i], i, i + 1);
    if (const Node* rest = node_.ItemAt(declared) ? node_.ItemAt(declared) : node_.unevaluated) {
      BreakItem(*rest, declared, SIZE_MAX);
    }
    if (node_.is_unique) {
      Node& way = AddWay();
      way.limits = {MakeLimit("minItems", 2)};
      Exclude(way).is_unique = true;
    }
    if (node_.contains != nullptr && node_.LeastMatches() > 0) {
      Node& way = AddWay();
      way.contains = node_.contains;
      way.limits = {MakeLimit("minContains", 0),
                    MakeLimit("maxContains", node_.LeastMatches() - 1)};
    }
    if (node_.contains != nullptr && node_.MostMatches() != SIZE_MAX) {
      Node& way = AddWay();
      way.contains = node_.contains;
      way.limits = {MakeLimit("minContains", node_.MostMatches() + 1)};
    }
  }

  void BreakItem(const Node& item, size_t from, size_t until) {
    Node& way = AddWay();
    way.contains = graph_.Not(&item);
    way.contains_from = from;
    way.contains_until = until;
  }

  const Node& node_;
  Graph& graph_;
  Nodes ways_;
};

}  // namespace

const Node* Opposite(const Node& node, Graph& graph) {
  return graph.Combine(Kind::kAnyOf, Breaker(node, graph).Ways());
}

}  // namespace weir::jsonschema
