#include "connectors/common/rest.h"

#include <algorithm>
#include <unordered_set>

#include "base/encodings.h"
#include "base/text.h"

namespace weir::connectors {
namespace {

using Clock = std::chrono::steady_clock;

Json BodyOf(const net::Response& response) {
  return ParseJson(MendUtf8(response.body)).value_or(Json());
}

// Each service has its own word for it.
std::string MessageIn(const Json& body) {
  for (const Json* holder : {&body, &body["error"]}) {
    for (const char* key : {"message", "Message", "errorMessage", "error_description"}) {
      if (!(*holder)[key].text().empty()) return (*holder)[key].text();
    }
  }
  return body["error"].text();
}

ErrorKind KindOfStatus(int status) {
  if (status == 400 || status == 422) return ErrorKind::kInvalid;
  if (status == 404) return ErrorKind::kNotFound;
  if (status == 409 || status == 412) return ErrorKind::kConflict;
  if (status == 403 || status == 405 || status == 501) return ErrorKind::kUnsupported;
  return ErrorKind::kIo;
}

// 419 is Iceberg's for a token that has expired, and Databricks says so with a 403.
bool RefusesToken(const net::Response& response) {
  return response.status == 401 || response.status == 419 ||
         (response.status == 403 && ToLower(response.body).contains("token"));
}

}  // namespace

Rest::Rest(net::HttpClient http, const Access& access, RestOptions options, std::string origin)
    : http_(std::move(http)),
      connection_(access.connection),
      options_(std::move(options)),
      origin_(std::move(origin)),
      secrets_(access.secrets) {}

Result<Rest> Rest::Open(const Access& access, RestOptions options) {
  WEIR_ASSIGN_OR_RETURN(const net::Url url, net::ParseUrl(options.url));
  WEIR_ASSIGN_OR_RETURN(
      net::HttpClient http,
      net::HttpClient::Make(
          {.connection = access.connection,
           .credentials = options.headers,
           .credentials_url = options.url,
           .aws = options.aws,
           .redirects = options.aws ? net::Redirects::kNone : net::Redirects::kSameOrigin}));
  return Rest(std::move(http), access, std::move(options), url.Origin());
}

Result<bool> Rest::Renew() {
  WEIR_ASSIGN_OR_RETURN(Token token, options_.token());
  renew_at_ = token.lifetime ? Clock::now() + (std::chrono::milliseconds(*token.lifetime) * 9 / 10)
                             : Clock::time_point::max();
  if (token.value == token_) return false;
  secrets_.push_back(token.value);
  token_ = std::move(token.value);
  return true;
}

Result<net::Response> Rest::Send(net::Request request) {
  WEIR_ASSIGN_OR_RETURN(const net::Url url, net::ParseUrl(request.url));
  if (url.Origin() != origin_) return Invalid("the answer leads to another host, {}", url.Origin());
  const size_t own_headers = request.headers.size();
  bool was_refused = false;
  for (int failures = 0;;) {
    if (options_.token) {
      if (token_.empty() || Clock::now() >= renew_at_) WEIR_RETURN_IF_ERROR(Renew());
      request.headers.resize(own_headers);
      request.headers.push_back(net::BearerAuthorization(token_));
    }
    WEIR_ASSIGN_OR_RETURN(net::Response response, http_.Send(request));
    if (response.ok()) return response;
    if (options_.token && RefusesToken(response) && !std::exchange(was_refused, true)) {
      WEIR_ASSIGN_OR_RETURN(const bool is_new, Renew());
      if (is_new) continue;
    }
    if (!options_.is_transient || !options_.is_transient(response, BodyOf(response)) ||
        !net::AwaitRetry(connection_, ++failures)) {
      return response;
    }
  }
}

Result<Json> Rest::Read(const net::Response& response) const {
  const int status = response.status;
  if (response.ok()) {
    if (response.body.empty()) return Json();
    Result<Json> answer =
        DecodeText(response.body).and_then([](const std::string& text) { return ParseJson(text); });
    if (answer) return answer;
    return Fail(ErrorKind::kIo, "{}: the answer is not JSON; is the source's URL right?", origin_);
  }
  if (status >= 300 && status < 400) {
    return Fail(ErrorKind::kIo,
                "{}: HTTP {}, a redirect to another host; is the source's URL right?", origin_,
                status);
  }
  const Json body = BodyOf(response);
  std::string message = Quote(MessageIn(body));
  if (message.empty() && status == 401) message = "the credentials are missing or refused";
  const std::optional<ErrorKind> kind = options_.kind_of ? options_.kind_of(body) : std::nullopt;
  return Fail(kind.value_or(KindOfStatus(status)), "HTTP {}{}{}", status,
              message.empty() ? "" : ": ", message);
}

Result<Json> Rest::Call(net::Request request) {
  request.headers.push_back({"Accept", "application/json"});
  WEIR_ASSIGN_OR_RETURN(const net::Response response, Send(std::move(request)));
  return Read(response);
}

Result<Json> Rest::Get(std::string url) { return Call({.url = std::move(url)}); }

Result<Json> Rest::Post(std::string url, const Json& body, bool repeatable) {
  return Call({.method = "POST",
               .url = std::move(url),
               .headers = {{"Content-Type", "application/json"}},
               .body = ToJson(body),
               .repeatable = repeatable});
}

Status ForEachPage(const std::function<Result<std::string>(const std::string& token)>& fetch) {
  std::unordered_set<std::string> seen;
  for (std::string token;;) {
    WEIR_ASSIGN_OR_RETURN(token, fetch(token));
    if (token.empty()) return {};
    if (!seen.insert(token).second) {
      return Fail(ErrorKind::kIo, "the listing goes round: a page's token has come twice");
    }
  }
}

}  // namespace weir::connectors
