#include "migrate/editor.h"

#include <unordered_set>

#include "formats/sql/quote.h"
#include "migrate/phrasebook.h"
#include "schema/spelling.h"

namespace weir::migrate {
namespace {

using sql::WrittenField;

constexpr std::string_view kColumnMapping = "delta.columnMapping.mode";

}  // namespace

std::string Editor::Quote(std::string_view name) const { return sql::QuoteName(name, dialect()); }

std::string Editor::Position(const WrittenField* previous) const {
  if (!grammar_.has_positions) return "";
  return previous == nullptr ? " FIRST" : " AFTER " + Quote(previous->name);
}

void Editor::Alter(std::string_view pattern, const Place& place, std::string_view argument) {
  script_.Add(Format("ALTER TABLE {} {}", tables_.name, Fill(pattern, place.name, argument)),
              place.is_lossy);
}

void Editor::Try(std::string_view pattern, const Place& place, std::string_view deed,
                 std::string_view argument) {
  if (pattern.empty()) return Cannot(place.path, deed);
  Alter(pattern, place, argument);
}

void Editor::Cannot(const std::string& path, std::string_view deed) {
  script_.Unsupported(path, Format("{} cannot {}", tables_.title, deed));
}

void Editor::Enable(std::string_view property, std::string_view value, bool is_lossy) {
  if (dialect() != sql::kSpark) return;
  script_.AddOnce(
      Format("ALTER TABLE {} SET TBLPROPERTIES ('{}' = '{}')", tables_.name, property, value),
      is_lossy);
}

void Editor::EnableFor(const WrittenField& field, bool is_lossy) {
  if (field.name.find_first_of(" ,;{}()=\n\t") != std::string::npos) {
    Enable(kColumnMapping, "name", is_lossy);
  }
  const std::string type = TypeName(*field.type.holds.type);
  if (type == "timestamp") Enable("delta.feature.timestampNtz", "supported", is_lossy);
  if (type == "variant") Enable("delta.feature.variantType", "supported", is_lossy);
  for (const WrittenField& member : field.type.members) EnableFor(member, is_lossy);
}

void Editor::Add(const Place& place, const WrittenField& field, std::string_view definition) {
  EnableFor(field, place.is_lossy);
  Alter(grammar_.add, place, definition);
}

void Editor::Drop(const Place& place) {
  Enable(kColumnMapping, "name", place.is_lossy);
  Try(grammar_.drop, place, "drop a column safely; copy the table without it");
}

void Editor::Rename(const Place& place, const WrittenField& field, std::string_view name) {
  Enable(kColumnMapping, "name", place.is_lossy);
  if (dialect() == sql::kHive) {
    Cannot(place.path, "rename a column within files, and those that are read by name give NULL");
  }
  script_.Add(Format("ALTER TABLE {} {}", tables_.name,
                     Fill(grammar_.rename, place.name, Quote(name), field.type.text)),
              place.is_lossy);
}

void Editor::Widen(const Place& place, const sql::WrittenType& type) {
  if (!type.holds.type->Is<StringType>())
    Enable("delta.enableTypeWidening", "true", place.is_lossy);
  EnableFor({.type = type}, place.is_lossy);
  Alter(grammar_.retype, place, type.text);
}

void Editor::SetDefault(const Place& place, std::string_view value) {
  if (value.empty()) return Try(grammar_.drop_default, place, "drop a default");
  Enable("delta.feature.allowColumnDefaults", "supported", place.is_lossy);
  Try(grammar_.set_default, place, "set the default of a column that exists", value);
}

void Editor::Update(const Place& place, std::string_view value, bool only_nulls) {
  if (!grammar_.updates) return Cannot(place.path, "fill in the rows that exist");
  const std::string rows = only_nulls                    ? Format(" WHERE {} IS NULL", place.name)
                           : dialect() == sql::kBigQuery ? " WHERE TRUE"
                                                         : "";
  script_.Add(Format("UPDATE {} SET {} = {}{}", tables_.name, place.name, value, rows),
              place.is_lossy);
}

std::string Editor::CommentText(const std::string& doc, size_t limit) const {
  if (doc.empty()) return std::string(grammar_.no_comment);
  // Writing NEW has reported what is cut off.
  return sql::Output(dialect(), "").Comment("", doc, limit);
}

void Editor::Comment(const Place& place, const std::string& doc) {
  const std::string text = CommentText(doc, dialect() == sql::kBigQuery ? 1024 : SIZE_MAX);
  script_.Add(Fill(grammar_.comment_on_column, tables_.name, text, place.name), place.is_lossy);
}

void Editor::CommentOnTable(const std::string& doc) {
  const size_t limit = dialect() == sql::kMySql      ? 2048
                       : dialect() == sql::kBigQuery ? 16'384
                                                     : SIZE_MAX;
  script_.Add(Fill(grammar_.comment_on_table, tables_.name, CommentText(doc, limit)));
}

std::vector<std::string> Editor::RenameMembers(const Change& change, const std::string& prefix) {
  const auto key = [&](const std::string& name) { return sql::NameKey(name, dialect()); };
  UniqueNames taken(/*ignore_case=*/true);
  std::unordered_set<std::string> wanted;
  for (const Change& inner : change.inner) {
    if (inner.before != nullptr) taken.Reserve(inner.before->name);
    if (inner.after != nullptr) taken.Reserve(inner.after->name);
    if (inner.after != nullptr) wanted.insert(key(inner.after->name));
  }
  const auto is_leaving = [&](const Change& inner) {
    return inner.before != nullptr &&
           (inner.after == nullptr || key(inner.before->name) != key(inner.after->name));
  };
  const auto claim = [&](const std::string& name) {
    return sql::ClaimName(name, sql::NameRole::kColumn, dialect(), taken);
  };
  // First free each name that another member wants, so that two can even trade theirs.
  std::vector<std::string> names;
  for (const Change& inner : change.inner) {
    std::string& name = names.emplace_back((inner.before ? inner.before : inner.after)->name);
    if (!is_leaving(inner) || !wanted.contains(key(name))) continue;
    const std::string aside = claim(name + "_old");
    Rename({inner.path, prefix + Quote(name)}, *inner.before, aside);
    name = aside;
  }
  for (size_t i = 0; i < names.size(); ++i) {
    const Change& inner = change.inner[i];
    if (!inner.is_paired() || !is_leaving(inner)) continue;
    Rename({inner.path, prefix + Quote(names[i])}, *inner.before, inner.after->name);
    names[i] = inner.after->name;
  }
  names.push_back(claim("weir_copy"));
  return names;
}

std::vector<bool> FindMoved(const Change& change) {
  std::vector<bool> moved;
  const WrittenField* furthest = nullptr;
  for (const Change& inner : change.inner) {
    moved.push_back(inner.is_paired() && furthest != nullptr && inner.before < furthest);
    if (inner.is_paired() && !moved.back()) furthest = inner.before;
  }
  return moved;
}

}  // namespace weir::migrate
