#include "connectors/registry/connection.h"

#include <algorithm>
#include <array>

#include "base/encodings.h"
#include "base/text.h"
#include "config/variables.h"
#include "connectors/common/access.h"

namespace weir::connectors::registry {
namespace {

constexpr std::string_view kMediaType = "application/vnd.schemaregistry.v1+json";

struct Credentials {
  std::vector<net::Header> headers;
  std::vector<std::string> secrets;  // in each form that a server might quote
};

Result<Credentials> ExpandCredentials(const RegistrySettings& settings, const net::Url& url,
                                      std::string_view prefix) {
  Credentials credentials;
  auto& [headers, secrets] = credentials;
  for (const auto& [name, text] : settings.headers) {
    WEIR_ASSIGN_OR_RETURN(const std::string value, ExpandVariables(text, prefix));
    headers.push_back({name, value});
    if (value != text) secrets.push_back(value);
  }
  WEIR_ASSIGN_OR_RETURN(const std::string token, ExpandVariables(settings.token, prefix));
  WEIR_ASSIGN_OR_RETURN(std::string user, ExpandVariables(settings.user, prefix));
  WEIR_ASSIGN_OR_RETURN(std::string password, ExpandVariables(settings.password, prefix));
  if (user.empty()) std::tie(user, password) = std::tie(url.user, url.password);
  if (!token.empty()) {
    headers.push_back(net::BearerAuthorization(token));
    secrets.push_back(token);
  } else if (!user.empty() || !password.empty()) {
    const std::string& value = headers.emplace_back(net::BasicAuthorization(user, password)).value;
    secrets.push_back(value.substr(value.find(' ') + 1));
    secrets.push_back(password.empty() ? user : password);
  }
  return credentials;
}

}  // namespace

Result<net::Url> ExpandUrl(const RegistrySettings& settings, std::string_view variable_prefix) {
  WEIR_ASSIGN_OR_RETURN(const std::string text, ExpandVariables(settings.url, variable_prefix));
  // In https://me:123/4@host, a parser takes the start of the password for a port.
  const size_t path = text.find_first_of("/?#", std::min(text.size(), text.find("//") + 2));
  if (text.find('@', path) != text.npos) {
    return Invalid("the URL has an '@' after its host; in a password, write / ? # as %2F %3F %23");
  }
  return net::ParseUrl(text);
}

Result<Connection> Connection::Open(const RegistrySettings& settings,
                                    std::string_view variable_prefix) {
  WEIR_ASSIGN_OR_RETURN(const net::Url url, ExpandUrl(settings, variable_prefix));
  WEIR_ASSIGN_OR_RETURN(Credentials credentials, ExpandCredentials(settings, url, variable_prefix));
  net::HttpOptions options{.credentials = std::move(credentials.headers),
                           .credentials_url = url.ToText(),
                           .redirects = net::Redirects::kSameOrigin};
  net::ConnectionOptions& connection = options.connection;
  WEIR_ASSIGN_OR_RETURN(connection.ca_file, ExpandVariables(settings.ca_file, variable_prefix));
  connection.timeout = std::chrono::seconds(settings.timeout_seconds);
  connection.attempts = settings.attempts;
  WEIR_ASSIGN_OR_RETURN(net::HttpClient http, net::HttpClient::Make(std::move(options)));
  return Connection(std::move(http), url.ToText(), std::move(credentials.secrets));
}

Result<Json> Connection::Call(std::string_view method, const std::string& url, const Json& body) {
  // Registering a schema twice adds nothing, so even a POST may be tried again.
  net::Request request{.method = std::string(method),
                       .url = url,
                       .headers = {{"Accept", Format("{}, application/json", kMediaType)}},
                       .repeatable = true};
  if (!body.is_null()) {
    request.body = ToJson(body);
    request.headers.push_back({"Content-Type", std::string(kMediaType)});
  }
  WEIR_ASSIGN_OR_RETURN(const net::Response response, http_.Send(request));
  if (!response.ok()) return std::unexpected(Explain(response));
  if (response.body.empty() && method != "GET") return Json();
  Result<Json> answer =
      DecodeText(response.body).and_then([](const std::string& text) { return ParseJson(text); });
  if (answer) return answer;
  return Fail(ErrorKind::kIo, "the answer is not JSON; is this the URL of a schema registry?");
}

Error Connection::Explain(const net::Response& response) const {
  const int status = response.status;
  if (status >= 300 && status < 400) {
    return {ErrorKind::kIo,
            Format("HTTP {}, a redirect that is not followed: credentials stay with "
                   "their host, so give the URL that it leads to",
                   status)};
  }
  if (status == 401) {
    return {ErrorKind::kUnsupported, Format("HTTP 401: the registry {} credentials",
                                            secrets_.empty() ? "wants" : "refuses the")};
  }
  ErrorKind kind = ErrorKind::kIo;
  if (status == 404) kind = ErrorKind::kNotFound;
  if (status == 409 || status == 422) kind = ErrorKind::kConflict;
  if (std::ranges::contains(std::array{403, 405, 501}, status)) kind = ErrorKind::kUnsupported;
  const Json body = ParseJson(MendUtf8(response.body)).value_or(Json());
  const std::string message = QuoteServer(body["message"].text(), secrets_);
  return {kind, Format("HTTP {}{}{}", status, message.empty() ? "" : ": ", message)};
}

}  // namespace weir::connectors::registry
