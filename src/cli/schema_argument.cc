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
  options.push_back(
      {.name = "--name", .help = "Take one table or type, by its full or short name"});
  options.push_back(ImportFolderOption());
  options.push_back(StoreOption());
  return options;
}

Option ImportFolderOption() {
  return {.name = "-I,--import-path",
          .help = "A folder in which to find what the schema refers to; repeatable",
          .kind = Option::Kind::kRepeated};
}

std::vector<std::filesystem::path> ImportFolders(const Arguments& arguments) {
  const std::vector<std::string> folders = arguments.Values("--import-path");
  return {folders.begin(), folders.end()};
}

Result<hub::SchemaSource> LoadSchemaArgument(const Arguments& arguments, std::string_view name) {
  WEIR_ASSIGN_OR_RETURN(hub::SchemaSource source,
                        hub::LoadSchema({.argument = arguments.Value(name),
                                         .format = ParseFormatName(arguments.Value("--from")),
                                         .name = arguments.Value("--name"),
                                         .store = arguments.Value("--store"),
                                         .dialect = arguments.Value("--dialect"),
                                         .import_folders = ImportFolders(arguments)}));
  Warn(source.label, source.document.warnings);
  return source;
}

Result<hub::SchemaSource> LoadOnePart(const Arguments& arguments, std::string_view name) {
  WEIR_ASSIGN_OR_RETURN(hub::SchemaSource source, LoadSchemaArgument(arguments, name));
  WEIR_ASSIGN_OR_RETURN(const std::vector<Finding> notes, hub::ChoosePart(source));
  Warn(source.label, notes);
  return source;
}

}  // namespace weir::cli
