#include "server/refusal_alerts.h"

#include <algorithm>
#include <array>

namespace weir::server {
namespace {

struct Refusal {
  int64_t error_code;
  std::string_view rule;
};

constexpr auto kRefusals =
    std::to_array<Refusal>({{409, "incompatible"}, {42205, "not_permitted"}});

void AlertOn(const Request& request, const Response& response, hub::Alerter& alerter) {
  const Json body = ParseJson(response.body).value_or(Json());
  const auto* refusal =
      std::ranges::find(kRefusals, body["error_code"].AsInt().value_or(0), &Refusal::error_code);
  if (refusal == kRefusals.end()) return;
  const std::string subject(request.Parameter("subject"));
  alerter.Refused(subject.empty() ? "a setting" : subject, request.caller.name,
                  {{.rule = std::string(refusal->rule),
                    .subject = subject,
                    .message = body["message"].text()}});
}

}  // namespace

void AlertOnRefusals(std::vector<Route>& routes, hub::Alerter& alerter) {
  for (Route& route : routes) {
    if (route.lane != Lane::kWrite) continue;
    route.handler = [handler = std::move(route.handler), &alerter](const Request& request) {
      Response response = handler(request);
      if (response.status >= 400) AlertOn(request, response, alerter);
      return response;
    };
  }
}

}  // namespace weir::server
