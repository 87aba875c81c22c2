// Tells a type's other spelling from another type.
#include <algorithm>
#include <map>

#include "base/text.h"
#include "hub/drift/links.h"

namespace weir::hub {
namespace {

// "string" for "string(80)".
std::string_view TypeWord(std::string_view type) { return type.substr(0, type.find('(')); }

int Fineness(std::string_view time) {
  return time.contains("millis") ? 0 : (time.contains("nanos") ? 2 : 1);
}

// Snowflake has no integers but NUMBER(p,0).
bool HoldsInteger(std::string_view decimal, std::string_view integer) {
  constexpr auto kDigits = std::to_array<std::pair<std::string_view, int>>(
      {{"int8", 3}, {"int16", 5}, {"int32", 10}, {"int64", 19}, {"uint32", 10}, {"uint64", 20}});
  const std::vector<int> arguments = TypeArguments(decimal, "decimal");
  const auto* row =
      std::ranges::find(kDigits, integer, [](const auto& pair) { return pair.first; });
  return row != kDigits.end() && arguments.size() == 2 && arguments[1] == 0 &&
         arguments[0] >= row->second;
}

bool IsOtherSpelling(const FieldDiff& field, const Document& expected, const Document& actual) {
  const std::string& wanted = *field.old_type;
  const std::string& found = *field.new_type;
  if (found == "variant") return true;
  const bool is_text = TypeWord(wanted) == "string" || TypeWord(wanted) == "binary";
  if (is_text && TypeWord(wanted) == TypeWord(found)) {
    return !wanted.contains('(') || !found.contains('(');  // only one side can state a length
  }
  if (wanted.starts_with("time") && TypeWord(wanted) == TypeWord(found)) {
    return Fineness(found) >= Fineness(wanted);
  }
  if (actual.schema.format == "sql:snowflake") return HoldsInteger(found, wanted);
  // The other way round, a long is the most that such a column is ever given.
  return expected.schema.format == "sql:snowflake" && found == "int64" && wanted == "decimal(38,0)";
}

Result<std::vector<FieldDiff>> StructuralDifferences(const Schema& expected, const Schema& actual) {
  WEIR_ASSIGN_OR_RETURN(Comparison comparison,
                        Compare(expected, actual, {.naming = Naming::kAnyCase}));
  std::erase_if(comparison.fields, [](const FieldDiff& field) {
    return field.change == Change::kNone || field.change == Change::kDefaultChanged ||
           field.change == Change::kConstraintsChanged || field.path.empty();
  });
  return std::move(comparison.fields);
}

Result<std::vector<FieldDiff>> DifferencesOnceConverted(const Document& expected,
                                                        const Document& actual) {
  const std::string& format = actual.schema.format;
  const std::string dialect = format.contains(':') ? format.substr(format.find(':') + 1) : "";
  WEIR_ASSIGN_OR_RETURN(const Conversion written,
                        WriteSchema(expected.schema, actual.format, {.dialect = dialect}));
  WEIR_ASSIGN_OR_RETURN(const Document converted,
                        ReadSchema(written.text, {.format = actual.format, .dialect = dialect}));
  return StructuralDifferences(converted.schema, actual.schema);
}

}  // namespace

Result<std::vector<FieldDiff>> LinkDifferences(const Document& expected, const Document& actual) {
  WEIR_ASSIGN_OR_RETURN(std::vector<FieldDiff> fields,
                        StructuralDifferences(expected.schema, actual.schema));
  if (fields.empty()) return fields;
  // A schema that the other format cannot hold at all is compared as it is.
  const std::vector<FieldDiff> converted =
      DifferencesOnceConverted(expected, actual).value_or(fields);
  std::map<std::string, Change> remaining;
  for (const FieldDiff& field : converted) remaining.emplace(ToLower(field.path), field.change);

  std::vector<FieldDiff> drifted;
  std::string opaque;  // the last variant, which may hold any members
  for (FieldDiff& field : fields) {
    const std::string path = ToLower(field.path);
    const auto still = remaining.find(path);
    const bool is_inside = !opaque.empty() && path.size() > opaque.size() &&
                           path.starts_with(opaque) &&
                           std::string_view(".[{").contains(path[opaque.size()]);
    if (field.new_type == "variant") opaque = path;
    if (still == remaining.end() || is_inside) continue;
    if (field.change == Change::kTypeChanged &&
        (still->second != Change::kTypeChanged || IsOtherSpelling(field, expected, actual))) {
      if (field.old_nullable == field.new_nullable) continue;
      field.change = Change::kNullabilityChanged;
    }
    drifted.push_back(std::move(field));
  }
  return drifted;
}

}  // namespace weir::hub
