#include "migrate/migration.h"

#include "migrate/alter.h"
#include "migrate/projection.h"
#include "migrate/tables.h"

namespace weir::migrate {

std::string ChooseDialect(const Schema& old_schema, const Schema& new_schema,
                          const Options& options) {
  if (options.target != Target::kSql) return "spark";
  if (!options.dialect.empty()) return options.dialect;
  return std::string(sql::DialectName(
      NativeDialect(old_schema).value_or(NativeDialect(new_schema).value_or(sql::kPostgres))));
}

Result<Migration> Migrate(const Schema& old_schema, const Schema& new_schema,
                          const Options& options) {
  const sql::Dialect dialect =
      sql::ParseDialect(ChooseDialect(old_schema, new_schema, options)).value_or(sql::kUnknown);
  if (dialect > sql::kRedshift) {
    return Fail(ErrorKind::kUnsupported, "Weir writes no SQL for '{}'", options.dialect);
  }
  WEIR_ASSIGN_OR_RETURN(const Tables tables, WriteTables(old_schema, new_schema, dialect, options));
  if (options.target == Target::kSql) return Alter(tables, options.allow_data_loss);
  return Project(tables, options.target);
}

}  // namespace weir::migrate
