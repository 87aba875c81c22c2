// In subject.json: "regionalIds": {"<region>": {"<version>": {"schemaId": 4, "version": 1}}}.
#include <map>

#include "base/text.h"
#include "hub/deploy/contexts.h"
#include "hub/deploy/deploy.h"

namespace weir::hub {
namespace {

constexpr std::string_view kRegionalIds = "regionalIds";

Json ObjectOrEmpty(const Json& value) { return value.is_object() ? value : Json::Object(); }

// By subject, what a region has of each version.
std::map<std::string, Json> IdsIn(const RegionReport& region) {
  std::map<std::string, Json> subjects;
  for (const SchemaStatus& schema : region.schemas) {
    if (schema.state != SyncState::kInSync) continue;
    subjects.try_emplace(schema.subject, Json::Object())
        .first->second.Add(
            std::to_string(schema.version),
            Json::Object({{"schemaId", schema.regional_id}, {"version", schema.regional_version}}));
  }
  return subjects;
}

// Says whether anything was new.
Result<bool> StageRegion(store::Writer& writer, const RegionReport& region) {
  const std::map<std::string, Json> found = IdsIn(region);
  WEIR_ASSIGN_OR_RETURN(std::vector<store::Subject> subjects, writer.store().Subjects());
  size_t matched = 0;
  bool changed = false;
  for (store::Subject& subject : subjects) {
    const auto ids = found.find(NameInRegistryTerms(subject.context, subject.name).ToText());
    if (ids == found.end()) continue;
    ++matched;
    Json regions = ObjectOrEmpty(subject.settings[kRegionalIds]);
    Json versions = ObjectOrEmpty(regions[region.name]);
    for (const auto& [version, place] : ids->second.members()) versions.Set(version, place);
    if (versions == regions[region.name]) continue;
    WEIR_RETURN_IF_ERROR(writer.RequireClean(subject));
    regions.Set(region.name, std::move(versions));
    writer.SetSetting(subject, kRegionalIds, std::move(regions));
    changed = true;
  }
  if (matched == found.size()) return changed;
  return Fail(ErrorKind::kConflict, "this branch lacks released subjects; bring it up to date");
}

}  // namespace

Result<std::string> StageRegionalIds(store::Writer& writer, const DeployReport& report) {
  std::vector<std::string> names;
  for (const RegionReport& region : report.regions) {
    if (region.ids != Region::Ids::kRegistry) continue;
    WEIR_ASSIGN_OR_RETURN(const bool changed, StageRegion(writer, region));
    if (changed) names.push_back(region.name);
  }
  if (names.empty()) return "";
  return Format("Record the ids of {}\n\nThe registry there numbers schemas itself.",
                Join(names, ", "));
}

}  // namespace weir::hub
