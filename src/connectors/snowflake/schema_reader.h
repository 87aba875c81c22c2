// The queries that describe the tables of one schema.
#pragma once

#include <map>
#include <span>
#include <string>

#include "connectors/snowflake/ddl.h"

namespace weir::connectors::snowflake {

// SHOW stops there, and does not say so.
inline constexpr size_t kMostShownRows = 10'000;

// `"DB".INFORMATION_SCHEMA`.
std::string InformationSchema(const std::string& database);

class SchemaReader {
 public:
  using FactsByTable = std::map<std::string, TableFacts>;

  SchemaReader(SqlApi& api, Name schema, bool reads_tags)
      : api_(api), schema_(std::move(schema)), reads_tags_(reads_tags) {}

  // A few statements for all of `tables` together, as each takes a second or so.
  Result<FactsByTable> Read(std::span<const std::string> tables);

 private:
  Status ReadColumns(std::span<const std::string> tables, FactsByTable& facts);
  Status ReadKeys(FactsByTable& facts);
  Status ReadTags(std::span<const std::string> tables, FactsByTable& facts);
  std::string QuotedTable(const std::string& table) const;

  SqlApi& api_;
  Name schema_;
  bool reads_tags_;
  std::map<std::string_view, Rows> keys_;  // of the whole schema, by their kind
};

}  // namespace weir::connectors::snowflake
