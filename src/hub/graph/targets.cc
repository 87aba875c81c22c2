#include "hub/graph/targets.h"

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "graph/fields.h"
#include "hub/graph/node_ids.h"
#include "schema/parts.h"

namespace weir::hub {
namespace {

using graph::Graph;
using graph::Label;
using graph::NodeId;
using Nodes = std::vector<NodeId>;

bool GoesByName(const graph::Node& node) {
  return node.label != Label::kField && node.label != Label::kSchema;
}

Nodes NodesCalled(const Graph& graph, std::string_view name, std::optional<Label> label) {
  Nodes found;
  for (NodeId node = 0; node < graph.size(); ++node) {
    if (!GoesByName(graph[node]) || graph[node].label != label.value_or(graph[node].label))
      continue;
    if (EqualsIgnoringCase(graph[node].name, name)) found.push_back(node);
  }
  const auto is_as_spelt = [&](NodeId node) { return graph[node].name == name; };
  if (std::ranges::any_of(found, is_as_spelt)) std::erase_if(found, std::not_fn(is_as_spelt));
  return found;
}

Result<Nodes> OnlyNode(const Graph& graph, std::string_view name, Nodes found) {
  if (found.size() == 1) return found;
  std::vector<std::string> ids;
  for (const NodeId node : found) ids.emplace_back(graph[node].id);
  return Invalid("'{}' may be any of {}; give its id", name, ListNames(ids));
}

// None if no subject has that name.
Result<Nodes> VersionsCalled(const StoreGraph& built, std::string_view name) {
  const Result<store::Reference> reference = store::ParseReference(name);
  if (!reference) return Nodes();
  const Graph& graph = built.graph;
  std::vector<store::Subject> matches;
  for (const store::Subject& subject :
       std::ranges::equal_range(built.subjects, reference->subject, {}, &store::Subject::name)) {
    if (subject.context != reference->context.value_or(subject.context)) continue;
    if (LatestNode(graph, subject)) matches.push_back(subject);
  }
  if (matches.empty()) return Nodes();
  if (matches.size() > 1) return store::Ambiguous(matches);
  const store::Subject& subject = matches.front();
  if (const std::optional<int> version = reference->version) {
    if (const auto node = graph.Find(SchemaNodeId(subject, *version))) return Nodes{*node};
    return Fail(ErrorKind::kNotFound, "'{}' has no version {}", subject.DisplayName(), *version);
  }
  Nodes versions;
  for (const int number : subject.versions | std::views::reverse) {
    const std::optional<NodeId> node = graph.Find(SchemaNodeId(subject, number));
    if (!node) continue;
    const auto arcs = graph.Arcs(*node, graph::Toward::kDownstream);
    if (versions.empty() ||
        std::ranges::contains(arcs, graph::EdgeType::kReferences, &graph::Arc::type)) {
      versions.push_back(*node);
    }
  }
  return versions;
}

std::unexpected<Error> UnknownNode(const StoreGraph& built, std::string_view name) {
  std::vector<std::string_view> known;
  for (const store::Subject& subject : built.subjects) {
    if (subject.name != name) known.push_back(subject.name);
  }
  for (NodeId node = 0; node < built.graph.size(); ++node) {
    if (GoesByName(built.graph[node])) known.push_back(built.graph[node].name);
  }
  return Fail(ErrorKind::kNotFound, "the graph has no subject, table, topic or job '{}'{}", name,
              DidYouMean(name, known));
}

// A dataset holds the fields that something reads and no schema has.
Nodes HoldersOf(const Graph& graph, NodeId node) {
  const bool is_schema = graph[node].label == Label::kSchema;
  Nodes holders = is_schema ? graph::DatasetsOf(graph, node) : graph::SchemasOf(graph, node);
  holders.insert(holders.begin(), node);
  return holders;
}

}  // namespace

std::optional<NodeId> LatestNode(const Graph& graph, const store::Subject& subject) {
  for (const int number : subject.versions | std::views::reverse) {
    if (const auto node = graph.Find(SchemaNodeId(subject, number))) return node;
  }
  return std::nullopt;
}

Result<Nodes> FindNodes(const StoreGraph& built, std::string_view name,
                        std::optional<Label> preferred) {
  const Graph& graph = built.graph;
  if (const std::optional<NodeId> node = graph.Find(name)) return Nodes{*node};
  Nodes found = preferred ? NodesCalled(graph, name, preferred) : Nodes();
  if (!found.empty()) return OnlyNode(graph, name, std::move(found));
  WEIR_ASSIGN_OR_RETURN(found, VersionsCalled(built, name));
  if (!found.empty()) return found;
  found = NodesCalled(graph, name, std::nullopt);
  if (found.empty()) return UnknownNode(built, name);
  return OnlyNode(graph, name, std::move(found));
}

Nodes AllFields(const Graph& graph, NodeId node) {
  Nodes fields;
  for (const NodeId holder : HoldersOf(graph, node)) {
    std::ranges::copy(graph.FieldsOf(holder), std::back_inserter(fields));
  }
  return fields;
}

Result<Nodes> FindFields(const Graph& graph, NodeId node, std::string_view path) {
  if (graph[node].is_superseded) {
    return Invalid("only the latest version's fields are in the graph, and {} is not the latest",
                   graph[node].name);
  }
  Nodes fields;
  for (const NodeId holder : HoldersOf(graph, node)) {
    std::ranges::copy(graph::FieldsAt(graph, holder, path), std::back_inserter(fields));
  }
  if (!fields.empty()) return fields;
  std::vector<std::string_view> known;
  for (const NodeId field : AllFields(graph, node)) known.push_back(graph[field].name);
  return Fail(ErrorKind::kNotFound, "{} has no field '{}'{}", graph::Title(graph, node), path,
              DidYouMean(path, known));
}

}  // namespace weir::hub
