#include "connectors/purview/purview.h"

#include <algorithm>
#include <set>

#include "connectors/purview/data_map.h"
#include "connectors/purview/entity.h"

namespace weir::connectors::purview {
namespace {

// False only where the entity says that it has none, which spares a request.
bool MayHaveLineage(const Json& entity) {
  if (entity["relationshipAttributes"].Find("inputToProcesses") == nullptr) return true;
  return std::ranges::any_of(
      std::array{"inputToProcesses", "outputFromProcesses", "sources", "sinks"},
      [&](const char* relation) { return !LinksOf(entity, relation).empty(); });
}

// The data sets one process away from `entity`, or linked to it directly under `direct`.
std::vector<Name> Neighbours(const Json& lineage, const Json& entity, std::string_view near,
                             std::string_view far, std::string_view direct) {
  const auto step = [&](const std::set<std::string>& from) {
    std::set<std::string> reached;
    for (const Json& relation : lineage["relations"].items()) {
      if (from.contains(relation[near].text())) reached.insert(relation[far].text());
    }
    return reached;
  };
  const std::string& own = entity["guid"].text();
  std::set<std::string> processes = step({own});
  std::set<std::string> data_sets;
  for (const Json& link : LinksOf(entity, direct)) {
    if (processes.erase(link["guid"].text()) > 0) data_sets.insert(link["guid"].text());
  }
  std::erase_if(processes,
                [&](const std::string& guid) { return !IsActive(lineage["guidEntityMap"][guid]); });
  data_sets.merge(step(processes));
  std::vector<Name> names;
  for (const std::string& guid : data_sets) {
    const Json& header = lineage["guidEntityMap"][guid];
    const std::string& qualified_name = header["attributes"]["qualifiedName"].text();
    if (guid == own || qualified_name.empty() || !IsActive(header)) continue;
    names.push_back(NameOfAsset(qualified_name, header["typeName"].text()));
  }
  return names;
}

class PurviewConnector : public Connector {
 public:
  PurviewConnector(DataMap map, const Access& access)
      : map_(std::move(map)),
        collection_(access.Value("collection")),
        reads_files_(access.Value("files") == "true") {}

  std::string Origin() const override {
    return collection_.empty() ? map_.url()
                               : net::WithPath(map_.url(), {"collections", collection_});
  }

  Result<std::vector<std::string>> List(const Name& parent) override {
    WEIR_ASSIGN_OR_RETURN(const std::vector<Asset> assets, Assets());
    std::set<std::string> names;
    for (const Asset& asset : assets) {
      const auto [end, below] = std::ranges::mismatch(parent, asset.name);
      if (end == parent.end() && below != asset.name.end()) names.insert(*below);
    }
    return std::vector(names.begin(), names.end());
  }

  Status Discover(Scan& scan) override {
    WEIR_ASSIGN_OR_RETURN(std::vector<Asset> assets, Assets());
    std::erase_if(assets, [&](const Asset& asset) { return !scan.Wants(asset.name); });
    scan.Expect(assets.size());
    const Asset* last = nullptr;
    for (const Asset& asset : assets) {
      if (last != nullptr && last->name == asset.name) {
        if (last->guid == asset.guid) continue;
        scan.Warn(
            Format("several assets have the name {}; the first is taken", SubjectOf(asset.name)));
        continue;
      }
      Result<std::optional<SourceObject>> table = Read(asset, scan);
      if (table && !*table) continue;
      last = &asset;
      WEIR_RETURN_IF_ERROR(table ? scan.Found(**std::move(table))
                                 : scan.Failed(asset.name, table.error()));
    }
    return {};
  }

 private:
  Result<std::vector<Asset>> Assets() {
    std::vector<Asset> assets;
    WEIR_RETURN_IF_ERROR(map_.Search("Tables", collection_, assets));
    if (reads_files_) WEIR_RETURN_IF_ERROR(map_.Search("Files", collection_, assets));
    std::ranges::sort(assets, {}, [](const Asset& asset) {
      return std::tie(asset.name, asset.qualified_name, asset.guid);
    });
    return assets;
  }

  // Nothing for a file without a schema, and for what is deleted: the search index lags.
  Result<std::optional<SourceObject>> Read(const Asset& asset, Scan& scan) {
    const Result<Json> answer = map_.Entity(asset.guid);
    if (!answer && answer.error().kind == ErrorKind::kNotFound) return std::nullopt;
    if (!answer) return std::unexpected(answer.error());
    const Json& entity = (*answer)["entity"];
    if (!IsActive(entity)) return std::nullopt;
    WEIR_ASSIGN_OR_RETURN(std::vector<Json> columns, map_.ColumnsOf(*answer));
    if (columns.empty() && asset.is_file) return std::nullopt;
    if (columns.empty()) return Invalid("Purview has no columns for it");
    WEIR_ASSIGN_OR_RETURN(SourceObject table, TableOf(asset.name, entity, std::move(columns)));
    if (!MayHaveLineage(entity)) return table;

    if (const Result<Json> lineage = map_.Lineage(asset.guid)) {
      table.upstream = Neighbours(*lineage, entity, "toEntityId", "fromEntityId", "sources");
      table.downstream = Neighbours(*lineage, entity, "fromEntityId", "toEntityId", "sinks");
    } else {
      table.unread = {"lineage"};
      scan.Warn("some lineage cannot be read, and stays as it was: " + lineage.error().message);
    }
    return table;
  }

  DataMap map_;
  std::string collection_;
  bool reads_files_;
};

}  // namespace

Result<std::unique_ptr<Connector>> Open(const Access& access) {
  WEIR_ASSIGN_OR_RETURN(DataMap map, DataMap::Open(access));
  return std::make_unique<PurviewConnector>(std::move(map), access);
}

}  // namespace weir::connectors::purview
