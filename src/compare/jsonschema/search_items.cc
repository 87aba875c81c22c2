#include <algorithm>

#include "compare/jsonschema/search.h"

namespace weir::jsonschema {
namespace {

bool Counts(const Node& shape, size_t position) {
  return shape.contains && shape.contains_from <= position && position < shape.contains_until;
}

}  // namespace

Search::Found Search::BuildArray(const Nodes& shapes, size_t spare) {
  const Span span = SpanOf(shapes, Measure::kItems);
  const bool is_unique = std::ranges::any_of(shapes, &Node::is_unique);
  const auto repeats = [](const Node* shape) { return shape->excluded != nullptr; };
  const bool has_repeat = std::ranges::any_of(shapes, repeats);
  if (span.least > span.most || (is_unique && has_repeat)) return std::nullopt;
  if (span.least > kMaxFields) return GiveUp();
  std::vector<Nodes> goals;
  // A second demand may fail only by the positions that the first one took. The latest goes first.
  bool has_chosen = false;
  for (auto shape = shapes.rbegin(); shape != shapes.rend(); ++shape) {
    if ((*shape)->contains == nullptr || (*shape)->LeastMatches() == 0) continue;
    if (!AddMatches(shapes, **shape, goals)) return has_chosen ? GiveUp() : Found();
    has_chosen = true;
  }
  const size_t size = std::max(goals.size(), span.least) + spare;
  while (goals.size() < size) goals.push_back(ItemGoal(shapes, goals.size()));

  std::vector<Json> items;
  for (Nodes& goal : goals) {
    if (!Find(goal)) return has_chosen ? GiveUp() : Found();
    // What is only wished for stays if it can be had.
    const auto prefer = [&](const Node* wish) {
      goal.push_back(wish);
      if (!Find(goal)) goal.pop_back();
    };
    for (const Node* shape : shapes) {
      if (shape->contains && shape->MostMatches() != SIZE_MAX) prefer(graph_.Not(shape->contains));
    }
    if ((is_unique || has_repeat) && !items.empty()) {
      budget_.Spend(4 * items.size());
      if (!budget_.Check()) return GiveUp();
      const Node* earlier = graph_.Enum(items);
      prefer(is_unique ? graph_.Not(earlier) : earlier);
    }
    Found item = Find(goal);
    if (!item) return GiveUp();
    items.push_back(*std::move(item));
  }
  return Json::Array(std::move(items));
}

Nodes Search::ItemGoal(const Nodes& shapes, size_t position) {
  Nodes goal;
  budget_.Spend(shapes.size());
  for (const Node* shape : shapes) {
    goal.push_back(shape->ItemAt(position));
    if (goal.back() == nullptr && shape->scope == shape && shape->contains == nullptr &&
        shape->implied.empty()) {
      goal.back() = shape->unevaluated;
    }
    if (Counts(*shape, position) && shape->MostMatches() == 0) {
      goal.push_back(graph_.Not(shape->contains));
    }
  }
  return goal;
}

// Has as many items match `asker`'s `contains` as it wants, at the first positions where they can.
bool Search::AddMatches(const Nodes& shapes, const Node& asker, std::vector<Nodes>& goals) {
  size_t distinct = std::max(goals.size(), asker.contains_from);  // later positions are all alike
  for (const Node* shape : shapes) distinct = std::max(distinct, shape->prefix.size());
  const size_t until = std::min(asker.contains_until, SpanOf(shapes, Measure::kItems).most);
  size_t missing = asker.LeastMatches();
  for (size_t i = asker.contains_from; missing > 0 && i < until; ++i) {
    Nodes goal = i < goals.size() ? goals[i] : ItemGoal(shapes, i);
    goal.push_back(asker.contains);
    if (!Find(goal)) {
      if (i >= distinct) break;
      continue;
    }
    while (goals.size() <= i) goals.push_back(ItemGoal(shapes, goals.size()));
    goals[i] = std::move(goal);
    --missing;
  }
  return missing == 0;
}

}  // namespace weir::jsonschema
