// What the web UI reads beside the schemas themselves.
#include "hub/browse/outline.h"
#include "hub/service/released.h"
#include "server/api/handlers.h"
#include "server/api/schema_body.h"

namespace weir::server::api {

Result<Response> DescribeCaller(const Call& call) {
  const Caller& caller = call.request.caller;
  hub::Registry& registry = call.api.registry;
  WEIR_ASSIGN_OR_RETURN(const store::Store store, registry.Current());
  return JsonResponse(Json::Object({{"name", TextOrNull(caller.name)},
                                    {"email", TextOrNull(caller.email)},
                                    {"role", RoleName(caller.role)},
                                    {"branch", registry.branch()},
                                    {"commit", store.commit()},
                                    {"protected", registry.options().is_protected},
                                    {"stale", !registry.Health().has_value()}}));
}

Result<Response> SearchSubjects(const Call& call) {
  constexpr size_t kUsualResults = 50;
  constexpr size_t kMostResults = 1000;
  hub::SubjectSearch search{call.Query("q"), call.Query("platform"),
                            call.request.QueryIsTrue("pii")};
  WEIR_ASSIGN_OR_RETURN(search.offset, call.QueryCount("offset", 0));
  WEIR_ASSIGN_OR_RETURN(search.limit, call.QueryCount("limit", kUsualResults));
  if (search.limit > kMostResults) return Invalid("'limit' is at most {}", kMostResults);
  WEIR_ASSIGN_OR_RETURN(const Json found, call.api.subjects.Search(call.api.registry, search));
  return JsonResponse(found);
}

Result<Response> OutlineSchema(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const store::Reference wanted, VersionInPath(call.request));
  const auto read = [&](const store::Store& store) -> Result<Json> {
    WEIR_ASSIGN_OR_RETURN(const store::Version version, store.Resolve(wanted));
    return hub::OutlineVersion(store, version);
  };
  WEIR_ASSIGN_OR_RETURN(const Json outline, hub::FindReleased(call.api.registry, read));
  return JsonResponse(outline);
}

Result<Response> ListFindings(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const store::Store store, call.api.registry.Current());
  WEIR_ASSIGN_OR_RETURN(const std::optional<Json> ruling, call.api.audit.Findings(store));
  if (ruling) return JsonResponse(*ruling);
  Response busy = ErrorResponse(503, "the store is still being judged");
  busy.headers.push_back({"Retry-After", "2"});
  return busy;
}

Result<Response> ListProposals(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const Json proposals,
                        call.api.registry.Current().and_then(hub::DescribeOpenProposals));
  return JsonResponse(proposals);
}

}  // namespace weir::server::api
