#include "formats/sql/column_edits.h"

#include <algorithm>

#include "base/text.h"
#include "formats/sql/attributes.h"
#include "formats/sql/columns.h"
#include "formats/sql/literals.h"
#include "formats/sql/type_names.h"

namespace weir::sql {
namespace {

Status ChangeType(Cursor& cursor, Database& database, Field& field) {
  WEIR_ASSIGN_OR_RETURN(Field changed, database.types().Parse(cursor));
  field.type = std::move(changed.type);
  field.source_type = std::move(changed.source_type);
  field.constraints = std::move(changed.constraints);
  EraseAttribute(field, attribute::kSqlType);
  for (const auto& [key, value] : changed.attributes.members()) field.attributes.Set(key, value);
  if (field.default_value && !field.default_value->is_null()) {
    field.default_value = ScalarValue(field.default_value->text(), *field.type);
  }
  return {};
}

Status RemoveTags(Cursor& cursor, std::vector<std::string>& tags) {
  std::vector<std::string> names;
  WEIR_RETURN_IF_ERROR(ParseTags(cursor, names));
  const std::unordered_set<std::string> removed(names.begin(), names.end());
  std::erase_if(
      tags, [&](const std::string& tag) { return removed.contains(tag.substr(0, tag.find('='))); });
  return {};
}

// Makes `field` hold a copy of its type, to be changed.
Shape& OwnShape(Field& field) {
  const auto copy = std::make_shared<Type>(*field.type);
  field.type = copy;
  field.source_type.clear();
  return copy->shape;
}

}  // namespace

Status ChangeColumn(Cursor& cursor, Database& database, Column& column, std::vector<Rule>& rules) {
  Field& field = column.field;
  WEIR_RETURN_IF_ERROR(database.Spend(cursor, WeightOf(field)));
  const bool names_type = IsTypeName(ToLower(cursor.Peek().text)) && !cursor.Is("set");
  if (names_type || cursor.Take("type|set data type")) {
    if (cursor.dialect() == kSqlServer) field.nullable = true;
    WEIR_RETURN_IF_ERROR(ChangeType(cursor, database, field));
  } else if (cursor.Take("drop not null")) {
    field.nullable = true;
  } else if (cursor.Take("drop default|drop identity")) {
    ClearDefault(field);
  } else if (cursor.Take("drop expression")) {
    column.generated = {};
  } else if (cursor.Take("unset comment")) {
    field.doc.clear();
  } else if (cursor.Take("unset tags|unset tag")) {
    return RemoveTags(cursor, field.tags);
  } else if (cursor.Take("set tags")) {
    return ParseTags(cursor, field.tags);
  } else {
    cursor.Take("set expression|set|add");
  }
  return ParseColumnOptions(cursor, column, rules);
}

std::vector<Field>::iterator FindMember(std::vector<Field>& members, std::string_view name) {
  return std::ranges::find_if(
      members, [&](const Field& member) { return EqualsIgnoringCase(member.name, name); });
}

Status EditMember(const Cursor& where, Database& database, Field& field,
                  std::span<const std::string> path, const MemberEdit& edit) {
  Shape& shape = OwnShape(field);
  const std::string name = ToLower(path[0]);
  Field* inner = nullptr;
  if (auto* members = std::get_if<StructType>(&shape)) {
    for (const Field& member : members->fields) {
      WEIR_RETURN_IF_ERROR(database.Spend(where, WeightOf(member)));
    }
    const auto found = FindMember(members->fields, name);
    if (path.size() == 1) return edit(members->fields, found);
    if (found != members->fields.end()) inner = &*found;
  } else if (auto* list = std::get_if<ListType>(&shape); list != nullptr && name == "element") {
    inner = &list->element;
  } else if (auto* map = std::get_if<MapType>(&shape)) {
    inner = name == "key" ? &map->key : name == "value" ? &map->value : nullptr;
  }
  if (inner != nullptr && path.size() > 1) {
    return EditMember(where, database, *inner, path.subspan(1), edit);
  }
  database.Warn(where, "unknown_column",
                Format("there is no struct or field {} to change", path[0]));
  return {};
}

}  // namespace weir::sql
