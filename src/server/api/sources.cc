// Sources: defining them, looking into them, and the same under Unity Catalog's own routes.
#include "hub/service/sources.h"

#include "hub/discovery/browse.h"
#include "hub/source_argument.h"
#include "hub/watch/scan_job.h"
#include "server/api/handlers.h"
#include "store/layout.h"

namespace weir::server::api {
namespace {

Result<std::vector<std::string>> ListBelow(const Call& call, const Source& source,
                                           const connectors::Name& parent) {
  WEIR_ASSIGN_OR_RETURN(const store::Store store, call.api.registry.Current());
  return hub::ListSource(source, parent, {store.root()});
}

Result<Response> Preview(const Call& call, const Source& source, std::vector<std::string> within) {
  return call.ReadingOthers([&]() -> Result<Response> {
    WEIR_ASSIGN_OR_RETURN(const store::Store store, call.api.registry.Current());
    const auto progress = [&](size_t, size_t) { return call.GoOn(); };
    WEIR_ASSIGN_OR_RETURN(
        const hub::Discovery found,
        hub::PreviewScan(store,
                         {.source = source, .within = std::move(within), .progress = progress}));
    return JsonResponse(hub::DiscoveryAsJson(found));
  });
}

Result<Source> SourceInPath(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const Config config, call.ReleasedConfig());
  return hub::NamedSource(config, call.Parameter("name"));
}

Result<Source> UnitySource(const Call& call, std::string_view name) {
  WEIR_ASSIGN_OR_RETURN(const Config config, call.ReleasedConfig());
  return hub::ChooseSource(config, name, store::kUnityCatalog);
}

Result<std::vector<std::string>> UnityPatterns(const Section& body) {
  WEIR_ASSIGN_OR_RETURN(std::vector<std::string> patterns, body.Texts("include"));
  WEIR_ASSIGN_OR_RETURN(const std::string catalog, body.Text("catalog"));
  WEIR_ASSIGN_OR_RETURN(const std::string schema, body.Text("schema"));
  WEIR_ASSIGN_OR_RETURN(const std::vector<std::string> tables, body.Texts("tables"));
  if (catalog.empty() && !schema.empty()) return Invalid("'schema' needs a 'catalog'");
  std::string parent = schema.empty() ? catalog : Format("{}.{}", catalog, schema);
  for (const std::string& table : tables) {
    if (!table.contains('.') && schema.empty()) return Invalid("'{}' needs a 'schema'", table);
    patterns.push_back(table.contains('.') ? table : Format("{}.{}", parent, table));
  }
  if (tables.empty() && !parent.empty()) patterns.push_back(std::move(parent));
  return patterns;
}

}  // namespace

Result<Response> ListSourceTypes(const Call& /*call*/) {
  return JsonResponse(hub::DescribeSourceTypes());
}

Result<Response> ListSources(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const Config config, call.ReleasedConfig());
  Json sources = Json::Array();
  for (const Source& source : config.deployment.sources) {
    WEIR_ASSIGN_OR_RETURN(const Json last, jobs::JobQueue(call.api.state).Recent(source.name, 1));
    Json entry = hub::DescribeSource(source);
    entry.Add("lastJob", last.items().empty() ? Json() : last.items().front());
    sources.Push(std::move(entry));
  }
  return JsonResponse(Json::Object({{"sources", std::move(sources)}}));
}

Result<Response> DefineSource(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const auto defined, hub::DefineSource(call.submitter(), call.body,
                                                              call.api.settings().source_hosts));
  if (!defined.forbidden.empty()) return ErrorResponse(403, defined.forbidden);
  return SubmissionResponse(defined.value, Json::Object({{"name", call.body["name"].text()}}));
}

Result<Response> TestSource(const Call& call) {
  return call.ReadingOthers([&]() -> Result<Response> {
    WEIR_ASSIGN_OR_RETURN(const Config config, call.ReleasedConfig());
    WEIR_ASSIGN_OR_RETURN(const auto tried,
                          hub::TrySource(config, call.body, call.api.settings().source_hosts));
    return tried.forbidden.empty() ? JsonResponse(tried.value)
                                   : ErrorResponse(403, tried.forbidden);
  });
}

Result<Response> BrowseSource(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const Source source, SourceInPath(call));
  const std::string given = call.Query("parent");
  const connectors::Name parent =
      given.empty() ? connectors::Name() : connectors::NameOfSubject(given);
  return call.ReadingOthers([&]() -> Result<Response> {
    Json children = Json::Array();
    if (source.connector() == nullptr) return JsonResponse(Json::Object({{"children", children}}));
    WEIR_ASSIGN_OR_RETURN(const auto names, ListBelow(call, source, parent));
    for (const std::string& name : names) {
      children.Push(Json::Object(
          {{"name", name}, {"path", connectors::SubjectOf(connectors::Below(parent, name))}}));
    }
    return JsonResponse(Json::Object({{"children", std::move(children)}}));
  });
}

Result<Response> PreviewSource(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const Section body, Section::Of(call.body, {"include"}));
  WEIR_ASSIGN_OR_RETURN(std::vector<std::string> within, body.Texts("include"));
  WEIR_ASSIGN_OR_RETURN(const Source source, SourceInPath(call));
  return Preview(call, source, std::move(within));
}

Result<Response> ListUnityCatalogs(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const Source source, UnitySource(call, call.Query("source")));
  return call.ReadingOthers([&]() -> Result<Response> {
    WEIR_ASSIGN_OR_RETURN(const auto names, ListBelow(call, source, {}));
    Json catalogs = Json::Array();
    for (const std::string& name : names) catalogs.Push(Json::Object({{"name", name}}));
    return JsonResponse(Json::Object({{"source", source.name}, {"catalogs", std::move(catalogs)}}));
  });
}

Result<Response> ListUnityTables(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(const Source source, UnitySource(call, call.Query("source")));
  const std::string catalog = call.Query("catalog");
  if (catalog.empty()) return Invalid("'catalog' is missing");
  return call.ReadingOthers([&]() -> Result<Response> {
    std::vector<std::string> schemas = {call.Query("schema")};
    if (schemas.front().empty()) {
      WEIR_ASSIGN_OR_RETURN(schemas, ListBelow(call, source, {catalog}));
    }
    Json tables = Json::Array();
    for (const std::string& schema : schemas) {
      WEIR_ASSIGN_OR_RETURN(const auto names, ListBelow(call, source, {catalog, schema}));
      for (const std::string& name : names) {
        tables.Push(Json::Object({{"name", name},
                                  {"catalog", catalog},
                                  {"schema", schema},
                                  {"fullName", connectors::SubjectOf({catalog, schema, name})}}));
      }
    }
    return JsonResponse(Json::Object({{"source", source.name}, {"tables", std::move(tables)}}));
  });
}

Result<Response> ImportFromUnity(const Call& call) {
  WEIR_ASSIGN_OR_RETURN(
      const Section body,
      Section::Of(call.body, {"source", "catalog", "schema", "tables", "include", "dryRun"}));
  WEIR_ASSIGN_OR_RETURN(std::vector<std::string> within, UnityPatterns(body));
  WEIR_ASSIGN_OR_RETURN(const std::optional<bool> dry_run, body.Flag("dryRun"));
  WEIR_ASSIGN_OR_RETURN(const std::string name, body.Text("source"));
  WEIR_ASSIGN_OR_RETURN(const Source source, UnitySource(call, name));
  if (dry_run.value_or(false)) return Preview(call, source, std::move(within));
  WEIR_ASSIGN_OR_RETURN(const Json job,
                        call.api.watcher.Order({source.name, false, "api", std::move(within)}));
  return JsonResponse(job, 202);
}

}  // namespace weir::server::api
