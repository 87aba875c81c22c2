#include "hub/observations/dbt.h"

#include <algorithm>
#include <array>
#include <set>

#include "base/text.h"
#include "hub/observations/flow_union.h"
#include "io/file.h"

namespace weir::hub {
namespace {

constexpr size_t kMaxManifestBytes = 8 * kMaxSchemaBytes;

struct DbtAdapter {
  std::string_view type;
  std::string_view platform;
};

// With any other adapter, Spark's among them, a table may be on any platform.
constexpr auto kDbtAdapters = std::to_array<DbtAdapter>({{"postgres", "postgresql"},
                                                         {"snowflake", "snowflake"},
                                                         {"bigquery", "bigquery"},
                                                         {"redshift", "redshift"},
                                                         {"databricks", "unity-catalog"},
                                                         {"athena", "glue"},
                                                         {"glue", "glue"},
                                                         {"hive", "hive"}});

bool IsBuiltByDbt(const Json& node) {
  const std::string& type = node["resource_type"].text();
  return (type == "model" || type == "snapshot" || type == "seed") &&
         node["config"]["materialized"].text() != "ephemeral";
}

std::string DbtOwnerName(const Json& owner) {
  const auto first = [](const Json& value) {
    return value.items().empty() ? value.text() : value.items().front().text();
  };
  if (!owner.is_object()) return first(owner);
  return owner["name"].text().empty() ? first(owner["email"]) : owner["name"].text();
}

class DbtManifest {
 public:
  explicit DbtManifest(const Json& tree) {
    const auto* adapter =
        std::ranges::find(kDbtAdapters, tree["metadata"]["adapter_type"].text(), &DbtAdapter::type);
    if (adapter != kDbtAdapters.end()) platform_ = adapter->platform;
    for (const char* key : {"nodes", "sources", "exposures", "metrics", "semantic_models"}) {
      for (const auto& [id, node] : tree[key].members()) nodes_[id] = &node;
    }
    for (const auto& [id, group] : tree["groups"].members()) {
      group_owners_[group["name"].text()] = DbtOwnerName(group["owner"]);
    }
  }

  Result<std::vector<Flow>> Flows() const {
    std::vector<Flow> flows;
    for (const auto& [id, node] : nodes_) {
      const bool is_exposure = (*node)["resource_type"].text() == "exposure";
      if (!is_exposure && !IsBuiltByDbt(*node)) continue;
      Flow flow{.kind = is_exposure ? Flow::Kind::kApplication : Flow::Kind::kJob,
                .name = std::string(id),
                .type = is_exposure ? (*node)["type"].text() : "dbt",
                .owner = OwnerOf(*node),
                .code = (*node)["original_file_path"].text()};
      WEIR_ASSIGN_OR_RETURN(flow.inputs, TablesReadBy(*node));
      if (!is_exposure) {
        WEIR_ASSIGN_OR_RETURN(flow.outputs.emplace_back(), TableOf(*node));
      }
      flows.push_back(UniteFlows({&flow, 1}));
    }
    return flows;
  }

 private:
  std::string OwnerOf(const Json& node) const {
    for (const Json* owner :
         {&node["owner"], &node["config"]["meta"]["owner"], &node["meta"]["owner"]}) {
      if (std::string name = DbtOwnerName(*owner); !name.empty()) return name;
    }
    const auto group = group_owners_.find(node["group"].text());
    return group == group_owners_.end() ? "" : group->second;
  }

  Result<Dataset> TableOf(const Json& node) const {
    const std::string_view key = node["resource_type"].text() == "source" ? "identifier" : "alias";
    std::vector<std::string> parts = {node["database"].text(), node["schema"].text(),
                                      node[key].text()};
    if (parts[1].empty() || parts[2].empty()) {
      return InvalidAt(node, "the {} '{}' lacks its 'schema' or its '{}'",
                       node["resource_type"].text(), node["name"].text(), key);
    }
    Dataset table{.platform = std::string(platform_)};
    // These stand for a catalog that the store names otherwise.
    if (EqualsIgnoringCase(parts[0], "hive_metastore")) table.platform = "hive";
    if (parts[0].empty() || table.platform == "glue" || table.platform == "hive") {
      parts.erase(parts.begin());
    }
    table.name = Join(parts, ".");
    return table;
  }

  // Through what has no table: ephemeral models, metrics and semantic models.
  Result<std::vector<Dataset>> TablesReadBy(const Json& reader) const {
    std::vector<Dataset> tables;
    std::set<std::string_view> seen;
    for (std::vector<const Json*> open = {&reader}; !open.empty();) {
      const Json& node = *open.back();
      open.pop_back();
      for (const Json& id : node["depends_on"]["nodes"].items()) {
        const auto parent = nodes_.find(id.text());
        if (parent == nodes_.end() || !seen.insert(parent->first).second) continue;
        const Json& found = *parent->second;
        if (IsBuiltByDbt(found) || found["resource_type"].text() == "source") {
          WEIR_ASSIGN_OR_RETURN(tables.emplace_back(), TableOf(found));
        } else {
          open.push_back(&found);
        }
      }
    }
    return tables;
  }

  std::string_view platform_;
  std::map<std::string_view, const Json*> nodes_;
  std::map<std::string, std::string> group_owners_;
};

Result<std::optional<DbtProject>> ParseDbtManifest(const std::string& text) {
  WEIR_ASSIGN_OR_RETURN(const Json tree, ParseJson(text));
  const Json& metadata = tree["metadata"];
  const std::string& schema = metadata["dbt_schema_version"].text();
  if (schema.empty()) return std::nullopt;
  if (!schema.contains("/manifest/")) {
    return Invalid("of dbt's files, only manifest.json holds lineage");
  }
  if (!tree["nodes"].is_object()) return Invalid("the manifest has no 'nodes'");
  DbtProject project{.name = metadata["project_name"].text()};
  if (project.name.empty()) project.name = metadata["project_id"].text();  // before dbt 1.6
  if (project.name.empty()) return Invalid("the manifest has no 'project_name'");
  WEIR_ASSIGN_OR_RETURN(project.flows, DbtManifest(tree).Flows());
  return project;
}

}  // namespace

Result<std::optional<DbtProject>> ReadDbtManifest(const std::filesystem::path& file) {
  if (std::error_code ignored; !is_regular_file(file, ignored)) return std::nullopt;
  WEIR_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(file, kMaxManifestBytes));
  const Result<std::string> text = DecodeText(bytes);
  if (!text || !text->contains(R"("dbt_schema_version")")) return std::nullopt;
  return In(file.string(), ParseDbtManifest(*text));
}

Result<DbtImport> ImportDbtProject(const DbtProject& project, const DbtImportRequest& request) {
  DbtImport done;
  const auto operation = [&](store::Writer& writer) -> Result<std::string> {
    WEIR_ASSIGN_OR_RETURN(done.counts,
                          StageImportedFlows(writer, "dbt:" + project.name, project.flows));
    return request.dry_run ? "" : Format("Import the lineage of the dbt project {}", project.name);
  };
  WEIR_ASSIGN_OR_RETURN(done.commit, CommitDeclaration(request.store, request.branch, operation));
  return done;
}

}  // namespace weir::hub
