#include "cli/schema_argument.h"

#include "cli/output.h"
#include "cli/store_option.h"

namespace weir::cli {

std::vector<Option> WithSchemaOptions(std::vector<Option> options) {
  options.push_back({.name = "--from",
                     .help = "The format of a file, if it is not to be detected",
                     .choices = FormatNames(/*written=*/false)});
  options.push_back({.name = "--dialect",
                     .help = "The dialect of a SQL file, if it is not to be guessed",
                     .choices = SqlDialects()});
  options.push_back({.name = "--name", .help = "Take one named type of the schema"});
  options.push_back(StoreOption());
  return options;
}

Result<hub::SchemaSource> LoadSchemaArgument(const Arguments& arguments, std::string_view name) {
  WEIR_ASSIGN_OR_RETURN(hub::SchemaSource source,
                        hub::LoadSchema({.argument = arguments.Value(name),
                                         .format = ParseFormatName(arguments.Value("--from")),
                                         .name = arguments.Value("--name"),
                                         .store = arguments.Value("--store"),
                                         .dialect = arguments.Value("--dialect")}));
  Warn(source.label, source.document.warnings);
  return source;
}

}  // namespace weir::cli
