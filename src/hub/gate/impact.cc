#include "hub/gate/impact.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "compare/documents.h"
#include "compare/report.h"
#include "graph/fields.h"
#include "graph/walk.h"
#include "hub/graph/targets.h"

namespace weir::hub::gate {
namespace {

using enum policy::GateRule;
using policy::Breakage;

const Policy* GuardOfConsumers(const Hearing& hearing, const Place& place) {
  const std::vector<const Policy*> policies = hearing.PoliciesFor(place);
  const Policy* strictest = nullptr;
  for (const Policy* policy : policies) {
    if (!policy->guards_consumers) continue;
    if (strictest == nullptr || policy->severity != Strictness::kWarning) strictest = policy;
  }
  return strictest;
}

bool IsOfInterest(const Hearing& hearing, const LostFields& lost) {
  const std::string rule(RuleId(lost.is_observed ? kSourceBrokeConsumers : kConsumersBroken));
  return hearing.options.lists_impact || hearing.governance->severities.contains(rule) ||
         (!lost.is_observed && GuardOfConsumers(hearing, lost.place) != nullptr);
}

// A removed field counts even where a default hides it from readers: they get its values no more.
bool BreaksReaders(const FieldDiff& row) {
  if (row.change == Change::kRemoved || row.change == Change::kRenamed) return true;
  return row.change != Change::kAdded &&
         std::ranges::contains(row.breaks, Direction::kForward, &Break::direction);
}

// Once a file has several types, paths start with theirs. Those of the version before do not.
std::string PathBefore(const FieldDiff& row, const Schema& before, const Schema& after) {
  const std::string& path = row.old_path ? *row.old_path : row.path;
  if (!before.parts.empty() || after.parts.empty()) return path;
  for (const std::string& part : {before.name, after.name}) {
    if (graph::IsWithin(path, part)) return path.substr(std::min(path.size(), part.size() + 1));
  }
  return path;
}

// Schemas and unnamed links only connect the consumers, and the subject's own dataset is none.
bool IsConsumer(const StoreGraph& built, graph::NodeId schema, graph::NodeId other) {
  const graph::Node& node = built.graph[other];
  if (node.is_implied || node.is_dropped || other == built.PlaceOf(schema)) return false;
  return IsDataset(node.label) || node.label == graph::Label::kApplication ||
         node.label == graph::Label::kTransformation;
}

std::vector<Breakage::Consumer> ConsumersOf(const StoreGraph& built, graph::NodeId schema,
                                            const std::string& path) {
  const graph::Graph& graph = built.graph;
  const Result<std::vector<graph::NodeId>> fields = FindFields(graph, schema, path);
  if (!fields) return {};  // it was never released
  const graph::Reach reach = FieldImpact(graph, *fields, {}, {});
  auto columns = ColumnsOf(graph, reach);
  std::vector<Breakage::Consumer> consumers;
  for (size_t index = 0; index < reach.steps.size(); ++index) {
    const graph::Step& step = reach.steps[index];
    const graph::Node& node = graph[step.node];
    if (!IsConsumer(built, schema, step.node)) continue;
    Breakage::Consumer& consumer = consumers.emplace_back(
        std::string(Name(node.label)), std::string(node.name), std::string(node.owner));
    consumer.is_certain = step.is_certain;
    for (const graph::NodeId column : columns[index]) {
      consumer.columns.emplace_back(graph[column].name);
    }
  }
  return consumers;
}

std::string ImpactMessage(const Breakage& breakage) {
  constexpr size_t kMostNamed = 5;
  const std::vector<Breakage::Consumer>& consumers = breakage.consumers;
  std::vector<std::string> names;
  for (size_t i = 0; i < std::min(consumers.size(), kMostNamed); ++i) {
    const std::string& owner = consumers[i].owner;
    names.push_back(consumers[i].name + (owner.empty() ? "" : Format(" ({})", owner)));
  }
  const size_t more = consumers.size() - names.size();
  return Format("The change ({}) {} {}{}.", breakage.change,
                consumers.front().is_certain ? "reaches" : "may reach", Join(names, ", "),
                more == 0 ? "" : Format(" and {} more", more));
}

void ObjectToImpact(Hearing& hearing, const LostFields& lost, const std::string& message,
                    const std::string& field) {
  const Policy* guard = GuardOfConsumers(hearing, lost.place);
  if (lost.is_observed || guard == nullptr) {
    const policy::GateRule rule = lost.is_observed ? kSourceBrokeConsumers : kConsumersBroken;
    hearing.Object(lost.place, policy::Object(rule, message, field));
    return;
  }
  policy::Objection objection = policy::Object(*guard, kConsumersBroken, message, field);
  if (!guard->severity) objection.severity = policy::Severity::kError;
  hearing.Object(lost.place, std::move(objection));
}

std::optional<graph::NodeId> ReleasedNode(const StoreGraph& built, const LostFields& lost) {
  const policy::Governed& subject = lost.place.governed;
  const auto named =
      std::ranges::equal_range(built.subjects, subject.name, {}, &store::Subject::name);
  const auto found = std::ranges::find(named, subject.context, &store::Subject::context);
  return found == named.end() ? std::nullopt : LatestNode(built.graph, *found);
}

// The ids of the schemas whose fields can matter; none if nothing is downstream.
std::set<std::string> SchemasAtStake(const StoreGraph& built, const std::vector<LostFields>& all) {
  const graph::Graph& graph = built.graph;
  std::set<std::string> ids;
  for (const LostFields& lost : all) {
    const std::optional<graph::NodeId> schema = ReleasedNode(built, lost);
    if (!schema) continue;
    const graph::Reach reach = Walk(graph, {&*schema, 1}, {});
    const auto is_consumer = [&](const graph::Step& step) {
      return IsConsumer(built, *schema, step.node);
    };
    if (std::ranges::none_of(reach.steps, is_consumer)) continue;
    for (const graph::Step& step : reach.steps) {
      if (graph[step.node].label == graph::Label::kSchema) ids.emplace(graph[step.node].id);
      if (!IsDataset(graph[step.node].label)) continue;
      for (const graph::NodeId each : SchemasOf(graph, step.node)) ids.emplace(graph[each].id);
    }
  }
  return ids;
}

// Parsing schemas takes most of the time, so a graph without any tells which are needed.
Result<StoreGraph> GraphAtStake(const Hearing& hearing) {
  GraphOptions options{.only_fields_of = std::set<std::string>()};
  WEIR_ASSIGN_OR_RETURN(StoreGraph coarse, BuildGraph(hearing.change.base, options));
  options.only_fields_of = SchemasAtStake(coarse, hearing.lost);
  if (options.only_fields_of->empty()) return coarse;
  return BuildGraph(hearing.change.base, options);
}

void JudgeLostFields(Hearing& hearing, const StoreGraph& built, const LostFields& lost) {
  const std::optional<graph::NodeId> schema = ReleasedNode(built, lost);
  if (!schema) return;
  for (const auto& [path, change] : lost.fields) {
    Breakage breakage{lost.place.label, lost.place.version, path, change,
                      ConsumersOf(built, *schema, path)};
    if (breakage.consumers.empty()) continue;
    ObjectToImpact(hearing, lost, ImpactMessage(breakage), path);
    hearing.ruling.breakages.push_back(std::move(breakage));
  }
}

}  // namespace

void NoteLostFields(Hearing& hearing, const Parsed& previous, const Parsed& next,
                    bool is_observed) {
  LostFields lost{Place::Of(next.version.subject, next.version.number, next.version.path),
                  is_observed};
  if (!IsOfInterest(hearing, lost)) return;
  const Result<Comparison> comparison = CompareDocuments(previous.document, next.document);
  if (!comparison) {
    lost.fields.emplace_back("", "UNKNOWN");
  } else {
    std::optional<std::string>
        gone;  // what is nested in it goes with it, and follows it in the list
    for (const FieldDiff& row : comparison->fields) {
      if (!BreaksReaders(row)) continue;
      std::string path = PathBefore(row, previous.document.schema, next.document.schema);
      if (gone && graph::IsWithin(path, *gone)) continue;
      if (row.change == Change::kRemoved) gone = path;
      lost.fields.emplace_back(std::move(path), row.change == Change::kNone
                                                    ? "INCOMPATIBLE"
                                                    : std::string(ChangeName(row.change)));
    }
  }
  if (!lost.fields.empty()) hearing.lost.push_back(std::move(lost));
}

void NoteLostSubject(Hearing& hearing, const Place& place) {
  LostFields lost{.place = place, .fields = {{"", "DELETED"}}};
  if (IsOfInterest(hearing, lost)) hearing.lost.push_back(std::move(lost));
}

// From the base, so that a change cannot do away with a consumer and break it in one go.
Status JudgeImpact(Hearing& hearing) {
  if (hearing.lost.empty()) return {};
  const Result<StoreGraph> built = GraphAtStake(hearing);
  if (!built && built.error().kind == ErrorKind::kIo) return std::unexpected(built.error());
  for (const LostFields& lost : hearing.lost) {
    if (built) {
      JudgeLostFields(hearing, *built, lost);
    } else {
      ObjectToImpact(hearing, lost,
                     Format("Its consumers cannot be found: {}.", built.error().message), "");
    }
  }
  return {};
}

}  // namespace weir::hub::gate
