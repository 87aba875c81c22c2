#include "graph/fields.h"

#include <algorithm>

#include "base/text.h"

namespace weir::graph {
namespace {

bool IsPlacement(const Arc& arc) {
  return arc.type == EdgeType::kDefines || arc.type == EdgeType::kDeployedTo;
}

}  // namespace

bool IsWithin(std::string_view path, std::string_view outer) {
  if (outer.empty() || path == outer) return true;
  return path.starts_with(outer) && std::string_view(".[{").contains(path[outer.size()]);
}

std::vector<NodeId> FieldsAt(const Graph& graph, NodeId holder, std::string_view path) {
  const std::span<const NodeId> fields = graph.FieldsOf(holder);
  const auto name_of = [&](NodeId field) { return graph[field].name; };
  std::vector<NodeId> found;
  for (auto at = std::ranges::lower_bound(fields, path, {}, name_of);
       at != fields.end() && name_of(*at).starts_with(path); ++at) {
    if (IsWithin(name_of(*at), path)) found.push_back(*at);
  }
  if (!found.empty()) return found;
  const std::string wanted = ToLower(path);
  for (const NodeId field : fields) {
    const std::string name = ToLower(name_of(field));
    const size_t part = std::min<size_t>(graph[field].part_length, name.size());
    if (IsWithin(name, wanted) || IsWithin(std::string_view(name).substr(part), wanted)) {
      found.push_back(field);
    }
  }
  return found;
}

std::vector<NodeId> DatasetsOf(const Graph& graph, NodeId schema) {
  std::vector<NodeId> datasets;
  for (const Arc& arc : graph.Arcs(schema, Toward::kDownstream)) {
    if (IsPlacement(arc) && IsDataset(arc.label)) datasets.push_back(arc.node);
  }
  return datasets;
}

std::vector<NodeId> SchemasOf(const Graph& graph, NodeId dataset) {
  std::vector<NodeId> schemas;
  for (const Arc& arc : graph.Arcs(dataset, Toward::kUpstream)) {
    if (IsPlacement(arc) && !graph[arc.node].is_superseded) schemas.push_back(arc.node);
  }
  return schemas;
}

std::string Title(const Graph& graph, NodeId node) {
  const Node& titled = graph[node];
  if (titled.holder == kNoNode) return std::string(titled.name);
  return Format("{}: {}", graph[titled.holder].name, titled.name);
}

}  // namespace weir::graph
