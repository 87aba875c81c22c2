#include "connectors/unity/tags.h"

#include <algorithm>

#include "base/text.h"
#include "formats/sql/quote.h"

namespace weir::connectors::unity {
namespace {

void InsertTag(std::vector<std::string>& tags, const std::string& key, const std::string& value) {
  std::string tag = value.empty() ? key : Format("{}={}", key, value);
  const auto place = std::ranges::lower_bound(tags, tag);
  tags.insert(place, std::move(tag));
}

}  // namespace

Result<TagReader::CatalogTags> TagReader::QueryCatalog(const std::string& catalog) {
  WEIR_ASSIGN_OR_RETURN(
      const Rows rows,
      workspace_.Execute(Format("SELECT schema_name, table_name, '', tag_name, tag_value "
                                "FROM {0}.information_schema.table_tags UNION ALL "
                                "SELECT schema_name, table_name, column_name, tag_name, tag_value "
                                "FROM {0}.information_schema.column_tags",
                                sql::QuoteName(catalog, sql::kSpark))));
  CatalogTags tags;
  for (const std::vector<std::string>& row : rows) {
    if (row.size() != 5) return Fail(ErrorKind::kIo, "a row has {} values", row.size());
    TableTags& own = tags[{catalog, row[0], row[1]}];
    InsertTag(row[2].empty() ? own.table : own.columns[ToLower(row[2])], row[3], row[4]);
  }
  return tags;
}

Result<std::vector<std::string>> TagReader::Assigned(std::string_view kind, const Name& entity) {
  const std::string url =
      workspace_.Route({"entity-tag-assignments", kind, SubjectOf(entity), "tags"});
  WEIR_ASSIGN_OR_RETURN(const auto assigned, workspace_.ListAll(url, "tag_assignments"));
  std::vector<std::string> tags;
  for (const Json& tag : assigned) InsertTag(tags, tag["tag_key"].text(), tag["tag_value"].text());
  return tags;
}

Result<TableTags> TagReader::Read(const Name& table, const Json& columns) {
  if (workspace_.has_warehouse() && scan_.Named().empty() && catalog_ != table.front()) {
    catalog_ = table.front();
    queried_.reset();
    if (Result<CatalogTags> all = QueryCatalog(catalog_)) {
      queried_ = *std::move(all);
    } else {
      scan_.Warn("tags are read column by column, which is slow: " + all.error().message);
    }
  }
  if (queried_) return (*queried_)[table];

  TableTags tags;
  WEIR_ASSIGN_OR_RETURN(tags.table, Assigned("tables", table));
  for (const Json& column : columns.items()) {
    const std::string& name = column["name"].text();
    WEIR_ASSIGN_OR_RETURN(auto own, In("column " + name, Assigned("columns", Below(table, name))));
    if (!own.empty()) tags.columns.emplace(ToLower(name), std::move(own));
  }
  return tags;
}

}  // namespace weir::connectors::unity
