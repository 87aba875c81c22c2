#include "hub/convert.h"

#include <unistd.h>

#include "cli/output.h"
#include "cli/schema_argument.h"
#include "cli/schema_commands.h"

namespace weir::cli {
namespace {

Result<hub::ConvertRequest> ConvertRequestOf(const Arguments& arguments) {
  hub::ConvertRequest request{
      .target = *ParseFormatName(arguments.Value("--to")),
      .options = {.iceberg_profile = arguments.Value("--profile") == "iceberg",
                  .contract_id = arguments.Value("--id"),
                  .dialect = arguments.Value("--to-dialect")},
      .strict = arguments.Has("--strict"),
      .output_file = arguments.Value("--output"),
      .losses_file = arguments.Value("--losses"),
      .naming = ParseNameStyle(arguments.Value("--naming")),
      .store = arguments.Value("--store")};
  if (request.options.iceberg_profile && request.target != SchemaFormat::kAvro) {
    return Invalid("--profile goes with --to avro");
  }
  if (arguments.Has("--id") && request.target != SchemaFormat::kOdcs)
    return Invalid("--id goes with --to odcs");
  if (arguments.Has("--to-dialect") && request.target != SchemaFormat::kSql) {
    return Invalid("--to-dialect goes with --to sql");
  }
  if (request.target == SchemaFormat::kParquet && request.output_file.empty() &&
      isatty(STDOUT_FILENO) == 1) {
    return Invalid("Parquet is binary, and not for a terminal; name a file with -o");
  }
  return request;
}

Result<Outcome> RunConvert(const Arguments& arguments) {
  WEIR_ASSIGN_OR_RETURN(const hub::ConvertRequest request, ConvertRequestOf(arguments));
  const auto load = WritesParts(request.target) ? LoadSchemaArgument : LoadOnePart;
  WEIR_ASSIGN_OR_RETURN(const hub::SchemaSource source, load(arguments, "SCHEMA"));
  WEIR_ASSIGN_OR_RETURN(const hub::Converted converted, hub::Convert(source, request));
  Warn(source.label, converted.losses);
  if (converted.withheld) {
    Warn("the schema was not written, since --strict allows no loss");
    return Outcome::kFindings;
  }
  if (request.output_file.empty()) Print(converted.text);
  return Outcome::kFine;
}

}  // namespace

Command ConvertCommand() {
  return {.name = "convert",
          .summary = "Write a schema in another format, and say what is lost",
          .example = "weir convert orders.avsc --to iceberg -o orders.json",
          .options = WithSchemaOptions({
              {.name = "SCHEMA", .help = "A file, or a stored subject[@version]", .required = true},
              {.name = "--to",
               .help = "The format to write; odcs starts a contract",
               .required = true,
               .choices = FormatNames(/*written=*/true)},
              {.name = "--to-dialect",
               .help = "The dialect that --to sql writes; by default postgresql",
               .choices = SqlDialects()},
              {.name = "-o,--output", .help = "Write to this file, not to standard output"},
              {.name = "--losses", .help = "Also write the losses to this file, as JSON"},
              {.name = "--strict",
               .help = "If anything would be lost, write no schema and exit 1",
               .kind = Option::Kind::kFlag},
              {.name = "--naming",
               .help = "Respell the names of fields, and of tables, in this style",
               .choices = NameStyleNames()},
              {.name = "--profile",
               .help = "iceberg: Avro as Iceberg's own files have it",
               .choices = {"default", "iceberg"}},
              {.name = "--id",
               .help = "The contract's id; by default the subject, or the schema's name"},
          }),
          .run = RunConvert};
}

}  // namespace weir::cli
