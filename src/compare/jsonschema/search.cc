#include "compare/jsonschema/search.h"

#include <algorithm>

#include "compare/jsonschema/numbers.h"
#include "compare/jsonschema/opposite.h"
#include "compare/jsonschema/strings.h"

namespace weir::jsonschema {
namespace {

using Kind = Node::Kind;

// A shallow witness is easier to read, so the deeper searches come only after these fail.
constexpr std::array<size_t, 5> kLevels = {3, 6, 12, 48, 256};
// Bounds the stack.
constexpr size_t kMostExplorations = 1024;
// How many members or items more than needed it tries, where the least is ruled out by an enum.
constexpr size_t kMostSpare = 2;

size_t WeightOf(const Json& value) {
  size_t weight = 1 + value.text().size() / 64;
  for (const Json& item : value.items()) weight += WeightOf(item);
  for (const Json::Member& member : value.members()) weight += WeightOf(member.value);
  return weight;
}

Nodes OfKind(const Nodes& shapes, Kind kind) {
  Nodes kept = shapes;
  std::erase_if(kept, [kind](const Node* shape) { return shape->kind != kind; });
  return kept;
}

}  // namespace

Search::Search(Workspace& space)
    : graph_(space.graph), twins_(space.twins), budget_(4 * space.size), validator_(budget_) {}

Search::Outcome Search::Run(const Node& writer, const Node& reader) {
  for (const size_t levels : kLevels) {
    levels_left_ = levels;
    guesses_ = 0;
    was_cut_ = false;
    Found value = Find({&writer, graph_.Not(&reader)});
    if (value || guesses_ > 0) Forget(0);
    if (value) return {std::move(value)};
    if (!was_cut_) break;
  }
  return {.is_certain = guesses_ == 0};
}

Search::Found Search::GiveUp() {
  ++guesses_;
  return std::nullopt;
}

// A value is finite, so a goal needs no value that holds another of the same goal.
Search::Found Search::Find(Nodes goal) {
  budget_.Spend(1 + goal.size());
  if (!budget_.Check()) return GiveUp();
  std::erase(goal, nullptr);
  if (const auto known = memos_.find(goal); known != memos_.end()) {
    Memo& memo = known->second;
    memo.was_assumed = memo.was_assumed || memo.is_open;
    budget_.Spend(memo.weight);
    return memo.is_certain ? memo.value : GiveUp();
  }
  Demands demands;
  const auto take = [&](const Node* node) { return Take(*node, demands); };
  if (!std::ranges::all_of(goal, take)) return std::nullopt;
  if (levels_left_ == 0) {
    was_cut_ = true;
    return GiveUp();
  }
  const auto entry = memos_.emplace(std::move(goal), Memo{}).first;
  const size_t guesses_before = guesses_;
  const size_t failures_before = failures_.size();
  Memo& memo = entry->second;
  --levels_left_;
  memo.value = Explore(demands);
  ++levels_left_;
  memo.is_open = false;
  if (!memo.value) {
    memo.is_certain = guesses_ == guesses_before;
    failures_.push_back(entry);
    return std::nullopt;
  }
  guesses_ = guesses_before;
  if (memo.was_assumed) Forget(failures_before);
  memo.weight = WeightOf(*memo.value);
  budget_.Spend(memo.weight);
  return memo.value;
}

void Search::Forget(size_t kept) {
  for (; failures_.size() > kept; failures_.pop_back()) memos_.erase(failures_.back());
}

bool Search::Take(const Node& node, Demands& demands) {
  Nodes pending = {&node};
  for (size_t i = 0; i < pending.size(); ++i) {
    const Node& next = *pending[i];
    budget_.Spend(1);
    const size_t noted = demands.trail.size();
    if (!Note(next, false, demands)) return false;
    if (demands.trail.size() == noted) continue;
    demands.kinds &= next.kinds;
    if (demands.kinds == 0) return false;
    demands.choices.insert(demands.choices.end(), next.implied.begin(), next.implied.end());
    if (next.kind == Kind::kNot) {
      const Node& negated = *next.branches.front();
      if (!Note(negated, true, demands)) return false;
      // This one leaves no choice.
      if (negated.kind == Kind::kAnyOf && negated.implied.empty()) {
        for (const Node* branch : negated.branches) pending.push_back(graph_.Not(branch));
      } else {
        demands.choices.push_back(&next);
      }
    } else if (next.kind == Kind::kAllOf) {
      pending.insert(pending.end(), next.branches.begin(), next.branches.end());
    } else {
      (next.IsCombination() ? demands.choices : demands.shapes).push_back(&next);
    }
  }
  return true;
}

// Twins of opposite sign end most ways at once: what did not change cannot break.
bool Search::Note(const Node& node, bool is_negated, Demands& demands) {
  const size_t print = twins_.Fingerprint(node);
  for (auto [taken, end] = demands.taken.equal_range(print); taken != end; ++taken) {
    budget_.Spend(1);
    if (twins_.Are(*taken->second.first, node)) return taken->second.second == is_negated;
  }
  demands.trail.push_back(demands.taken.emplace(print, std::pair(&node, is_negated)));
  return true;
}

Search::Found Search::Explore(Demands& demands) {
  if (explorations_ == kMostExplorations || !budget_.Check()) return GiveUp();
  ++explorations_;
  Found value = Build(demands);
  if (const auto failed = value ? FailedChoice(demands, *value) : std::nullopt) {
    const Node* choice = std::exchange(demands.choices[*failed], nullptr);
    value = Commit(*choice, demands);
    demands.choices[*failed] = choice;
  }
  --explorations_;
  return value;
}

// A single `not` comes first, since most of its ways end at once. Several would multiply, so they
// wait until the other choices have said what the value is.
std::optional<size_t> Search::FailedChoice(const Demands& demands, const Json& value) {
  const auto is_not = [](const Node* choice) { return choice && choice->kind == Kind::kNot; };
  const bool nots_first = std::ranges::count_if(demands.choices, is_not) == 1;
  budget_.Spend(demands.choices.size() / 16);
  for (const bool nots : {nots_first, !nots_first}) {
    for (size_t i = 0; i < demands.choices.size(); ++i) {
      const Node* choice = demands.choices[i];
      if (choice && is_not(choice) == nots && validator_.Allows(*choice, value) != true) return i;
    }
  }
  return std::nullopt;
}

Search::Found Search::Commit(const Node& choice, Demands& demands) {
  const Node* ways = &choice;
  if (choice.kind == Kind::kNot) {
    const Node*& opposite = opposites_[choice.branches.front()];
    if (opposite == nullptr) opposite = Opposite(*choice.branches.front(), graph_);
    ways = opposite;
  }
  for (size_t i = 0; i < ways->branches.size(); ++i) {
    if (!budget_.Check()) return GiveUp();
    Nodes more = {ways->branches[i]};
    for (size_t other = 0; ways->kind == Kind::kOneOf && other < ways->branches.size(); ++other) {
      if (other != i) more.push_back(graph_.Not(ways->branches[other]));
    }
    budget_.Spend(more.size() / 4);
    Found value = Try(more, demands);
    if (value && validator_.Allows(choice, *value) != true) value = GiveUp();
    if (value) return value;
  }
  return std::nullopt;
}

Search::Found Search::Try(const Nodes& more, Demands& demands) {
  const Kinds kinds = demands.kinds;
  const size_t shapes = demands.shapes.size();
  const size_t choices = demands.choices.size();
  const size_t noted = demands.trail.size();
  const auto take = [&](const Node* node) { return Take(*node, demands); };
  Found value = std::ranges::all_of(more, take) ? Explore(demands) : std::nullopt;
  demands.kinds = kinds;
  demands.shapes.resize(shapes);
  demands.choices.resize(choices);
  for (; demands.trail.size() > noted; demands.trail.pop_back()) {
    demands.taken.erase(demands.trail.back());
  }
  return value;
}

bool Search::Fits(const Nodes& shapes, const Json& value) {
  budget_.Spend(1 + shapes.size());
  return std::ranges::all_of(shapes, [&](const Node* shape) {
    const std::optional<bool> verdict = validator_.AllowsAlone(*shape, value);
    if (!verdict) ++guesses_;
    return verdict == true;
  });
}

Search::Found Search::Build(const Demands& demands) {
  const Nodes& shapes = demands.shapes;
  Found found;
  const auto offer = [&](Json value) {
    if (Fits(shapes, value)) found = std::move(value);
    return found || !budget_.Check();
  };
  if (const auto list = std::ranges::find_if(shapes, &Node::ListsValues); list != shapes.end()) {
    // So few values can each be tried on the choices too.
    for (const auto& [key, value] : (*list)->values) {
      const auto allows = [&](const Node* choice) {
        const std::optional<bool> verdict = choice ? validator_.Allows(*choice, *value) : true;
        if (!verdict) ++guesses_;
        return verdict == true;
      };
      if (Fits(shapes, *value) && std::ranges::all_of(demands.choices, allows)) return *value;
    }
    return std::nullopt;
  }
  const auto has = [&](Kinds kinds) { return !found && (demands.kinds & kinds) != 0; };
  if (has(kStrings) && !OfferStrings(shapes, validator_, offer)) ++guesses_;
  if (has(kNumbers)) OfferNumbers(shapes, demands.kinds, offer);
  if (has(kBooleans) && !offer(true)) offer(false);
  if (has(kNulls)) offer(Json());
  for (const Kind kind : {Kind::kObject, Kind::kArray}) {
    for (size_t spare = 0; has(kind == Kind::kObject ? kObjects : kArrays); ++spare) {
      const Nodes own = OfKind(shapes, kind);
      Found value = kind == Kind::kObject ? BuildObject(own, spare) : BuildArray(own, spare);
      const bool is_built = value.has_value();
      if (is_built && offer(*std::move(value))) break;
      if (is_built || spare > 0) ++guesses_;
      if (!is_built || spare == kMostSpare) break;
    }
  }
  return found || budget_.Check() ? found : GiveUp();
}

}  // namespace weir::jsonschema
