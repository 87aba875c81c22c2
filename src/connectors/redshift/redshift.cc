#include "connectors/redshift/redshift.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "connectors/ddl/ddl.h"
#include "connectors/redshift/queries.h"
#include "formats/sql/cursor.h"

namespace weir::connectors::redshift {
namespace {

using RowsByName = std::map<std::string, std::vector<Row>>;

RowsByName GroupBy(RowStart field, std::vector<Row> rows) {
  RowsByName groups;
  for (Row& row : rows) groups[row[field]].push_back(std::move(row));
  return groups;
}

// A materialized view keeps its rows in a table of Redshift's own.
bool IsInternal(const Row& table) {
  return table[kSchema].starts_with("pg_") || table[kSchema] == "information_schema" ||
         table[kTable].starts_with("mv_tbl__");
}

// An external table's type is whole already, and in Hive's words.
std::string TypeOf(const Row& column) {
  const std::string type = ToLower(column[kType]);
  const auto is_given = [&](ColumnField field) {
    return !column[field].empty() && column[field][0] > '0';
  };
  if (type == "intervaly2m") return "interval year to month";
  if (type == "intervald2s") return "interval day to second";
  if (type == "\"char\"") return "char(1)";
  if ((type == "numeric" || type == "decimal") && is_given(kPrecision)) {
    return Format("{}({},{})", type, column[kPrecision], is_given(kScale) ? column[kScale] : "0");
  }
  constexpr std::array kSized = {"character varying", "character",     "varchar", "char", "bpchar",
                                 "varbyte",           "binary varying"};
  if (std::ranges::contains(kSized, type) && is_given(kLength)) {
    return Format("{}({})", type, column[kLength]);
  }
  return column[kType];
}

ddl::Column ColumnOf(const Row& column) {
  // An identity's default holds the table's internal number, which a deep copy changes.
  const std::string& given = column[kDefault];
  const bool is_identity =
      given.starts_with("\"identity\"(") || given.starts_with("default_identity(");
  return {.name = column[kColumn],
          .type = TypeOf(column),
          .comment = column[kComment],
          .default_expression = is_identity ? "" : given,
          .required = EqualsIgnoringCase(Trim(column[kNullable]), "no")};
}

// Of "PRIMARY KEY (a, b)".
Result<std::vector<std::string>> KeyColumns(const std::string& clause) {
  WEIR_ASSIGN_OR_RETURN(const auto tokens, sql::Tokenize(clause, sql::kRedshift));
  sql::Cursor cursor(tokens, sql::kRedshift);
  cursor.Take("primary key");
  return cursor.Names();
}

std::string TableTypeOf(const std::string& type) {
  const std::string upper = ToUpper(Trim(type));
  if (upper.contains("VIEW")) return "VIEW";
  return upper.contains("EXTERNAL") ? "EXTERNAL" : "TABLE";
}

class RedshiftConnector : public Connector {
 public:
  RedshiftConnector(DataApi api, std::string database)
      : api_(std::move(api)), database_(std::move(database)) {}

  std::string Origin() const override { return api_.Origin(); }

  Result<std::vector<std::string>> List(const Name& parent) override {
    WEIR_ASSIGN_OR_RETURN(const std::vector<Row> tables, Tables());
    if (parent.empty()) return std::vector{database_};
    std::set<std::string> names;
    for (const Row& table : tables) {
      if (parent == Name{database_}) names.insert(table[kSchema]);
      if (parent == Name{database_, table[kSchema]}) names.insert(table[kTable]);
    }
    return std::vector(names.begin(), names.end());
  }

  Status Discover(Scan& scan) override {
    existing_.reset();
    WEIR_ASSIGN_OR_RETURN(std::vector<Row> tables, Tables());
    std::erase_if(tables, [&](const Row& table) { return !scan.Wants(NameOf(table)); });
    if (tables.empty()) return {};
    scan.Expect(tables.size());
    WEIR_ASSIGN_OR_RETURN(const std::vector<Row> keys, api_.Run(kKeysQuery));
    keys_.clear();
    for (const Row& key : keys) keys_.emplace(NameOf(key), key[kKeyClause]);
    // A query for each schema, so that an external one that is out of order fails alone.
    for (const auto& [schema, members] : GroupBy(kSchema, std::move(tables))) {
      WEIR_RETURN_IF_ERROR(DiscoverIn(schema, members, scan));
    }
    return {};
  }

  // The system views leave out what the user has no right to.
  Result<bool> IsGone(const Name& object) override {
    if (!existing_) {
      existing_ = api_.Run(kExistingQuery).transform([&](const std::vector<Row>& rows) {
        std::set<Name> names;
        for (const Row& row : rows) names.insert(NameOf(row));
        return names;
      });
    }
    return existing_->transform([&](const auto& names) { return !names.contains(object); });
  }

 private:
  Name NameOf(const Row& row) const { return {database_, row[kSchema], row[kTable]}; }

  Result<std::vector<Row>> Tables() {
    WEIR_ASSIGN_OR_RETURN(std::vector<Row> tables, api_.Run(kTablesQuery));
    std::erase_if(tables, IsInternal);
    return tables;
  }

  Result<RowsByName> Columns(const std::string& schema, const std::vector<Row>& tables) {
    WEIR_ASSIGN_OR_RETURN(std::vector<Row> rows, api_.Run(kColumnsQuery, schema));
    RowsByName columns = GroupBy(kTable, std::move(rows));
    if (std::ranges::any_of(tables,
                            [&](const Row& row) { return !columns.contains(row[kTable]); })) {
      WEIR_ASSIGN_OR_RETURN(std::vector<Row> late, api_.Run(kLateColumnsQuery, schema));
      columns.merge(GroupBy(kTable, std::move(late)));
    }
    return columns;
  }

  Status DiscoverIn(const std::string& schema, const std::vector<Row>& tables, Scan& scan) {
    Result<RowsByName> columns = Columns(schema, tables);
    if (!columns) return scan.Failed({database_, schema}, columns.error());
    for (const Row& table : tables) {
      Result<SourceObject> object = Describe(table, (*columns)[table[kTable]]);
      WEIR_RETURN_IF_ERROR(object ? scan.Found(*std::move(object))
                                  : scan.Failed(NameOf(table), object.error()));
    }
    return {};
  }

  Result<SourceObject> Describe(const Row& row, const std::vector<Row>& columns) const {
    ddl::Table table{.name = {row[kSchema], row[kTable]}, .comment = row[kTableComment]};
    for (const Row& column : columns) table.columns.push_back(ColumnOf(column));
    if (const auto key = keys_.find(NameOf(row)); key != keys_.end()) {
      WEIR_ASSIGN_OR_RETURN(table.primary_key, In("its primary key", KeyColumns(key->second)));
    }
    WEIR_ASSIGN_OR_RETURN(std::string text, ddl::CreateTable(table, sql::kRedshift));
    return SourceObject{.name = NameOf(row),
                        .format = SchemaFormat::kSql,
                        .text = std::move(text),
                        .dialect = "redshift",
                        .table_type = TableTypeOf(row[kTableType]),
                        .description = table.comment};
  }

  DataApi api_;
  const std::string database_;
  std::map<Name, std::string> keys_;
  std::optional<Result<std::set<Name>>> existing_;  // read at most once after a scan
};

}  // namespace

Result<std::unique_ptr<Connector>> Open(const Access& access) {
  WEIR_ASSIGN_OR_RETURN(DataApi api, DataApi::Open(access));
  return std::make_unique<RedshiftConnector>(std::move(api), access.Value("database"));
}

}  // namespace weir::connectors::redshift
