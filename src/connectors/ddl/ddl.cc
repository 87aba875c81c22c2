#include "connectors/ddl/ddl.h"

#include <algorithm>

#include "base/encodings.h"
#include "base/text.h"
#include "connectors/common/sql_text.h"
#include "formats/sql/quote.h"
#include "formats/sql/reader.h"
#include "formats/sql/type_parser.h"

namespace weir::connectors::ddl {
namespace {

using sql::Dialect;

// Neither a NUL nor a stray byte can be written in SQL.
std::string Writable(std::string text) {
  std::ranges::replace(text, '\0', '\xff');
  return MendUtf8(text);
}

Result<std::vector<sql::Token>> BareTokens(std::string_view text, Dialect dialect) {
  if (text.contains('\0') || !IsUtf8(text)) return Invalid("it is not UTF-8 text");
  WEIR_ASSIGN_OR_RETURN(auto tokens, ContainedTokens(text, dialect));
  size_t end = 0;
  const auto is_blank_until = [&](size_t at) { return Trim(text.substr(end, at - end)).empty(); };
  for (const sql::Token& token : tokens) {
    const size_t start = token.text.data() - text.data();
    if (!is_blank_until(start)) break;
    end = start + token.text.size();
  }
  if (!is_blank_until(text.size())) return Invalid("it holds an SQL comment");
  return tokens;
}

Result<std::string> TypeText(std::string_view type, Dialect dialect) {
  WEIR_ASSIGN_OR_RETURN(const auto tokens, BareTokens(type, dialect));
  sql::Cursor cursor(tokens, dialect);
  std::vector<Finding> unknown;
  WEIR_RETURN_IF_ERROR(sql::TypeParser(unknown).Parse(cursor));
  if (!cursor.AtEnd()) return cursor.Expected("the end of the type");
  if (!unknown.empty()) return Invalid("it names a type that Weir does not know");
  return sql::TextOf(tokens);
}

// The line of a one-line text helps nobody.
Error InColumn(const Column& column, std::string_view what, std::string_view text, Error error) {
  constexpr std::string_view kFirstLine = "line 1: ";
  constexpr size_t kLongestQuote = 200;
  if (error.message.starts_with(kFirstLine)) error.message.erase(0, kFirstLine.size());
  return error.In(Format("column {}: the {} {} cannot be read", ToJson(MendUtf8(column.name)), what,
                         ToJson(Abridge(MendUtf8(text), kLongestQuote))));
}

Result<std::string> Definition(const Column& column, Dialect dialect) {
  if (column.name.empty() || column.name != Writable(column.name)) {
    return Invalid("a column's name is empty, or is not UTF-8 text");
  }
  const Result<std::string> type = TypeText(column.type, dialect);
  if (!type) return std::unexpected(InColumn(column, "type", column.type, type.error()));
  std::string text = Format("    {} {}", sql::QuoteName(column.name, dialect), *type);
  if (const std::string& given = column.default_expression; !given.empty()) {
    const auto tokens = BareTokens(given, dialect);
    if (!tokens) return std::unexpected(InColumn(column, "default", given, tokens.error()));
    text += Format(" DEFAULT ({})", sql::TextOf(*tokens));
  }
  if (column.required) text += " NOT NULL";
  if (dialect == sql::kHive && !column.comment.empty()) {
    text += " COMMENT " + sql::QuoteString(Writable(column.comment), dialect);
  }
  return text;
}

Result<std::string> Definitions(const std::vector<Column>& columns, Dialect dialect) {
  std::vector<std::string> lines;
  for (const Column& column : columns) {
    WEIR_ASSIGN_OR_RETURN(lines.emplace_back(), Definition(column, dialect));
  }
  return Join(lines, ",\n");
}

std::string KeyClause(const Table& table, Dialect dialect) {
  if (table.primary_key.empty()) return "";
  std::vector<std::string> names = table.primary_key;
  for (std::string& name : names) name = sql::QuoteName(name, dialect);
  return Format(",\n    PRIMARY KEY ({}){}", Join(names, ", "),
                dialect == sql::kHive ? " DISABLE NOVALIDATE" : "");
}

std::string CommentStatements(const Table& table, Dialect dialect) {
  std::string text;
  const auto add = [&](std::string_view kind, const Name& name, const std::string& comment) {
    if (comment.empty()) return;
    text += Format("COMMENT ON {} {} IS {};\n", kind, sql::QuoteName(name, dialect),
                   sql::QuoteString(Writable(comment), dialect));
  };
  add("TABLE", table.name, table.comment);
  for (const Column& column : table.columns) {
    add("COLUMN", Below(table.name, column.name), column.comment);
  }
  return text;
}

}  // namespace

Result<std::string> CreateTable(const Table& table, Dialect dialect) {
  if (table.columns.empty()) return Invalid("the source lists no columns for it");
  WEIR_ASSIGN_OR_RETURN(const std::string columns, Definitions(table.columns, dialect));
  std::string text = Format("CREATE TABLE {} (\n{}{}\n)", sql::QuoteName(table.name, dialect),
                            columns, KeyClause(table, dialect));
  if (dialect == sql::kHive && !table.comment.empty()) {
    text += "\nCOMMENT " + sql::QuoteString(Writable(table.comment), dialect);
  }
  if (!table.partition_columns.empty()) {
    WEIR_ASSIGN_OR_RETURN(const std::string more, Definitions(table.partition_columns, dialect));
    text += Format("\nPARTITIONED BY (\n{}\n)", more);
  }
  text += ";\n";
  if (dialect != sql::kHive) text += CommentStatements(table, dialect);

  WEIR_ASSIGN_OR_RETURN(const Reading read, sql::Read(text, dialect));
  if (read.schema.parts.size() > 1 ||
      read.schema.fields().size() != table.columns.size() + table.partition_columns.size()) {
    return Invalid("its columns do not read back as the source lists them");
  }
  return text;
}

}  // namespace weir::connectors::ddl
