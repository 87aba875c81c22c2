#include "migrate/nested.h"

#include <algorithm>

#include "migrate/constants.h"
#include "schema/spelling.h"

namespace weir::migrate {
namespace {

using sql::Nest;
using sql::WrittenField;

constexpr std::string_view kRequireField = "make a field NOT NULL once the table exists";

bool MemberChangesInPlace(const Change& inner, const Change& outer, sql::Dialect dialect) {
  if (inner.before == outer.before || inner.fills_nulls()) return false;
  if (inner.before == nullptr) return DefaultOf(*inner.after) == nullptr;
  if (dialect == sql::kSpark) return inner.after == nullptr || ChangesInPlace(inner, dialect);
  // Hive's files may go by name or by position, so both must stay.
  const auto index = [](const WrittenField* member, const WrittenField* holder) {
    return member - holder->type.members.data();
  };
  return inner.after != nullptr && inner.before->name == inner.after->name &&
         index(inner.before, outer.before) == index(inner.after, outer.after) &&
         ChangesInPlace(inner, dialect);
}

void AddMember(const Change& change, const Place& place, const WrittenField* previous,
               Editor& editor) {
  const WrittenField& field = *change.after;
  editor.Add(place, field,
             LooseSparkType(field.type) +
                 sql::Output(sql::kSpark, "").InlineComment("", field.doc) +
                 editor.Position(previous));
  if (field.is_required) editor.Cannot(change.path, kRequireField);
  WarnOfRequiredMembers(field, change.path, editor);
}

void AlterMembers(const Change& change, const std::string& prefix, Editor& editor) {
  const std::vector<std::string> names = editor.RenameMembers(change, prefix);
  const std::vector<bool> moved = FindMoved(change);
  for (size_t i = 0; i < change.inner.size(); ++i) {
    const Change& inner = change.inner[i];
    const WrittenField* previous = i == 0 ? nullptr : change.inner[i - 1].after;
    const Place place = {inner.path, prefix + editor.Quote(names[i]), inner.after == nullptr};
    if (inner.before == nullptr) {
      AddMember(inner, place, previous, editor);
      continue;
    }
    if (inner.after == nullptr) {
      if (inner.before->is_required && !editor.script().allows_loss()) {
        editor.Alter(editor.grammar().relax, {place.path, place.name});
      }
      editor.Drop(place);
      continue;
    }
    AlterWithin(inner, place.name, editor);
    if (moved[i]) editor.Alter("ALTER COLUMN {0}{1}", place, editor.Position(previous));
    if (inner.before->is_required && !inner.after->is_required) {
      editor.Alter(editor.grammar().relax, place);
    }
    if (!inner.before->is_required && inner.after->is_required)
      editor.Cannot(inner.path, kRequireField);
    const bool states_doc = editor.tables().new_says_all || !inner.after->doc.empty();
    if (states_doc && inner.before->doc != inner.after->doc)
      editor.Comment(place, inner.after->doc);
  }
}

}  // namespace

bool ChangesInPlace(const Change& change, sql::Dialect dialect) {
  if (change.fit == Fit::kSame) return true;
  if (change.inner.empty()) {
    return change.fit == Fit::kSafe && change.before->type.nest == Nest::kNone &&
           WidensInPlace(change.before->type, change.after->type, dialect);
  }
  return (sql::kSpark | sql::kHive).Has(dialect) &&
         std::ranges::all_of(change.inner, [&](const Change& inner) {
           return MemberChangesInPlace(inner, change, dialect);
         });
}

void AlterWithin(const Change& change, const std::string& name, Editor& editor) {
  switch (change.after->type.nest) {
    case Nest::kNone:
      if (change.fit != Fit::kSame) editor.Widen({change.path, name}, change.after->type);
      return;
    case Nest::kStruct:
      return AlterMembers(change, name + ".", editor);
    case Nest::kList:
      return AlterWithin(change.inner[0], name + ".element", editor);
    case Nest::kMap:
      AlterWithin(change.inner[0], name + ".key", editor);
      return AlterWithin(change.inner[1], name + ".value", editor);
  }
}

void WarnOfRequiredMembers(const WrittenField& field, const std::string& path, Editor& editor) {
  if (field.type.nest != Nest::kStruct) return;
  for (const WrittenField& member : field.type.members) {
    const std::string inner = FieldPath(path, member.field->name);
    if (member.is_required) editor.Cannot(inner, kRequireField);
    WarnOfRequiredMembers(member, inner, editor);
  }
}

}  // namespace weir::migrate
