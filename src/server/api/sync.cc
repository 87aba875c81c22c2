#include "hub/sync/sync.h"

#include "hub/service/record_scan.h"
#include "hub/service/released.h"
#include "hub/service/sources.h"
#include "server/api/handlers.h"
#include "store/layout.h"

namespace weir::server::api {
namespace {

Result<hub::sync::Options> ReadSyncOptions(const Section& body) {
  hub::sync::Options options;
  WEIR_ASSIGN_OR_RETURN(const auto flow, body.Choice("direction", hub::sync::kFlowNames));
  WEIR_ASSIGN_OR_RETURN(const auto side, body.Choice("prefer", hub::sync::kSideNames));
  WEIR_ASSIGN_OR_RETURN(const auto allows_drop, body.Flag("allowDrop"));
  WEIR_ASSIGN_OR_RETURN(const auto dry_run, body.Flag("dryRun"));
  WEIR_ASSIGN_OR_RETURN(options.within, body.Texts("include"));
  if (body.Has("include") && options.within.empty()) {
    return Invalid("'include' is empty; leave it out to sync every table");
  }
  if (flow) options.flow = static_cast<hub::sync::Flow>(*flow);
  if (side) options.prefer = static_cast<hub::sync::Side>(*side);
  options.allows_drop = allows_drop.value_or(false);
  options.dry_run = dry_run.value_or(false);
  return options;
}

Result<Response> SyncServed(const Call& call, std::string_view name,
                            const hub::sync::Options& options) {
  hub::Registry& registry = call.api.registry;
  WEIR_ASSIGN_OR_RETURN(const store::Store store, registry.Latest());
  WEIR_ASSIGN_OR_RETURN(const Config config, hub::ReleasedConfig(store));
  WEIR_ASSIGN_OR_RETURN(const Source source, hub::ChooseSource(config, name, store::kUnityCatalog));
  if (!options.dry_run && call.request.caller.role < Role::kAdmin) {
    return ErrorResponse(403, "applying a sync needs the role admin; 'dryRun' shows its plan");
  }
  std::string branch;
  const auto commit = [&](const hub::Recording& recording) -> Result<hub::Discovery> {
    WEIR_ASSIGN_OR_RETURN(hub::RecordedScan scan, hub::CommitScan(registry, call.submitter().author,
                                                                  source.name, recording));
    branch = std::move(scan.branch);
    return std::move(scan.discovery);
  };
  WEIR_ASSIGN_OR_RETURN(hub::sync::Report report, hub::sync::Sync(store, source, options, commit));
  report.branch = std::move(branch);
  return JsonResponse(ReportAsJson(report));
}

}  // namespace

Result<Response> SyncUnity(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(
      const Section body,
      Section::Of(call.body, {"source", "direction", "prefer", "allowDrop", "dryRun", "include"}));
  WEIR_ASSIGN_OR_RETURN(const std::string name, body.Text("source"));
  WEIR_ASSIGN_OR_RETURN(hub::sync::Options options, ReadSyncOptions(body));
  options.progress = [&](std::string_view, size_t, size_t) { return call.GoOn(); };
  if (options.dry_run) return call.ReadingOthers([&] { return SyncServed(call, name, options); });

  const std::unique_lock turn(call.api.syncing, std::try_to_lock);
  if (!turn) return Fail(ErrorKind::kConflict, "a sync is under way");
  return SyncServed(call, name, options);
}

}  // namespace weir::server::api
