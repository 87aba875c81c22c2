#include "migrate/script.h"

#include <algorithm>

#include "formats/sql/attributes.h"
#include "schema/parts.h"
#include "schema/spelling.h"
#include "schema/walk.h"

namespace weir::migrate {
namespace {

// A line end would end the comment, and Spark would put a variable's value for ${name}.
std::string OnOneLine(std::string_view text) {
  std::string line;
  for (const char c : text) {
    const bool opens_variable = c == '{' && line.ends_with('$');
    const auto byte = static_cast<unsigned char>(c);
    line += byte < 0x20 || opens_variable ? Format("\\x{:02x}", byte) : std::string(1, c);
  }
  return line;
}

// Each with the name by which JSON knows it, if it has one.
std::vector<std::pair<std::string_view, const Type*>> InnerTypes(const Type& type) {
  std::vector<std::pair<std::string_view, const Type*>> inner;
  if (const auto* members = type.As<StructType>()) {
    for (const Field& field : members->fields) inner.emplace_back(field.name, field.type.get());
  } else if (const auto* choice = type.As<UnionType>()) {
    for (const TypePtr& branch : choice->branches) inner.emplace_back("", branch.get());
  } else if (const auto* list = type.As<ListType>()) {
    inner.emplace_back("", list->element.type.get());
  } else if (const auto* map = type.As<MapType>()) {
    inner = {{"", map->key.type.get()}, {"", map->value.type.get()}};
  }
  return inner;
}

std::string Describe(const sql::WrittenField& field) {
  return DetailedTypeName(*field.field->type, field.field->constraints);
}

}  // namespace

void Script::Add(std::string_view statement, bool is_lossy) {
  has_statements_ = true;
  std::string& text = migration_.text;
  const bool is_withheld = is_lossy && !allows_loss_;
  if (is_withheld) text += "-- ";
  if (!is_withheld) migration_.statements.emplace_back(statement);
  for (const char c : statement) {
    text += c;
    if (is_withheld && (c == '\n' || c == '\r')) text += "-- ";
  }
  text += ";\n";
}

void Script::AddOnce(const std::string& statement, bool is_lossy) {
  if (done_.contains(statement)) return;
  if (!is_lossy || allows_loss_) done_.insert(statement);
  Add(statement, is_lossy);
}

void Script::Warn(Finding finding) {
  const std::string place = finding.path.empty() ? "" : finding.path + ": ";
  // The stop keeps a backslash from continuing the line.
  migration_.text += Format("{} {}.\n", mark_, OnOneLine(place + finding.detail));
  migration_.warnings.push_back(std::move(finding));
}

void Script::Unsupported(const std::string& path, std::string detail) {
  Warn({"unsupported", path, std::move(detail)});
}

void Script::Loses(const std::string& path, std::string_view what) {
  Warn({"data_loss", path,
        Format("{}{}", what, allows_loss_ ? "" : "; commented out without --allow-data-loss")});
}

void Script::WarnOfLosses(const Change& change) {
  if (change.successor != nullptr) {
    return Loses(change.path,
                 Format("no cast leads from {} to {}, so it starts anew and its values are dropped",
                        Describe(*change.before), Describe(*change.successor)));
  }
  if (change.after == nullptr) return Loses(change.path, "it is dropped with its values");
  if (change.fit != Fit::kLossy) return;
  for (const Change& inner : change.inner) WarnOfLosses(inner);
  if (!change.inner.empty()) return;
  Loses(change.path, change.lost_symbols.empty()
                         ? Format("not every value of {} fits {}", change.before->type.text,
                                  change.after->type.text)
                         : Format("it loses the symbols {}", ListNames(change.lost_symbols)));
}

bool Script::HaveOneShape(const Type& a, const Type& b) {
  const auto [known, is_new] = shapes_.try_emplace({&a, &b}, false);
  if (!is_new || TypeName(a) != TypeName(b)) return known->second;
  known->second =
      std::ranges::equal(InnerTypes(a), InnerTypes(b), [&](const auto& x, const auto& y) {
        return x.first == y.first && HaveOneShape(*x.second, *y.second);
      });
  return known->second;
}

void Script::WarnOfValues(const Change& change) {
  if (change.after == nullptr) return;
  const Field& after = *change.after->field;
  const bool may_lack = change.before == nullptr || change.before->field->nullable;
  const bool is_computed = after.attributes.Find(sql::attribute::kDefault) != nullptr ||
                           after.attributes.Find(sql::attribute::kGenerated) != nullptr ||
                           after.attributes.Find(sql::attribute::kAutoIncrement) != nullptr;
  if (!after.nullable && may_lack && DefaultOf(*change.after) == nullptr &&
      !(is_computed && change.before == nullptr)) {
    Warn({"needs_values", change.path,
          "NEW requires it and has no default, so the rows that lack it need a value"});
  }
  if (change.before == nullptr) return;
  for (const Change& inner : change.inner) WarnOfValues(inner);
  if (change.fit != Fit::kSame || change.after->type.nest != sql::Nest::kNone) return;

  // The column's type hides these changes.
  const Field& before = *change.before->field;
  const bool is_nested = IsContainer(*after.type) || after.type->Is<UnionType>();
  const bool is_free_text = after.type->Is<StringType>() || after.type->Is<VariantType>();
  if (!change.lost_symbols.empty()) {
    Warn({"stale_values", change.path,
          Format("rows may hold the symbols that NEW lacks: {}", ListNames(change.lost_symbols))});
  } else if (is_nested && !HaveOneShape(*before.type, *after.type)) {
    Warn({"stale_values", change.path, "it is stored as JSON, whose content stays as OLD has it"});
  } else if (!is_nested && !is_free_text && FamilyOf(change.after->type) == Family::kText &&
             TypeName(*before.type) != TypeName(*after.type)) {
    Warn({"stale_values", change.path,
          Format("it is stored as text, so nothing turns its {} into {}", Describe(*change.before),
                 Describe(*change.after))});
  }
}

}  // namespace weir::migrate
