#include "server/server.h"

#include <malloc.h>

#include "hub/open_state.h"
#include "io/every.h"
#include "server/api/routes.h"
#include "server/confluent/routes.h"
#include "server/live_settings.h"
#include "server/observed_routes.h"
#include "server/refusal_alerts.h"
#include "server/ui/routes.h"

namespace weir::server {
namespace {

// A server that has lost its remote still answers from its clone, so a probe must not take it out.
Route HealthRoute(hub::Registry& registry) {
  return {"GET", "/healthz", Role::kAnyone, Lane::kQuick, [&registry](const Request&) {
            return JsonResponse(Json::Object({{"status", registry.Health() ? "ok" : "stale"}}));
          }};
}

}  // namespace

Status Serve(ServeOptions options) {
  WEIR_ASSIGN_OR_RETURN(const bool on_loopback, IsLoopback(options.listener.host));
  const Log& log = options.log;
  options.registry.warn = [&](const std::string& why) { log("weir: warning: " + why); };
  WEIR_ASSIGN_OR_RETURN(const auto registry, hub::Registry::Open(options.registry));
  WEIR_ASSIGN_OR_RETURN(const auto state, registry->Current().and_then(hub::OpenState));
  Doorkeeper doorkeeper(on_loopback);
  LiveSettings settings(*registry, options.config, doorkeeper);
  WEIR_RETURN_IF_ERROR(settings.Follow(log));
  if (!on_loopback && options.listener.certificate_file.empty()) {
    log("weir: warning: without TLS, here or in a proxy, tokens cross the network in the clear");
  }
  options.listener.limits = settings.Get().limits;
  WEIR_ASSIGN_OR_RETURN(const auto listener, Listener::Bind(options.listener));

  std::vector<Route> routes = ConfluentRoutes(*registry);
  hub::Alerter alerter(*registry, options.registry.warn);
  AlertOnRefusals(routes, alerter);
  hub::Observer observer(*registry, *state, options.registry.warn);
  CountLookups(routes, observer);
  hub::Watcher watcher(*registry, *state, {options.follows_schedules, options.registry.warn});
  hub::LiveGraph graph(*registry, *state, options.registry.warn);
  Api api{.registry = *registry,
          .alerter = alerter,
          .state = *state,
          .watcher = watcher,
          .graph = graph,
          .settings = [&] { return settings.Get(); },
          .is_stopping = [&] { return listener->is_stopping(); }};
  std::ranges::move(ApiRoutes(api), std::back_inserter(routes));
  CountBreaks(routes, *state, options.registry.warn);
  std::ranges::move(UiRoutes(api.settings), std::back_inserter(routes));
  routes.push_back(HealthRoute(*registry));
  const auto gauges = [&]() -> std::vector<Gauge> {
    return {
        {"weir_http_connections", "Connections that are open.", listener->open_connections()},
        {"weir_store_current", "0 while the branch cannot be followed.",
         registry->Health() ? 1 : 0},
        {"weir_settings_current", "0 while weir.yaml is refused.", settings.is_current() ? 1 : 0}};
  };
  Front front(std::move(routes), {doorkeeper, gauges, log, options.log_requests});
  // Or else each thread keeps the most that it has ever needed, as to judge a whole store.
  const std::jthread trimmer = Every(std::chrono::seconds(10), [] { malloc_trim(0); });
  options.ready(listener->url());
  listener->Run(front);
  return {};
}

}  // namespace weir::server
