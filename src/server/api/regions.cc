// Other registries, and deploying to them.
#include "base/text.h"
#include "hub/service/registries.h"
#include "hub/service/released.h"
#include "hub/service/rollout.h"
#include "server/api/handlers.h"

namespace weir::server::api {
namespace {

Result<bool> IsDryRun(const Call& call) {
  const std::string value = ToLower(call.request.Query("dry_run").value_or("false"));
  if (value != "true" && value != "false") return Invalid("'dry_run' must be true or false");
  return value == "true";
}

Json Recorded(const std::optional<Result<hub::Submission>>& recorded) {
  if (!recorded) return {};
  if (*recorded) return hub::SubmissionAsJson(**recorded);
  return Json::Object({{"result", "failed"}, {"error", recorded->error().message}});
}

}  // namespace

Result<Response> ListRegistries(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const Config config, call.ReleasedConfig());
  return JsonResponse(hub::DescribeRegistries(config));
}

Result<Response> DefineRegistry(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const auto defined, hub::DefineRegistry(call.submitter(), call.body,
                                                                call.api.settings().source_hosts));
  if (!defined.forbidden.empty()) return ErrorResponse(403, defined.forbidden);
  return SubmissionResponse(defined.value, Json::Object({{"name", call.body["name"].text()}}));
}

Result<Response> TestRegistry(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const Config config, call.ReleasedConfig());
  WEIR_ASSIGN_OR_RETURN(const auto tried,
                        hub::TryRegistry(config, call.body, call.api.settings().source_hosts));
  return tried.forbidden.empty() ? JsonResponse(tried.value) : ErrorResponse(403, tried.forbidden);
}

Result<Response> Deploy(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const Section body, Section::Of(call.body, {"regions", "dropColumns"}));
  hub::DeployOptions options{.interrupted = call.api.is_stopping};
  WEIR_ASSIGN_OR_RETURN(options.regions, body.Texts("regions"));
  if (body.Has("regions") && options.regions.empty()) {
    return Invalid("'regions' is empty; leave it out to deploy to all");
  }
  WEIR_ASSIGN_OR_RETURN(options.drop_columns, body.Texts("dropColumns"));
  WEIR_ASSIGN_OR_RETURN(options.dry_run, IsDryRun(call));
  std::unique_lock turn(call.api.deploying, std::defer_lock);
  if (!options.dry_run && !turn.try_lock()) {
    return Fail(ErrorKind::kConflict, "a deployment is under way");
  }
  WEIR_ASSIGN_OR_RETURN(const hub::Rollout rollout, hub::DeployReleased(call.submitter(), options));
  Json report = hub::ReportAsJson(rollout.report);
  report.Set("regionalIds", Recorded(rollout.recorded));
  Json writes = Json::Array();
  for (const hub::Submission& write : rollout.target_writes) {
    writes.Push(hub::SubmissionAsJson(write));
  }
  report.Set("targetWrites", std::move(writes));
  return JsonResponse(report);
}

Result<Response> SyncStatus(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const Config config, call.ReleasedConfig());
  if (config.deployment.regions.empty()) return JsonResponse(hub::SyncStatusAsJson({}));
  return call.ReadingOthers([&]() -> Result<Response> {
    WEIR_ASSIGN_OR_RETURN(const hub::DeployReport report,
                          hub::ReadRegions(call.api.registry, call.api.is_stopping));
    return JsonResponse(hub::SyncStatusAsJson(report));
  });
}

}  // namespace weir::server::api
