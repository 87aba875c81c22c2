#include "graph/walk.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "graph/fields.h"

namespace weir::graph {
namespace {

class Walker {
 public:
  Walker(const Graph& graph, std::span<const NodeId> starts, const WalkOptions& options)
      : graph_(graph), options_(options), reach_{.toward = options.toward}, seen_(graph.size()) {
    for (const NodeId start : starts) {
      if (!seen_[start]) reach_.steps.push_back({start});
      seen_[start] = true;
    }
    starts_ = size();
  }

  size_t size() const { return reach_.steps.size(); }
  NodeId operator[](size_t step) const { return reach_.steps[step].node; }

  void Enter(NodeId node, size_t from, bool is_certain = true) {
    if (seen_[node]) return;
    const Step parent = reach_.steps[from];
    if (parent.depth >= options_.depth) return;
    if (size() - starts_ >= options_.limit) {
      reach_.is_truncated = true;
      return;
    }
    seen_[node] = true;
    reach_.steps.push_back(
        {node, static_cast<uint32_t>(from), parent.depth + 1, is_certain && parent.is_certain});
  }

  // Breadth first, from the step `next` on. Two linked tables have linked schemas too. Where the
  // depth does not matter those wait, so that a table is reached over the jobs that fill it.
  void Spread(size_t next, bool with_fields) {
    std::vector<std::pair<NodeId, size_t>> waiting;
    while (next < size() && !reach_.is_truncated) {
      const NodeId node = (*this)[next];
      for (const Arc& arc : graph_.Arcs(node, options_.toward)) {
        if (seen_[arc.node] || !Follows(graph_, node, arc, options_.toward, with_fields)) continue;
        if (arc.label == Label::kSchema && arc.type == EdgeType::kDerivedFrom &&
            options_.depth == kUnlimited) {
          waiting.emplace_back(arc.node, next);
        } else {
          Enter(arc.node, next);
        }
      }
      if (++next < size()) continue;
      for (const auto& [schema, from] : std::exchange(waiting, {})) Enter(schema, from);
    }
  }

  // Fields lead to fields and to readers, and there it ends.
  void Trace() {
    for (size_t next = 0; next < size(); ++next) {
      const NodeId node = (*this)[next];
      if (graph_[node].label != Label::kField) continue;
      for (const Arc& arc : graph_.Arcs(node, options_.toward)) {
        if (Follows(graph_, node, arc, options_.toward, true)) Enter(arc.node, next);
      }
    }
  }

  Reach Finish() && { return std::move(reach_); }

 private:
  const Graph& graph_;
  const WalkOptions& options_;
  Reach reach_;
  std::vector<bool> seen_;
  size_t starts_ = 0;
};

// Where a holder's fields lie: in its datasets, or if it has none, in itself.
std::vector<NodeId> PlacesOf(const Graph& graph, NodeId holder) {
  std::vector<NodeId> places = DatasetsOf(graph, holder);
  if (places.empty()) places.push_back(holder);
  return places;
}

// A reader that breaks writes nothing more. Of a dataset, only those that may read any field are
// in doubt.
void EnterDoubtful(const Graph& graph, NodeId node, size_t step, Walker& walker) {
  const Label label = graph[node].label;
  const bool is_reader = label == Label::kTransformation || label == Label::kApplication;
  for (const Arc& arc : graph.Arcs(node, Toward::kDownstream)) {
    if (is_reader || arc.is_assumed) walker.Enter(arc.node, step, false);
  }
}

}  // namespace

bool Follows(const Graph& graph, NodeId node, const Arc& arc, Toward toward, bool with_fields) {
  if (arc.label == Label::kField) return with_fields;
  if (toward == Toward::kDownstream || arc.label != Label::kSchema) return true;
  if (graph[node].label == Label::kField) return false;
  return arc.type == EdgeType::kReferences || !graph[arc.node].is_superseded;
}

Reach Walk(const Graph& graph, std::span<const NodeId> starts, const WalkOptions& options) {
  Walker walker(graph, starts, options);
  if (!starts.empty() && graph[starts.front()].label == Label::kField) {
    walker.Trace();
  } else {
    walker.Spread(0, options.with_fields);
  }
  return std::move(walker).Finish();
}

Reach FieldImpact(const Graph& graph, std::span<const NodeId> fields,
                  std::span<const NodeId> embedded, const WalkOptions& options) {
  Walker walker(graph, fields, options);
  walker.Trace();
  std::vector<std::pair<NodeId, size_t>> holders;
  std::unordered_set<NodeId> held;
  for (size_t step = 0, traced = walker.size(); step < traced; ++step) {
    const NodeId holder = graph[walker[step]].holder;
    if (holder == kNoNode || !held.insert(holder).second) continue;
    holders.emplace_back(holder, step);
    for (const NodeId place : PlacesOf(graph, holder)) walker.Enter(place, step);
  }

  const size_t certain = walker.size();
  for (size_t step = 0; step < certain; ++step) {
    if (graph[walker[step]].label != Label::kField) {
      EnterDoubtful(graph, walker[step], step, walker);
    }
  }
  for (const auto& [holder, step] : holders) EnterDoubtful(graph, holder, step, walker);
  for (const NodeId schema : fields.empty() ? std::span<const NodeId>() : embedded) {
    for (const Arc& arc : graph.Arcs(schema, Toward::kDownstream)) {
      if (arc.type == EdgeType::kReferences) walker.Enter(arc.node, 0, false);
    }
  }
  walker.Spread(certain, false);
  return std::move(walker).Finish();
}

Reach RouteTo(const Reach& reach, NodeId node) {
  Reach route{.toward = reach.toward};
  const auto end = std::ranges::find(reach.steps, node, &Step::node);
  if (end == reach.steps.end()) return route;
  route.steps.resize(end->depth + 1);
  for (Step step = *end;; step = reach.steps[step.parent]) {
    route.steps[step.depth] = {step.node, step.depth == 0 ? 0 : step.depth - 1, step.depth};
    if (step.depth == 0) return route;
  }
}

std::unordered_map<size_t, std::vector<NodeId>> ColumnsOf(const Graph& graph, const Reach& reach) {
  std::unordered_map<NodeId, std::vector<NodeId>> by_holder;
  for (const Step& step : reach.steps) {
    const NodeId holder = graph[step.node].holder;
    if (holder != kNoNode) by_holder[holder].push_back(step.node);
  }
  std::unordered_map<NodeId, std::vector<NodeId>> by_place;
  for (const auto& [holder, fields] : by_holder) {
    for (const NodeId place : PlacesOf(graph, holder)) {
      by_place[place].insert(by_place[place].end(), fields.begin(), fields.end());
    }
  }
  std::unordered_map<size_t, std::vector<NodeId>> columns;
  for (size_t step = 0; step < reach.steps.size() && !by_place.empty(); ++step) {
    auto found = by_place.extract(reach.steps[step].node);
    if (found.empty()) continue;
    std::vector<NodeId>& fields = columns[step] = std::move(found.mapped());
    const auto name_of = [&](NodeId field) { return graph[field].name; };
    std::ranges::sort(fields, {}, name_of);
    fields.erase(std::ranges::unique(fields, {}, name_of).begin(), fields.end());
  }
  return columns;
}

}  // namespace weir::graph
