#include "server/api/routes.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "server/api/gzip.h"
#include "server/api/handlers.h"

namespace weir::server {
namespace api {
namespace {

using enum Lane;
using enum Role;

constexpr std::string_view kPrefix = "/api/v1";

struct Row {
  std::string_view method;
  std::string_view pattern;
  Role role;
  Lane lane;
  Result<Response> (*handle)(const Call&);
  std::string_view query;  // the parameters that it takes, between spaces
};

Result<Response> ListRoutes(const Call& call);

constexpr auto kRows = std::to_array<Row>({
    {"GET", "/routes", kViewer, kQuick, ListRoutes},
    {"GET", "/openapi.json", kViewer, kRead, Describe},
    {"GET", "/schemas", kViewer, kRead, ListSchemas, " context platform subject offset limit "},
    {"POST", "/schemas", kEditor, kWrite, AddSchema},
    {"GET", "/schemas/{context}/{subject}/{version}", kViewer, kRead, GetSchema},
    {"POST", "/schemas/convert", kViewer, kRead, ConvertSchema},
    {"POST", "/schemas/compare", kViewer, kRead, CompareSchemas},
    {"POST", "/schemas/migrate", kViewer, kRead, MigrateSchemas},
    {"POST", "/schemas/check", kViewer, kRead, CheckSchema},
    {"GET", "/schemas/{context}/{subject}/{version}/outline", kViewer, kRead, OutlineSchema},
    {"GET", "/search", kViewer, kRead, SearchSubjects, " q platform pii offset limit "},
    {"GET", "/findings", kViewer, kRead, ListFindings},
    {"GET", "/proposals", kViewer, kRead, ListProposals},
    {"GET", "/me", kViewer, kRead, DescribeCaller},
    {"GET", "/schema-ids/{id}", kViewer, kRead, GetId, " context "},
    {"POST", "/schema-ids/allocate", kEditor, kWrite, AllocateId},
    {"GET", "/contracts", kViewer, kRead, ListContracts},
    {"POST", "/contracts", kEditor, kWrite, PutContract},
    {"GET", "/contracts/{id}", kViewer, kRead, GetContract},
    {"DELETE", "/contracts/{id}", kEditor, kWrite, WithdrawContract},
    {"GET", "/approvals", kViewer, kRead, ListApprovals, " branch "},
    {"POST", "/approvals", kApprover, kWrite, Approve},
    {"GET", "/registries", kViewer, kRead, ListRegistries},
    {"POST", "/registries", kAdmin, kWrite, DefineRegistry},
    {"POST", "/registries/test", kAdmin, kWrite, TestRegistry},
    {"POST", "/deployment/deploy", kAdmin, kWrite, Deploy, " dry_run "},
    {"GET", "/health/sync-status", kViewer, kWrite, SyncStatus},
    {"GET", "/graph/summary", kViewer, kRead, GraphSummary},
    {"GET", "/graph/nodes", kViewer, kRead, GraphNodes, " q label limit "},
    {"GET", "/graph/node", kViewer, kRead, GraphNode, " id "},
    {"GET", "/graph/lineage", kViewer, kRead, GraphLineage,
     " subject node field depth limit columns diagram direction "},
    {"GET", "/graph/downstream", kViewer, kRead, GraphDownstream,
     " subject node field depth limit columns diagram "},
    {"GET", "/graph/feeds", kViewer, kRead, GraphFeeds, " topic diagram "},
    {"GET", "/graph/path", kViewer, kRead, GraphPath, " from to diagram "},
    {"GET", "/graph/pii", kViewer, kRead, GraphPii},
    {"GET", "/graph/unused", kViewer, kRead, GraphUnused, " days "},
    {"GET", "/graph/drift", kViewer, kRead, GraphDrift},
    {"POST", "/graph/query", kViewer, kWrite, QueryGraph},
    {"POST", "/graph/sync", kAdmin, kRead, SyncGraph},
    {"GET", "/source-types", kViewer, kQuick, ListSourceTypes},
    {"GET", "/sources", kViewer, kRead, ListSources},
    {"POST", "/sources", kAdmin, kWrite, DefineSource},
    {"POST", "/sources/test", kAdmin, kWrite, TestSource},
    {"GET", "/sources/{name}/children", kViewer, kWrite, BrowseSource, " parent "},
    {"POST", "/sources/{name}/preview", kEditor, kWrite, PreviewSource},
    {"GET", "/unity-catalog/catalogs", kViewer, kWrite, ListUnityCatalogs, " source "},
    {"GET", "/unity-catalog/tables", kViewer, kWrite, ListUnityTables, " source catalog schema "},
    {"POST", "/unity-catalog/import", kEditor, kWrite, ImportFromUnity},
    {"POST", "/unity-catalog/sync", kEditor, kWrite, SyncUnity},
    {"POST", "/discovery/scan", kEditor, kRead, StartScan, " platform source "},
    {"GET", "/discovery/status/{job_id}", kViewer, kRead, GetJob},
    {"GET", "/discovery/jobs", kViewer, kRead, ListJobs, " source limit "},
    {"POST", "/discovery/events", kAnyone, kRead, TakeEvent},
    {"GET", "/schemas/drift-report", kViewer, kWrite, ReportDrift, " source "},
    {"GET", "/alerts", kViewer, kRead, ListAlerts, " limit "},
    {"POST", "/lineage", kEditor, kRead, PostLineageEvent},
    {"POST", "/lineage/batch", kEditor, kRead, PostLineageBatch},
    {"GET", "/lineage/declared", kViewer, kRead, ListDeclaredFlows},
    {"POST", "/lineage/declared", kEditor, kWrite, DeclareFlow},
    {"DELETE", "/lineage/declared/{name}", kEditor, kWrite, WithdrawFlow},
    {"GET", "/lineage/observed", kViewer, kRead, ListObservedFlows},
    {"DELETE", "/lineage/observed/{name}", kAdmin, kRead, ForgetFlow},
    {"POST", "/usage", kEditor, kRead, PostUsage},
    {"POST", "/writes", kEditor, kRead, PostWrite},
    {"GET", "/writes", kViewer, kRead, ListWrites, " table outcome since offset limit "},
    {"GET", "/analytics", kViewer, kRead, GetAnalytics, " days unused_days limit table "},
    {"POST", "/analytics/reports", kEditor, kRead, PostGateReport},
});

Result<Response> ListRoutes(const Call& /*call*/) {
  Json routes = Json::Array();
  for (const Row& row : kRows) {
    routes.Push(Json::Object({{"method", row.method},
                              {"path", Format("{}{}", kPrefix, row.pattern)},
                              {"role", RoleName(row.role)}}));
  }
  return JsonResponse(Json::Object({{"routes", std::move(routes)}}));
}

Result<Json> ReadBody(const Row& row, const Request& request) {
  if (request.method != "POST" || request.body.empty()) return Json::Object();
  // A stranger does not get the server to inflate anything.
  WEIR_ASSIGN_OR_RETURN(const std::string text, row.role == kAnyone
                                                    ? DecodeText(request.body)
                                                    : PlainBody(request).and_then(DecodeText));
  Result<Json> body = ParseJson(text);
  if (!body) return Invalid("{}", body.error().message);  // too deep is malformed, not too large
  if (body->is_object() || (body->is_array() && row.pattern.ends_with("/batch"))) return body;
  return Invalid("it is {}", body->KindName());
}

Response Answer(const Row& row, Api& api, const Request& request) {
  // A misspelt dry_run must not deploy.
  for (const NamedValue& given : request.query) {
    if (!given.name.contains(' ') && row.query.contains(Format(" {} ", given.name))) continue;
    return ErrorResponse(400, Format("this route takes no parameter '{}'", given.name));
  }
  Result<Json> body = ReadBody(row, request);
  if (!body && body.error().kind == ErrorKind::kLimit) {
    return ErrorResponse(body.error().In("the body"));
  }
  if (!body) return ErrorResponse(400, "the body must be a JSON object: " + body.error().message);
  Result<Response> response = row.handle({api, request, *std::move(body)});
  return response ? *std::move(response) : ErrorResponse(response.error());
}

}  // namespace
}  // namespace api

std::vector<Route> ApiRoutes(Api& shared) {
  std::vector<Route> routes;
  routes.reserve(api::kRows.size());
  for (const api::Row& row : api::kRows) {
    routes.push_back(
        {std::string(row.method), Format("{}{}", api::kPrefix, row.pattern), row.role, row.lane,
         [&row, &shared](const Request& request) { return api::Answer(row, shared, request); }});
  }
  return routes;
}

}  // namespace weir::server
