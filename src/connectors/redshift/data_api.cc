#include "connectors/redshift/data_api.h"

#include <algorithm>
#include <random>
#include <thread>

namespace weir::connectors::redshift {
namespace {

using std::chrono::milliseconds;

constexpr aws::Api kApi = {"redshift-data", "RedshiftData"};
constexpr milliseconds kFirstPause{10};
constexpr milliseconds kLongestPause{1000};

constexpr auto kMembersOfSettings = std::to_array<std::pair<const char*, const char*>>({
    {"cluster", "ClusterIdentifier"},
    {"workgroup", "WorkgroupName"},
    {"database", "Database"},
    {"dbUser", "DbUser"},
    {"secretArn", "SecretArn"},
});

// With it, a request that is sent twice runs once.
std::string NewClientToken() {
  std::random_device random;
  return Format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

std::string CellText(const Json& cell) {
  for (const auto& [kind, value] : cell.members()) {
    if (kind != "isNull" && !value.is_null()) return value.text();
  }
  return "";
}

}  // namespace

Result<DataApi> DataApi::Open(const Access& access) {
  const auto has = [&](std::string_view key) { return !access.Value(key).empty(); };
  if (has("cluster") == has("workgroup")) return Invalid("it needs a 'cluster' or a 'workgroup'");
  if (has("dbUser") && (has("workgroup") || has("secretArn"))) {
    return Invalid("'dbUser' goes with a 'cluster', and without a 'secretArn'");
  }
  Json place = Json::Object();
  for (const auto& [key, member] : kMembersOfSettings) {
    if (has(key)) place.Add(member, access.Value(key));
  }
  WEIR_ASSIGN_OR_RETURN(aws::Service service, aws::Service::Open(access, kApi));
  return DataApi(std::move(service), std::move(place), access.connection.timeout);
}

std::string DataApi::Origin() const {
  const Json* cluster = place_.Find("ClusterIdentifier");
  return net::WithPath(service_.url(),
                       {cluster != nullptr ? "cluster" : "workgroup",
                        (cluster != nullptr ? *cluster : place_["WorkgroupName"]).text(),
                        place_["Database"].text()});
}

Result<std::vector<Row>> DataApi::Run(const Query& query, std::string_view schema) {
  Json input = place_;
  input.Add("Sql", query.sql);
  input.Add("StatementName", "weir");
  input.Add("ClientToken", NewClientToken());
  if (!schema.empty()) {
    input.Add("Parameters", Json::Array({Json::Object({{"name", "schema"}, {"value", schema}})}));
  }
  WEIR_ASSIGN_OR_RETURN(const Json started, service_.Call("ExecuteStatement", input));
  const Json statement = Json::Object({{"Id", started["Id"]}});
  WEIR_RETURN_IF_ERROR(Await(statement));

  std::vector<Row> rows;
  WEIR_RETURN_IF_ERROR(service_.ForEach(
      "GetStatementResult", statement, "Records", [&](const Json& record) -> Status {
        Row& row = rows.emplace_back();
        for (const Json& cell : record.items()) row.push_back(CellText(cell));
        if (row.size() == query.width) return {};
        return Fail(ErrorKind::kIo, "a row has {} values, and not {}", row.size(), query.width);
      }));
  return rows;
}

Status DataApi::Await(const Json& statement) {
  const auto deadline = std::chrono::steady_clock::now() + timeout_;
  for (milliseconds pause = kFirstPause;; pause = std::min(pause * 2, kLongestPause)) {
    std::this_thread::sleep_for(pause);
    WEIR_ASSIGN_OR_RETURN(const Json state, service_.Call("DescribeStatement", statement));
    const std::string& status = state["Status"].text();
    if (status == "FINISHED") return {};
    if (status == "ABORTED") return Fail(ErrorKind::kIo, "the query was cancelled");
    if (status == "FAILED") {
      return Invalid("the query failed: {}", service_.Quote(state["Error"].text()));
    }
    if (std::chrono::steady_clock::now() >= deadline) {
      const bool is_cancelled = service_.Call("CancelStatement", statement).has_value();
      return Fail(ErrorKind::kIo, "the query has not finished in {} s, {}", timeout_.count() / 1000,
                  is_cancelled ? "and was cancelled" : "and may still run");
    }
  }
}

}  // namespace weir::connectors::redshift
