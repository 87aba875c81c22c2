#include "hub/deploy/test_registry.h"

#include <algorithm>
#include <chrono>

#include "connectors/registry/client.h"

namespace weir::hub {
namespace {

using connectors::registry::Client;

constexpr int kPatienceSeconds = 10;

// Credentials that may list subjects need not be allowed to see the mode or the level.
Status Probe(RegistrySettings registry, std::string_view variable_prefix, Json& report) {
  registry.attempts = 1;
  registry.timeout_seconds = std::min(registry.timeout_seconds, kPatienceSeconds);
  WEIR_ASSIGN_OR_RETURN(Client client, Client::Open(registry, variable_prefix));
  const std::string subjects = net::WithPath(client.connection().url(), {"subjects"});
  WEIR_ASSIGN_OR_RETURN(
      const Json page, client.connection().Call("GET", net::WithQuery(subjects, {{"limit", "1"}})));
  if (!page.is_array())
    return Invalid("the answer is no list; is this the URL of a schema registry?");
  if (const auto mode = client.Mode({}); mode && *mode) report.Set("mode", **mode);
  if (const auto level = client.Level({})) report.Set("compatibilityLevel", *level);
  return {};
}

}  // namespace

Result<net::Url> RegistryAddress(const RegistrySettings& registry,
                                 std::string_view variable_prefix) {
  WEIR_ASSIGN_OR_RETURN(net::Url url, connectors::registry::ExpandUrl(registry, variable_prefix));
  url.user.clear();
  url.password.clear();
  return url;
}

Json TestRegistry(const RegistrySettings& registry, std::string_view variable_prefix) {
  Json report =
      Json::Object({{"reachable", true}, {"error", {}}, {"mode", {}}, {"compatibilityLevel", {}}});
  const auto start = std::chrono::steady_clock::now();
  if (const Status probed = Probe(registry, variable_prefix, report); !probed) {
    report.Set("reachable", false);
    report.Set("error", probed.error().message);
  }
  report.Add("milliseconds",
             (std::chrono::steady_clock::now() - start) / std::chrono::milliseconds(1));
  return report;
}

}  // namespace weir::hub
