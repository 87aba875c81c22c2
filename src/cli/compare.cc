#include "hub/compare.h"

#include <ranges>

#include "base/text.h"
#include "cli/color.h"
#include "cli/output.h"
#include "cli/schema_argument.h"
#include "cli/schema_commands.h"
#include "compare/report.h"

namespace weir::cli {
namespace {

using Rows = std::vector<std::vector<std::string>>;

std::string Heading(const hub::SchemaSource& source) {
  return Format("{} ({})", source.label, FormatName(source.document.format));
}

std::string Changes(const hub::Compared& compared, const Painter& paint) {
  Rows rows = {{"FIELD", "OLD", "NEW", "IMPACT", "CHANGE"}};
  std::vector<Color> colors = {Color::kBold};
  for (const FieldDiff& field : compared.comparison.fields) {
    if (field.change == Change::kNone) continue;
    rows.push_back({field.path.empty() ? "(root)" : field.path,
                    TypeInWords(field.old_type, field.old_nullable),
                    TypeInWords(field.new_type, field.new_nullable),
                    std::string(Impact(field, compared.mode)), ChangeInWords(field)});
    colors.push_back(!IsCompatible(field, compared.mode) ? Color::kRed
                     : field.breaks.empty()              ? Color::kPlain
                                                         : Color::kYellow);
  }
  if (rows.size() == 1) return "";
  const std::string table = Table(rows);
  std::string text = "\n";
  for (const auto& [color, line] : std::views::zip(colors, std::views::split(table, '\n'))) {
    text += paint(color, std::string_view(line)) + "\n";
  }
  return text;
}

std::string Reasons(const std::vector<Break>& breaks, const std::string& heading = "") {
  if (breaks.empty()) return "";
  Rows rows;
  if (!heading.empty()) rows.push_back({heading});
  for (const Break& found : breaks) {
    rows.push_back({Format("{} [{}, {}]", Explain(found), found.rule,
                           ToLower(DirectionName(found.direction)))});
  }
  return "\n" + Table(rows);
}

std::string Evidence(const hub::Compared& compared) {
  if (!compared.proof) return "";
  return "\n" + Table({{hub::Caption(*compared.proof, compared) + ":"},
                       {"  " + ToJson(compared.proof->witness.record)}});
}

std::string CompareText(const hub::Compared& compared, const Painter& paint) {
  std::string text =
      Table({{"OLD", Heading(compared.old_source)}, {"NEW", Heading(compared.new_source)}}) +
      Changes(compared, paint) + Reasons(compared.comparison.Breaks(compared.mode));
  for (const hub::EarlierVersion& version : compared.earlier) {
    text += Reasons(version.breaks, Format("With {} as OLD:", version.label));
  }
  const Color color = compared.verdict().Satisfies(compared.mode) ? Color::kGreen : Color::kRed;
  return text + Evidence(compared) + "\n" + paint(color, hub::Conclusion(compared)) + "\n";
}

hub::CompareRequest RequestOf(const Arguments& arguments) {
  const auto schema = [&](std::string_view name) {
    return hub::SchemaRequest{.argument = arguments.Value(name),
                              .format = ParseFormatName(arguments.Value("--from")),
                              .name = arguments.Value("--name"),
                              .store = arguments.Value("--store"),
                              .dialect = arguments.Value("--dialect"),
                              .import_folders = ImportFolders(arguments)};
  };
  const Naming naming = arguments.Has("--ignore-naming") ? Naming::kAnyStyle
                        : arguments.Has("--ignore-case") ? Naming::kAnyCase
                                                         : Naming::kExact;
  return {schema("OLD"), schema("NEW"), *ParseMode(arguments.Value("--mode")), {naming}};
}

Result<Outcome> RunCompare(const Arguments& arguments) {
  WEIR_ASSIGN_OR_RETURN(const hub::Compared compared, hub::CompareSchemas(RequestOf(arguments)));
  const hub::SchemaSource& before = compared.old_source;
  const hub::SchemaSource& after = compared.new_source;
  Warn(before.label, before.document.warnings);
  Warn(after.label, after.document.warnings);
  Warn(Format("{} and {}", before.label, after.label), compared.comparison.warnings);
  if (WantsText(arguments)) {
    Print(CompareText(compared, Painter(arguments)));
  } else if (arguments.Value("--format") == "markdown") {
    Print(hub::CompareMarkdown(compared));
  } else {
    PrintReport(arguments, hub::CompareReport(compared));
  }
  return compared.verdict().Satisfies(compared.mode) ? Outcome::kFine : Outcome::kFindings;
}

}  // namespace

Command CompareCommand() {
  Option format = FormatOption();
  format.choices.emplace_back("markdown");
  return {.name = "compare",
          .summary = "Show how two schemas differ, and whether one can read the other's data",
          .example = "weir compare orders-v1.avsc orders-v2.avsc --mode FULL",
          .options = WithSchemaOptions({
              {.name = "OLD", .help = "A file, or a stored subject[@version]", .required = true},
              {.name = "NEW", .help = "Likewise, in any format", .required = true},
              {.name = "--mode",
               .help = "BACKWARD: NEW must read OLD's data. FORWARD: the reverse. FULL: both. "
                       "TRANSITIVE: also with every stored version before OLD",
               .choices = ModeNames(),
               .default_value = "BACKWARD"},
              {.name = "--ignore-case",
               .help = "Take names that differ only in case for the same",
               .kind = Option::Kind::kFlag},
              {.name = "--ignore-naming",
               .help = "Take userId, user_id and USER-ID for the same name",
               .kind = Option::Kind::kFlag},
              format,
              ColorOption(),
          }),
          .run = RunCompare};
}

}  // namespace weir::cli
