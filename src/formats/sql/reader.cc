#include "formats/sql/reader.h"

#include "base/text.h"
#include "formats/sql/definitions.h"
#include "formats/sql/guess.h"
#include "formats/sql/statements.h"

namespace weir::sql {
namespace {

// What may stand between CREATE and TABLE, or a view's or an index's own word.
constexpr std::string_view kModifiers =
    "or replace|or alter|or "
    "refresh|global|local|private|temporary|temp|volatile|transient|unlogged|"
    "external|foreign|managed|transactional|dynamic|iceberg|hybrid|snapshot|streaming|live|virtual|"
    "set|multiset|secure|materialized|recursive|force";

// Line ends inside strings are part of them, so they are made alike first.
std::string WithUnixLines(std::string_view text) {
  std::string lines;
  lines.reserve(text.size());
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\r') {
      lines += text[i];
    } else if (!text.substr(i).starts_with("\r\n")) {
      lines += '\n';
    }
  }
  return lines;
}

class ScriptReader {
 public:
  explicit ScriptReader(Dialect dialect) : dialect_(dialect), database_(dialect) {}

  Status Run(std::string_view text, int line, bool is_block) {
    Statements statements(text, dialect_, line);
    while (true) {
      WEIR_ASSIGN_OR_RETURN(const Tokens tokens, statements.Next());
      if (tokens.empty()) return {};
      Cursor cursor(tokens, dialect_);
      // Migrations wrap statements in DO $$ ... $$ to make them conditional.
      if (!is_block && cursor.Take("do language _|do") &&
          cursor.Peek().kind == TokenKind::kString && cursor.Peek().text.starts_with('$')) {
        WEIR_RETURN_IF_ERROR(Run(DollarBody(cursor.Peek()), cursor.Peek().line, true));
        continue;
      }
      const std::optional<Status> applied = Apply(cursor);
      if (!applied) continue;
      WEIR_RETURN_IF_ERROR(*applied);
      Record(tokens);
    }
  }

  Result<Reading> Finish() && {
    Schema schema = {.format = FormatOf(dialect_)};
    for (Table& table : database_.tables()) {
      if (table.is_dropped) continue;
      for (Rule& rule : table.rules()) database_.BindParent(rule);
      const std::string& name = schema.parts.emplace_back(JoinName(table.name));
      schema.named_types.emplace(name, FinishTable(table, dialect_));
      if (!table.is_empty()) continue;
      database_.warnings().push_back(
          {"empty_table", "", Format("line {}: table {}: it has no columns", table.line, name)});
    }
    if (schema.parts.empty()) {
      const std::vector<Finding>& warnings = database_.warnings();
      return Invalid("it leaves no table{}", warnings.empty() ? "" : ": " + warnings[0].detail);
    }
    schema.name = schema.parts[0];
    schema.root = {.type = schema.named_types.at(schema.name)};
    if (schema.parts.size() == 1) schema.parts.clear();
    Json source = Json::Object({{"dialect", DialectName(dialect_)}});
    source.Add("statements", std::move(statements_));
    return Reading{std::move(schema), std::move(source), std::move(database_.warnings())};
  }

 private:
  // Nothing if the statement says nothing about tables.
  std::optional<Status> Apply(Cursor& cursor) {
    if (cursor.Take("create")) return Create(cursor);
    if (cursor.Take("alter table|alter foreign table|alter iceberg table|alter ignore table")) {
      return AlterTable(cursor, database_);
    }
    if (cursor.Take("alter type|alter domain")) return AlterType(cursor, database_);
    if (cursor.Is("drop table|drop _ table|drop type|drop domain|drop index")) return Drop(cursor);
    if (cursor.Take("rename table")) return Rename(cursor);
    if (cursor.Take("comment on|comment if exists on")) return Comment(cursor);
    if (cursor.Take("set search_path|set local search_path|set session search_path")) {
      return SetSearchPath(cursor);
    }
    if (cursor.Take("use") && !cursor.Is("role _|warehouse _|secondary roles")) return Use(cursor);
    return std::nullopt;
  }

  std::optional<Status> Create(Cursor& cursor) {
    const bool replaces = cursor.Is("or");
    while (cursor.Take(kModifiers)) continue;
    if (dialect_ == kBigQuery && cursor.Is("table function @")) return std::nullopt;
    if (cursor.Take("table")) return CreateTable(cursor, database_, replaces);
    if (cursor.Take("type")) return CreateType(cursor, database_);
    if (cursor.Take("domain")) return CreateDomain(cursor, database_);
    if (cursor.Take("unique index|unique _ index")) return CreateUniqueIndex(cursor);
    if (cursor.Take("view|sequence")) {
      cursor.Take("if not exists");
      if (const auto name = cursor.Qualified("")) database_.PassOver(*name);
    }
    return std::nullopt;
  }

  Status CreateUniqueIndex(Cursor& cursor) {
    cursor.Take("concurrently");
    cursor.Take("if not exists");
    Rule rule = {.kind = Rule::Kind::kUnique};
    if (!cursor.Is("on")) rule.name = cursor.Qualified("").value_or(QualifiedName(1)).back();
    cursor.TakeUntil("on");
    cursor.Take("on only|on");
    WEIR_ASSIGN_OR_RETURN(const QualifiedName name, ParseTableName(cursor));
    cursor.Take("using _");
    WEIR_ASSIGN_OR_RETURN(rule.column_names, cursor.Names());
    cursor.TakeUntil("where");
    Table* table = database_.NeedTable(cursor, name);
    // An index of expressions, or of some rows, makes no column unique.
    if (table == nullptr || rule.column_names.empty() || !cursor.AtEnd()) return {};
    database_.AddIndex(rule.name, *table);
    return database_.AddRule(cursor, *table, std::move(rule));
  }

  Status Drop(Cursor& cursor) {
    const bool is_type = cursor.Take("drop type|drop domain");
    const bool is_index = cursor.Take("drop index concurrently|drop index");
    if (!is_type && !is_index) cursor.Take("drop table|drop _ table");
    cursor.Take("if exists");
    do {
      WEIR_ASSIGN_OR_RETURN(const QualifiedName name, ParseTableName(cursor));
      if (is_type) {
        database_.DropType(name);
      } else if (is_index) {
        Table* table = cursor.Take("on") ? FindTable(cursor) : database_.FindIndex(name.back());
        if (table != nullptr) table->DropRule(name.back());
      } else if (Table* table = database_.FindTable(name)) {
        database_.Drop(*table);
      }
    } while (cursor.Take(","));
    return {};
  }

  Table* FindTable(Cursor& cursor) const {
    const Result<QualifiedName> name = cursor.Qualified("");
    return name ? database_.FindTable(*name) : nullptr;
  }

  Status Rename(Cursor& cursor) {
    do {
      WEIR_ASSIGN_OR_RETURN(const QualifiedName name, ParseTableName(cursor));
      WEIR_RETURN_IF_ERROR(cursor.Expect("to"));
      Table* table = database_.NeedTable(cursor, name);
      if (table != nullptr) WEIR_RETURN_IF_ERROR(RenameTable(cursor, database_, *table));
      cursor.TakeUntil(",");
    } while (cursor.Take(","));
    return {};
  }

  std::optional<Status> Comment(Cursor& cursor) {
    cursor.Take("foreign");
    const Token& object = cursor.Next();
    if (!IsOneOf(object, "table|column|type|domain") || cursor.Is("@ on|data wrapper"))
      return std::nullopt;
    WEIR_ASSIGN_OR_RETURN(QualifiedName name, cursor.Qualified("a name"));
    WEIR_RETURN_IF_ERROR(cursor.Expect("is"));
    WEIR_ASSIGN_OR_RETURN(std::string doc, cursor.Take("null") ? "" : cursor.String("a comment"));
    if (std::string* place =
            object.Is("column") ? ColumnDoc(cursor, name) : Doc(cursor, object, name)) {
      *place = std::move(doc);
    }
    return Status();
  }

  std::string* Doc(const Cursor& where, const Token& object, const QualifiedName& name) {
    if (object.Is("table")) {
      Table* table = database_.NeedTable(where, name);
      return table != nullptr ? &table->doc : nullptr;
    }
    CreatedType* type = database_.FindType(name);
    if (type == nullptr) return nullptr;
    return type->shared ? &type->shared->doc : &type->field.doc;
  }

  std::string* ColumnDoc(const Cursor& where, QualifiedName name) {
    const std::string column_name = name.back();
    if (name.size() > 1) name.pop_back();
    const CreatedType* type = database_.FindType(name);
    auto* members =
        type != nullptr && type->shared ? std::get_if<StructType>(&type->shared->shape) : nullptr;
    if (members != nullptr) {
      const auto found = std::ranges::find(members->fields, column_name, &Field::name);
      return found != members->fields.end() ? &found->doc : nullptr;
    }
    const Table* table = database_.NeedTable(where, name);
    if (table == nullptr) return nullptr;
    if (Column* column = table->Find(column_name)) return &column->field.doc;
    database_.Warn(where, "unknown_column",
                   Format("table {} has no column {}; its comment is passed over", JoinName(name),
                          column_name));
    return nullptr;
  }

  Status SetSearchPath(Cursor& cursor) {
    constexpr size_t kMaxSchemas = 64;
    std::vector<std::string> schemas;
    while (cursor.Take("to|=|,") && !cursor.Is("default") && schemas.size() < kMaxSchemas) {
      const bool is_string = cursor.Peek().kind == TokenKind::kString;
      const std::string schema = (is_string ? cursor.String("") : cursor.Name("")).value_or("");
      if (!schema.empty() && schema != "$user" && schema != "pg_catalog") schemas.push_back(schema);
    }
    database_.SetSearchPath(std::move(schemas));
    return {};
  }

  Status Use(Cursor& cursor) {
    const bool is_schema = cursor.Is("schema _");
    const bool is_catalog = cursor.Is("catalog _") || (dialect_ == kSnowflake && !is_schema);
    if (cursor.Is("catalog _|database _|schema _")) cursor.Next();
    const Result<QualifiedName> name = cursor.Qualified("");
    if (!name || dialect_ == kSqlServer) return {};
    if (name->size() > 1 || is_catalog) database_.SetCatalog(name->front());
    if (name->size() > 1 || !is_catalog) {
      database_.SetSearchPath({name->back()});
    } else {
      database_.SetSearchPath({dialect_ == kSnowflake ? "PUBLIC" : "default"});
    }
    return {};
  }

  // Ids depend on this spelling: it must never change.
  void Record(Tokens tokens) {
    std::string text;
    for (const Token& token : tokens) {
      if (!text.empty()) text += ' ';
      text +=
          token.kind == TokenKind::kWord ? FoldName(token.text, dialect_) : std::string(token.text);
    }
    statements_.Push(std::move(text));
  }

  Dialect dialect_;
  Database database_;
  Json statements_ = Json::Array();
};

}  // namespace

Result<Reading> Read(std::string_view script, std::optional<Dialect> dialect) {
  const std::string text = WithUnixLines(script);
  const Dialect chosen = dialect ? *dialect : GuessDialect(text);
  ScriptReader reader(chosen);
  if (Status status = reader.Run(text, 1, false); !status) {
    if (dialect || status.error().kind != ErrorKind::kInvalid)
      return std::unexpected(status.error());
    return Invalid("{} (read as {}; --dialect names another)", status.error().message,
                   DialectName(chosen));
  }
  return std::move(reader).Finish();
}

}  // namespace weir::sql
