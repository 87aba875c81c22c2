#include "connectors/iceberg_rest/catalog.h"

#include <algorithm>

#include "base/encodings.h"
#include "base/text.h"
#include "connectors/common/oauth.h"
#include "connectors/common/table_files.h"

namespace weir::connectors::iceberg_rest {
namespace {

constexpr int kNotModified = 304;
constexpr std::string_view kPageSize = "1000";
constexpr std::string_view kListViews = "GET /v1/{prefix}/namespaces/{namespace}/views";

std::string Setting(const Json& config, std::string_view key, std::string_view otherwise = "") {
  for (const char* layer : {"overrides", "defaults"}) {
    if (config[layer][key].is_string()) return config[layer][key].text();
  }
  return std::string(otherwise);
}

Name SpaceOf(const Name& name) { return {name.begin(), name.end() - 1}; }

}  // namespace

Catalog::Catalog(Rest rest, std::string url, std::string warehouse, std::string name)
    : rest_(std::move(rest)),
      url_(std::move(url)),
      warehouse_(std::move(warehouse)),
      name_(std::move(name)) {}

Result<Catalog> Catalog::Open(const Access& access) {
  WEIR_ASSIGN_OR_RETURN(std::string url, access.BaseUrl("url"));
  WEIR_ASSIGN_OR_RETURN(
      TokenSource token,
      TokenOrClient(access, {.token_url = url + "/v1/oauth/tokens", .scope = "catalog"}));
  WEIR_ASSIGN_OR_RETURN(Rest rest, Rest::Open(access, {.url = url, .token = std::move(token)}));
  return Catalog(std::move(rest), std::move(url), access.Value("warehouse"),
                 access.Value("catalog", access.source.empty() ? "iceberg" : access.source));
}

std::string Catalog::Origin() const {
  return warehouse_.empty() ? url_ : Format("{}#{}", url_, WithoutPassword(warehouse_));
}

Status Catalog::Connect() {
  if (routes_) return {};
  const std::string url = url_ + "/v1/config";
  const Result<Json> config =
      rest_.Get(warehouse_.empty() ? url : net::WithQuery(url, {{"warehouse", warehouse_}}));
  // Whatever its status, it must not pass for a table that is missing.
  if (!config) return Fail(ErrorKind::kIo, "GET /v1/config: {}", config.error().message);
  if (!(*config)["defaults"].is_object() && !(*config)["overrides"].is_object()) {
    return Fail(ErrorKind::kIo, "GET /v1/config: no Iceberg catalog answers so; is 'url' right?");
  }
  // Both settings come encoded, and a prefix may have several segments.
  Routes routes{.root = url_ + "/v1/" + EncodePercents(Setting(*config, "prefix"), "%/:@="),
                .separator = EncodePercents(Setting(*config, "namespace-separator", "%1F"), "%")};
  routes.root.erase(routes.root.find_last_not_of('/') + 1);
  if (const auto endpoints = TextsOf((*config)["endpoints"]); !endpoints.empty()) {
    routes.has_views = std::ranges::contains(endpoints, kListViews);
  }
  routes_ = std::move(routes);
  return {};
}

Result<std::string> Catalog::Encode(const Name& space) {
  WEIR_RETURN_IF_ERROR(Connect());
  const std::string separator = ToUpper(routes_->separator);
  std::vector<std::string> parts;
  for (const std::string& part : space) {
    const std::string& encoded = parts.emplace_back(EncodePercents(part));
    const bool is_split = encoded.contains(separator) || (separator == "%2E" && part.contains('.'));
    if (is_split || part.find_first_not_of('.') == part.npos) {
      return Invalid("the catalog's URLs cannot name the namespace '{}'", rest_.Quote(part));
    }
  }
  return Join(parts, routes_->separator);
}

Result<std::string> Catalog::ListUrl(const Name& space, Relation relation) {
  WEIR_ASSIGN_OR_RETURN(const std::string encoded, Encode(space));
  return Format("{}/namespaces/{}/{}", routes_->root, encoded,
                relation == Relation::kTable ? "tables" : "views");
}

Result<std::string> Catalog::ObjectUrl(const Name& name, Relation relation) {
  if (name.size() < 2) return Invalid("a table's name needs a namespace");
  WEIR_ASSIGN_OR_RETURN(const std::string list, ListUrl(SpaceOf(name), relation));
  return net::WithPath(list, {name.back()});
}

Result<std::vector<Json>> Catalog::Pages(const std::string& url, std::string_view key) {
  std::vector<Json> items;
  WEIR_RETURN_IF_ERROR(ForEachPage([&](const std::string& token) -> Result<std::string> {
    // Even the first token is sent: without one the server must answer all at once.
    WEIR_ASSIGN_OR_RETURN(
        const Json page,
        rest_.Get(net::WithQuery(url, {{"pageToken", token}, {"pageSize", kPageSize}})));
    if (!page.is_object()) return Fail(ErrorKind::kIo, "the answer holds no list of {}", key);
    std::ranges::copy(page[key].items(), std::back_inserter(items));
    return page["next-page-token"].text();
  }));
  return items;
}

Result<std::vector<Name>> Catalog::Namespaces(const Name& parent) {
  WEIR_ASSIGN_OR_RETURN(const std::string encoded, Encode(parent));
  const std::string query = parent.empty() ? "" : "?parent=" + encoded;
  WEIR_ASSIGN_OR_RETURN(const auto items,
                        Pages(routes_->root + "/namespaces" + query, "namespaces"));
  std::vector<Name> spaces;
  for (const Json& item : items) {
    // A server without nesting may ignore `parent`.
    Name space = TextsOf(item);
    if (space.size() > parent.size() && std::ranges::mismatch(parent, space).in1 == parent.end()) {
      spaces.push_back(std::move(space));
    }
  }
  return spaces;
}

bool Catalog::LacksViews(const Error& error) const {
  return routes_ && !routes_->has_views && error.kind != ErrorKind::kIo;
}

Result<std::vector<std::string>> Catalog::List(const Name& space, Relation relation) {
  WEIR_ASSIGN_OR_RETURN(const std::string url, ListUrl(space, relation));
  const bool of_views = relation == Relation::kView;
  std::vector<std::string> names;
  if (of_views && routes_->has_views == false) return names;
  const Result<std::vector<Json>> items = Pages(url, "identifiers");
  if (!items && of_views && LacksViews(items.error())) return names;
  WEIR_RETURN_IF_ERROR(items);
  for (const Json& item : *items) names.push_back(item["name"].text());
  return names;
}

Result<Loaded> Catalog::Load(const Name& name, Relation relation) {
  WEIR_ASSIGN_OR_RETURN(std::optional<Loaded> loaded, LoadIfChanged(name, relation, ""));
  return std::move(loaded).value_or(Loaded());
}

Result<std::optional<Loaded>> Catalog::LoadIfChanged(const Name& name, Relation relation,
                                                     const std::string& etag) {
  WEIR_ASSIGN_OR_RETURN(const std::string url, ObjectUrl(name, relation));
  const bool is_view = relation == Relation::kView;
  const auto no_views = Fail(ErrorKind::kNotFound, "the catalog has no views");
  if (is_view && routes_->has_views == false) return no_views;
  net::Request request{.url = is_view ? url : url + "?snapshots=refs",
                       .headers = {{"Accept", "application/json"}}};
  if (!etag.empty()) request.headers.push_back({"If-None-Match", etag});
  WEIR_ASSIGN_OR_RETURN(const net::Response response, rest_.Send(std::move(request)));
  if (!etag.empty() && response.status == kNotModified) return std::nullopt;
  const Result<Json> reply = rest_.Read(response);
  if (!reply && is_view && LacksViews(reply.error())) return no_views;
  if (!reply) return std::unexpected(reply.error());
  if (!(*reply)["metadata"].is_object()) return Invalid("the answer holds no 'metadata'");
  return Loaded{(*reply)["metadata"], (*reply)["metadata-location"].text(),
                std::string(response.header("ETag"))};
}

Status Catalog::CreateNamespaces(const Name& space) {
  Name path;
  for (const std::string& part : space) {
    path.push_back(part);
    WEIR_ASSIGN_OR_RETURN(const std::string encoded, Encode(path));
    const std::string url = routes_->root + "/namespaces";
    Result<Json> done = rest_.Get(Format("{}/{}", url, encoded));
    if (!done && done.error().kind == ErrorKind::kNotFound) {
      done = rest_.Post(url, Json::Object({{"namespace", StringList(path)}}), /*repeatable=*/true);
    }
    if (!done && done.error().kind != ErrorKind::kConflict) {
      return std::unexpected(done.error().In("creating the namespace " + SubjectOf(path)));
    }
  }
  return {};
}

Status Catalog::CreateTable(const Name& table, Json request) {
  WEIR_RETURN_IF_ERROR(ObjectUrl(table, Relation::kTable));
  WEIR_ASSIGN_OR_RETURN(const std::string url, ListUrl(SpaceOf(table), Relation::kTable));
  request.Set("name", table.back());
  Result<Json> done = rest_.Post(url, request, /*repeatable=*/false);
  if (!done && done.error().kind == ErrorKind::kNotFound) {
    WEIR_RETURN_IF_ERROR(CreateNamespaces(SpaceOf(table)));
    done = rest_.Post(url, request, /*repeatable=*/false);
  }
  WEIR_RETURN_IF_ERROR(done);
  return {};
}

Status Catalog::Commit(const Name& table, Json requirements, Json updates) {
  WEIR_ASSIGN_OR_RETURN(const std::string url, ObjectUrl(table, Relation::kTable));
  const Json request =
      Json::Object({{"requirements", std::move(requirements)}, {"updates", std::move(updates)}});
  WEIR_RETURN_IF_ERROR(rest_.Post(url, request, /*repeatable=*/false));
  return {};
}

}  // namespace weir::connectors::iceberg_rest
