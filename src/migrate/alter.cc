#include "migrate/alter.h"

#include <algorithm>

#include "formats/sql/attributes.h"
#include "migrate/columns.h"
#include "migrate/postgres_types.h"
#include "migrate/table_rules.h"
#include "schema/spelling.h"

namespace weir::migrate {
namespace {

// Whether a cast's result depends on the session's time zone.
bool CastsInstant(const Change& change) {
  if (!change.is_paired() || change.fit == Fit::kSame) return false;
  if (!change.inner.empty()) return std::ranges::any_of(change.inner, CastsInstant);
  const auto is_instant = [](const sql::WrittenField* field) {
    return TypeName(*field->type.holds.type) == "timestamptz";
  };
  return is_instant(change.before) != is_instant(change.after);
}

void AlterColumns(const Change& row, const TableRules& rules, Editor& editor) {
  const std::vector<std::string> names = editor.RenameMembers(row, "");
  const std::vector<bool> moved = FindMoved(row);
  for (size_t i = 0; i < row.inner.size(); ++i) {
    const Change& change = row.inner[i];
    AlterColumn({.change = change,
                 .name = names[i],
                 .spare_name = names.back(),
                 .position = editor.Position(i == 0 ? nullptr : row.inner[i - 1].after),
                 .is_moved = moved[i] && editor.grammar().has_positions,
                 .stays_in_key = rules.StaysInKey(change.before)},
                editor);
  }
}

void AlterWholeTable(const Tables& tables, Editor& editor) {
  const std::string& doc = tables.after.written.doc;
  if (doc != tables.before.written.doc && (tables.new_says_all || !doc.empty())) {
    editor.CommentOnTable(doc);
  }
  for (const char* key : {sql::attribute::kPartitionBy, sql::attribute::kExclusions}) {
    if (tables.after.is_own && tables.before.Attribute(key) != tables.after.Attribute(key)) {
      editor.script().Unsupported("", Format("a change of the table's {} is not migrated", key));
    }
  }
}

}  // namespace

Migration Alter(const Tables& tables, bool allow_data_loss) {
  Planner planner(tables);
  PostgresTypes types(tables, planner);
  const Change row = planner.PlanRow();
  const bool is_postgres = tables.dialect == sql::kPostgres;

  Script head("--", allow_data_loss);
  for (const Finding& loss : tables.losses) head.Warn(loss);
  types.AddSymbols(head);

  Script body("--", allow_data_loss);
  Editor editor(tables, body);
  TableRules rules(row, editor);
  if (is_postgres && CastsInstant(row)) body.Add("SET LOCAL TIME ZONE 'UTC'");
  rules.Drop();
  types.Create(body);
  AlterColumns(row, rules, editor);
  rules.Add();
  AlterWholeTable(tables, editor);
  types.DropUnused(body);

  const bool is_transaction = is_postgres && body.has_statements();
  const bool is_empty = !head.has_statements() && !body.has_statements();
  if (is_transaction) {
    head.Add("BEGIN");
    body.Add("COMMIT");
  }
  Migration migration = std::move(head).Finish();
  Migration rest = std::move(body).Finish();
  migration.text = Format("-- Dialect: {}\n\n{}{}{}", sql::DialectName(tables.dialect),
                          migration.text, rest.text, is_empty ? "-- No statement to run.\n" : "");
  migration.is_empty = is_empty;
  std::ranges::move(rest.warnings, std::back_inserter(migration.warnings));
  std::ranges::move(rest.statements, std::back_inserter(migration.statements));
  return migration;
}

}  // namespace weir::migrate
