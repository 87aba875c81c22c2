#include "connectors/bigquery/bigquery.h"

#include <algorithm>

#include "connectors/bigquery/credentials.h"

namespace weir::connectors::bigquery {
namespace {

const std::string& ReasonIn(const Json& body) {
  const std::vector<Json>& errors = body["error"]["errors"].items();
  return (errors.empty() ? body : errors.front())["reason"].text();
}

// BigQuery says "slow down" with a 403.
bool IsThrottled(const net::Response& response, const Json& body) {
  return response.status == 403 && ReasonIn(body) == "rateLimitExceeded";
}

std::optional<ErrorKind> KindOfReason(const Json& body) {
  const std::string& reason = ReasonIn(body);
  if (reason == "rateLimitExceeded" || reason == "quotaExceeded") return ErrorKind::kIo;
  return std::nullopt;
}

Name NameIn(const Json& reference) {
  return {reference["projectId"].text(), reference["datasetId"].text(),
          reference["tableId"].text()};
}

// What a list of fields has no place for.
Json KeysAndLayoutOf(const Json& table) {
  const Json& keys = table["tableConstraints"];
  std::vector<Json> foreign = keys["foreignKeys"].items();
  std::ranges::sort(foreign, {}, ToJson);
  const Json& by_time = table["timePartitioning"];
  return Json::Object(
      {{"primaryKey", keys["primaryKey"]["columns"]},
       {"foreignKeys", foreign.empty() ? Json() : Json::Array(std::move(foreign))},
       {"partitioning", by_time.is_object() ? MembersExcept(by_time, {"expirationMs"})
                                            : table["rangePartitioning"]},
       {"clustering", table["clustering"]["fields"]}});
}

SourceObject TableOf(const Name& name, const Json& table) {
  const bool is_iceberg = table["biglakeConfiguration"]["tableFormat"].text() == "ICEBERG";
  const Json& external = table["externalDataConfiguration"];
  const std::vector<std::string> files = TextsOf(external["sourceUris"]);
  SourceObject object{
      .name = name,
      .format = SchemaFormat::kBigQuery,
      .text = ToPrettyJson(table["schema"]["fields"]),
      .table_type = table["type"].text(),
      .table_format = is_iceberg ? "ICEBERG" : external["sourceFormat"].text(),
      .location = files.empty() ? table["biglakeConfiguration"]["storageUri"].text() : files[0],
      .id = table["id"].text(),
      .modified_ms = ParseJson(table["lastModifiedTime"].text()).value_or(Json()).AsInt(),
      .details = KeysAndLayoutOf(table),
      .description = table["description"].text()};
  for (const char* kind : {"labels", "resourceTags"}) {
    for (const auto& [key, value] : table[kind].members()) {
      object.tags.push_back(value.text().empty() ? key : Format("{}={}", key, value.text()));
    }
  }
  for (const char* copy : {"snapshotDefinition", "cloneDefinition"}) {
    const Json& base = table[copy]["baseTableReference"];
    if (base.is_object()) object.upstream.push_back(NameIn(base));
  }
  return object;
}

class BigQueryConnector : public Connector {
 public:
  BigQueryConnector(Rest rest, const std::string& url, std::string project)
      : rest_(std::move(rest)),
        project_(std::move(project)),
        url_(net::WithPath(url, {"bigquery", "v2", "projects", project_})) {}

  std::string Origin() const override { return url_; }

  Result<std::vector<std::string>> List(const Name& parent) override {
    if (parent.size() > 2 || (!parent.empty() && parent[0] != project_)) {
      return std::vector<std::string>();
    }
    WEIR_ASSIGN_OR_RETURN(Listing listing, parent.size() == 2 ? Tables(parent[1]) : Datasets());
    return parent.empty() ? std::vector{project_} : std::move(listing.names);
  }

  Status Discover(Scan& scan) override {
    if (!scan.Named().empty()) return ReadTables(scan, scan.Named());
    WEIR_ASSIGN_OR_RETURN(const Listing datasets, Datasets());
    for (const std::string& dataset : datasets.names) {
      const Name parent = {project_, dataset};
      if (!scan.WantsAnyBelow(parent)) continue;
      const Result<Listing> tables = Tables(dataset);
      if (!tables) {
        WEIR_RETURN_IF_ERROR(scan.Failed(parent, tables.error()));
        continue;
      }
      std::vector<Name> names;
      for (const std::string& table : tables->names) names.push_back(Below(parent, table));
      WEIR_RETURN_IF_ERROR(ReadTables(scan, std::move(names)));
    }
    if (datasets.unreachable.empty()) return {};
    return scan.Failed({project_}, {ErrorKind::kIo, "BigQuery cannot reach its datasets in " +
                                                        rest_.Quote(datasets.unreachable)});
  }

  // A listing leaves out the datasets that the account may not see.
  Result<bool> IsGone(const Name& name) override {
    if (!IsOwnTable(name)) return true;
    const Result<Json> table = GetTable(name);
    if (table || table.error().kind == ErrorKind::kUnsupported) return false;
    if (table.error().kind == ErrorKind::kNotFound) return true;
    return std::unexpected(table.error());
  }

 private:
  struct Listing {
    std::vector<std::string> names;
    std::string unreachable;  // locations
  };

  bool IsOwnTable(const Name& name) const { return name.size() == 3 && name[0] == project_; }

  Result<Listing> Datasets() { return ListAll("dataset", net::WithPath(url_, {"datasets"})); }

  Result<Listing> Tables(const std::string& dataset) {
    return ListAll("table", net::WithPath(url_, {"datasets", dataset, "tables"}));
  }

  Result<Listing> ListAll(const std::string& noun, const std::string& url) {
    Listing listing;
    WEIR_RETURN_IF_ERROR(ForEachPage([&](const std::string& token) -> Result<std::string> {
      std::string page_url = net::WithQuery(url, {{"maxResults", "1000"}});
      if (!token.empty()) page_url = net::WithQuery(page_url, {{"pageToken", token}});
      WEIR_ASSIGN_OR_RETURN(const Json page, rest_.Get(page_url));
      if (!page.is_object()) return Fail(ErrorKind::kIo, "the answer is no list of {}s", noun);
      for (const Json& item : page[noun + "s"].items()) {
        listing.names.push_back(item[noun + "Reference"][noun + "Id"].text());
      }
      for (const Json& location : page["unreachable"].items()) {
        listing.unreachable += (listing.unreachable.empty() ? "" : ", ") + location.text();
      }
      return page["nextPageToken"].text();
    }));
    return listing;
  }

  Result<Json> GetTable(const Name& name) {
    return rest_.Get(net::WithQuery(net::WithPath(url_, {"datasets", name[1], "tables", name[2]}),
                                    {{"view", "BASIC"}}));
  }

  Status ReadTables(Scan& scan, std::vector<Name> names) {
    std::erase_if(names, [&](const Name& name) { return !IsOwnTable(name) || !scan.Wants(name); });
    scan.Expect(names.size());
    for (const Name& name : names) {
      Result<Json> table = GetTable(name);
      // It has been dropped, or has expired, since it was listed.
      if (!table && table.error().kind == ErrorKind::kNotFound) continue;
      if (table && (*table)["schema"]["fields"].items().empty())
        table = Invalid("it has no schema");
      WEIR_RETURN_IF_ERROR(table ? scan.Found(TableOf(name, *table))
                                 : scan.Failed(name, table.error()));
    }
    return {};
  }

  Rest rest_;
  std::string project_;
  std::string url_;
};

// An old project has its domain in front: example.com:sales.
bool IsProjectId(std::string_view id) {
  return !id.empty() && !id.starts_with('.') && !id.contains("..") &&
         id.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-.:") == id.npos;
}

}  // namespace

Result<std::unique_ptr<Connector>> Open(const Access& access) {
  const std::string project = access.Value("project");
  if (!IsProjectId(project)) return Invalid("'project' must be a project's id, such as my-shop-42");
  WEIR_ASSIGN_OR_RETURN(const std::string url,
                        access.BaseUrl("url", "https://bigquery.googleapis.com"));
  RestOptions options{.url = url, .is_transient = IsThrottled, .kind_of = KindOfReason};
  WEIR_ASSIGN_OR_RETURN(options.token, GoogleTokens(access, url));
  WEIR_ASSIGN_OR_RETURN(Rest rest, Rest::Open(access, std::move(options)));
  return std::make_unique<BigQueryConnector>(std::move(rest), url, project);
}

}  // namespace weir::connectors::bigquery
