#include "migrate/columns.h"

#include <algorithm>

#include "formats/sql/quote.h"
#include "migrate/constants.h"
#include "migrate/converter.h"
#include "migrate/nested.h"

namespace weir::migrate {
namespace {

using sql::WrittenColumn;

constexpr std::string_view kRequireColumn = "make a column NOT NULL once the table exists";

bool ChangesMemberDocs(const Change& change) {
  return std::ranges::any_of(change.inner, [](const Change& inner) {
    return inner.is_paired() &&
           ((!inner.after->doc.empty() && inner.before->doc != inner.after->doc) ||
            ChangesMemberDocs(inner));
  });
}

class ColumnMigration {
 public:
  ColumnMigration(const ColumnStep& step, Editor& editor)
      : step_(step),
        change_(step.change),
        editor_(editor),
        grammar_(editor.grammar()),
        dialect_(editor.dialect()),
        place_{change_.path, editor.Quote(step.name)} {
    const Tables& tables = editor.tables();
    if (change_.before != nullptr) before_ = tables.before.Column(*change_.before);
    if (change_.after != nullptr) after_ = tables.after.Column(*change_.after);
    if (change_.is_paired() && !tables.new_says_all) KeepWhatNewCannotSay();
  }

  void Write() && {
    editor_.script().WarnOfLosses(change_);
    editor_.script().WarnOfValues(change_);
    if (change_.after == nullptr) return Remove();
    if (change_.before == nullptr) return Add(place_, "");
    // Delta drops a nested field by a statement of its own, so the others can run without it.
    place_.is_lossy = change_.fit == Fit::kLossy &&
                      !(dialect_ == sql::kSpark && ChangesInPlace(change_, dialect_));
    if (!grammar_.restate.empty()) return Restate();
    if (IsCopied(change_, dialect_)) return Copy();
    Amend();
  }

 private:
  void KeepWhatNewCannotSay() {
    after_.is_required |= step_.stays_in_key;
    if (after_.doc.empty()) after_.doc = before_.doc;
    if (!change_.inner.empty() || FamilyOf(before_.type) != FamilyOf(after_.type)) return;
    if (after_.default_value.empty() && before_.type.defined.empty()) {
      after_.default_value = before_.default_value;
    }
    after_.collation = before_.collation;
    after_.generator = before_.generator;
    after_.on_update = before_.on_update;
  }

  std::string InlineComment(const WrittenColumn& column) const {
    return sql::Output(dialect_, "").InlineComment("", column.doc);
  }

  // From the type on, without keys and checks.
  std::string Definition(const WrittenColumn& column, bool has_default, bool is_required) const {
    std::string text = dialect_ == sql::kSpark ? LooseSparkType(column.type) : column.type.text;
    if (dialect_ == sql::kHive) return text + InlineComment(column);
    text += column.collation + column.generator;
    if (has_default && !column.default_value.empty()) text += " DEFAULT " + column.default_value;
    text += is_required ? " NOT NULL" : dialect_ == sql::kMySql ? " NULL" : "";
    return text + column.on_update + InlineComment(column);
  }

  // What the rows that lack a value get; empty if nothing.
  std::string Filler() {
    const Json* value = DefaultOf(*change_.after);
    if (value == nullptr || !after_.default_value.empty()) return after_.default_value;
    const std::optional<std::string> constant = Constant(*value, *change_.after, dialect_);
    if (!constant) editor_.Cannot(change_.path, "write this default into the rows that exist");
    return constant.value_or("");
  }

  void Require(const Place& place) {
    if (dialect_ != sql::kMySql) return editor_.Try(grammar_.require, place, kRequireColumn);
    editor_.Alter(grammar_.restate, place, Definition(after_, true, true));
  }

  void Remove() {
    // While it stays, it must not refuse the rows that are written without it.
    if (!editor_.script().allows_loss() && before_.is_required && before_.default_value.empty() &&
        before_.generator.empty() && !step_.stays_in_key) {
      if (dialect_ == sql::kMySql) {
        editor_.Alter(grammar_.restate, place_, Definition(before_, true, false));
      } else if (!grammar_.relax.empty()) {
        editor_.Alter(grammar_.relax, place_);
      }
    }
    place_.is_lossy = true;
    editor_.Drop(place_);
  }

  // `source` gives its values; if it is empty, the default does.
  void Add(const Place& place, const std::string& source) {
    if (!after_.generator.empty() && dialect_ != sql::kPostgres &&
        !(dialect_ == sql::kMySql && after_.generator.contains("GENERATED"))) {
      editor_.Cannot(change_.path, "add a column that it generates; this is a plain one");
      after_.generator.clear();
    }
    const bool has_default = !after_.default_value.empty();
    // Snowflake takes only a constant here.
    const bool has_inline_default =
        has_default && grammar_.adds_with_default &&
        (dialect_ != sql::kSnowflake || DefaultOf(*change_.after) != nullptr);
    const bool is_filled = has_inline_default || !after_.generator.empty();
    editor_.Add(
        place, *change_.after,
        Definition(after_, has_inline_default, is_filled && after_.is_required) + step_.position);
    if (has_default && !has_inline_default) editor_.SetDefault(place, after_.default_value);
    const std::string values = !source.empty() || is_filled ? source : Filler();
    if (!values.empty()) editor_.Update(place, values, /*only_nulls=*/false);
    if (after_.is_required && !is_filled) Require(place);
    if (dialect_ == sql::kSpark) WarnOfRequiredMembers(*change_.after, change_.path, editor_);
    if (!after_.doc.empty() && InlineComment(after_).empty()) editor_.Comment(place, after_.doc);
  }

  // The old column goes last, so that a value which does not convert stops the script before.
  void Copy() {
    const auto values = ConvertColumn(change_, step_.name, SqlPhrasebook(dialect_));
    if (!values) return CannotRetype();
    const Place copy = {change_.path, editor_.Quote(step_.spare_name), place_.is_lossy};
    Add(copy, *values);
    editor_.Drop(place_);
    editor_.Rename(copy, *change_.after, change_.after->name);
  }

  void CannotRetype() {
    editor_.Cannot(change_.path,
                   Format("change {} to {}; copy the table", before_.type.text, after_.type.text));
  }

  void FillNulls() {
    if (change_.before->field->nullable && !change_.after->field->nullable) {
      const std::string filler = Filler();
      if (!filler.empty()) editor_.Update(place_, filler, /*only_nulls=*/true);
    }
  }

  void Restate() {
    const bool tightens = after_.is_required && !before_.is_required;
    if (dialect_ == sql::kHive) {
      if (!ChangesInPlace(change_, dialect_)) return CannotRetype();
      if (before_.is_required != after_.is_required ||
          before_.default_value != after_.default_value) {
        editor_.Cannot(change_.path, "change a column's constraint without knowing its name");
      }
    }
    WrittenColumn before = before_;
    if (change_.fit == Fit::kSame) before.type.text = after_.type.text;
    const bool is_required = after_.is_required && !tightens;
    const std::string definition = Definition(after_, true, is_required);
    if (step_.is_moved || definition != Definition(before, true, before.is_required)) {
      editor_.Alter(grammar_.restate, place_, definition + (step_.is_moved ? step_.position : ""));
    }
    if (!tightens || dialect_ == sql::kHive) return;
    FillNulls();
    Require(place_);
  }

  // USING takes no subquery, but it takes a function that has one.
  bool RetypeInPostgres() {
    const Phrasebook& book = SqlPhrasebook(dialect_);
    std::optional<std::string> value = ConvertValue(change_, place_.name, book);
    if (!value) return false;
    if (!before_.default_value.empty()) editor_.SetDefault(place_, "");
    before_.default_value.clear();
    Script& script = editor_.script();
    const bool needs_function = value->contains("(SELECT ");
    if (needs_function) {
      script.Add(Format("CREATE FUNCTION pg_temp.weir_convert({}.{}%TYPE) RETURNS {} LANGUAGE sql\n"
                        "  RETURN {}",
                        editor_.tables().name, place_.name, after_.type.text,
                        ConvertValue(change_, "$1", book).value_or("")),
                 place_.is_lossy);
      value = Format("pg_temp.weir_convert({})", place_.name);
    }
    editor_.Alter(
        grammar_.retype, place_,
        after_.type.text + after_.collation +
            (value == place_.name || !after_.generator.empty() ? "" : " USING " + *value));
    if (needs_function) script.Add("DROP FUNCTION pg_temp.weir_convert", place_.is_lossy);
    return true;
  }

  void Amend() {
    const bool retypes = change_.fit != Fit::kSame;
    if (dialect_ == sql::kSpark) {
      AlterWithin(change_, place_.name, editor_);
    } else if (dialect_ == sql::kPostgres) {
      const bool collates = before_.collation != after_.collation;
      if ((retypes || collates) && !RetypeInPostgres()) return CannotRetype();
    } else if (retypes) {
      editor_.Widen(place_, after_.type);
    }
    if (step_.is_moved) editor_.Alter("ALTER COLUMN {0}{1}", place_, step_.position);
    if (before_.generator != after_.generator ||
        (before_.collation != after_.collation && dialect_ != sql::kPostgres)) {
      editor_.script().Unsupported(change_.path,
                                   "a change of how it is generated or collated is not migrated");
    }
    if (before_.default_value != after_.default_value) {
      editor_.SetDefault(place_, after_.default_value);
    }
    if (!(retypes && dialect_ == sql::kPostgres && change_.fills_nulls())) FillNulls();
    if (after_.is_required && !before_.is_required) Require(place_);
    if (before_.is_required && !after_.is_required) {
      editor_.Try(grammar_.relax, place_, "drop NOT NULL");
    }
    if (before_.doc != after_.doc) editor_.Comment(place_, after_.doc);
    if (dialect_ == sql::kBigQuery && ChangesMemberDocs(change_)) {
      editor_.Cannot(change_.path, "describe a nested field in DDL");
    }
  }

  const ColumnStep& step_;
  const Change& change_;
  Editor& editor_;
  const Grammar& grammar_;
  sql::Dialect dialect_;
  Place place_;
  WrittenColumn before_;
  WrittenColumn after_;
};

}  // namespace

bool IsCopied(const Change& change, sql::Dialect dialect) {
  return change.is_paired() && dialect != sql::kPostgres && GrammarOf(dialect).restate.empty() &&
         !ChangesInPlace(change, dialect);
}

void AlterColumn(const ColumnStep& step, Editor& editor) { ColumnMigration(step, editor).Write(); }

}  // namespace weir::migrate
