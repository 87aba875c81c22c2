#include "connectors/snowflake/schema_reader.h"

#include <algorithm>

#include "base/text.h"
#include "formats/sql/quote.h"

namespace weir::connectors::snowflake {
namespace {

constexpr std::string_view kTypeColumns =
    "DATA_TYPE, CHARACTER_MAXIMUM_LENGTH, NUMERIC_PRECISION, NUMERIC_SCALE, DATETIME_PRECISION, "
    "DTD_IDENTIFIER";

struct CatalogView {
  std::string_view name;
  std::string_view prefix;  // of the columns that name the schema and the table
  std::string_view columns;
  Rows TableFacts::* rows;
};

constexpr CatalogView kColumnsView = {
    "COLUMNS", "TABLE",
    "COLUMN_NAME, ORDINAL_POSITION, IS_NULLABLE, COLUMN_DEFAULT, COLLATION_NAME, IS_IDENTITY, "
    "IDENTITY_START, IDENTITY_INCREMENT, COMMENT",
    &TableFacts::columns};
constexpr CatalogView kFieldsView = {
    "FIELDS", "OBJECT", "ROW_IDENTIFIER, FIELD_NAME, ORDINAL_POSITION", &TableFacts::fields};
constexpr CatalogView kElementsView = {"ELEMENT_TYPES", "OBJECT", "COLLECTION_TYPE_IDENTIFIER",
                                       &TableFacts::elements};

struct KeyListing {
  std::string_view kind;
  std::string_view table_column;
  Rows TableFacts::* rows;
};

constexpr auto kKeyListings = std::to_array<KeyListing>({
    {"PRIMARY", "TABLE_NAME", &TableFacts::primary_key},
    {"UNIQUE", "TABLE_NAME", &TableFacts::unique_keys},
    {"IMPORTED", "FK_TABLE_NAME", &TableFacts::foreign_keys},
});

void Distribute(const Rows& rows, std::string_view table_column, Rows TableFacts::* target,
                SchemaReader::FactsByTable& facts) {
  for (const Json& row : rows) {
    const auto table = facts.find(row[table_column].text());
    if (table != facts.end()) (table->second.*target).push_back(row);
  }
}

bool MayBeStructured(const Json& column) {
  const std::string& type = column["DATA_TYPE"].text();
  return type == "ARRAY" || type == "OBJECT" || type == "MAP";
}

}  // namespace

std::string InformationSchema(const std::string& database) {
  return sql::QuoteName(database, sql::kSnowflake) + ".INFORMATION_SCHEMA";
}

std::string SchemaReader::QuotedTable(const std::string& table) const {
  return sql::QuoteName(Below(schema_, table), sql::kSnowflake);
}

Result<SchemaReader::FactsByTable> SchemaReader::Read(std::span<const std::string> tables) {
  FactsByTable facts;
  for (const std::string& table : tables) facts[table];
  WEIR_RETURN_IF_ERROR(ReadColumns(tables, facts));
  WEIR_RETURN_IF_ERROR(ReadKeys(facts));
  // Columns' tags are part of the schema, so a table cannot be recorded without them.
  if (reads_tags_) {
    WEIR_RETURN_IF_ERROR(In("its tags (`tags: false` leaves them out)", ReadTags(tables, facts)));
  }
  for (auto& [table, known] : facts) {
    if (!NeedsDescribing(known)) continue;
    WEIR_ASSIGN_OR_RETURN(known.described, api_.Run("DESCRIBE TABLE " + QuotedTable(table)));
  }
  return facts;
}

Status SchemaReader::ReadColumns(std::span<const std::string> tables, FactsByTable& facts) {
  std::vector<std::string> bound = {schema_[1]};
  bound.insert(bound.end(), tables.begin(), tables.end());
  const std::string marks = Join(std::vector<std::string>(tables.size(), "?"), ", ");
  const auto read = [&](const CatalogView& view) -> Status {
    WEIR_ASSIGN_OR_RETURN(const Rows rows,
                          api_.Run(Format("SELECT {0}_NAME, {1}, {2} FROM {3}.{4} "
                                          "WHERE {0}_SCHEMA = ? AND {0}_NAME IN ({5})",
                                          view.prefix, view.columns, kTypeColumns,
                                          InformationSchema(schema_[0]), view.name, marks),
                                   bound));
    Distribute(rows, Format("{}_NAME", view.prefix), view.rows, facts);
    return {};
  };
  WEIR_RETURN_IF_ERROR(read(kColumnsView));
  const auto is_flat = [](const auto& table) {
    return std::ranges::none_of(table.second.columns, MayBeStructured);
  };
  if (std::ranges::all_of(facts, is_flat)) return {};
  WEIR_RETURN_IF_ERROR(read(kFieldsView));
  return read(kElementsView);
}

Status SchemaReader::ReadKeys(FactsByTable& facts) {
  for (const auto& [kind, table_column, target] : kKeyListings) {
    if (!keys_.contains(kind)) {
      WEIR_ASSIGN_OR_RETURN(keys_[kind],
                            api_.Run(Format("SHOW {} KEYS IN SCHEMA {}", kind,
                                            sql::QuoteName(schema_, sql::kSnowflake))));
    }
    if (keys_[kind].size() < kMostShownRows) {
      Distribute(keys_[kind], table_column, target, facts);
      continue;
    }
    for (auto& [table, known] : facts) {
      WEIR_ASSIGN_OR_RETURN(known.*target,
                            api_.Run(Format("SHOW {} KEYS IN TABLE {}", kind, QuotedTable(table))));
    }
  }
  return {};
}

Status SchemaReader::ReadTags(std::span<const std::string> tables, FactsByTable& facts) {
  std::vector<std::string> selects;
  for (const std::string& table : tables) {
    selects.push_back(
        Format("SELECT {} AS TABLE_NAME, COLUMN_NAME, LEVEL, TAG_DATABASE, TAG_SCHEMA, TAG_NAME, "
               "TAG_VALUE FROM TABLE({}.TAG_REFERENCES_ALL_COLUMNS({}, 'table'))",
               sql::QuoteString(table, sql::kSnowflake), InformationSchema(schema_[0]),
               sql::QuoteString(QuotedTable(table), sql::kSnowflake)));
  }
  WEIR_ASSIGN_OR_RETURN(const Rows rows, api_.Run(Join(selects, " UNION ALL ")));
  Distribute(rows, "TABLE_NAME", &TableFacts::tags, facts);
  return {};
}

}  // namespace weir::connectors::snowflake
