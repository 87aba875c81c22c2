#include "formats/sql/sql.h"

#include "formats/sql/column_writer.h"
#include "formats/sql/type_parser.h"
#include "schema/spelling.h"

namespace weir::sql {

Result<Field> ParseType(std::string_view text, Dialect dialect, std::string_view subject,
                        std::vector<Finding>& warnings) {
  // Line 0 keeps lines out of the messages.
  WEIR_ASSIGN_OR_RETURN(std::vector<Token> tokens, In(subject, Tokenize(text, dialect)));
  for (Token& token : tokens) token.line = 0;
  Cursor cursor(tokens, dialect);
  cursor.SetSubject(std::string(subject));
  WEIR_ASSIGN_OR_RETURN(Field field, TypeParser(warnings).Parse(cursor));
  if (!cursor.AtEnd()) return cursor.Expected("the end of the type");
  return field;
}

Result<ColumnText> RenderColumn(const Field& field, const QualifiedName& table,
                                std::string_view format, Dialect dialect) {
  if (dialect > kRedshift || table.empty())
    return Invalid("a column needs a table, and a dialect that is written");
  Output output(dialect, format);
  output.ClaimObject(table);
  const std::string path = FieldPath("", field.name);
  WEIR_ASSIGN_OR_RETURN(auto names, output.NameFields({&field, 1}, NameRole::kColumn, ""));
  WEIR_ASSIGN_OR_RETURN(WrittenType type, WriteType(field, path, table, output));
  WrittenColumn column =
      WriteColumn(field, std::move(names[0]), std::move(type), {.table = table}, output);
  output.losses().Key(path, field.constraints);
  ColumnText text = {.name = QuoteName(column.name, dialect),
                     .type = std::move(column.type.text),
                     .definition = std::move(column.definition),
                     .before = output.TakePreparations(),
                     .losses = output.TakeLosses()};
  if (!column.comment.empty()) text.after.push_back(std::move(column.comment));
  return text;
}

}  // namespace weir::sql
