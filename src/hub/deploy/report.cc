#include "hub/deploy/report.h"

#include <algorithm>
#include <array>

namespace weir::hub {
namespace {

Json NumberOrNull(int number) { return number == 0 ? Json() : Json(number); }

Json SchemaAsJson(const SchemaStatus& schema) {
  return Json::Object({{"subject", schema.subject},
                       {"version", schema.version},
                       {"schemaId", schema.id},
                       {"state", StateName(schema.state)},
                       {"deployed", schema.deployed},
                       {"regionalVersion", NumberOrNull(schema.regional_version)},
                       {"regionalId", NumberOrNull(schema.regional_id)},
                       {"detail", TextOrNull(schema.detail)}});
}

Json RegionAsJson(const RegionReport& region) {
  const Json summary = Json::Object({{"inSync", region.Count(SyncState::kInSync)},
                                     {"missing", region.Count(SyncState::kMissing)},
                                     {"extra", region.Count(SyncState::kExtra)},
                                     {"conflict", region.Count(SyncState::kConflict)},
                                     {"deployed", region.CountDeployed()}});
  return Json::Object({{"name", region.name},
                       {"ids", Region{.ids = region.ids}.ids_name()},
                       {"status", StatusName(region.status())},
                       {"error", TextOrNull(region.error)},
                       {"summary", region.is_unreachable ? Json() : summary},
                       {"unfinishedRun", region.has_unfinished_run},
                       {"restoredModes", StringList(region.restored_modes)}});
}

}  // namespace

RegionReport::Status RegionReport::status() const {
  if (is_unreachable) return Status::kUnreachable;
  if (!error.empty()) return Status::kFailed;
  const bool is_whole = Count(SyncState::kInSync) == schemas.size() && !has_unfinished_run;
  return is_whole ? Status::kInSync : Status::kOutOfSync;
}

size_t RegionReport::Count(SyncState state) const {
  return std::ranges::count(schemas, state, &SchemaStatus::state);
}

size_t RegionReport::CountDeployed() const {
  return std::ranges::count(schemas, true, &SchemaStatus::deployed);
}

bool DeployReport::in_sync() const {
  if (std::ranges::any_of(targets, &TargetStatus::is_behind)) return false;
  return std::ranges::all_of(
      regions, [](const RegionReport& r) { return r.status() == RegionReport::Status::kInSync; });
}

std::string_view StateName(SyncState state) {
  constexpr std::array<std::string_view, 4> kNames = {"in_sync", "missing", "extra", "conflict"};
  return kNames[static_cast<size_t>(state)];
}

std::string_view StatusName(RegionReport::Status status) {
  constexpr std::array<std::string_view, 4> kNames = {"in_sync", "out_of_sync", "unreachable",
                                                      "failed"};
  return kNames[static_cast<size_t>(status)];
}

Json ReportAsJson(const DeployReport& report) {
  Json regions = Json::Array();
  for (const RegionReport& region : report.regions) {
    Json schemas = Json::Array();
    for (const SchemaStatus& schema : region.schemas) schemas.Push(SchemaAsJson(schema));
    Json described = RegionAsJson(region);
    described.Add("schemas", std::move(schemas));
    regions.Push(std::move(described));
  }
  Json tree = Json::Object({{"dryRun", report.dry_run},
                            {"inSync", report.in_sync()},
                            {"unrouted", StringList(report.unrouted)},
                            {"unusedRules", StringList(report.unused_rules)}});
  tree.Add("regions", std::move(regions));
  Json targets = Json::Array();
  for (const TargetStatus& target : report.targets) targets.Push(TargetAsJson(target));
  tree.Add("targets", std::move(targets));
  return tree;
}

Json SyncStatusAsJson(const DeployReport& report) {
  Json regions = Json::Array();
  for (const RegionReport& region : report.regions) regions.Push(RegionAsJson(region));
  return Json::Object({{"inSync", report.in_sync()}, {"regions", std::move(regions)}});
}

}  // namespace weir::hub
