#include "connectors/unity/unity.h"

#include <algorithm>

#include "connectors/unity/table_describer.h"

namespace weir::connectors::unity {
namespace {

// These describe the service, and not anyone's data.
bool IsBuiltIn(const Json& securable, const Name& parent) {
  const std::string& type = securable["catalog_type"].text();
  return type == "SYSTEM_CATALOG" || type == "INTERNAL_CATALOG" ||
         (parent.size() == 1 && securable["name"].text() == "information_schema");
}

class UnityConnector : public Connector {
 public:
  UnityConnector(Workspace workspace, Extras extras)
      : workspace_(std::move(workspace)), extras_(extras) {}

  std::string Origin() const override { return workspace_.url(); }

  Result<std::vector<std::string>> List(const Name& parent) override {
    WEIR_ASSIGN_OR_RETURN(const auto children, ListBelow(parent, /*with_columns=*/false));
    std::vector<std::string> names;
    for (const Json& child : children) {
      if (!IsBuiltIn(child, parent)) names.push_back(child["name"].text());
    }
    std::ranges::sort(names);
    return names;
  }

  Status Discover(Scan& scan) override {
    TableDescriber describer(workspace_, extras_, scan);
    if (scan.Named().empty()) return Walk({}, describer, scan);
    scan.Expect(scan.Named().size());
    for (const Name& name : scan.Named()) {
      if (name.size() == 3) WEIR_RETURN_IF_ERROR(Fetch(name, describer, scan));
    }
    return {};
  }

  // A listing leaves out what the caller may not see, but asking for it by name is refused.
  Result<bool> IsGone(const Name& object) override {
    const Result<std::optional<Json>> found = workspace_.Find(object);
    if (!found && found.error().kind == ErrorKind::kUnsupported) return false;
    return found.transform([&](const auto& info) { return !info || NameOfTable(*info) != object; });
  }

 private:
  Result<std::vector<Json>> ListBelow(const Name& parent, bool with_columns) {
    if (parent.empty()) return workspace_.ListAll(workspace_.Route({"catalogs"}), "catalogs");
    if (parent.size() > 2) return std::vector<Json>();
    const std::string_view kind = parent.size() == 1 ? "schemas" : "tables";
    std::string url = net::WithQuery(workspace_.Route({kind}), {{"catalog_name", parent[0]}});
    if (parent.size() == 2) {
      url = net::WithQuery(url, {{"schema_name", parent[1]},
                                 {"omit_columns", with_columns ? "false" : "true"},
                                 {"omit_properties", "true"}});
    }
    return workspace_.ListAll(url, kind);
  }

  // NOLINTNEXTLINE(misc-no-recursion): there are three levels.
  Status Walk(const Name& parent, TableDescriber& describer, Scan& scan) {
    if (parent.size() == 2) return ReadTablesOf(parent, describer, scan);
    const Result<std::vector<std::string>> children = List(parent);
    if (!children) return scan.Failed(parent, children.error());
    for (const std::string& child : *children) {
      const Name name = Below(parent, child);
      if (scan.WantsAnyBelow(name)) WEIR_RETURN_IF_ERROR(Walk(name, describer, scan));
    }
    return {};
  }

  Status ReadTablesOf(const Name& schema, TableDescriber& describer, Scan& scan) {
    Result<std::vector<Json>> tables = ListBelow(schema, /*with_columns=*/true);
    if (!tables) return scan.Failed(schema, tables.error());
    for (Json& info : *tables) {
      info.Set("catalog_name", schema[0]);
      info.Set("schema_name", schema[1]);
    }
    std::erase_if(*tables, [&](const Json& info) { return !scan.Wants(NameOfTable(info)); });
    scan.Expect(tables->size());
    for (const Json& info : *tables) {
      const Name name = NameOfTable(info);
      if (scan.IsUnchanged(name, MarkOfTable(info))) continue;
      // Databricks' listing leaves out keys, and what a view reads.
      WEIR_RETURN_IF_ERROR(IsOfDatabricks(info) ? Fetch(name, describer, scan)
                                                : Report(info, describer, scan));
    }
    return {};
  }

  Status Fetch(const Name& name, TableDescriber& describer, Scan& scan) {
    const Result<std::optional<Json>> found = workspace_.Find(name);
    if (!found) return scan.Failed(name, found.error());
    const std::optional<Json>& info = *found;
    // Databricks finds a name in any letter case.
    return info && NameOfTable(*info) == name ? Report(*info, describer, scan) : Status();
  }

  static Status Report(const Json& info, TableDescriber& describer, Scan& scan) {
    Result<SourceObject> table = describer.Describe(info);
    return table ? scan.Found(*std::move(table)) : scan.Failed(NameOfTable(info), table.error());
  }

  Workspace workspace_;
  Extras extras_;
};

}  // namespace

Result<std::unique_ptr<Connector>> Open(const Access& access) {
  WEIR_ASSIGN_OR_RETURN(Workspace workspace, Workspace::Open(access));
  const auto is_on = [&](std::string_view key) { return access.Value(key) != "false"; };
  return std::make_unique<UnityConnector>(
      std::move(workspace), Extras{is_on("tags"), is_on("lineage"), is_on("columnLineage")});
}

}  // namespace weir::connectors::unity
