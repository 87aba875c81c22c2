#include "hub/inspect.h"

#include "base/text.h"
#include "cli/output.h"
#include "cli/schema_argument.h"
#include "cli/schema_commands.h"
#include "schema/constraints.h"
#include "schema/spelling.h"

namespace weir::cli {
namespace {

std::string Notes(const FlatField& row) {
  std::vector<std::string> notes;
  if (const auto* ref = row.type->As<RefType>()) notes.push_back(ref->name);
  if (const auto* symbols = row.type->As<EnumType>())
    notes.push_back(Join(symbols->symbols, " | "));
  if (const auto* map = row.type->As<MapType>())
    notes.push_back(TypeName(*map->key.type) + " keys");
  if (const auto* choice = row.type->As<UnionType>()) {
    std::vector<std::string> branches;
    branches.reserve(choice->branches.size());
    for (const TypePtr& branch : choice->branches) branches.push_back(BranchName(*branch));
    notes.push_back(Join(branches, " | "));
  }
  if (row.field == nullptr) return Join(notes, ", ");
  if (row.field->constraints.key_position) notes.emplace_back("key");
  const Json rules = ValueRules(row.field->constraints);
  for (const auto& [rule, value] : rules.members()) {
    notes.push_back(value.is_bool() ? rule : Format("{} {}", rule, value.text()));
  }
  if (row.field->default_value && !row.field->default_value->is_null()) {
    notes.push_back("default " + ToJson(*row.field->default_value));
  }
  return Join(notes, ", ");
}

std::string Text(const Schema& schema, const FlatPart& flat) {
  std::vector<std::vector<std::string>> rows;
  rows.reserve(flat.fields.size());
  for (const FlatField& row : flat.fields) {
    const Constraints constraints = row.field != nullptr ? row.field->constraints : Constraints();
    rows.push_back({"  " + (row.path.empty() ? "(root)" : row.path),
                    DetailedTypeName(*row.type, constraints),
                    row.field == nullptr  ? "branch"
                    : row.field->nullable ? "nullable"
                                          : "required",
                    Notes(row)});
  }
  return Table({{Format("{} ({})", flat.name, schema.format)}}) + Table(rows);
}

Result<Outcome> RunInspect(const Arguments& arguments) {
  WEIR_ASSIGN_OR_RETURN(const hub::SchemaSource source, LoadSchemaArgument(arguments, "SCHEMA"));
  const Schema& schema = source.document.schema;
  const FlatParts flat = FlattenParts(schema);
  Warn(source.label, flat.warnings);
  if (WantsText(arguments)) {
    for (const FlatPart& part : flat.parts) {
      Print((&part == &flat.parts.front() ? "" : "\n") + Text(schema, part));
    }
  } else {
    PrintReport(arguments, hub::InspectionReport(schema, flat));
  }
  return Outcome::kFine;
}

}  // namespace

Command InspectCommand() {
  return {
      .name = "inspect",
      .summary = "List a schema's fields and their types",
      .example = "weir inspect orders.avsc",
      .options = WithSchemaOptions(
          {{.name = "SCHEMA", .help = "A file, or a stored subject[@version]", .required = true},
           FormatOption()}),
      .run = RunInspect};
}

}  // namespace weir::cli
