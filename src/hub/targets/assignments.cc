#include "hub/targets/assignments.h"

#include <algorithm>
#include <map>
#include <set>

#include "config/variables.h"
#include "hub/discovery/selection.h"
#include "hub/discovery/survey.h"
#include "store/layout.h"

namespace weir::hub::targets {
namespace {

constexpr auto kLists = std::to_array<std::pair<std::string_view, Kind>>({
    {"icebergTables", Kind::kIcebergTable},
    {"kafkaTopics", Kind::kKafkaTopic},
    {"snowflakeTables", Kind::kSnowflakeTable},
});

// Whether the version was added in Git to a table of a catalog, and has not been seen there.
bool IsAheadOfCatalog(const store::Version& version, const Config& config) {
  const store::Subject& subject = version.subject;
  const Json& record = subject.settings[kDiscoveryKey];
  if (version.IsImported() || record["version"].AsInt() == version.number) return false;
  return std::ranges::any_of(CatalogsOf(subject.name, config), [&](const Source* source) {
    return source->type().platform == subject.platform && source->context() == subject.context &&
           Selection(*source, {}).Has(subject.name);
  });
}

void AddAssignments(const store::Version& version, const Config& config,
                    std::vector<Assignment>& all) {
  const store::Subject& subject = version.subject;
  const bool is_dropped = !subject.settings[kDiscoveryKey]["droppedAt"].is_null();
  std::set<std::pair<Kind, std::string>> seen;
  const auto add = [&](Kind kind, const std::string& name, bool is_listed) {
    // A dropped table's schema is history, and goes nowhere but to the table itself.
    if (is_dropped && (kind != Kind::kIcebergTable || name != subject.name)) return;
    if (!seen.emplace(kind, name).second) return;
    all.push_back({version, {kind, name, subject.DisplayName(), version.number}, is_listed});
    if (name.empty()) all.back().Settle(Invalid("an entry of 'deploymentTargets' has no name"));
  };
  for (const auto& [key, kind] : kLists) {
    // For a schema that is not a table's, a topic is only where it is used.
    if (kind == Kind::kKafkaTopic && !store::HoldsTables(subject.platform)) continue;
    for (const Json& entry : version.metadata["deploymentTargets"][key].items()) {
      add(kind, (entry.is_object() ? entry["name"] : entry).text(), true);
    }
  }
  if (IsAheadOfCatalog(version, config)) add(Kind::kIcebergTable, subject.name, false);
}

void FlagRivals(std::vector<Assignment>& all) {
  std::map<std::pair<Kind, std::string>, Assignment*> first;
  for (Assignment& each : all) {
    const auto [held, is_first] = first.try_emplace({each.status.kind, each.status.name}, &each);
    if (is_first) continue;
    each.Settle(Invalid("{} is meant for it too", held->second->status.subject));
    held->second->Settle(Invalid("{} is meant for it too", each.status.subject));
  }
}

}  // namespace

void Assignment::Settle(const Status& done) {
  if (done) return;
  using enum State;
  status.Mark(done.error().kind == ErrorKind::kIo ? kFailed : kConflict, done.error().message);
}

Result<std::vector<Assignment>> FindAssignments(const store::Store& store, const Config& config) {
  WEIR_ASSIGN_OR_RETURN(const std::vector<store::Subject> subjects, store.Subjects());
  std::vector<Assignment> all;
  for (const store::Subject& subject : subjects) {
    const std::vector<int> live = subject.LiveVersions();
    if (live.empty()) continue;
    WEIR_ASSIGN_OR_RETURN(const store::Version latest, store.Read(subject, live.back()));
    AddAssignments(latest, config, all);
  }
  FlagRivals(all);
  return all;
}

bool IsIcebergCatalog(const Source& source) { return source.type().name == "iceberg-rest"; }

std::vector<const Source*> CatalogsOf(const std::string& table, const Config& config) {
  std::vector<const Source*> sources;
  for (const Source& source : config.deployment.sources) {
    if (!IsIcebergCatalog(source)) continue;
    const auto& values = source.connector()->values;
    const auto given = values.find("catalog");
    const std::string catalog =
        given == values.end() ? source.name : ExpandVariables(given->second).value_or("");
    if (catalog == connectors::NameOfSubject(table).front()) sources.push_back(&source);
  }
  return sources;
}

}  // namespace weir::hub::targets
