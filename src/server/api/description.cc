#include "base/yaml.h"
#include "server/api/handlers.h"

namespace weir::server::api {
namespace {

constexpr std::string_view kDescription =
#include "openapi.inc"
    ;

}  // namespace

Result<Response> Describe(const Call& /*call*/) {
  static const Result<Json> description = ParseYaml(kDescription);
  return description.transform([](const Json& tree) { return JsonResponse(tree); });
}

}  // namespace weir::server::api
