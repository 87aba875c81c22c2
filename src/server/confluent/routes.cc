#include "server/confluent/routes.h"

#include "server/confluent/call.h"

namespace weir::server {
namespace confluent {
namespace {

using hub::confluent::Refusal;

constexpr std::string_view kInContext = "/contexts/{context}";

// The protocol's own, unless the client names only one of the others.
std::string_view MediaType(const Request& request) {
  constexpr std::string_view kOwn = "application/vnd.schemaregistry.v1+json";
  const std::string_view accepted = request.Header("accept");
  for (const std::string_view type :
       {kOwn, {"application/vnd.schemaregistry+json"}, {"application/json"}}) {
    if (accepted.contains(type)) return type;
  }
  return kOwn;
}

int StatusOf(const Refusal& refusal) {
  const int code = static_cast<int>(refusal.code);
  return code < 1000 ? code : code / 100;
}

Response Respond(const Request& request, Body body) {
  if (body) return {body->empty() ? 204 : 200, *std::move(body), MediaType(request)};
  const Json error = Json::Object(
      {{"error_code", static_cast<int>(body.error().code)}, {"message", body.error().message}});
  return {StatusOf(body.error()), ToJson(error), MediaType(request)};
}

// What is not found may just have been written through another server.
Body Read(hub::Registry& registry, const Endpoint& endpoint, const Request& request) {
  WEIR_ASSIGN_OR_RETURN(const store::Store current, registry.Current());
  Body body = endpoint.handle({registry, request, current});
  if (body || StatusOf(body.error()) != 404 || registry.options().remote.empty()) return body;
  // A consumer would take a 404 for a bad message, so without the remote there is no answer.
  WEIR_ASSIGN_OR_RETURN(const store::Store latest, registry.Latest());
  return endpoint.handle({registry, request, latest});
}

Body Write(hub::Registry& registry, const Endpoint& endpoint, const Request& request) {
  WEIR_ASSIGN_OR_RETURN(const store::Store current, registry.Current());
  return endpoint.handle({registry, request, current});
}

// All that the reply for an id depends on. Clients add their subject, of which the context counts.
std::string KeyOfId(const Request& request) {
  std::string_view subject = request.Query("subject").value_or("");
  subject = subject.substr(0, subject.starts_with(":.") ? subject.find(':', 2) : 0);
  std::string key(request.Parameter("id"));
  key.append(1, '\0').append(request.Parameter("context"));
  key.append(1, '\0').append(subject);
  key.append(1, '\0').append(request.Query("format").value_or(""));
  return key;
}

Body ReadAndRemember(hub::Registry& registry, const Endpoint& endpoint, const Request& request) {
  Body body;
  const auto answer =
      registry.Remember(KeyOfId(request), [&](const store::Store&) -> Result<std::string> {
        body = Read(registry, endpoint, request);
        if (!body) return Invalid("{}", body.error().message);
        return *body;
      });
  if (body) WEIR_RETURN_IF_ERROR(answer);
  return body;
}

Route RouteOf(hub::Registry& registry, const Endpoint& endpoint, std::string_view prefix) {
  const bool writes = endpoint.role > Role::kViewer;
  const bool is_by_id = endpoint.pattern == kSchemaById;
  auto* const run = writes ? Write : (is_by_id ? ReadAndRemember : Read);
  Route route{std::string(endpoint.method), Format("{}{}", prefix, endpoint.pattern), endpoint.role,
              writes ? Lane::kWrite : Lane::kRead,
              [&registry, endpoint, run](const Request& request) {
                return Respond(request, run(registry, endpoint, request));
              }};
  if (!is_by_id) return route;
  route.shortcut = [&registry](const Request& request) -> std::optional<Response> {
    const hub::Registry::Answer answer = registry.Recall(KeyOfId(request));
    if (!answer) return std::nullopt;
    return Respond(request, *answer);
  };
  return route;
}

}  // namespace
}  // namespace confluent

std::vector<Route> ConfluentRoutes(hub::Registry& registry) {
  using namespace confluent;
  std::vector<Route> routes;
  for (const std::string_view prefix : {std::string_view(), kInContext}) {
    for (const auto& endpoints : {SchemaEndpoints(), SubjectEndpoints(), SettingEndpoints()}) {
      for (const Endpoint& endpoint : endpoints) {
        if (!prefix.empty() && endpoint.pattern.starts_with("/contexts")) continue;
        routes.push_back(RouteOf(registry, endpoint, prefix));
      }
    }
  }
  return routes;
}

}  // namespace weir::server
