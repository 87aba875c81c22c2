#include "connectors/snowflake/sql_api.h"

#include <algorithm>
#include <thread>

#include "base/text.h"
#include "connectors/common/rsa_key.h"

namespace weir::connectors::snowflake {
namespace {

using namespace std::chrono_literals;

constexpr int kStillRunning = 202;
constexpr int kSlowDown = 429;  // while polling, it may also mean that the statement still runs

Result<std::string> AccountOf(const Access& access) {
  std::string account = ToLower(access.Value("account"));
  if (account.contains("snowflakecomputing")) {
    return Invalid("'account' is only what comes before .snowflakecomputing.com");
  }
  if (account.empty() || account.starts_with('.') || account.ends_with('.') ||
      account.contains("..") ||
      account.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_.") != account.npos) {
    return Invalid("'account' must be like myorg-myaccount or xy12345.eu-central-1");
  }
  return account;
}

Result<TokenSource> KeyPairTokens(const Access& access, const std::string& account) {
  if (access.Value("user").empty()) return Invalid("'privateKey' needs a 'user'");
  WEIR_ASSIGN_OR_RETURN(
      const RsaKey key,
      In("privateKey", RsaKey::FromPem(access.Value("privateKey"), access.Value("passphrase"))));
  // A token names the account without its region.
  const std::string bare = account.substr(0, account.find(account.contains(".global") ? '-' : '.'));
  const std::string subject = ToUpper(Format("{}.{}", bare, access.Value("user")));
  const Json claims =
      Json::Object({{"iss", Format("{}.SHA256:{}", subject, key.Fingerprint())}, {"sub", subject}});
  return [key, claims]() -> Result<Token> {
    constexpr std::chrono::seconds kLifetime = 59min;
    WEIR_ASSIGN_OR_RETURN(std::string jwt, key.SignJwt(claims, kLifetime));
    return Token{std::move(jwt), kLifetime};
  };
}

Status AddCredentials(const Access& access, const std::string& account, RestOptions& options) {
  const std::string token = access.Value("token");
  if (token.empty() == access.Value("privateKey").empty()) {
    return Invalid("give either 'user' and 'privateKey', or 'token'");
  }
  const char* type = "KEYPAIR_JWT";
  if (token.empty()) {
    WEIR_ASSIGN_OR_RETURN(options.token, KeyPairTokens(access, account));
  } else {
    type = access.Value("oauth") == "true" ? "OAUTH" : "PROGRAMMATIC_ACCESS_TOKEN";
    options.token = [token]() -> Result<Token> { return Token{token}; };
  }
  options.headers = {{"X-Snowflake-Authorization-Token-Type", type},
                     {"Accept", "application/json"}};
  return {};
}

Status AppendRows(const Json& data, const std::vector<std::string>& columns, Rows& rows) {
  for (const Json& cells : data.items()) {
    if (cells.items().size() != columns.size()) {
      return Fail(ErrorKind::kIo, "a row of the answer does not fit its columns");
    }
    Json& row = rows.emplace_back(Json::Object());
    for (size_t i = 0; i < columns.size(); ++i) row.Set(columns[i], cells.items()[i]);
  }
  return {};
}

}  // namespace

SqlApi::SqlApi(Rest rest, std::string url, const Access& access)
    : rest_(std::move(rest)),
      url_(std::move(url)),
      // A warehouse may have to start first, or have a queue.
      patience_(std::chrono::ceil<std::chrono::seconds>(access.connection.timeout * 10)) {
  session_.Add("timeout", patience_.count());
  session_.Add("parameters", Json::Object({{"query_tag", "weir"}}));
  for (const char* key : {"warehouse", "role"}) {
    if (!access.Value(key).empty()) session_.Add(key, access.Value(key));
  }
}

Result<SqlApi> SqlApi::Open(const Access& access) {
  WEIR_ASSIGN_OR_RETURN(const std::string account, AccountOf(access));
  std::string host = account;
  std::ranges::replace(host, '_', '-');
  WEIR_ASSIGN_OR_RETURN(std::string url,
                        access.BaseUrl("url", Format("https://{}.snowflakecomputing.com", host)));
  RestOptions options{.url = url};
  WEIR_RETURN_IF_ERROR(AddCredentials(access, account, options));
  WEIR_ASSIGN_OR_RETURN(Rest rest, Rest::Open(access, std::move(options)));
  return SqlApi(std::move(rest), std::move(url), access);
}

Result<Rows> SqlApi::Run(const std::string& statement, const std::vector<std::string>& bound) {
  Json request = session_;
  request.Add("statement", statement);
  Json bindings = Json::Object();
  for (size_t i = 0; i < bound.size(); ++i) {
    bindings.Add(std::to_string(i + 1), Json::Object({{"type", "TEXT"}, {"value", bound[i]}}));
  }
  if (!bound.empty()) request.Add("bindings", std::move(bindings));
  WEIR_ASSIGN_OR_RETURN(const Json result, AwaitResult(request));
  return ReadPartitions(result);
}

std::string SqlApi::StatementUrl(const Json& status) const {
  return net::WithPath(url_, {"api", "v2", "statements", status["statementHandle"].text()});
}

Result<Json> SqlApi::AwaitResult(const Json& request) {
  const auto deadline = std::chrono::steady_clock::now() + patience_;
  // It only reads, so it may run twice.
  WEIR_ASSIGN_OR_RETURN(net::Response response,
                        rest_.Send({.method = "POST",
                                    .url = net::WithPath(url_, {"api", "v2", "statements"}),
                                    .headers = {{"Content-Type", "application/json"}},
                                    .body = ToJson(request),
                                    .repeatable = true}));
  if (response.status != kStillRunning) return rest_.Read(response);
  WEIR_ASSIGN_OR_RETURN(const Json status, rest_.Read(response));
  // Snowflake cancels it at the same time, by the request's `timeout`.
  for (auto pause = 50ms; std::chrono::steady_clock::now() < deadline;
       pause = std::min(pause * 2, 2000ms)) {
    std::this_thread::sleep_for(pause);
    WEIR_ASSIGN_OR_RETURN(response, rest_.Send({.url = StatementUrl(status)}));
    if (response.status != kStillRunning && response.status != kSlowDown) {
      return rest_.Read(response);
    }
  }
  return Fail(ErrorKind::kIo, "a statement has not ended in {} seconds", patience_.count());
}

Result<Rows> SqlApi::ReadPartitions(const Json& result) {
  const Json& metadata = result["resultSetMetaData"];
  const std::optional<int64_t> count = metadata["numRows"].AsInt();
  if (!count) return Fail(ErrorKind::kIo, "the answer is no result set; is the URL right?");
  std::vector<std::string> columns;
  for (const Json& column : metadata["rowType"].items()) {
    columns.push_back(ToUpper(column["name"].text()));
  }
  Rows rows;
  WEIR_RETURN_IF_ERROR(AppendRows(result["data"], columns, rows));
  for (size_t i = 1; i < metadata["partitionInfo"].items().size(); ++i) {
    WEIR_ASSIGN_OR_RETURN(
        const Json partition,
        rest_.Get(net::WithQuery(StatementUrl(result), {{"partition", std::to_string(i)}})));
    WEIR_RETURN_IF_ERROR(AppendRows(partition["data"], columns, rows));
  }
  if (std::cmp_equal(rows.size(), *count)) return rows;
  return Fail(ErrorKind::kIo, "the answer has {} of its {} rows", rows.size(), *count);
}

}  // namespace weir::connectors::snowflake
