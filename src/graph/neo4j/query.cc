#include "graph/neo4j/query.h"

#include <algorithm>
#include <chrono>
#include <random>

#include "graph/neo4j/client.h"
#include "graph/neo4j/cypher.h"

namespace weir::graph::neo4j {
namespace {

constexpr size_t kMaxQueryBytes = size_t{64} << 10;

constexpr auto kForbiddenOperators = std::to_array<std::string_view>(
    {"LoadCSV", "ProcedureCall", "Show", "Terminate", "AdministrationCommand"});

// A second line of defence, by Neo4j's own reading of the text.
Status CheckPlan(const Json& plan) {
  if (!plan.is_object()) return Invalid("Neo4j has no plan for the query, so it is not run");
  for (std::vector<const Json*> pending = {&plan}; !pending.empty();) {
    const Json& step = *pending.back();
    pending.pop_back();
    for (const std::string_view name : kForbiddenOperators) {
      if (!step["operatorType"].text().starts_with(name)) continue;
      return Invalid("{} is not allowed: a query may only read the graph", name);
    }
    for (const Json& child : step["children"].items()) pending.push_back(&child);
  }
  return {};
}

// Neo4j ignores a time limit in the request, and carries on when its client has gone. So the
// statement ends in a mark, by which it is found and terminated.
Result<Json> RunInTime(const Neo4jSettings& settings, Client& client, const std::string& statement,
                       const Json& parameters) {
  std::random_device random;
  const std::string mark = Format("/* weir {:08x}{:08x} */", random(), random());
  const auto deadline =
      std::chrono::steady_clock::now() + std::chrono::seconds(settings.query_seconds);
  Result<Json> reply = client.Run(Format("{} {}", statement, mark), parameters);
  // The client's clock is not this one, and may ring a moment before it.
  const bool is_late = std::chrono::steady_clock::now() + std::chrono::milliseconds(50) >= deadline;
  if (reply || reply.error().kind == ErrorKind::kInvalid) return reply;
  if (!is_late && reply.error().kind != ErrorKind::kLimit) return reply;

  Neo4jSettings patient = settings;
  patient.query_seconds = std::max(settings.query_seconds, 30);
  const Result<Json> ended =
      Client::Open(patient, Client::Purpose::kQuery).and_then([&](Client other) {
        return other.Run(
            "SHOW TRANSACTIONS YIELD transactionId AS id, currentQuery "
            "WHERE currentQuery CONTAINS $mark "
            "TERMINATE TRANSACTIONS id YIELD message RETURN message",
            Json::Object({{"mark", mark}}));
      });
  const std::string limit =
      is_late ? Format(
                    "the query took more than {} s, the limit that neo4j.query.timeoutSeconds "
                    "sets",
                    settings.query_seconds)
              : reply.error().message;
  return Fail(ErrorKind::kLimit, "{}{}", limit,
              ended ? "" : "; it may still be running: " + ended.error().message);
}

}  // namespace

Result<Rows> Query(const Neo4jSettings& settings, std::string_view cypher, const Json& parameters) {
  if (cypher.size() > kMaxQueryBytes) {
    return Fail(ErrorKind::kLimit, "a query may have {} bytes; pass data as parameters",
                kMaxQueryBytes);
  }
  WEIR_ASSIGN_OR_RETURN(const Cypher admitted, Cypher::Admit(cypher));
  WEIR_ASSIGN_OR_RETURN(Client client, Client::Open(settings, Client::Purpose::kQuery));
  WEIR_ASSIGN_OR_RETURN(const Json explained,
                        RunInTime(settings, client, "EXPLAIN " + admitted.text(), parameters));
  WEIR_RETURN_IF_ERROR(CheckPlan(explained["queryPlan"]));

  // One more row than may be shown tells whether any are left out.
  const auto most = static_cast<size_t>(settings.query_rows);
  const std::string limited = admitted.Limited(most + 1, TextsOf(explained["data"]["fields"]));
  WEIR_ASSIGN_OR_RETURN(const Json reply, RunInTime(settings, client, limited, parameters));
  Rows rows{TextsOf(reply["data"]["fields"]), reply["data"]["values"].items()};
  rows.is_truncated = rows.rows.size() > most;
  if (rows.is_truncated) rows.rows.resize(most);
  return rows;
}

}  // namespace weir::graph::neo4j
