// QueryColumns of formats/sql/definitions.h.
#include "formats/sql/definitions.h"

namespace weir::sql {
namespace {

constexpr std::string_view kClauses = "from|where|limit|order by|with|union|group by";

// A query's column keeps its source's type, but no constraint or default.
Field Selected(const Field& source) {
  return {.name = source.name,
          .type = source.type,
          .nullable = true,
          .constraints = {.max_length = source.constraints.max_length,
                          .padded = source.constraints.padded},
          .source_type = source.source_type};
}

const Table* ParseSource(Cursor& cursor, const Database& database) {
  if (!cursor.Take("from")) return nullptr;
  const Result<QualifiedName> name = cursor.Qualified("");
  if (!cursor.Is(kClauses) && !cursor.Is("join")) cursor.Take("as @|@");
  return name && (cursor.AtEnd() || cursor.Is(kClauses)) ? database.FindTable(*name) : nullptr;
}

// Its type is null if it cannot be told.
Result<Field> ParseValue(Cursor& item, const Table* source, Database& database) {
  Field field;
  if (item.Is("cast (|try_cast (|safe_cast (") && item.Take("_")) {
    WEIR_ASSIGN_OR_RETURN(Cursor inside, item.Group());
    inside.TakeUntil("as");
    WEIR_RETURN_IF_ERROR(inside.Expect("as"));
    WEIR_ASSIGN_OR_RETURN(field, database.types().Parse(inside));
  } else if (item.Is("@ (") ? item.Take("@ _") : !item.Peek().IsName() && item.Take("_")) {
    // Only a cast can tell the type of a call or a constant.
  } else if (const Result<QualifiedName> name = item.Qualified("")) {
    const Column* column = source != nullptr ? source->Find(name->back()) : nullptr;
    if (column != nullptr) field = Selected(column->field);
    field.name = name->back();
    if (item.Take(": @")) field = {};
  }
  while (item.Take("::")) {
    std::string name = std::move(field.name);
    WEIR_ASSIGN_OR_RETURN(field, database.types().Parse(item));
    field.name = std::move(name);
  }
  return field;
}

}  // namespace

Result<std::vector<Field>> QueryColumns(Cursor cursor, Database& database) {
  if (cursor.Is("(")) {
    WEIR_ASSIGN_OR_RETURN(cursor, cursor.Group());
  }
  std::vector<Field> fields;
  if (!cursor.Take("select distinct|select")) return fields;
  Cursor list(cursor.TakeUntil("from|where|limit|union|with no data|with data"), cursor.dialect());
  const Table* source = ParseSource(cursor, database);
  do {
    Cursor item(list.TakeUntil(","), list.dialect(), list.Peek().line);
    item.SetSubject(cursor.subject());
    if (source != nullptr && item.Take("*|@ . *") && item.AtEnd()) {
      for (const Column& column : source->columns()) {
        WEIR_RETURN_IF_ERROR(database.Spend(item, WeightOf(column.field)));
        if (!column.is_dropped) fields.push_back(Selected(column.field));
      }
      continue;
    }
    WEIR_ASSIGN_OR_RETURN(Field field, ParseValue(item, source, database));
    item.Take("as");
    field.name = item.Name("").value_or(field.name);
    if (!field.type || !item.AtEnd()) return std::vector<Field>();
    WEIR_RETURN_IF_ERROR(database.Spend(item, WeightOf(field)));
    fields.push_back(std::move(field));
  } while (list.Take(","));
  return fields;
}

}  // namespace weir::sql
