#include "graph/json.h"

#include <algorithm>

namespace weir::graph {
namespace {

void AppendQuoted(std::string& out, std::string_view text) {
  const auto is_special = [](unsigned char c) { return c < 0x20 || c == '"' || c == '\\'; };
  if (std::ranges::any_of(text, is_special)) {
    out += ToJson(text);
    return;
  }
  out.append(1, '"').append(text).append(1, '"');
}

void AppendImpacted(std::string& out, const Graph& graph, const Reach& reach, const Step& step) {
  const Node& node = graph[step.node];
  AppendQuoted(out.append(R"({"id":)"), node.id);
  out.append(R"(,"label":")").append(Name(node.label));
  AppendQuoted(out.append(R"(","name":)"), node.name);
  out.append(R"(,"owner":)");
  if (node.owner.empty()) {
    out.append("null");
  } else {
    AppendQuoted(out, node.owner);
  }
  if (node.holder != kNoNode) {
    AppendQuoted(out.append(R"(,"holder":)"), graph[node.holder].id);
    AppendQuoted(out.append(R"(,"holderName":)"), graph[node.holder].name);
  }
  out.append(R"(,"depth":)").append(std::to_string(step.depth));
  AppendQuoted(out.append(R"(,"via":)"), graph[reach.steps[step.parent].node].id);
  out.append(step.is_certain ? R"(,"certain":true)" : R"(,"certain":false)");
}

template <size_t N>
Json Tally(const std::array<std::string_view, N>& names, const std::array<size_t, N>& counts) {
  Json tally = Json::Object();
  for (size_t i = 0; i < N; ++i) tally.Add(std::string(names[i]), counts[i]);
  return tally;
}

Json NamesOf(const Graph& graph, std::span<const NodeId> nodes) {
  Json names = Json::Array();
  for (const NodeId node : nodes) names.Push(graph[node].name);
  return names;
}

size_t CountHidden(const Graph& graph, NodeId node, Toward toward, const std::vector<bool>& shown) {
  const bool is_field = graph[node].label == Label::kField;
  return std::ranges::count_if(graph.Arcs(node, toward), [&](const Arc& arc) {
    return !shown[arc.node] && Follows(graph, node, arc, toward, is_field);
  });
}

}  // namespace

Json Brief(const Graph& graph, NodeId node) {
  const Node& told = graph[node];
  Json brief = Json::Object({{"id", told.id},
                             {"label", Name(told.label)},
                             {"name", told.name},
                             {"owner", TextOrNull(told.owner)}});
  if (told.holder == kNoNode) return brief;
  brief.Add("holder", graph[told.holder].id);
  brief.Add("holderName", graph[told.holder].name);
  return brief;
}

Json Properties(const Graph& graph, NodeId node) {
  const Node& told = graph[node];
  Json properties = Json::Object({{"id", told.id}, {"name", told.name}});
  if (!told.owner.empty()) properties.Add("owner", told.owner);
  if (told.label == Label::kSchema) properties.Add("current", !told.is_superseded);
  if (told.label == Label::kTransformation) properties.Add("implied", bool{told.is_implied});
  if (told.label == Label::kField) {
    properties.Add("holder", graph[told.holder].id);
    properties.Add("pii", bool{told.is_pii});
    properties.Add("tagged", bool{told.is_tagged});
    properties.Add("protected", bool{told.is_protected});
  }
  const Json others = told.properties.empty() ? Json() : *ParseJson(told.properties);
  for (const auto& [key, value] : others.members()) properties.Add(key, value);
  return properties;
}

Json Properties(const Graph& graph, const Edge& edge) {
  Json properties = Json::Object();
  if (edge.type == EdgeType::kDerivedFrom && graph[edge.from].label == Label::kField) {
    properties.Add("carries", Name(edge.carries));
  }
  if (edge.is_assumed) properties.Add("assumed", true);
  if (edge.drifts) properties.Add("drifts", true);
  return properties;
}

Json NodeAsJson(const Graph& graph, NodeId node) {
  Json json = Brief(graph, node);
  json.Add("properties", Properties(graph, node));
  return json;
}

Json EdgeAsJson(const Graph& graph, const Edge& edge) {
  return Json::Object({{"from", graph[edge.from].id},
                       {"type", Name(edge.type)},
                       {"to", graph[edge.to].id},
                       {"properties", Properties(graph, edge)}});
}

Json ViewAsJson(const Graph& graph, const View& view) {
  std::vector<bool> shown(graph.size());
  for (const View::Member& member : view.members) shown[member.node] = true;
  Json nodes = Json::Array();
  for (const View::Member& member : view.members) {
    Json node = NodeAsJson(graph, member.node);
    node.Add("depth", member.depth);
    node.Add("more",
             Json::Object({
                 {"upstream", CountHidden(graph, member.node, Toward::kUpstream, shown)},
                 {"downstream", CountHidden(graph, member.node, Toward::kDownstream, shown)},
             }));
    nodes.Push(std::move(node));
  }
  Json edges = Json::Array();
  for (const View::Link& link : view.links) {
    Json edge = Json::Object({{"source", graph[link.source].id},
                              {"target", graph[link.target].id},
                              {"type", link.type},
                              {"assumed", link.is_assumed}});
    if (graph[link.source].label == Label::kField && graph[link.target].label == Label::kField) {
      edge.Add("carries", Name(link.carries));
    }
    edges.Push(std::move(edge));
  }
  Json json = Json::Object();
  json.Add("nodes", std::move(nodes));
  json.Add("edges", std::move(edges));
  json.Add("truncated", view.is_truncated);
  return json;
}

std::string ImpactAsText(const Graph& graph, const Reach& reach, const Json& more) {
  constexpr size_t kUsualBytes = 200;  // for a node
  const auto columns = ColumnsOf(graph, reach);
  std::array<size_t, kLabelNames.size()> counts{};
  Json starts = Json::Array();
  std::string out = R"({"impacted":[)";
  out.reserve(reach.steps.size() * kUsualBytes);
  for (size_t index = 0; index < reach.steps.size(); ++index) {
    const Step& step = reach.steps[index];
    if (step.depth == 0) {
      starts.Push(graph[step.node].id);
      continue;
    }
    ++counts[static_cast<size_t>(graph[step.node].label)];
    if (out.back() == '}') out += ',';
    AppendImpacted(out, graph, reach, step);
    if (const auto held = columns.find(index); held != columns.end()) {
      out.append(R"(,"columns":)").append(ToJson(NamesOf(graph, held->second)));
    }
    out += '}';
  }
  Json rest = Json::Object({{"start", std::move(starts)},
                            {"counts", Tally(kLabelNames, counts)},
                            {"truncated", reach.is_truncated}});
  for (const auto& [key, value] : more.members()) rest.Add(key, value);
  out.append("],").append(ToJson(rest), 1);
  return out;
}

Json PiiAsJson(const Graph& graph, const PiiFlow& flow) {
  Json schemas = Json::Array();
  for (const NodeId schema : flow.schemas) {
    Json fields = Json::Array();
    for (const NodeId field : graph.FieldsOf(schema)) {
      if (!graph[field].is_pii) continue;
      fields.Push(Json::Object({{"name", graph[field].name},
                                {"tagged", bool{graph[field].is_tagged}},
                                {"protected", bool{graph[field].is_protected}}}));
    }
    Json entry = Brief(graph, schema);
    entry.Add("fields", std::move(fields));
    schemas.Push(std::move(entry));
  }
  Json exposures = Json::Array();
  for (const Exposure& exposure : flow.exposures) {
    Json entry = Brief(graph, exposure.node);
    entry.Add("origin", Brief(graph, exposure.origin));
    entry.Add("untokenized", exposure.is_untokenized);
    entry.Add("untagged", exposure.is_untagged);
    exposures.Push(std::move(entry));
  }
  Json untraced = Json::Array();
  for (const auto& [consumer, dataset] : flow.untraced) {
    Json entry = Brief(graph, consumer);
    entry.Add("reads", Brief(graph, dataset));
    untraced.Push(std::move(entry));
  }
  return Json::Object({{"schemas", std::move(schemas)},
                       {"exposures", std::move(exposures)},
                       {"untraced", std::move(untraced)}});
}

Json CountsAsJson(const Graph& graph) {
  std::array<size_t, kLabelNames.size()> nodes{};
  for (NodeId node = 0; node < graph.size(); ++node) {
    ++nodes[static_cast<size_t>(graph[node].label)];
  }
  std::array<size_t, kEdgeTypeNames.size()> edges{};
  for (const Edge& edge : graph.edges()) ++edges[static_cast<size_t>(edge.type)];
  return Json::Object(
      {{"nodes", Tally(kLabelNames, nodes)}, {"edges", Tally(kEdgeTypeNames, edges)}});
}

}  // namespace weir::graph
