#include "compare/jsonschema/relation.h"

#include <algorithm>

namespace weir::jsonschema {
namespace {

// Nearby pairs are tested at once, which spares most second runs.
constexpr size_t kMostNestedRuns = 24;

}  // namespace

bool Relation::Holds(const Node& a, const Node& b) {
  const auto [found, is_new] = entries_.try_emplace({&a, &b}, &a, &b);
  Entry& entry = found->second;
  if (is_new && running_.size() < kMostNestedRuns) {
    Run(entry);
  } else if (is_new) {
    Enqueue(entry);
  }
  if (!running_.empty()) {
    if (entry.holds) entry.askers.push_back(running_.back());
    return entry.holds;
  }
  for (; !queue_.empty(); queue_.pop_front()) {
    queue_.front()->is_queued = false;
    Run(*queue_.front());
  }
  return entry.holds;
}

void Relation::Run(Entry& entry) {
  if (!entry.holds) return;
  running_.push_back(&entry);
  entry.holds = test_(*entry.a, *entry.b);
  running_.pop_back();
  if (entry.holds) return;
  for (Entry* asker : std::exchange(entry.askers, {})) Enqueue(*asker);
}

void Relation::Enqueue(Entry& entry) {
  if (!std::exchange(entry.is_queued, true)) queue_.push_back(&entry);
}

Twins::Twins()
    : relation_([this](const Node& a, const Node& b) {
        const auto are = [this](const Node* x, const Node* y) { return Are(*x, *y); };
        return OutlineOf(a).label == OutlineOf(b).label &&
               std::ranges::equal(OutlineOf(a).children, OutlineOf(b).children, are);
      }) {}

bool Twins::Are(const Node& a, const Node& b) {
  return &a == &b || (Fingerprint(a) == Fingerprint(b) && relation_.Holds(a, b));
}

Twins::Outline& Twins::OutlineOf(const Node& node) {
  Outline& outline = outlines_[&node];
  if (!outline.label.empty()) return outline;
  const auto say = [&outline](char tag, std::string_view text = "") {
    outline.label.append(1, tag).append(std::to_string(text.size())).append(1, ':').append(text);
  };
  const auto hold = [&](char tag, const Node* child, std::string_view text = "") {
    if (child == nullptr) return;
    say(tag, text);
    outline.children.push_back(child);
  };
  say('k',
      Format("{} {} {} {} {} {} {}", std::to_underlying(node.kind), node.kinds, node.is_literal,
             node.is_tuple, node.is_unique, node.contains_from, node.contains_until));
  for (const auto& [key, value] : node.values) say('v', key);
  for (const Limit& limit : node.limits) say('l', Format("{} {}", limit.kind->rule, limit.value));
  if (node.multiple_of != nullptr) say('m', ValueKey(*node.multiple_of));
  if (node.pattern) say('p', *node.pattern);
  say('f', node.format);
  say('e', node.encoding);
  for (const std::string_view name : node.required) say('r', name);
  for (const auto& [name, property] : node.properties) hold('P', property.node, name);
  for (const Members& members : node.patterns) hold('R', members.value, *members.name->pattern);
  for (const Node* branch : node.branches) hold('B', branch);
  for (const Node* demand : node.implied) hold('D', demand);
  for (const Node* item : node.prefix) hold('T', item);
  hold('A', node.additional);
  hold('U', node.unevaluated);
  hold('S', node.scope);
  hold('I', node.items);
  hold('C', node.contains);
  hold('N', node.names);
  hold('X', node.excluded);
  hold('K', node.some_member.name);
  hold('V', node.some_member.value);
  return outline;
}

size_t Twins::Fingerprint(const Node& node, size_t levels) {
  Outline& outline = OutlineOf(node);
  size_t& print = outline.fingerprints[levels];
  if (print != 0) return print;
  if (levels == 0) return print = std::hash<std::string>()(outline.label) | 1;
  size_t mixed = Fingerprint(node, 0);
  for (const Node* child : outline.children) {
    mixed = (mixed ^ (mixed >> 29)) * 0x9e3779b97f4a7c15 + Fingerprint(*child, levels - 1);
  }
  return print = mixed | 1;
}

}  // namespace weir::jsonschema
