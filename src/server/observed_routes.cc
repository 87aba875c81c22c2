#include "server/observed_routes.h"

#include <algorithm>
#include <array>

#include "hub/confluent/terms.h"
#include "hub/observations/breaks.h"
#include "policy/report/report.h"

namespace weir::server {
namespace {

struct LookupRoute {
  std::string_view method;
  std::string_view ending;  // each is also under /contexts/{context}
};

// Listing, and testing for compatibility, use no schema.
constexpr auto kLookupRoutes = std::to_array<LookupRoute>({
    {"GET", "/schemas/ids/{id}"},
    {"GET", "/schemas/ids/{id}/schema"},
    {"GET", "/schemas/guids/{guid}"},
    {"GET", "/subjects/{subject}/versions/{version}"},
    {"GET", "/subjects/{subject}/versions/{version}/schema"},
    {"GET", "/subjects/{subject}/metadata"},
    {"POST", "/subjects/{subject}"},
    {"POST", "/subjects/{subject}/versions"},
});

void CountLookup(const Request& request, hub::Observer& observer) {
  // Weir reads every subject when it imports, plans or deploys.
  if (request.Header("user-agent") == "weir") return;
  const std::string_view subject = request.Parameter("subject");
  observer.Count({request.Parameter("context"), request.Parameter("id"), request.Parameter("guid"),
                  subject.empty() ? request.Query("subject").value_or("") : subject});
}

Result<int64_t> RecordRefusal(const Request& request, const Json& reply, state::Database& state) {
  if (const Result<policy::Ruling> ruling = policy::ParseRuling(reply["ruling"])) {
    return hub::RecordBreaks(state, hub::kStoppedByApi, *ruling);
  }
  std::string_view context = request.Parameter("context");
  context.remove_prefix(std::min(context.size(), context.find_first_not_of(":.")));
  const auto scope = hub::confluent::ParseSubject(request.Parameter("subject"),
                                                  context.substr(0, context.find(':')));
  if (!scope || !scope->context) return 0;
  return hub::RecordBreak(state, hub::kStoppedByRegistry,
                          hub::confluent::SubjectName(*scope->context, scope->subject),
                          reply["message"].text());
}

}  // namespace

void CountLookups(std::vector<Route>& routes, hub::Observer& observer) {
  for (Route& route : routes) {
    const auto is_this = [&](const LookupRoute& each) {
      return route.method == each.method && route.pattern.ends_with(each.ending);
    };
    if (std::ranges::none_of(kLookupRoutes, is_this)) continue;
    route.handler = [handler = std::move(route.handler), &observer](const Request& request) {
      Response response = handler(request);
      if (response.status == 200) CountLookup(request, observer);
      return response;
    };
    if (!route.shortcut) continue;
    route.shortcut = [shortcut = std::move(route.shortcut), &observer](const Request& request) {
      std::optional<Response> response = shortcut(request);
      if (response) CountLookup(request, observer);
      return response;
    };
  }
}

void CountBreaks(std::vector<Route>& routes, state::Database& state,
                 const std::function<void(const std::string&)>& warn) {
  for (Route& route : routes) {
    if (route.lane != Lane::kWrite) continue;
    route.handler = [handler = std::move(route.handler), &state, warn](const Request& request) {
      Response response = handler(request);
      if (response.status != 409) return response;
      const Result<int64_t> recorded =
          RecordRefusal(request, ParseJson(response.body).value_or(Json()), state);
      if (!recorded) warn("a refusal was not recorded: " + recorded.error().message);
      return response;
    };
  }
}

}  // namespace weir::server
