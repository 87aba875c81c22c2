#include "connectors/purview/data_map.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "connectors/common/oauth.h"
#include "connectors/purview/entity.h"

namespace weir::connectors::purview {
namespace {

constexpr std::string_view kApiVersion = "2023-09-01";
constexpr size_t kGuidsInOneUrl = 40;

// Empty if the settings name no tenant.
Result<std::string> EntraTokenUrl(const Access& access) {
  const std::string tenant = ToLower(access.Value("tenantId"));
  if (tenant.empty()) {
    if (access.Value("clientId").empty() || !access.Value("tokenUrl").empty()) return "";
    return Invalid("'clientId' needs a 'tenantId'");
  }
  if (tenant.starts_with('.') ||
      tenant.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-.") != tenant.npos) {
    return Invalid("'tenantId' must be a GUID or a domain");
  }
  return Format("https://login.microsoftonline.com/{}/oauth2/v2.0/token", tenant);
}

}  // namespace

Result<DataMap> DataMap::Open(const Access& access) {
  WEIR_ASSIGN_OR_RETURN(std::string url, access.BaseUrl("url"));
  // Azure's portal shows the endpoint with one of these after it.
  for (const std::string_view suffix : {"/api", "/datamap", "/catalog"}) {
    if (url.ends_with(suffix)) url.resize(url.size() - suffix.size());
  }
  WEIR_ASSIGN_OR_RETURN(const std::string token_url, EntraTokenUrl(access));
  WEIR_ASSIGN_OR_RETURN(TokenSource token,
                        TokenOrClient(access, {token_url, "https://purview.azure.net/.default"}));
  if (!token) return Invalid("it needs 'tenantId', 'clientId' and 'clientSecret', or 'token'");
  WEIR_ASSIGN_OR_RETURN(Rest rest, Rest::Open(access, {.url = url, .token = std::move(token)}));
  return DataMap(std::move(rest), std::move(url));
}

std::string DataMap::AtlasUrl(std::initializer_list<std::string_view> segments) const {
  return net::WithPath(url_ + "/datamap/api/atlas/v2", segments);
}

Status DataMap::Search(std::string_view object_type, const std::string& collection,
                       std::vector<Asset>& assets) {
  Json filter = Json::Object({{"objectType", object_type}});
  if (!collection.empty()) {
    filter = Json::Object(
        {{"and", Json::Array({filter, Json::Object({{"collectionId", collection}})})}});
  }
  const std::string url =
      net::WithQuery(url_ + "/datamap/api/search/query", {{"api-version", kApiVersion}});
  return ForEachPage([&](const std::string& token) -> Result<std::string> {
    Json query = Json::Object({{"keywords", Json()}, {"limit", 1000}, {"filter", filter}});
    if (!token.empty()) query.Add("continuationToken", token);
    WEIR_ASSIGN_OR_RETURN(const Json page, rest_.Post(url, query, /*repeatable=*/true));
    if (!page["value"].is_array() && page.Find("@search.count") == nullptr) {
      return Fail(ErrorKind::kIo, "the answer is no result of a search; is the URL right?");
    }
    for (const Json& hit : page["value"].items()) {
      const std::string& qualified_name = hit["qualifiedName"].text();
      assets.push_back({NameOfAsset(qualified_name, hit["entityType"].text()), qualified_name,
                        hit["id"].text(), object_type == "Files"});
    }
    return page["continuationToken"].text();
  });
}

Result<Json> DataMap::Entity(const std::string& guid) {
  return rest_.Get(AtlasUrl({"entity", "guid", guid}));
}

Result<Json> DataMap::Lineage(const std::string& guid) {
  return rest_.Get(
      net::WithQuery(AtlasUrl({"lineage", guid}), {{"direction", "BOTH"}, {"depth", "2"}}));
}

Result<std::vector<Json>> DataMap::ColumnsOf(const Json& answer) {
  WEIR_ASSIGN_OR_RETURN(std::vector<Json> columns, OwnColumnsOf(answer));
  // A file's columns belong to an entity in between.
  for (const char* relation : {"tabular_schema", "attachedSchema"}) {
    for (const Json& link : LinksOf(answer["entity"], relation)) {
      if (!columns.empty()) break;
      WEIR_ASSIGN_OR_RETURN(const Json schema, Entity(link["guid"].text()));
      WEIR_ASSIGN_OR_RETURN(columns, OwnColumnsOf(schema));
    }
  }
  return columns;
}

Result<std::vector<Json>> DataMap::OwnColumnsOf(const Json& answer) {
  std::set<std::string> missing;
  for (const char* relation : {"columns", "table_columns", "view_columns"}) {
    for (const Json& link : LinksOf(answer["entity"], relation))
      missing.insert(link["guid"].text());
  }
  std::vector<Json> columns;
  const auto take = [&](const Json& entity) {
    if (missing.erase(entity["guid"].text()) > 0 && IsActive(entity)) columns.push_back(entity);
  };
  for (const auto& [guid, entity] : answer["referredEntities"].members()) take(entity);
  while (!missing.empty()) {
    std::vector<net::Parameter> guids = {{"api-version", kApiVersion}};
    for (const std::string& guid : missing) {
      if (guids.size() <= kGuidsInOneUrl) guids.emplace_back("guid", guid);
    }
    WEIR_ASSIGN_OR_RETURN(const Json bulk, rest_.Get(Format("{}?{}", AtlasUrl({"entity", "bulk"}),
                                                            net::EncodeParameters(guids))));
    const size_t before = missing.size();
    for (const Json& entity : bulk["entities"].items()) take(entity);
    if (missing.size() == before) return Invalid("{} of its columns cannot be read", before);
  }
  return columns;
}

}  // namespace weir::connectors::purview
