// Databricks' Statement Execution API.
#include <algorithm>
#include <thread>

#include "connectors/unity/workspace.h"

namespace weir::connectors::unity {
namespace {

using std::chrono::milliseconds;

constexpr std::string_view kStatementRoute = "/api/2.0/sql/statements";
// A warehouse that has stopped takes minutes to start.
constexpr int kTimeoutsForStatement = 10;
constexpr milliseconds kFirstPause{20};
constexpr milliseconds kLongestPause{2000};
// How long the service may hold the first answer back, if the source's timeout leaves room.
constexpr std::chrono::seconds kHeldAnswer{10};

bool IsUnderway(const Json& answer) {
  const std::string& state = answer["status"]["state"].text();
  return state == "PENDING" || state == "RUNNING";
}

ErrorKind KindOfSqlError(const Json& error) {
  const std::string& message = error["message"].text();
  const std::string& code = error["error_code"].text();
  if (message.contains("[TABLE_OR_VIEW_NOT_FOUND]") || message.contains("[SCHEMA_NOT_FOUND]")) {
    return ErrorKind::kNotFound;
  }
  if (message.contains("INSUFFICIENT_PERMISSIONS") || message.contains("PERMISSION_DENIED")) {
    return ErrorKind::kUnsupported;
  }
  return code == "BAD_REQUEST" ? ErrorKind::kInvalid : ErrorKind::kIo;
}

std::unexpected<Error> WarehouseFailure(const Error& error) {
  return Fail(ErrorKind::kIo, "the SQL warehouse: {}", error.message);
}

}  // namespace

Result<Json> Workspace::AwaitStatement(const std::string& statement, bool repeatable) {
  const std::string route = url_ + std::string(kStatementRoute);
  const auto deadline = std::chrono::steady_clock::now() + (kTimeoutsForStatement * timeout_);
  const Json request = Json::Object(
      {{"warehouse_id", warehouse_},
       {"statement", statement},
       {"wait_timeout", Format("{}s", timeout_ > 2 * kHeldAnswer ? kHeldAnswer.count() : 0)},
       {"on_wait_timeout", "CONTINUE"}});
  WEIR_ASSIGN_OR_RETURN(Json answer, rest_.Post(route, request, repeatable));
  const std::string own = net::WithPath(route, {answer["statement_id"].text()});
  for (auto pause = kFirstPause; IsUnderway(answer); pause = std::min(2 * pause, kLongestPause)) {
    if (std::chrono::steady_clock::now() >= deadline) {
      const bool cancelled = rest_.Post(own + "/cancel", Json::Object(), true).has_value();
      return Fail(ErrorKind::kIo, "a statement took over {} times 'timeoutSeconds', and {}",
                  kTimeoutsForStatement, cancelled ? "was cancelled" : "may still be running");
    }
    std::this_thread::sleep_for(pause);
    WEIR_ASSIGN_OR_RETURN(answer, rest_.Get(own));
  }
  return answer;
}

Result<Rows> Workspace::ReadRows(const Json& answer) {
  if (answer["manifest"]["truncated"].AsBool().value_or(false)) {
    return Fail(ErrorKind::kIo, "the result is cut short");
  }
  Rows rows;
  WEIR_RETURN_IF_ERROR(ForEachPage([&](const std::string& link) -> Result<std::string> {
    WEIR_ASSIGN_OR_RETURN(const Json chunk,
                          link.empty() ? Result<Json>(answer["result"]) : rest_.Get(url_ + link));
    for (const Json& row : chunk["data_array"].items()) rows.push_back(TextsOf(row));
    return chunk["next_chunk_internal_link"].text();
  }));
  return rows;
}

Result<Rows> Workspace::Execute(const std::string& statement, bool repeatable) {
  const Result<Json> answer = AwaitStatement(statement, repeatable);
  if (!answer) return WarehouseFailure(answer.error());
  const Json& status = (*answer)["status"];
  const std::string& state = status["state"].text();
  if (state == "FAILED") {
    return Fail(KindOfSqlError(status["error"]), "{}",
                rest_.Quote(status["error"]["message"].text()));
  }
  // It has succeeded, and its result is gone.
  if (state == "CLOSED" && !repeatable) return Rows();
  if (state != "SUCCEEDED") {
    return Fail(ErrorKind::kIo, "the SQL warehouse: a statement ended as '{}'", rest_.Quote(state));
  }
  return ReadRows(*answer).or_else(
      [](const Error& e) -> Result<Rows> { return WarehouseFailure(e); });
}

}  // namespace weir::connectors::unity
