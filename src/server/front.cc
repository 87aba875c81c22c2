#include "server/front.h"

#include <algorithm>

namespace weir::server {

Front::Front(std::vector<Route> routes, Parts parts)
    : parts_(std::move(parts)),
      router_(WithMetrics(std::move(routes))),
      metrics_(router_.routes()) {}

std::vector<Route> Front::WithMetrics(std::vector<Route> routes) {
  routes.push_back({"GET", "/metrics", Role::kViewer, Lane::kQuick, [this](const Request&) {
                      return Response{.body = metrics_.Render(parts_.gauges()),
                                      .content_type = "text/plain; version=0.0.4; charset=utf-8"};
                    }});
  return routes;
}

Admission Front::Admit(Request& request, bool may_wait) {
  return parts_.doorkeeper.Admit(router_, request, may_wait);
}

void Front::Record(const Request& request, const Route* route, const Response& response,
                   std::chrono::nanoseconds took) {
  metrics_.Count(route, response.status, took);
  const bool failed = response.status >= 500;
  if (!failed && !parts_.log_requests) return;
  // Without the query, where a careless client may have put a token.
  std::string path = request.target.substr(0, request.target.find('?'));
  std::ranges::replace_if(path, [](unsigned char c) { return c >= 0x7f; }, '?');
  Json line = Json::Object(
      {{"time", std::time(nullptr)},
       {"peer", request.peer},
       {"caller", request.caller.id},
       {"method", request.method},
       {"path", path},
       {"status", response.status},
       {"milliseconds", std::chrono::duration_cast<std::chrono::milliseconds>(took).count()}});
  if (failed) line.Add("error", ParseJson(response.body).value_or(Json())["message"]);
  parts_.log(ToJson(line));
}

}  // namespace weir::server
