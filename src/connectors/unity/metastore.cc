#include <algorithm>

#include "base/text.h"
#include "connectors/unity/columns.h"
#include "connectors/unity/unity.h"
#include "formats/sql/quote.h"

namespace weir::connectors::unity {
namespace {

constexpr std::string_view kLegacyCatalog = "hive_metastore";

// The rows below "# Detailed Table Information", under the keys that AS JSON gives them.
Json DetailsOfRows(const Rows& rows) {
  Json details = Json::Object();
  bool has_begun = false;
  for (const std::vector<std::string>& row : rows) {
    if (row.size() < 2) continue;
    if (has_begun) details.Set(ToLower(row[0]), row[1]);
    has_begun |= row[0] == "# Detailed Table Information";
  }
  return details;
}

SourceObject LegacyTable(const Name& name, const Json& schema, const Json& details) {
  return {.name = name,
          .text = ToJson(schema),
          .table_type = details["type"].text(),
          .table_format = ToUpper(details["provider"].text()),
          .location = details["location"].text(),
          .details = Json::Object({{"partitionColumns", details["partition_columns"]}}),
          .description = details["comment"].text(),
          .owner = details["owner"].text()};
}

// An old runtime has no AS JSON, and a new one has it only for some kinds of table.
bool LacksJsonForm(const Error& error) {
  return error.message.contains("[PARSE_SYNTAX_ERROR]") ||
         error.message.contains("[NOT_SUPPORTED_COMMAND_FOR_V2_TABLE]");
}

class MetastoreConnector : public Connector {
 public:
  explicit MetastoreConnector(Workspace workspace) : workspace_(std::move(workspace)) {}

  std::string Origin() const override { return Format("{}/{}", workspace_.url(), kLegacyCatalog); }

  Result<std::vector<std::string>> List(const Name& parent) override {
    if (!parent.empty()) return ListBelow(parent);
    WEIR_RETURN_IF_ERROR(ListBelow(catalog_));
    return catalog_;
  }

  Status Discover(Scan& scan) override {
    if (!scan.Named().empty()) return ReadTables(scan.Named(), scan);
    WEIR_ASSIGN_OR_RETURN(const auto databases, ListBelow(catalog_));
    for (const std::string& each : databases) {
      const Name database = Below(catalog_, each);
      if (scan.WantsAnyBelow(database)) WEIR_RETURN_IF_ERROR(ReadDatabase(database, scan));
    }
    return {};
  }

  // With table access control, SHOW TABLES leaves out what the caller may not see.
  Result<bool> IsGone(const Name& object) override {
    const Result<SourceObject> table = Describe(object);
    if (table || table.error().kind == ErrorKind::kUnsupported) return false;
    if (table.error().kind == ErrorKind::kNotFound) return true;
    return std::unexpected(table.error());
  }

 private:
  Result<std::vector<std::string>> ListBelow(const Name& parent) {
    std::vector<std::string> names;
    if (parent.size() > 2 || parent.front() != kLegacyCatalog) return names;
    const bool lists_tables = parent.size() == 2;
    WEIR_ASSIGN_OR_RETURN(
        const Rows rows,
        workspace_.Execute(Format("SHOW {} IN {}", lists_tables ? "TABLES" : "DATABASES",
                                  sql::QuoteName(parent, sql::kSpark))));
    for (const std::vector<std::string>& row : rows) {
      // A table's row is its database, its name, and whether it is temporary.
      if (row.size() < (lists_tables ? 3 : 1)) return Fail(ErrorKind::kIo, "a row is cut short");
      if (!lists_tables || row[2] != "true") names.push_back(row[lists_tables ? 1 : 0]);
    }
    std::ranges::sort(names);
    return names;
  }

  Status ReadDatabase(const Name& database, Scan& scan) {
    const Result<std::vector<std::string>> names = ListBelow(database);
    if (!names) return scan.Failed(database, names.error());
    std::vector<Name> tables;
    for (const std::string& name : *names) {
      if (scan.Wants(Below(database, name))) tables.push_back(Below(database, name));
    }
    return ReadTables(tables, scan);
  }

  Status ReadTables(const std::vector<Name>& names, Scan& scan) {
    scan.Expect(names.size());
    for (const Name& name : names) {
      Result<SourceObject> table = Describe(name);
      if (!table && table.error().kind == ErrorKind::kNotFound) continue;
      WEIR_RETURN_IF_ERROR(table ? scan.Found(*std::move(table))
                                 : scan.Failed(name, table.error()));
    }
    return {};
  }

  Result<SourceObject> Describe(const Name& name) {
    // The metastore keeps names in lower case, and would answer for any other spelling too.
    if (name.size() != 3 || name[0] != kLegacyCatalog ||
        ToLower(FullName(name)) != FullName(name)) {
      return Fail(ErrorKind::kNotFound, "it is not in {}", kLegacyCatalog);
    }
    const std::string statement = "DESCRIBE TABLE EXTENDED " + sql::QuoteName(name, sql::kSpark);
    const Result<Rows> answer = workspace_.Execute(statement + " AS JSON");
    if (!answer) {
      if (!LacksJsonForm(answer.error())) return std::unexpected(answer.error());
      WEIR_ASSIGN_OR_RETURN(const Rows rows, workspace_.Execute(statement));
      WEIR_ASSIGN_OR_RETURN(const Json schema, StructOfRows(rows));
      return LegacyTable(name, schema, DetailsOfRows(rows));
    }
    if (answer->empty() || answer->front().empty()) return Invalid("its description is empty");
    WEIR_ASSIGN_OR_RETURN(const Json details, In("its description", ParseJson(answer->front()[0])));
    WEIR_ASSIGN_OR_RETURN(const Json schema, StructOfDescription(details["columns"]));
    return LegacyTable(name, schema, details);
  }

  const Name catalog_ = {std::string(kLegacyCatalog)};
  Workspace workspace_;
};

}  // namespace

Result<std::unique_ptr<Connector>> OpenMetastore(const Access& access) {
  WEIR_ASSIGN_OR_RETURN(Workspace workspace, Workspace::Open(access));
  return std::make_unique<MetastoreConnector>(std::move(workspace));
}

}  // namespace weir::connectors::unity
