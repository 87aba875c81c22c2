// Each reads its request, calls the hub, and shapes the reply.
#pragma once

#include "config/section.h"
#include "hub/service/submit.h"
#include "server/api/routes.h"

namespace weir::server::api {

// A request to the API. An Error that a handler returns is answered with the status of its kind.
struct Call {
  Api& api;
  const Request& request;
  Json body;  // of a POST: an object

  hub::Submitter submitter() const;
  std::string Parameter(std::string_view name) const;
  // Empty if it is absent.
  std::string Query(std::string_view name) const;
  Result<size_t> QueryCount(std::string_view name, size_t otherwise) const;

  Result<Config> ReleasedConfig() const;
  // For `work` that waits for another system. It answers 429 while too many do.
  Result<Response> ReadingOthers(const std::function<Result<Response>()>& work) const;
  // Fails once the server is stopping.
  Status GoOn() const;
};

// `details` and SubmissionAsJson, with the status that says what became of the write.
Response SubmissionResponse(const hub::Submission& submission, Json details = Json::Object());

Result<Response> Describe(const Call& call);

Result<Response> ListSchemas(const Call& call);
Result<Response> GetSchema(const Call& call);
Result<Response> AddSchema(const Call& call);
Result<Response> CheckSchema(const Call& call);
Result<Response> GetId(const Call& call);
Result<Response> AllocateId(const Call& call);

Result<Response> ConvertSchema(const Call& call);
Result<Response> CompareSchemas(const Call& call);
Result<Response> MigrateSchemas(const Call& call);

Result<Response> DescribeCaller(const Call& call);
Result<Response> SearchSubjects(const Call& call);
Result<Response> OutlineSchema(const Call& call);
Result<Response> ListFindings(const Call& call);
Result<Response> ListProposals(const Call& call);

Result<Response> ListContracts(const Call& call);
Result<Response> GetContract(const Call& call);
Result<Response> PutContract(const Call& call);
Result<Response> WithdrawContract(const Call& call);

Result<Response> ListApprovals(const Call& call);
Result<Response> Approve(const Call& call);

Result<Response> ListRegistries(const Call& call);
Result<Response> DefineRegistry(const Call& call);
Result<Response> TestRegistry(const Call& call);
Result<Response> Deploy(const Call& call);
Result<Response> SyncStatus(const Call& call);

Result<Response> GraphSummary(const Call& call);
Result<Response> GraphNodes(const Call& call);
Result<Response> GraphNode(const Call& call);
Result<Response> GraphLineage(const Call& call);
Result<Response> GraphDownstream(const Call& call);
Result<Response> GraphFeeds(const Call& call);
Result<Response> GraphPath(const Call& call);
Result<Response> GraphPii(const Call& call);
Result<Response> GraphUnused(const Call& call);
Result<Response> GraphDrift(const Call& call);
Result<Response> QueryGraph(const Call& call);
Result<Response> SyncGraph(const Call& call);

Result<Response> ListSourceTypes(const Call& call);
Result<Response> ListSources(const Call& call);
Result<Response> DefineSource(const Call& call);
Result<Response> TestSource(const Call& call);
Result<Response> BrowseSource(const Call& call);
Result<Response> PreviewSource(const Call& call);
Result<Response> ListUnityCatalogs(const Call& call);
Result<Response> ListUnityTables(const Call& call);
Result<Response> ImportFromUnity(const Call& call);
Result<Response> SyncUnity(const Call& call);

Result<Response> StartScan(const Call& call);
Result<Response> GetJob(const Call& call);
Result<Response> ListJobs(const Call& call);
Result<Response> TakeEvent(const Call& call);
Result<Response> ReportDrift(const Call& call);
Result<Response> ListAlerts(const Call& call);

Result<Response> PostLineageEvent(const Call& call);
Result<Response> PostLineageBatch(const Call& call);
Result<Response> ListDeclaredFlows(const Call& call);
Result<Response> DeclareFlow(const Call& call);
Result<Response> WithdrawFlow(const Call& call);
Result<Response> ListObservedFlows(const Call& call);
Result<Response> ForgetFlow(const Call& call);
Result<Response> PostUsage(const Call& call);
Result<Response> PostWrite(const Call& call);
Result<Response> ListWrites(const Call& call);
Result<Response> GetAnalytics(const Call& call);
Result<Response> PostGateReport(const Call& call);

}  // namespace weir::server::api
