// What takes the rows of one schema to another: statements that alter a table, or a projection.
#pragma once

#include <string>
#include <vector>

#include "base/finding.h"
#include "base/result.h"
#include "schema/schema.h"

namespace weir::migrate {

enum class Target { kSql, kSparkSql, kPySpark };

struct Options {
  Target target = Target::kSql;
  std::string dialect;  // of kSql; if empty, that of OLD, or else of NEW, or else PostgreSQL
  std::string table;    // "shop.orders"; if empty, named after OLD
  bool allow_data_loss = false;
};

struct Migration {
  std::string text;
  std::vector<Finding> warnings;        // each is also a comment in the text
  bool is_empty = false;                // of statements that alter, even commented ones
  std::vector<std::string> statements;  // of kSql: those of the text that run, without semicolons
};

// The dialect of the table that is altered or read.
std::string ChooseDialect(const Schema& old_schema, const Schema& new_schema,
                          const Options& options);

// The table is taken to be what converting `old_schema` to the dialect would create.
Result<Migration> Migrate(const Schema& old_schema, const Schema& new_schema,
                          const Options& options);

}  // namespace weir::migrate
