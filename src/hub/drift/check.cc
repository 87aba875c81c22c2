#include "hub/drift/check.h"

#include "hub/drift/ledger.h"
#include "hub/open_state.h"
#include "hub/source_argument.h"
#include "jobs/outbox.h"

namespace weir::hub {
namespace {

Result<std::vector<std::string>> AlertOn(const DriftReport& report, const store::Store& store,
                                         const AlertSettings& alerts, bool has_all_links) {
  WEIR_ASSIGN_OR_RETURN(const auto state, OpenState(store));
  for (const SourceDrift& source : report.sources) {
    if (!source.error.empty()) continue;
    WEIR_RETURN_IF_ERROR(NoteDrifts(*state, alerts, {source.name, source.subjects, true}));
  }
  WEIR_RETURN_IF_ERROR(NoteDrifts(*state, alerts, {"", report.links, has_all_links}));
  jobs::Outbox outbox(*state);
  WEIR_RETURN_IF_ERROR(outbox.Release(/*with_failed=*/true));
  return outbox.SendDue(alerts);
}

}  // namespace

Result<DriftCheck> CheckDrift(const DriftRequest& request) {
  WEIR_ASSIGN_OR_RETURN(const store::Store store, store::Store::Open(request.store));
  WEIR_ASSIGN_OR_RETURN(const Config config, store.ReadConfig());
  if (request.alerts && config.alerts.channels.empty()) {
    return Fail(ErrorKind::kNotFound, "there is nowhere to send: add 'alerts' to {}", kConfigFile);
  }
  std::vector<Source> sources = config.deployment.sources;
  if (!request.source.empty()) {
    WEIR_ASSIGN_OR_RETURN(const auto chosen, FindSource(request.source, request.store));
    if (!chosen) return std::unexpected(NamedSource(config, request.source).error());
    sources = {*chosen};
  }
  DriftCheck check;
  WEIR_ASSIGN_OR_RETURN(check.report, FindDrift(store, sources, !request.source.empty()));
  if (!request.alerts) return check;
  WEIR_ASSIGN_OR_RETURN(check.undelivered,
                        AlertOn(check.report, store, config.alerts, request.source.empty()));
  return check;
}

}  // namespace weir::hub
