#include "hub/graph/build.h"

#include "hub/drift/links.h"
#include "hub/graph/add_lineage.h"
#include "hub/graph/add_subjects.h"
#include "hub/open_state.h"

namespace weir::hub {
namespace {

// The declared ones are first, so that their owners and types count.
Result<std::vector<Flow>> AllFlows(const store::Store& store, state::Database& state) {
  WEIR_ASSIGN_OR_RETURN(std::vector<Flow> flows, DeclaredFlows(store));
  WEIR_ASSIGN_OR_RETURN(std::vector<Flow> observed, ObservedFlows(state));
  std::ranges::move(observed, std::back_inserter(flows));
  return flows;
}

void MarkDrifts(const std::vector<Drift>& links, Assembly& assembly) {
  std::unordered_map<std::string, graph::NodeId> schemas;
  for (size_t index = 0; index < assembly.entries.size() && !links.empty(); ++index) {
    const graph::NodeId current = assembly.entries[index].current;
    if (current != graph::kNoNode) schemas[assembly.subjects[index].DisplayName()] = current;
  }
  for (const Drift& link : links) {
    if (link.status != Drift::Status::kDrifted) continue;
    if (!schemas.contains(link.subject) || !schemas.contains(link.follows)) continue;
    assembly.builder.Connect({.from = schemas[link.subject],
                              .to = schemas[link.follows],
                              .type = graph::EdgeType::kDerivedFrom,
                              .is_assumed = true,
                              .drifts = true});
  }
}

}  // namespace

graph::NodeId StoreGraph::PlaceOf(graph::NodeId node) const {
  const auto own = own_datasets.find(node);
  return own == own_datasets.end() ? node : own->second;
}

Result<StoreGraph> BuildGraph(const store::Store& store, state::Database& state,
                              const GraphOptions& options) {
  StoreGraph built{.commit = store.commit()};
  WEIR_ASSIGN_OR_RETURN(built.subjects, store.Subjects());
  WEIR_ASSIGN_OR_RETURN(const std::vector<Flow> flows, AllFlows(store, state));
  WEIR_ASSIGN_OR_RETURN(const LastUses last_uses, LoadLastUses(state, built.subjects));

  Assembly assembly(built.subjects);
  WEIR_RETURN_IF_ERROR(AddSubjects(store, last_uses, options, assembly));
  Weaver weaver(assembly);
  AddTargets(assembly, weaver);
  for (const Flow& flow : flows) weaver.AddFlow(flow);
  AddLineage(assembly, weaver);
  weaver.Finish();
  if (options.is_complete) {
    WEIR_ASSIGN_OR_RETURN(built.links, CompareLinks(store));
    MarkDrifts(built.links, assembly);
  }
  if (options.outlines != nullptr) options.outlines->Sweep();
  for (const Assembly::Entry& entry : assembly.entries) {
    if (entry.dataset == graph::kNoNode) continue;
    for (const graph::NodeId version : entry.versions) built.own_datasets[version] = entry.dataset;
  }
  built.graph = std::move(assembly.builder).Finish();
  built.warnings = std::move(assembly.warnings);
  // The graph has it now, in a fraction of the memory.
  for (store::Subject& subject : built.subjects) {
    if (subject.settings.Find("lineage") != nullptr) subject.settings.Set("lineage", {});
  }
  return built;
}

Result<StoreGraph> BuildGraph(const store::Store& store, const GraphOptions& options) {
  WEIR_ASSIGN_OR_RETURN(const auto state, OpenStateIfAny(store));
  return BuildGraph(store, *state, options);
}

}  // namespace weir::hub
