#include "migrate/grammar.h"

#include <array>

namespace weir::migrate {
namespace {

constexpr std::string_view kSetDefault = "ALTER COLUMN {0} SET DEFAULT {1}";
constexpr std::string_view kDropDefault = "ALTER COLUMN {0} DROP DEFAULT";
constexpr std::string_view kRequire = "ALTER COLUMN {0} SET NOT NULL";
constexpr std::string_view kRelax = "ALTER COLUMN {0} DROP NOT NULL";

// In the order of sql::Dialect.
constexpr auto kGrammars = std::to_array<Grammar>({
    // PostgreSQL
    {.retype = "ALTER COLUMN {0} TYPE {1}",
     .set_default = kSetDefault,
     .drop_default = kDropDefault,
     .require = kRequire,
     .relax = kRelax},
    // MySQL
    {.restate = "MODIFY COLUMN {0} {1}",
     .comment_on_table = "ALTER TABLE {0} COMMENT = {1}",
     .no_comment = "''",
     .has_positions = true},
    // Spark, with Delta
    {.retype = "ALTER COLUMN {0} TYPE {1}",
     .set_default = kSetDefault,
     .drop_default = kDropDefault,
     .relax = kRelax,
     .comment_on_column = "ALTER TABLE {0} ALTER COLUMN {2} COMMENT {1}",
     .no_comment = "''",
     .adds_with_default = false,
     .has_positions = true},
    // Hive. It drops a column only by replacing them all, which misreads files that go by position.
    {.add = "ADD COLUMNS ({0} {1})",
     .drop = "",
     .rename = "CHANGE COLUMN {0} {1} {2}",
     .restate = "CHANGE COLUMN {0} {0} {1}",
     .comment_on_table = "ALTER TABLE {0} SET TBLPROPERTIES ('comment' = {1})",
     .no_comment = "''",
     .adds_with_default = false,
     .updates = false},
    // Snowflake
    {.retype = "ALTER COLUMN {0} SET DATA TYPE {1}",
     .drop_default = kDropDefault,
     .require = kRequire,
     .relax = kRelax,
     .no_comment = "''"},
    // BigQuery
    {.retype = "ALTER COLUMN {0} SET DATA TYPE {1}",
     .set_default = kSetDefault,
     .drop_default = kDropDefault,
     .relax = kRelax,
     .comment_on_column = "ALTER TABLE {0} ALTER COLUMN {2} SET OPTIONS (description = {1})",
     .comment_on_table = "ALTER TABLE {0} SET OPTIONS (description = {1})",
     .adds_with_default = false},
    // Redshift
    {.retype = "ALTER COLUMN {0} TYPE {1}"},
});

}  // namespace

const Grammar& GrammarOf(sql::Dialect dialect) {
  return kGrammars.at(static_cast<size_t>(dialect));
}

}  // namespace weir::migrate
