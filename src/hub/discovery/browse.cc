#include "hub/discovery/browse.h"

#include <algorithm>

#include "base/clock.h"
#include "base/encodings.h"
#include "hub/deploy/test_registry.h"
#include "hub/discovery/selection.h"

namespace weir::hub {

Result<std::vector<std::string>> ListSource(const Source& source, const connectors::Name& parent,
                                            connectors::AccessOptions options) {
  WEIR_ASSIGN_OR_RETURN(const auto connector, OpenConnector(source, std::move(options)));
  WEIR_ASSIGN_OR_RETURN(std::vector<std::string> names, connector->List(parent));
  const Selection selection(source, {});
  std::erase_if(names, [&](const std::string& name) {
    const std::string subject = connectors::SubjectOf(connectors::Below(parent, name));
    return !selection.Has(subject) && !selection.MayHaveBelow(subject);
  });
  for (std::string& name : names) name = MendUtf8(name);
  std::ranges::sort(names);
  return names;
}

Json TestSource(Source source, const connectors::AccessOptions& options) {
  constexpr int kPatienceSeconds = 10;
  if (const auto* registry = std::get_if<RegistrySettings>(&source.settings)) {
    Json report =
        TestRegistry(*registry, options.is_untrusted ? connectors::kSourceVariablePrefix : "");
    report.Add("children", Json::Array());
    return report;
  }
  auto& settings = std::get<ConnectorSettings>(source.settings);
  settings.attempts = 1;
  settings.timeout_seconds = std::min(settings.timeout_seconds, kPatienceSeconds);
  const int64_t start = NowMillis();
  const Result<std::vector<std::string>> names = ListSource(source, {}, options);
  return Json::Object({{"reachable", names.has_value()},
                       {"error", names ? Json() : names.error().message},
                       {"children", names ? StringList(*names) : Json::Array()},
                       {"milliseconds", NowMillis() - start}});
}

}  // namespace weir::hub
