#include "connectors/unity/lineage.h"

namespace weir::connectors::unity {
namespace {

constexpr std::string_view kLineageRoutes = "/api/2.0/lineage-tracking";

// Nothing for a notebook, a file, a table that the caller may not see, or the table itself, which
// every MERGE reads.
std::optional<Name> OtherTable(const Json& entry, std::string_view table_key, const Name& self) {
  Name name = {entry["catalog_name"].text(), entry["schema_name"].text(), entry[table_key].text()};
  if (name[0].empty() || name[1].empty() || name[2].empty() || name == self) return std::nullopt;
  return name;
}

void AddTables(const Json& entries, const Name& self, std::vector<Name>& tables) {
  for (const Json& entry : entries.items()) {
    if (auto other = OtherTable(entry["tableInfo"], "name", self)) tables.push_back(*other);
  }
}

}  // namespace

Status ReadLineage(Workspace& workspace, const Json& columns, SourceObject& table) {
  const std::string routes = workspace.url() + std::string(kLineageRoutes);
  const std::string name = FullName(table.name);
  WEIR_ASSIGN_OR_RETURN(const Json hops, workspace.rest().Get(net::WithQuery(
                                             routes + "/table-lineage", {{"table_name", name}})));
  AddTables(hops["upstreams"], table.name, table.upstream);
  AddTables(hops["downstreams"], table.name, table.downstream);
  if (table.upstream.empty()) return {};

  for (const Json& column : columns.items()) {
    const std::string& own = column["name"].text();
    WEIR_ASSIGN_OR_RETURN(const Json origins, workspace.rest().Get(net::WithQuery(
                                                  routes + "/column-lineage",
                                                  {{"table_name", name}, {"column_name", own}})));
    for (const Json& origin : origins["upstream_cols"].items()) {
      if (auto from = OtherTable(origin, "table_name", table.name)) {
        table.column_origins.push_back({own, *from, origin["name"].text()});
      }
    }
  }
  return {};
}

}  // namespace weir::connectors::unity
