// Jobs, events, drift and alerts.
#include "config/variables.h"
#include "hub/drift/ledger.h"
#include "hub/drift/report.h"
#include "hub/service/sources.h"
#include "hub/source_argument.h"
#include "jobs/outbox.h"
#include "jobs/signature.h"
#include "server/api/handlers.h"

namespace weir::server::api {
namespace {

constexpr size_t kUsualHistory = 100;
constexpr size_t kMostEventSubjects = 1000;

// Whoever has no secret learns nothing, not even which sources there are.
bool IsSignedEvent(const Call& call, const Config& config) {
  const Result<Source> source = hub::NamedSource(config, call.body["source"].text());
  if (!source || source->watch.event_secret.empty()) return false;
  const Result<std::string> secret = ExpandVariables(source->watch.event_secret);
  const Request& request = call.request;
  return secret && jobs::IsSigned(request.Header("weir-signature"), *secret,
                                  request.Header("weir-timestamp"), request.body);
}

}  // namespace

Result<Response> StartScan(const Call& call) {
  constexpr std::array<std::string_view, 2> kModes = {"full", "incremental"};
  WEIR_ASSIGN_OR_RETURN(const Section body, Section::Of(call.body, {"mode", "include"}));
  WEIR_ASSIGN_OR_RETURN(const std::optional<size_t> mode, body.Choice("mode", kModes));
  WEIR_ASSIGN_OR_RETURN(const std::vector<std::string> within, body.Texts("include"));
  WEIR_ASSIGN_OR_RETURN(const Config config, call.ReleasedConfig());
  WEIR_ASSIGN_OR_RETURN(const std::vector<Source> sources,
                        hub::ChooseSources(config, call.Query("source"), call.Query("platform")));
  Json started = Json::Array();
  for (const Source& source : sources) {
    WEIR_ASSIGN_OR_RETURN(Json job,
                          call.api.watcher.Order({source.name, mode == 1, "api", within}));
    started.Push(std::move(job));
  }
  const Json only = sources.size() == 1 ? started.items().front()["job_id"] : Json();
  return JsonResponse(Json::Object({{"job_id", only}, {"jobs", std::move(started)}}), 202);
}

Result<Response> GetJob(const Call& call) {
  const std::optional<int> id = store::ParsePositive(call.Parameter("job_id"));
  if (!id) return Fail(ErrorKind::kNotFound, "a job's id is a number");
  WEIR_ASSIGN_OR_RETURN(const Json job, jobs::JobQueue(call.api.state).Describe(*id));
  return JsonResponse(job);
}

Result<Response> ListJobs(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const size_t most, call.QueryCount("limit", kUsualHistory));
  WEIR_ASSIGN_OR_RETURN(Json recent,
                        jobs::JobQueue(call.api.state).Recent(call.Query("source"), most));
  return JsonResponse(Json::Object({{"jobs", std::move(recent)}}));
}

Result<Response> TakeEvent(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const Config config, call.ReleasedConfig());
  if (!IsSignedEvent(call, config)) {
    return ErrorResponse(401,
                         "an event needs Weir-Timestamp and Weir-Signature, made within five "
                         "minutes with the eventSecret of the 'source' that it names");
  }
  WEIR_ASSIGN_OR_RETURN(const Section body, Section::Of(call.body, {"source", "subjects"}));
  WEIR_ASSIGN_OR_RETURN(std::vector<std::string> subjects, body.Texts("subjects"));
  if (subjects.empty() || subjects.size() > kMostEventSubjects) {
    return Invalid("'subjects' must name from 1 to {} tables or schemas", kMostEventSubjects);
  }
  WEIR_ASSIGN_OR_RETURN(const Json job,
                        call.api.watcher.Order({.source = call.body["source"].text(),
                                                .trigger = "event",
                                                .named = std::move(subjects)}));
  return JsonResponse(job, 202);
}

Result<Response> ReportDrift(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const store::Store store, call.api.registry.Current());
  WEIR_ASSIGN_OR_RETURN(const Config config, call.ReleasedConfig());
  const std::string name = call.Query("source");
  WEIR_ASSIGN_OR_RETURN(
      const std::vector<Source> sources,
      name.empty() ? config.deployment.sources : hub::ChooseSources(config, name, ""));
  return call.ReadingOthers([&]() -> Result<Response> {
    WEIR_ASSIGN_OR_RETURN(
        const hub::DriftReport report,
        hub::FindDrift(store, sources, !name.empty(), [&] { return call.GoOn(); }));
    Json answer = hub::DriftReportAsJson(report);
    WEIR_ASSIGN_OR_RETURN(Json history, hub::DriftHistory(call.api.state, kUsualHistory));
    answer.Add("history", std::move(history));
    return JsonResponse(answer);
  });
}

Result<Response> ListAlerts(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const size_t most, call.QueryCount("limit", kUsualHistory));
  WEIR_ASSIGN_OR_RETURN(Json alerts, jobs::Outbox(call.api.state).Recent(most));
  WEIR_ASSIGN_OR_RETURN(Json drifts, hub::DriftHistory(call.api.state, most));
  return JsonResponse(Json::Object({{"alerts", std::move(alerts)}, {"drifts", std::move(drifts)}}));
}

}  // namespace weir::server::api
