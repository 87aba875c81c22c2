#include "graph/view.h"

#include <algorithm>

namespace weir::graph {
namespace {

// FieldImpact goes from a field to where it lies, and to what its schema leads to. No edge does.
void AddStepsWithoutEdges(const Graph& graph, const Reach& reach, View& view) {
  if (reach.toward != Toward::kDownstream) return;
  for (const Step& step : reach.steps) {
    const NodeId source = reach.steps[step.parent].node;
    const Label label = graph[step.node].label;
    if (step.depth == 0 || graph[source].label != Label::kField) continue;
    if (label != Label::kSchema && !IsDataset(label)) continue;
    view.links.push_back({source, step.node, "FIELD_OF", Carries::kValues, !step.is_certain});
  }
}

}  // namespace

View View::Of(const Graph& graph, std::span<const Reach> reaches) {
  View view;
  std::vector<bool> is_member(graph.size());
  for (const Reach& reach : reaches) {
    view.is_truncated = view.is_truncated || reach.is_truncated;
    const int64_t sign = reach.toward == Toward::kDownstream ? 1 : -1;
    for (const Step& step : reach.steps) {
      if (is_member[step.node]) continue;
      is_member[step.node] = true;
      view.members.push_back({step.node, sign * step.depth, step.is_certain});
    }
  }
  for (const Member& member : view.members) {
    for (const Arc& arc : graph.Arcs(member.node, Toward::kDownstream)) {
      if (!is_member[arc.node]) continue;
      view.links.push_back({member.node, arc.node, Name(arc.type), arc.carries, arc.is_assumed});
    }
  }
  for (const Reach& reach : reaches) AddStepsWithoutEdges(graph, reach, view);
  return view;
}

}  // namespace weir::graph
