#include "cli/migrate.h"

#include "cli/output.h"
#include "cli/schema_argument.h"
#include "hub/migrate.h"

namespace weir::cli {
namespace {

Result<hub::MigrateRequest> MigrateRequestOf(const Arguments& arguments) {
  using migrate::Target;
  const std::string to = arguments.Value("--to");
  if (to != "sql" && arguments.Has("--to-dialect")) {
    return Invalid("--to-dialect goes with --to sql");
  }
  return hub::MigrateRequest{
      .options = {.target = to == "sql"       ? Target::kSql
                            : to == "pyspark" ? Target::kPySpark
                                              : Target::kSparkSql,
                  .dialect =
                      arguments.Value(arguments.Has("--to-dialect") ? "--to-dialect" : "--dialect"),
                  .table = arguments.Value("--table"),
                  .allow_data_loss = arguments.Has("--allow-data-loss")},
      .output_file = arguments.Value("--output"),
      .store = arguments.Value("--store")};
}

Result<Outcome> RunMigrate(const Arguments& arguments) {
  WEIR_ASSIGN_OR_RETURN(const hub::MigrateRequest request, MigrateRequestOf(arguments));
  WEIR_ASSIGN_OR_RETURN(const hub::SchemaSource old_source, LoadOnePart(arguments, "OLD"));
  WEIR_ASSIGN_OR_RETURN(const hub::SchemaSource new_source, LoadOnePart(arguments, "NEW"));
  WEIR_ASSIGN_OR_RETURN(const migrate::Migration migration,
                        hub::Migrate(old_source, new_source, request));
  Warn(new_source.label, migration.warnings);
  if (request.output_file.empty()) Print(migration.text);
  return Outcome::kFine;
}

}  // namespace

Command MigrateCommand() {
  return {.name = "migrate",
          .summary = "Write the statements, or the Spark projection, that turn OLD into NEW",
          .example =
              "weir migrate orders-v1.avsc orders-v2.avsc --to-dialect spark --table shop.orders",
          .options = WithSchemaOptions({
              {.name = "OLD", .help = "A file, or a stored subject[@version]", .required = true},
              {.name = "NEW", .help = "The same, in any format", .required = true},
              {.name = "--to",
               .help = "sql alters the table; the others select NEW's rows from OLD's",
               .choices = {"sql", "spark-sql", "pyspark"},
               .default_value = "sql"},
              {.name = "--to-dialect",
               .help = "The dialect that --to sql writes; by default the schemas', or postgresql",
               .choices = SqlDialects()},
              {.name = "--table", .help = "The table's name, in its stored case; by default OLD's"},
              {.name = "--allow-data-loss",
               .help = "Do not comment out the statements that drop or narrow values",
               .kind = Option::Kind::kFlag},
              {.name = "-o,--output", .help = "Write to this file, not to standard output"},
          }),
          .run = RunMigrate};
}

}  // namespace weir::cli
