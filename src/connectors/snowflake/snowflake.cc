#include "connectors/snowflake/snowflake.h"

#include <algorithm>

#include "base/text.h"
#include "connectors/snowflake/schema_reader.h"

namespace weir::connectors::snowflake {
namespace {

constexpr size_t kTablesAtOnce = 50;

using Listed = std::map<std::string, SourceObject>;

// From seconds with a fraction, which an offset may follow.
std::optional<int64_t> MillisIn(const std::string& timestamp) {
  const std::string millis = timestamp.substr(0, timestamp.find_first_of(". ")) + "000";
  return ParseJson(millis).value_or(Json()).AsInt();
}

// All but its text and tags.
SourceObject ListedTable(const Name& schema, const Json& row) {
  const std::string& type = row["TABLE_TYPE"].text();
  const std::string& last_ddl = row["LAST_DDL"].text();
  return {.name = Below(schema, row["TABLE_NAME"].text()),
          .format = SchemaFormat::kSql,
          .dialect = "snowflake",
          .table_type = type == "BASE TABLE" ? "TABLE" : type,
          .table_format = row["IS_ICEBERG"].text() == "YES" ? "ICEBERG" : "",
          .modified_ms = MillisIn(last_ddl),
          .description = row["COMMENT"].text(),
          .owner = row["TABLE_OWNER"].text(),
          // One statement can swap two tables, and give both the same LAST_DDL.
          .mark = last_ddl.empty() ? "" : Format("{}/{}", row["CREATED"].text(), last_ddl)};
}

class SnowflakeConnector : public Connector {
 public:
  SnowflakeConnector(SqlApi api, bool reads_tags) : api_(std::move(api)), reads_tags_(reads_tags) {}

  std::string Origin() const override { return api_.url(); }

  Result<std::vector<std::string>> List(const Name& parent) override {
    if (parent.size() > 2) return std::vector<std::string>();
    WEIR_ASSIGN_OR_RETURN(const Rows rows, RowsBelow(parent));
    constexpr std::array kNameColumns = {"NAME", "SCHEMA_NAME", "TABLE_NAME"};
    std::vector<std::string> names;
    for (const Json& row : rows) names.push_back(row[kNameColumns[parent.size()]].text());
    // Snowflake's own.
    if (parent.size() < 2) std::erase(names, parent.empty() ? "SNOWFLAKE" : "INFORMATION_SCHEMA");
    std::ranges::sort(names);
    return names;
  }

  Status Discover(Scan& scan) override { return Walk(scan, {}); }

 private:
  Result<Rows> RowsBelow(const Name& parent) {
    if (parent.empty()) {
      WEIR_ASSIGN_OR_RETURN(Rows rows, api_.Run("SHOW TERSE DATABASES"));
      if (rows.size() < kMostShownRows) return rows;
      return Fail(ErrorKind::kLimit,
                  "Snowflake lists only {} databases; use a role that sees fewer", kMostShownRows);
    }
    const std::string views = InformationSchema(parent[0]);
    if (parent.size() == 1) return api_.Run(Format("SELECT SCHEMA_NAME FROM {}.SCHEMATA", views));
    return api_.Run(Format("SELECT TABLE_NAME, TABLE_TYPE, TABLE_OWNER, IS_ICEBERG, CREATED, "
                           "LAST_DDL, COMMENT FROM {}.TABLES WHERE TABLE_SCHEMA = ?",
                           views),
                    {parent[1]});
  }

  Status Walk(Scan& scan, const Name& parent) {
    if (parent.size() == 2) return ReadSchema(scan, parent);
    const auto names = List(parent);
    if (!names) return scan.Failed(parent, names.error());
    for (const std::string& name : *names) {
      const Name child = Below(parent, name);
      if (scan.WantsAnyBelow(child)) WEIR_RETURN_IF_ERROR(Walk(scan, child));
    }
    return {};
  }

  Status ReadSchema(Scan& scan, const Name& schema) {
    const Result<Rows> rows = RowsBelow(schema);
    if (!rows) return scan.Failed(schema, rows.error());
    Listed listed;
    for (const Json& row : *rows) {
      const SourceObject table = ListedTable(schema, row);
      if (!scan.Wants(table.name)) continue;
      scan.Expect(1);
      if (!scan.IsUnchanged(table.name, table.mark)) listed.emplace(table.name.back(), table);
    }
    std::vector<std::string> names;
    for (const auto& [name, table] : listed) names.push_back(name);
    SchemaReader reader(api_, schema, reads_tags_);
    for (std::span<const std::string> rest = names; !rest.empty();) {
      const size_t count = std::min(rest.size(), kTablesAtOnce);
      WEIR_RETURN_IF_ERROR(ReadTables(scan, reader, rest.first(count), listed));
      rest = rest.subspan(count);
    }
    return {};
  }

  // What Snowflake refuses is asked in halves: it may be too much, or one table may be at fault.
  Status ReadTables(Scan& scan, SchemaReader& reader, std::span<const std::string> names,
                    Listed& listed) {
    const auto facts = reader.Read(names);
    if (!facts && facts.error().kind != ErrorKind::kIo && names.size() > 1) {
      WEIR_RETURN_IF_ERROR(ReadTables(scan, reader, names.first(names.size() / 2), listed));
      return ReadTables(scan, reader, names.subspan(names.size() / 2), listed);
    }
    for (const std::string& name : names) {
      SourceObject& table = listed.at(name);
      Result<std::string> text =
          facts.and_then([&](const auto& all) { return CreateTable(table.name, all.at(name)); });
      if (!text) {
        WEIR_RETURN_IF_ERROR(scan.Failed(table.name, text.error()));
        continue;
      }
      table.text = *std::move(text);
      table.tags = TagsOfTable(facts->at(name));
      if (!reads_tags_) table.unread = {"tags"};
      WEIR_RETURN_IF_ERROR(scan.Found(std::move(table)));
    }
    return {};
  }

  SqlApi api_;
  bool reads_tags_;
};

}  // namespace

Result<std::unique_ptr<Connector>> Open(const Access& access) {
  WEIR_ASSIGN_OR_RETURN(SqlApi api, SqlApi::Open(access));
  return std::make_unique<SnowflakeConnector>(std::move(api), access.Value("tags") != "false");
}

}  // namespace weir::connectors::snowflake
