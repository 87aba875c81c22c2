#include "graph/neo4j/client.h"

#include "config/variables.h"
#include "connectors/common/access.h"

namespace weir::graph::neo4j {
namespace {

constexpr size_t kMaxQueryReplyBytes = size_t{16} << 20;

const Json& FirstError(const Json& reply) {
  static const Json kNone;
  return reply["errors"].items().empty() ? kNone : reply["errors"].items().front();
}

}  // namespace

Client::Client(net::HttpClient http, net::ConnectionOptions connection, Purpose purpose,
               std::string url, std::vector<std::string> secrets)
    : http_(std::move(http)),
      connection_(std::move(connection)),
      purpose_(purpose),
      url_(std::move(url)),
      secrets_(std::move(secrets)) {}

Result<Client> Client::Open(const Neo4jSettings& settings, Purpose purpose) {
  const bool is_mirror = purpose == Purpose::kMirror;
  const Neo4jSettings::Login& login = is_mirror ? settings.mirror : settings.query;
  const auto expand = [](std::string_view text) { return In("neo4j", ExpandVariables(text)); };
  WEIR_ASSIGN_OR_RETURN(const std::string url, expand(settings.url));
  WEIR_ASSIGN_OR_RETURN(const std::string user, expand(login.user));
  WEIR_ASSIGN_OR_RETURN(const std::string password, expand(login.password));
  WEIR_RETURN_IF_ERROR(In("neo4j: 'url'", net::ParseUrl(url)));

  net::HttpOptions options{.credentials_url = url, .redirects = net::Redirects::kNone};
  WEIR_ASSIGN_OR_RETURN(options.connection.ca_file, expand(settings.ca_file));
  options.connection.timeout =
      std::chrono::seconds(is_mirror ? settings.timeout_seconds : settings.query_seconds);
  if (!is_mirror) {
    options.connection.attempts = 1;
    options.max_response_bytes = kMaxQueryReplyBytes;
  }
  std::vector<std::string> secrets;
  if (!user.empty()) {
    options.credentials = {net::BasicAuthorization(user, password)};
    secrets = {password, options.credentials.front().value};
  }
  WEIR_ASSIGN_OR_RETURN(net::HttpClient http, In("neo4j", net::HttpClient::Make(options)));
  return Client(std::move(http), options.connection, purpose,
                net::WithPath(url, {"db", settings.database, "query", "v2"}), std::move(secrets));
}

Error Client::ErrorOf(int status, const Json& reply) const {
  const std::string& code = FirstError(reply)["code"].text();
  if (code.empty() && status == 404) {
    return {ErrorKind::kIo,
            "Neo4j has no Query API at that URL; it needs version 5.19, and before 5.25 "
            "QUERY_API_ENDPOINTS in server.http_enabled_modules"};
  }
  if (code.empty()) {
    return {ErrorKind::kIo, Format("Neo4j answered {} with no result that Weir knows", status)};
  }
  const bool is_statement = code.starts_with("Neo.ClientError.Statement.") ||
                            code == "Neo.ClientError.Security.Forbidden";
  const std::string said = Format("{}: {}", code, FirstError(reply)["message"].text());
  return {is_statement ? ErrorKind::kInvalid : ErrorKind::kIo,
          "Neo4j: " + connectors::QuoteServer(said, secrets_)};
}

Result<Json> Client::Run(std::string_view statement, Json parameters) {
  const bool is_mirror = purpose_ == Purpose::kMirror;
  Json body =
      Json::Object({{"statement", statement}, {"accessMode", is_mirror ? "WRITE" : "READ"}});
  body.Add("parameters", std::move(parameters));
  const net::Request request{
      .method = "POST",
      .url = url_,
      .headers = {{"Content-Type", "application/json"}, {"Accept", "application/json"}},
      .body = ToJson(body),
      .repeatable = is_mirror};
  for (int failures = 1;; ++failures) {
    WEIR_ASSIGN_OR_RETURN(const net::Response response, In("Neo4j", http_.Send(request)));
    Json reply = ParseJson(response.body).value_or(Json());
    // Rows are streamed, so a failure can follow the status of a success.
    if (response.ok() && FirstError(reply).is_null() && reply["data"].is_object()) return reply;
    const bool is_passing = FirstError(reply)["code"].text().starts_with("Neo.TransientError.");
    if (!is_passing || !net::AwaitRetry(connection_, failures)) {
      return std::unexpected(ErrorOf(response.status, reply));
    }
  }
}

}  // namespace weir::graph::neo4j
