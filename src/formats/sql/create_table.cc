#include "base/text.h"
#include "formats/common/writing.h"
#include "formats/sql/attributes.h"
#include "formats/sql/columns.h"
#include "formats/sql/definitions.h"
#include "formats/sql/rules.h"
#include "formats/sql/type_names.h"

namespace weir::sql {
namespace {

// What a table takes from another beyond names, types and NOT NULL.
struct Copied {
  bool defaults = false;
  bool docs = false;
  bool checks = false;
  bool keys = false;
  bool foreign_keys = false;
  bool is_heir = false;
};
constexpr Copied kAsClone = {.defaults = true, .docs = true, .checks = true, .keys = true};
constexpr Copied kAsHeir = {.defaults = true, .checks = true, .is_heir = true};
constexpr Copied kAsPartition = {
    .defaults = true, .checks = true, .keys = true, .foreign_keys = true, .is_heir = true};

Copied ParseLikeOptions(Cursor& cursor) {
  Copied copied = (kPostgres | kRedshift).Has(cursor.dialect()) ? Copied() : kAsClone;
  while (cursor.Is("including _|excluding _")) {
    const bool includes = cursor.Next().Is("including");
    const Token& what = cursor.Next();
    if (IsOneOf(what, "all|defaults")) copied.defaults = includes;
    if (IsOneOf(what, "all|comments")) copied.docs = includes;
    if (IsOneOf(what, "all|constraints")) copied.checks = includes;
    if (IsOneOf(what, "all|indexes")) copied.keys = includes;
  }
  return copied;
}

class TableReader {
 public:
  TableReader(Cursor& cursor, Database& database, Table& table)
      : cursor_(cursor), database_(database), table_(table) {}

  Status Read() {
    WEIR_RETURN_IF_ERROR(ReadOrigin());
    cursor_.Take("cluster by linear _|cluster by _");
    if (cursor_.Is("(") && !cursor_.Is("( select|( with _ as|( (")) {
      WEIR_RETURN_IF_ERROR(ReadInheritance());
      WEIR_RETURN_IF_ERROR(ReadList());
    }
    while (!cursor_.AtEnd()) WEIR_RETURN_IF_ERROR(ReadClause());
    if (!has_list_ && table_.is_empty() && obstacle_.empty()) obstacle_ = "it lists no columns";
    return {};
  }

  Status AddRules() {
    table_.BindGenerated();
    for (Rule& rule : rules_)
      WEIR_RETURN_IF_ERROR(database_.AddRule(cursor_, table_, std::move(rule)));
    return {};
  }

  // Why the file does not tell the table's columns; empty if it does.
  const std::string& obstacle() const { return obstacle_; }

 private:
  Status ReadOrigin() {
    table_.is_partition = cursor_.Take("partition of");
    if (table_.is_partition) return CopyTable(cursor_, kAsPartition);
    if (!cursor_.Take("of")) return {};
    WEIR_ASSIGN_OR_RETURN(const QualifiedName name, cursor_.Qualified("a type"));
    const CreatedType* type = database_.FindType(name);
    const auto* members = type != nullptr ? type->field.type->As<StructType>() : nullptr;
    if (members == nullptr) return Lacks(name);
    for (const Field& field : members->fields) {
      WEIR_RETURN_IF_ERROR(database_.AddColumn(cursor_, table_, {.field = field}));
    }
    return {};
  }

  Status Lacks(const QualifiedName& name) {
    obstacle_ = Format("it takes columns from {}, which the file has not created", JoinName(name));
    return {};
  }

  // INHERITS follows the list, but its columns come first.
  Status ReadInheritance() {
    lists_overrides_ = !table_.is_empty() || !obstacle_.empty();
    Cursor ahead = cursor_;
    if (!ahead.Take("_ inherits (")) return {};
    do {
      WEIR_RETURN_IF_ERROR(CopyTable(ahead, kAsHeir));
    } while (ahead.Take(","));
    return {};
  }

  Status CopyTable(Cursor& from, std::optional<Copied> given) {
    WEIR_ASSIGN_OR_RETURN(const QualifiedName name, from.Qualified("a table's name"));
    const Copied copied = given ? *given : ParseLikeOptions(from);
    Table* source = database_.FindTable(name);
    if (source == nullptr) return Lacks(name);
    if (copied.is_heir) source->heirs.push_back(&table_);
    WEIR_RETURN_IF_ERROR(
        database_.Spend(from, (source->columns().size() + source->rules().size()) * sizeof(Rule)));
    for (Column column : source->columns()) {
      if (column.is_dropped) continue;
      column.is_inherited = copied.is_heir;
      if (!copied.docs) column.field.doc.clear();
      if (!copied.defaults) {
        ClearDefault(column.field);
        column.generated = {};
        EraseAttribute(column.field, attribute::kVirtual);
      }
      WEIR_RETURN_IF_ERROR(database_.AddColumn(from, table_, std::move(column)));
    }
    for (const Rule& rule : source->rules()) {
      const bool is_copied = rule.kind == Rule::Kind::kCheck        ? copied.checks
                             : rule.kind == Rule::Kind::kForeignKey ? copied.foreign_keys
                                                                    : copied.keys;
      auto current = is_copied ? CurrentRule(rule, from.dialect()) : std::nullopt;
      if (!current) continue;
      if (!current->condition.tokens.empty()) current->column_names.clear();
      rules_.push_back(*std::move(current));
    }
    return {};
  }

  // "(a, b) AS SELECT" only names the query's columns.
  bool TakeAliases() {
    Cursor ahead = cursor_;
    std::vector<std::string> names;
    while (ahead.Take("(|,") && ahead.Is("@ ,|@ )")) names.push_back(ahead.Name("").value_or(""));
    if (names.empty() || !ahead.Take(")")) return false;
    ahead.TakeUntil("as");
    if (ahead.AtEnd()) return false;
    aliases_ = std::move(names);
    cursor_.Skip();
    return true;
  }

  Status ReadList() {
    if (TakeAliases()) return {};
    has_list_ = true;
    cursor_.Next();
    while (!cursor_.Take(")")) {
      WEIR_RETURN_IF_ERROR(ReadItem());
      if (!cursor_.Take(",") && !cursor_.Is(")")) return cursor_.Expected("',' or ')'");
    }
    return {};
  }

  Status ReadItem() {
    if (StartsRule(cursor_)) return ParseTableRule(cursor_, rules_);
    if (cursor_.Is("like") && !IsTypeName(ToLower(cursor_.Peek(1).text))) {
      cursor_.Next();
      return CopyTable(cursor_, std::nullopt);
    }
    if (!lists_overrides_) return ReadColumn();
    WEIR_ASSIGN_OR_RETURN(const std::string name, cursor_.Name("a column's name"));
    Column absent = {.field = {.type = MakeType(NullType{})}};
    Column* column = table_.Find(name);
    return ParseColumnOptions(cursor_, column != nullptr ? *column : absent, rules_);
  }

  Status ReadColumn() {
    WEIR_ASSIGN_OR_RETURN(const std::string name, cursor_.Name("a column's name"));
    const ColumnSubject subject(cursor_, name);
    WEIR_ASSIGN_OR_RETURN(Column column, ParseColumn(cursor_, name, database_, rules_));
    if (!cursor_.Is(",|)")) return cursor_.Expected("',' or ')'");
    WEIR_RETURN_IF_ERROR(database_.AddColumn(cursor_, table_, std::move(column)));
    return {};
  }

  Status ReadClause() {
    WEIR_ASSIGN_OR_RETURN(const bool is_option, TakeTableOption(cursor_, table_));
    if (is_option || cursor_.Take("stored as|defined as")) return {};
    if (cursor_.Is(")")) return cursor_.Refuse("the ')' closes no bracket");
    if (cursor_.Take("partitioned by (")) return ReadPartitionColumns();
    if (cursor_.Take("partition by")) {
      const size_t start = cursor_.position();
      cursor_.TakeUntil("(|cluster by|options|as");
      if (cursor_.Is("(")) cursor_.Skip();
      table_.attributes.Set(attribute::kPartitionBy, StringList({TextOf(cursor_.Since(start))}));
    } else if (cursor_.Is("like") && !has_list_ && cursor_.Take("like")) {
      return CopyTable(cursor_, std::nullopt);
    } else if (!has_list_ && !cursor_.Is("copy grants|copy tags") && cursor_.Take("clone|copy")) {
      return CopyTable(cursor_, kAsClone);
    } else if (cursor_.Take("as") || cursor_.Is("select|( select")) {
      return ReadQuery();
    } else {
      cursor_.Skip();
    }
    return {};
  }

  // Hive defines further columns here; Spark and Athena may name columns or transforms instead.
  Status ReadPartitionColumns() {
    Json items = Json::Array();
    do {
      if (cursor_.Is("@ ,|@ )|@ (")) {
        items.Push(TextOf(cursor_.TakeUntil(",|)")));
      } else {
        const std::string_view written = cursor_.Peek().text;
        WEIR_RETURN_IF_ERROR(ReadColumn());
        items.Push(written);
      }
    } while (cursor_.Take(","));
    table_.attributes.Set(attribute::kPartitionBy, std::move(items));
    return cursor_.Expect(")");
  }

  Status ReadQuery() {
    const Cursor query = cursor_;
    while (!cursor_.AtEnd()) cursor_.Next();
    if (has_list_) return {};
    WEIR_ASSIGN_OR_RETURN(std::vector<Field> fields, QueryColumns(query, database_));
    for (size_t i = 0; i < std::min(aliases_.size(), fields.size()); ++i)
      fields[i].name = aliases_[i];
    if (fields.empty() || std::ranges::contains(fields, "", &Field::name)) {
      obstacle_ = "only a database can tell the columns of its query";
      return {};
    }
    for (Field& field : fields) {
      WEIR_RETURN_IF_ERROR(database_.AddColumn(query, table_, {.field = std::move(field)}));
    }
    return {};
  }

  Cursor& cursor_;
  Database& database_;
  Table& table_;
  std::vector<Rule> rules_;
  std::vector<std::string> aliases_;
  std::string obstacle_;
  bool has_list_ = false;
  bool lists_overrides_ = false;  // the list has no types, since the columns come from elsewhere
};

}  // namespace

Result<QualifiedName> ParseTableName(Cursor& cursor) {
  QualifiedName name;
  if (cursor.Is("identifier ( _ )|identifier ( : _ )") &&
      (kSpark | kSnowflake).Has(cursor.dialect())) {
    cursor.Next();
    WEIR_ASSIGN_OR_RETURN(Cursor inside, cursor.Group());
    const std::string variable = TextOf(inside.Rest());
    name = SplitName(FoldName(inside.String("").value_or(variable), cursor.dialect()));
  } else {
    WEIR_ASSIGN_OR_RETURN(name, cursor.Qualified("a table's name"));
  }
  cursor.SetSubject("table " + JoinName(name));
  return name;
}

Result<bool> TakeTableOption(Cursor& cursor, Table& table) {
  if (cursor.Is("with tag (|tag (")) {
    cursor.Take("with tag|tag");
    return ParseTags(cursor, table.tags).transform([] { return true; });
  }
  if (!cursor.Take("tblproperties")) {
    if (TakePolicy(cursor, table.attributes)) return true;
    return TakeDoc(cursor, table.doc);
  }
  WEIR_ASSIGN_OR_RETURN(Cursor properties, cursor.Group());
  properties.TakeUntil("'comment' =|\"comment\" =");
  if (properties.Take("_ =")) table.doc = properties.String("").value_or("");
  return true;
}

Status CreateTable(Cursor& cursor, Database& database, bool replaces) {
  const bool is_optional = cursor.Take("if not exists");
  WEIR_ASSIGN_OR_RETURN(QualifiedName name, ParseTableName(cursor));
  const Cursor start = cursor;
  Table* earlier = database.FindTable(name);
  name = database.NewName(std::move(name));
  if (earlier != nullptr && earlier->name.size() == name.size() &&
      !EqualsIgnoringCase(JoinName(earlier->name), JoinName(name))) {
    earlier = nullptr;  // it is only further along the search path
  }
  WEIR_RETURN_IF_ERROR(database.Spend(cursor, sizeof(Table)));
  Table& table = database.NewTable();
  table.is_dropped = true;
  table.line = cursor.Peek().line;
  TableReader reader(cursor, database, table);
  WEIR_RETURN_IF_ERROR(reader.Read());
  if (earlier != nullptr && is_optional) return {};
  if (!reader.obstacle().empty()) {
    database.Warn(start, "left_out",
                  Format("{}; this statement is passed over", reader.obstacle()));
    database.PassOver(name);
    return {};
  }
  if (earlier != nullptr) {
    if (!replaces) {
      database.Warn(start, "repeated_table",
                    Format("it was created on line {} too; the later counts", earlier->line));
    }
    database.Drop(*earlier);
  }
  database.Publish(table, std::move(name));
  return reader.AddRules();
}

}  // namespace weir::sql
