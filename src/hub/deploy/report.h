// How the regions stand against the store.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "config/deployment.h"
#include "hub/deploy/target.h"

namespace weir::hub {

enum class SyncState { kInSync, kMissing, kExtra, kConflict };

struct SchemaStatus {
  std::string subject;  // `[:.context:]subject`, as the store calls it
  int version = 0;      // for what is extra, this and the id are the region's
  int id = 0;
  SyncState state = SyncState::kMissing;
  bool deployed = false;     // by this run
  int regional_version = 0;  // these two are 0 unless the region has the schema
  int regional_id = 0;
  std::string detail;
};

struct RegionReport {
  enum class Status {
    kInSync,
    kOutOfSync,
    kUnreachable,  // it could not be read, so `schemas` is empty
    kFailed,       // the run had to stop
  };

  std::string name;
  Region::Ids ids = Region::Ids::kWeir;
  bool is_unreachable = false;
  std::string error;
  std::vector<SchemaStatus> schemas;
  bool has_unfinished_run = false;          // which may have left subjects in IMPORT mode
  std::vector<std::string> restored_modes;  // the subjects that such a run had left so

  Status status() const;
  size_t Count(SyncState state) const;
  size_t CountDeployed() const;
};

struct DeployReport {
  bool dry_run = false;
  std::vector<RegionReport> regions;
  std::vector<std::string> unrouted;      // the subjects that no rule matches
  std::vector<std::string> unused_rules;  // the patterns that match no subject: misspelt, perhaps
  std::vector<TargetStatus> targets;

  bool in_sync() const;
};

// "in_sync", "missing", "extra", "conflict".
std::string_view StateName(SyncState state);
// "in_sync", "out_of_sync", "unreachable", "failed".
std::string_view StatusName(RegionReport::Status status);

// {dryRun, inSync, unrouted, regions: [{name, status, error, summary, schemas, ...}], targets},
// as docs/deploy.md describes it.
Json ReportAsJson(const DeployReport& report);
// {inSync, regions: [...]}, where a region has no `schemas`.
Json SyncStatusAsJson(const DeployReport& report);

}  // namespace weir::hub
