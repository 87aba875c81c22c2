#include "hub/drift/drift.h"

#include <algorithm>

#include "base/text.h"
#include "compare/report.h"
#include "formats/formats.h"
#include "migrate/migration.h"
#include "schema/spelling.h"

namespace weir::hub {
namespace {

bool IsAbout(const FieldDiff& row, const Field& column) {
  const std::string path = ToLower(row.path);
  const std::string own = ToLower(FieldPath("", column.name));
  return path.starts_with(own) &&
         (path.size() == own.size() || std::string_view(".[{").contains(path[own.size()]));
}

}  // namespace

std::string_view DriftStatusName(Drift::Status status) {
  constexpr std::array<std::string_view, 3> kNames = {"in_sync", "drifted", "unknown"};
  return kNames[static_cast<size_t>(status)];
}

std::string MendOf(const FieldDiff& field) {
  const std::string expected = field.old_type.value_or("");
  switch (field.change) {
    case Change::kAdded:
      return "Remove it here, or add it to the expected schema.";
    case Change::kRemoved:
      return Format("Add it as {}{}.", field.old_nullable ? "an optional " : "a required ",
                    expected);
    case Change::kRenamed:
      return Format("Rename it to {}.", field.old_name);
    case Change::kTypeChanged:
      return Format("Change its type to {}.", expected);
    case Change::kNullabilityChanged:
      return field.old_nullable ? "Make it optional." : "Make it required.";
    default:
      return Format("Undo the change: {}.", field.detail);
  }
}

Json DriftAsJson(const Drift& drift) {
  const auto side = [](const std::optional<std::string>& type, bool nullable) {
    return type ? Json(TypeInWords(type, nullable)) : Json();
  };
  Json fields = Json::Array();
  for (const FieldDiff& field : drift.fields) {
    fields.Push(Json::Object({{"field", field.path},
                              {"change", ChangeName(field.change)},
                              {"expected", side(field.old_type, field.old_nullable)},
                              {"actual", side(field.new_type, field.new_nullable)},
                              {"mend", MendOf(field)}}));
  }
  return Json::Object({{"subject", drift.subject},
                       {"source", TextOrNull(drift.source)},
                       {"follows", TextOrNull(drift.follows)},
                       {"status", DriftStatusName(drift.status)},
                       {"breaking", drift.is_breaking},
                       {"detail", TextOrNull(drift.detail)},
                       {"fields", std::move(fields)},
                       {"mend", TextOrNull(drift.mend)},
                       {"statements", TextOrNull(drift.statements)}});
}

std::string MendingStatements(const Schema& table, const std::string& name, const Schema& expected,
                              const std::vector<FieldDiff>& fields) {
  constexpr std::array kAlterable = {SchemaFormat::kSql, SchemaFormat::kSpark,
                                     SchemaFormat::kIceberg, SchemaFormat::kBigQuery};
  if (std::ranges::none_of(kAlterable, [&](auto format) { return IsFrom(table, format); })) {
    return "";
  }
  const auto differs = [&](const Field& column) {
    return std::ranges::any_of(fields, [&](const FieldDiff& row) { return IsAbout(row, column); });
  };
  const auto namesake = [](const std::vector<Field>& columns, const Field& wanted) {
    return std::ranges::find_if(
        columns, [&](const Field& column) { return EqualsIgnoringCase(column.name, wanted.name); });
  };
  // Only the columns that differ are touched, so that another spelling of a type stays.
  const bool is_same_kind = table.format == expected.format;
  const auto as_column = [&](Field field, const Field* present) {
    if (is_same_kind) return field;
    const bool folds = table.format == "sql:snowflake";
    field.name = present != nullptr ? present->name : (folds ? ToUpper(field.name) : field.name);
    field.id = present != nullptr ? present->id : std::nullopt;
    field.source_type.clear();
    return field;
  };
  std::vector<Field> columns;
  for (const Field& column : table.fields()) {
    const auto wanted = namesake(expected.fields(), column);
    if (!differs(column)) {
      columns.push_back(column);
    } else if (wanted != expected.fields().end()) {
      columns.push_back(as_column(*wanted, &column));
    }
  }
  for (const Field& wanted : expected.fields()) {
    const bool is_missing = namesake(table.fields(), wanted) == table.fields().end();
    if (is_missing && (is_same_kind || differs(wanted)))
      columns.push_back(as_column(wanted, nullptr));
  }
  Schema mended = table;
  mended.named_types.insert(expected.named_types.begin(), expected.named_types.end());
  Type root = table.Resolve(*table.root.type);
  root.shape = StructType{std::move(columns)};
  mended.root.type = MakeType(std::move(root));
  return migrate::Migrate(table, mended, {.table = name})
      .transform([](migrate::Migration migration) { return std::move(migration.text); })
      .value_or("");
}

}  // namespace weir::hub
