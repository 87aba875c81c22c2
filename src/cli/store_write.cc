// init, add and import.
#include <array>

#include "cli/declare.h"
#include "cli/import_source.h"
#include "cli/output.h"
#include "cli/schema_argument.h"
#include "cli/store_commands.h"
#include "cli/store_option.h"
#include "hub/add_schema.h"
#include "hub/browse_store.h"
#include "hub/import_table.h"
#include "hub/source_argument.h"

namespace weir::cli {
namespace {

using hub::Registration;
using Action = Registration::Action;

Option ModeOption() {
  return {.name = "--mode",
          .help = "Set the subject's compatibility mode from now on; a new subject's is BACKWARD",
          .choices = ModeNames()};
}

Json Report(const Registration& result) {
  constexpr std::array<std::string_view, 3> kActions = {"added", "unchanged", "refused"};
  const std::optional<store::Version>& version = result.version;
  Json added = Json::Array();
  for (const store::Version& dependency : result.added_dependencies) {
    added.Push(Json::Object({{"subject", dependency.subject.name},
                             {"version", dependency.number},
                             {"schemaId", dependency.id}}));
  }
  return Json::Object({
      {"result", kActions[static_cast<size_t>(result.action)]},
      {"subject", result.subject.name},
      {"context", result.subject.context},
      {"version", version ? Json(version->number) : Json()},
      {"schemaId", version ? Json(version->id) : Json()},
      {"compatibilityMode", result.subject.mode},
      {"breakingChanges", hub::ViolationsAsJson(result.violations)},
      {"addedReferences", std::move(added)},
      {"commit", result.commit ? Json(*result.commit) : Json()},
  });
}

std::string Summary(const Registration& result, std::string_view verb) {
  const std::string name = result.subject.DisplayName();
  const std::string& mode = result.subject.mode;
  if (result.action == Action::kRefused) return Format("Refused: {} is {}\n", name, mode);
  return Format("{} {}@{} (id {}){}\n{}",
                result.action == Action::kAdded ? verb : "Already stored as", name,
                result.version->number, result.version->id,
                result.violations.empty() ? "" : ", which breaks " + mode,
                result.mode_changed ? Format("The mode of {} is now {}\n", name, mode) : "");
}

Outcome PresentRegistration(const Arguments& arguments, const Registration& result,
                            std::string_view source, std::string_view verb) {
  Warn(source, result.schema_warnings);
  for (const std::string& warning : result.warnings) Warn(warning);
  if (WantsText(arguments)) {
    std::vector<std::vector<std::string>> rows;
    rows.reserve(result.violations.size());
    for (const hub::Violation& violation : result.violations) {
      rows.push_back(
          {"", Format("against v{}", violation.version), violation.path, violation.detail});
    }
    for (const store::Version& dependency : result.added_dependencies) {
      Print(Format("Added {} (id {}), which it refers to\n", dependency.Label(), dependency.id));
    }
    Print(Summary(result, verb) + Table(rows));
  } else {
    PrintReport(arguments, Report(result));
  }
  return result.action == Action::kRefused ? Outcome::kFindings : Outcome::kFine;
}

Result<Outcome> RunInit(const Arguments& arguments) {
  if (arguments.Has("DIR") && arguments.Has("--store"))
    return Invalid("give DIR or --store, not both");
  const std::string folder = arguments.Value(arguments.Has("DIR") ? "DIR" : "--store");
  WEIR_ASSIGN_OR_RETURN(const auto store, hub::InitStore(folder));
  Print(Format("{} a store in {}\n", store.created ? "Created" : "There is already",
               store.root.string()));
  return Outcome::kFine;
}

Result<Outcome> RunAdd(const Arguments& arguments) {
  WEIR_ASSIGN_OR_RETURN(const Registration result,
                        hub::AddSchema({.file = arguments.Value("FILE"),
                                        .format = ParseFormatName(arguments.Value("--from")),
                                        .subject = arguments.Value("--subject"),
                                        .mode = ParseMode(arguments.Value("--mode")),
                                        .store = arguments.Value("--store"),
                                        .import_folders = ImportFolders(arguments),
                                        .branch = arguments.Value("--branch")}));
  return PresentRegistration(arguments, result, arguments.Value("FILE"), "Added");
}

Result<Outcome> RunImport(const Arguments& arguments) {
  WEIR_ASSIGN_OR_RETURN(auto source,
                        hub::FindSource(arguments.Value("SOURCE"), arguments.Value("--store")));
  if (source) return RunSourceImport(arguments, *std::move(source));
  for (const std::string_view option :
       {"--context", "--include", "--exclude", "--adopt", "--incremental"}) {
    if (arguments.Has(option))
      return Invalid("{} is for a registry or a catalog, and not for a table", option);
  }
  WEIR_ASSIGN_OR_RETURN(const auto dbt, hub::ReadDbtManifest(arguments.Value("SOURCE")));
  if (dbt) return RunDbtImport(arguments, *dbt);
  hub::ImportRequest request{.source = arguments.Value("SOURCE"),
                             .mode = ParseMode(arguments.Value("--mode")),
                             .store = arguments.Value("--store"),
                             .branch = arguments.Value("--branch"),
                             .dry_run = arguments.Has("--dry-run")};
  if (arguments.Has("--subject")) request.subject = arguments.Value("--subject");
  WEIR_ASSIGN_OR_RETURN(const Registration result, hub::ImportTable(request));
  if (!result.violations.empty()) {
    Warn(Format("{} has changed in a way that its mode forbids", result.subject.DisplayName()));
  }
  return PresentRegistration(arguments, result, arguments.Value("SOURCE"),
                             request.dry_run ? "Would import" : "Imported");
}

}  // namespace

Command InitCommand() {
  return {.name = "init",
          .summary = "Make a store, in a new Git repository or in an existing one",
          .example = "weir init schemas",
          .options = {{.name = "DIR", .help = "The same as --store"}, StoreOption()},
          .run = RunInit};
}

Command AddCommand() {
  return {.name = "add",
          .summary = "Commit a schema as a subject's next version, if its mode allows it",
          .example = "weir add orders.avsc --subject orders-value",
          .options = {{.name = "FILE", .help = "The schema", .required = true},
                      {.name = "--subject", .help = "[:.context:]subject", .required = true},
                      ModeOption(),
                      {.name = "--from",
                       .help = "The file's format; by default detected",
                       .choices = {"avro", "protobuf", "jsonschema", "iceberg", "spark", "delta"}},
                      ImportFolderOption(),
                      BranchOption(),
                      StoreOption(),
                      FormatOption()},
          .run = RunAdd};
}

Command ImportCommand() {
  return {
      .name = "import",
      .summary = "Commit the schemas of a catalog, a database, a registry, a folder or a table",
      .example = "weir import postgresql://reader@db.example.com/shop --exclude 'shop.tmp.*'",
      .options =
          {{.name = "SOURCE",
            .help = "A source in weir.yaml; the URL of a database, a metastore or a registry; a "
                    "folder of schema files; a Delta table's folder or an Iceberg metadata file; "
                    "dbt's manifest.json",
            .required = true},
           {.name = "--subject",
            .help = "Of a table, [:.context:]catalog.schema.table in place of its own name. "
                    "Otherwise the same as --include"},
           {.name = "--include",
            .help = "A glob of the subjects to take; may be repeated",
            .kind = Option::Kind::kRepeated},
           {.name = "--exclude",
            .help = "A glob of subjects to leave out; may be repeated",
            .kind = Option::Kind::kRepeated},
           {.name = "--context", .help = "The store's context for the source's subjects"},
           {.name = "--incremental",
            .help = "Pass over what the source's own change marks show to be unchanged",
            .kind = Option::Kind::kFlag},
           {.name = "--adopt",
            .help = "Take the source's side where a subject is another source's, or has a version "
                    "that was added in Git",
            .kind = Option::Kind::kFlag},
           {.name = "--dry-run", .help = "Report, and commit nothing", .kind = Option::Kind::kFlag},
           ModeOption(),
           BranchOption(),
           StoreOption(),
           FormatOption()},
      .run = RunImport};
}

}  // namespace weir::cli
