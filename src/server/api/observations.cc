// Lineage, use and writes coming in, and the analytics made of them.
#include "base/clock.h"
#include "hub/analytics/analytics.h"
#include "hub/observations/breaks.h"
#include "hub/observations/declared.h"
#include "hub/observations/flow_json.h"
#include "hub/observations/moments.h"
#include "hub/observations/observed.h"
#include "hub/observations/runs.h"
#include "hub/observations/uses.h"
#include "hub/observations/writes.h"
#include "hub/service/released.h"
#include "policy/report/report.h"
#include "server/api/handlers.h"

namespace weir::server::api {
namespace {

constexpr size_t kWritesInPage = 100;
constexpr size_t kMostWritesInPage = 1000;

Response RecordedResponse(int64_t count) {
  return JsonResponse(Json::Object({{"recorded", count}}));
}

Json FlowList(const std::vector<hub::Flow>& flows) {
  Json list = Json::Array();
  for (const hub::Flow& flow : flows) list.Push(hub::FlowAsJson(flow));
  return list;
}

Result<Response> SubmitFlow(const Call& call, const std::string& name,
                            const hub::Operation& operation) {
  WEIR_ASSIGN_OR_RETURN(const hub::Submission done, hub::Submit(call.submitter(), name, operation));
  return SubmissionResponse(done, Json::Object({{"name", name}}));
}

}  // namespace

Result<Response> PostLineageEvent(const Call& call) {
  WEIR_RETURN_IF_ERROR(hub::RecordLineageEvent(call.api.state, call.body));
  return RecordedResponse(1);
}

// The reply is OpenLineage's own.
Result<Response> PostLineageBatch(const Call& call) {
  if (!call.body.is_array()) return Invalid("the body must be a list of events");
  const std::vector<Json>& events = call.body.items();
  Json failures = Json::Array();
  for (size_t i = 0; i < events.size(); ++i) {
    const Status recorded = hub::RecordLineageEvent(call.api.state, events[i]);
    if (recorded) continue;
    if (recorded.error().kind == ErrorKind::kIo) return std::unexpected(recorded.error());
    failures.Push(
        Json::Object({{"index", i}, {"reason", recorded.error().message}, {"retriable", false}}));
  }
  const size_t failed = failures.items().size();
  const Json summary = Json::Object({{"received", events.size()},
                                     {"successful", events.size() - failed},
                                     {"failed", failed},
                                     {"retriable", 0},
                                     {"non_retriable", failed}});
  return JsonResponse(Json::Object({{"status", failed == 0 ? "success" : "partial_success"},
                                    {"summary", summary},
                                    {"failed_events", std::move(failures)}}));
}

Result<Response> ListDeclaredFlows(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const auto flows, call.api.registry.Current().and_then(hub::DeclaredFlows));
  return JsonResponse(Json::Object({{"flows", FlowList(flows)}}));
}

Result<Response> DeclareFlow(const Call& call) {
  if (call.body.Find(hub::kImportedFrom) != nullptr) {
    return Invalid("'{}' is for weir import to set", hub::kImportedFrom);
  }
  WEIR_ASSIGN_OR_RETURN(const hub::Flow flow, hub::ParseFlow(call.body));
  return SubmitFlow(call, flow.name, hub::DeclareFlow(flow));
}

Result<Response> WithdrawFlow(const Call& call) {
  const std::string name = call.Parameter("name");
  WEIR_ASSIGN_OR_RETURN(Response response, SubmitFlow(call, name, hub::WithdrawFlow(name)));
  if (response.status == 201) response.status = 200;  // nothing was created
  return response;
}

Result<Response> ListObservedFlows(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const int64_t revision, hub::FlowsRevision(call.api.state));
  WEIR_ASSIGN_OR_RETURN(const auto flows, hub::ObservedFlows(call.api.state));
  return JsonResponse(Json::Object({{"revision", revision}, {"flows", FlowList(flows)}}));
}

Result<Response> ForgetFlow(const Call& call) {
  WEIR_RETURN_IF_ERROR(hub::ForgetObservedFlow(call.api.state, call.Parameter("name")));
  return JsonResponse(Json::Object({{"name", call.Parameter("name")}}));
}

Result<Response> PostUsage(const Call& call) {
  constexpr std::array<std::string_view, 2> kAccesses = {"read", "write"};
  WEIR_ASSIGN_OR_RETURN(const Section body,
                        Section::Of(call.body, {"subject", "usedAt", "application", "access"}));
  hub::UsageReport report{.used_at = NowMillis()};
  if (body.Has("usedAt")) {
    WEIR_ASSIGN_OR_RETURN(report.used_at, hub::ReadMoment(call.body, "usedAt"));
  }
  WEIR_ASSIGN_OR_RETURN(report.application, body.Text("application"));
  WEIR_ASSIGN_OR_RETURN(const auto access, body.Choice("access", kAccesses));
  report.is_write = access == size_t{1};
  WEIR_ASSIGN_OR_RETURN(const std::vector<std::string> names, body.Texts("subject"));
  if (names.empty()) return Invalid("'subject' is missing");
  for (const std::string& name : names) {
    const auto find = [&](const store::Store& store) { return hub::SubjectCalled(store, name); };
    WEIR_ASSIGN_OR_RETURN(report.subjects.emplace_back(),
                          hub::FindReleased(call.api.registry, find));
  }
  WEIR_RETURN_IF_ERROR(hub::RecordUsage(call.api.state, report));
  return RecordedResponse(std::ssize(names));
}

Result<Response> PostWrite(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const bool is_new, hub::RecordWrite(call.api.state, call.body));
  return RecordedResponse(is_new ? 1 : 0);
}

Result<Response> ListWrites(const Call& call) {
  hub::WriteFilter filter{call.Query("table"), call.Query("outcome")};
  if (const std::string since = call.Query("since"); !since.empty()) {
    WEIR_ASSIGN_OR_RETURN(filter.since, hub::ReadMoment(Json::Object({{"since", since}}), "since"));
  }
  WEIR_ASSIGN_OR_RETURN(filter.offset, call.QueryCount("offset", 0));
  WEIR_ASSIGN_OR_RETURN(filter.limit, call.QueryCount("limit", kWritesInPage));
  if (filter.limit > kMostWritesInPage) return Invalid("'limit' is at most {}", kMostWritesInPage);
  WEIR_ASSIGN_OR_RETURN(const Json page, hub::DescribeWrites(call.api.state, filter));
  return JsonResponse(page);
}

Result<Response> GetAnalytics(const Call& call) {
  hub::AnalyticsRequest request{.table = call.Query("table")};
  WEIR_ASSIGN_OR_RETURN(request.days, call.QueryCount("days", request.days));
  WEIR_ASSIGN_OR_RETURN(request.unused_days, call.QueryCount("unused_days", request.unused_days));
  WEIR_ASSIGN_OR_RETURN(request.limit, call.QueryCount("limit", request.limit));
  WEIR_ASSIGN_OR_RETURN(const store::Store store, call.api.registry.Current());
  WEIR_ASSIGN_OR_RETURN(const Json report,
                        hub::Analyze(store, call.api.state, call.api.census, request));
  return JsonResponse(report);
}

Result<Response> PostGateReport(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const policy::Ruling ruling, policy::ParseRuling(call.body));
  return hub::RecordBreaks(call.api.state, hub::kStoppedByGate, ruling).transform(RecordedResponse);
}

}  // namespace weir::server::api
