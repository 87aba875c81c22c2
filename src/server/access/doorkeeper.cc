#include "server/access/doorkeeper.h"

#include <ctime>
#include <unordered_map>

#include "server/access/oidc.h"
#include "server/access/origin.h"
#include "server/access/secrets.h"

namespace weir::server {
namespace {

constexpr int64_t kDefaultRequestsPerSecond = 5'000;  // where callers authenticate

std::string Today() {
  const std::time_t now = std::time(nullptr);
  std::tm day{};
  gmtime_r(&now, &day);
  return Format("{:04}-{:02}-{:02}", day.tm_year + 1900, day.tm_mon + 1, day.tm_mday);
}

Response NotIdentified(const Request& request, const Error& why) {
  if (why.kind == ErrorKind::kIo) return ErrorResponse(503, why.message);
  Response response = ErrorResponse(401, why.message);
  // A browser would answer this challenge with a dialog of its own, over the UI's sign-in page.
  if (request.Header("x-requested-with").empty()) {
    response.headers.push_back({"WWW-Authenticate", R"(Basic realm="weir")"});
  }
  response.headers.push_back({"WWW-Authenticate", R"(Bearer realm="weir")"});
  return response;
}

// A link from elsewhere, or the way back from an OIDC issuer. The other page cannot read the reply.
bool OpensPublicPage(const Request& request, const Route* route) {
  return route != nullptr && route->role == Role::kAnyone && request.method == "GET" &&
         request.Header("sec-fetch-dest") == "document";
}

}  // namespace

struct Doorkeeper::Rules {
  // Nothing if only Oidc::Verify can tell, and there is no time for that.
  std::optional<Result<Caller>> Identify(const Request& request, bool may_wait) const {
    if (!closed) return Caller{.role = Role::kAdmin};
    const std::string token = TokenIn(request.Header("authorization"));
    if (token.empty()) return Invalid("send a token, as Bearer or as Basic's password");
    // The lookup's timing can give away only the hash.
    const std::string hash = HashOfToken(token);
    if (const auto found = tokens.find(hash); found != tokens.end()) {
      const ApiToken& known = found->second;
      if (!known.expires.empty() && known.expires < Today()) {
        return Invalid("the token expired on {}", known.expires);
      }
      return Caller{.id = "token:" + known.name,
                    .name = known.name,
                    .email = known.email,
                    .role = known.role};
    }
    if (oidc == nullptr || !token.contains('.')) return Invalid("the token is not known");
    if (std::optional<Caller> caller = oidc->Recall(hash)) return *std::move(caller);
    if (!may_wait) return std::nullopt;
    return In("the token is not accepted", oidc->Verify(token, hash));
  }

  ServerSettings settings;
  bool closed = false;
  std::unordered_map<std::string, ApiToken> tokens;  // by hash
  std::shared_ptr<Oidc> oidc;
};

Status Doorkeeper::Configure(const ServerSettings& settings) {
  const std::shared_ptr<const Rules> old = rules_.load();
  if (old != nullptr && old->settings == settings) return {};
  Rules rules{.settings = settings,
              .closed = settings.authenticates() || (old != nullptr && old->closed)};
  if (!rules.closed && !on_loopback_) {
    return Invalid(
        "off loopback the server needs authentication: add server.tokens (see `weir token`) or "
        "server.oidc to weir.yaml");
  }
  for (const ApiToken& token : settings.tokens) rules.tokens.emplace(token.sha256, token);
  if (old != nullptr && old->settings.oidc == settings.oidc) {
    rules.oidc = old->oidc;
  } else if (settings.oidc) {
    const Status usable = In("server.oidc.issuer", RequireHttpsOffLoopback(settings.oidc->issuer));
    if (!usable) return usable;
    rules.oidc = std::make_shared<Oidc>(*settings.oidc);
  }
  rules_ = std::make_shared<const Rules>(std::move(rules));
  return {};
}

Admission Doorkeeper::Admit(const Router& router, Request& request, bool may_wait) {
  const std::shared_ptr<const Rules> rules = rules_.load();
  std::expected<const Route*, Response> match = router.Match(request);
  const Route* route = match.value_or(nullptr);
  std::optional<Response> refusal = RefuseOtherOrigin(request);
  if (refusal && !OpensPublicPage(request, route)) return {route, std::move(refusal)};
  // Probes call a server by whatever address it has.
  if (route != nullptr && route->role == Role::kAnyone && rules->closed) return {route};
  if (on_loopback_ || !rules->settings.host_names.empty()) {
    refusal = RefuseOtherHost(request, rules->settings.host_names);
    if (refusal) return {route, std::move(refusal)};
  }
  std::optional<Result<Caller>> caller = rules->Identify(request, may_wait);
  if (!caller) return {};
  if (!*caller) return {route, NotIdentified(request, caller->error())};
  request.caller = **std::move(caller);
  if (route == nullptr) return {route, std::move(match).error()};
  return {route, RefuseCaller(*rules, request.caller, route->role)};
}

std::optional<Response> Doorkeeper::RefuseCaller(const Rules& rules, const Caller& caller,
                                                 Role needed) {
  if (needed == Role::kAnyone) return std::nullopt;
  const int64_t rate = rules.settings.limits.requests_per_second.value_or(
      rules.closed ? kDefaultRequestsPerSecond : 0);
  if (rate > 0 && !rates_.Allow(caller.id, rate)) {
    Response response = ErrorResponse(429, Format("over the limit of {} requests a second", rate));
    response.headers.push_back({"Retry-After", "1"});
    return response;
  }
  if (caller.role >= needed) return std::nullopt;
  return ErrorResponse(403, Format("this needs the role {}, and {} has {}", RoleName(needed),
                                   caller.name, RoleName(caller.role)));
}

}  // namespace weir::server
