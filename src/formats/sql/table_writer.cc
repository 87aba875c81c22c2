#include "formats/sql/table_writer.h"

#include <algorithm>

#include "base/text.h"
#include "formats/sql/attributes.h"
#include "formats/sql/cursor.h"
#include "formats/sql/expressions.h"
#include "formats/sql/quote.h"
#include "schema/spelling.h"

namespace weir::sql {
namespace {

std::vector<std::string> Strings(const Json& list) {
  std::vector<std::string> strings;
  for (const Json& item : list.items()) strings.push_back(item.text());
  return strings;
}

Status CheckWidth(size_t columns, const Output& output) {
  constexpr std::array<size_t, 7> kWidest = {1600,     1017,   SIZE_MAX, SIZE_MAX,
                                             SIZE_MAX, 10'000, 1600};
  const size_t widest = kWidest.at(static_cast<size_t>(output.dialect()));
  if (columns <= widest) return {};
  return Fail(ErrorKind::kUnsupported, "it has {} columns, and a table of {} at most {}", columns,
              output.title(), widest);
}

// MySQL indexes no text without a length, and has 65,535 bytes for the lengths of a row.
class MySqlRow {
 public:
  MySqlRow(int64_t columns, int64_t key_columns)
      : key_length_(std::clamp<int64_t>(700 / std::max<int64_t>(key_columns, 1), 1, 255)),
        room_(65'535 - 40 * columns) {}

  // The field with the length that its type is to have.
  Field Fit(const Field& original, Losses& losses) {
    Field field = original;
    std::optional<int64_t>& length = field.constraints.max_length;
    if (!field.type->Is<StringType>() && !field.type->Is<BinaryType>()) return field;
    const bool is_indexed = field.constraints.key_position || field.constraints.unique ||
                            !field.constraints.references.empty();
    if (is_indexed && !length) {
      length = key_length_;
      losses.Add("length", FieldPath("", field.name),
                 Format("MySQL has no key of any length; limited to {}", key_length_));
    }
    const int64_t bytes =
        std::clamp<int64_t>(length.value_or(0), 0, 65'535) * (field.type->Is<StringType>() ? 4 : 1);
    if (bytes > room_ && !is_indexed) {
      length.reset();
    } else {
      room_ -= bytes;
    }
    return field;
  }

 private:
  int64_t key_length_;
  int64_t room_;
};

class TableWriter {
 public:
  TableWriter(const Field& root, Output& output, WrittenTable& table)
      : root_(root),
        fields_(root.type->As<StructType>()->fields),
        output_(output),
        dialect_(output.dialect()),
        table_(table),
        name_(QuoteName(table.name, dialect_)) {}

  Status Write() && {
    WEIR_RETURN_IF_ERROR(CheckWidth(fields_.size(), output_));
    output_.PrepareSchema(table_.name);
    WEIR_RETURN_IF_ERROR(WriteColumns());
    WriteKeys();
    WriteChecks();
    CollectForeignKeys();
    const std::string clauses = Clauses();
    output_.losses().Rules("", root_.constraints);
    if (root_.default_value) output_.losses().NoPlace("default", "", "a default of the whole row");
    output_.ReportLabels(root_, "", held_);

    std::vector<std::string> statements = output_.TakePreparations();
    statements.push_back(Format("CREATE TABLE {} ({}{}\n){};", name_, items_.empty() ? "" : "\n  ",
                                Join(items_, ",\n  "), clauses));
    statements.insert(statements.end(), after_.begin(), after_.end());
    table_.text = Join(statements, "\n") + "\n";
    return {};
  }

 private:
  const Json& Attribute(const char* key) const {
    static const Json kAbsent;
    return output_.is_from_sql() ? root_.type->attributes[key] : kAbsent;
  }

  Status WriteColumns() {
    WEIR_ASSIGN_OR_RETURN(auto names, output_.NameFields(fields_, NameRole::kColumn, ""));
    keeps_names_ = std::ranges::equal(names, fields_, {}, {}, &Field::name);
    std::multimap<int64_t, size_t> key;
    for (size_t i = 0; i < fields_.size(); ++i) {
      if (const auto position = fields_[i].constraints.key_position) key.emplace(*position, i);
    }
    std::vector<WrittenType> types;
    MySqlRow row(std::ssize(fields_), std::ssize(key));
    for (const Field& field : fields_) {
      const bool is_fitted = dialect_ == kMySql && !output_.is_own();
      WEIR_ASSIGN_OR_RETURN(types.emplace_back(),
                            WriteType(is_fitted ? row.Fit(field, output_.losses()) : field,
                                      FieldPath("", field.name), table_.name, output_));
    }
    const bool has_key = HoldsKey(key, types);
    for (const auto& [position, index] : key) {
      if (has_key) key_.push_back(fields_[index].name);
      if (!has_key)
        output_.losses().Key(FieldPath("", fields_[index].name), fields_[index].constraints);
    }
    for (size_t i = 0; i < fields_.size(); ++i) {
      const ColumnSetting setting = {.table = table_.name,
                                     .is_key = has_key && fields_[i].constraints.key_position,
                                     .leads_key = has_key && key.begin()->second == i,
                                     .keeps_expressions = keeps_names_,
                                     .keeps_reference = true};
      Add(fields_[i],
          WriteColumn(fields_[i], std::move(names[i]), std::move(types[i]), setting, output_));
    }
    return {};
  }

  void Add(const Field& field, WrittenColumn column) {
    items_.push_back(column.definition);
    if (!column.comment.empty()) after_.push_back(column.comment);
    if (column.is_unique) table_.keys.insert({field.name});
    has_defaults_ |= !column.default_value.empty();
    has_odd_names_ |= column.name.find_first_of(" ,;{}()=") != std::string::npos ||
                      HasOddMember(column.type.text);
    table_.columns.emplace(field.name, std::move(column));
  }

  static bool HasOddMember(std::string_view type) {
    return std::ranges::any_of(Tokenize(type, kSpark).value_or(std::vector<Token>()),
                               [](const Token& token) {
                                 return token.kind == TokenKind::kQuotedName &&
                                        token.text.find_first_of(" ,;{}()=") != std::string::npos;
                               });
  }

  // Spark's own parser takes no key before 4.1.
  bool HoldsKey(const std::multimap<int64_t, size_t>& key,
                const std::vector<WrittenType>& types) const {
    int64_t length = 0;
    for (const auto& [position, index] : key) {
      if (!IsKeyable(types[index], dialect_)) return false;
      if (dialect_ == kMySql) length += types[index].holds.constraints.max_length.value_or(2);
    }
    const size_t most_columns = (kMySql | kBigQuery).Has(dialect_) ? 16 : 32;
    return dialect_ != kSpark && !key.empty() && key.size() <= most_columns &&
           (length <= 768 || output_.is_own());
  }

  void WriteKeys() {
    if (!key_.empty()) {
      table_.primary_key = key_;
      table_.keys.insert(key_);
      const std::string text = "PRIMARY KEY " + ColumnList(table_, key_, dialect_);
      if (dialect_ == kHive) {
        const std::string rule = LegalName("pk_" + Join(table_.name, "_"), NameRole::kTable, kHive);
        after_.push_back(Format("ALTER TABLE {} ADD CONSTRAINT {} {} DISABLE NOVALIDATE;", name_,
                                QuoteName(rule, dialect_), text));
      } else {
        items_.push_back(text + (dialect_ == kBigQuery ? " NOT ENFORCED" : ""));
      }
    }
    if (!(kPostgres | kMySql | kSnowflake | kRedshift).Has(dialect_)) return;
    WriteEach(attribute::kUniqueKeys, [this](const Json& key) -> std::string {
      const std::vector<std::string> names = Strings(key);
      const std::string list = ColumnList(table_, names, dialect_);
      int64_t length = 0;
      for (const std::string& name : list.empty() ? std::vector<std::string>() : names) {
        const WrittenType& type = table_.columns.at(name).type;
        if (!IsKeyable(type, dialect_)) return "";
        if (dialect_ == kMySql) length += type.holds.constraints.max_length.value_or(2);
      }
      if (list.empty() || length > 768) return "";
      table_.keys.insert(names);
      return "UNIQUE " + list;
    });
  }

  void WriteChecks() {
    if (!output_.is_own() || !keeps_names_ || !(kPostgres | kMySql).Has(dialect_)) return;
    WriteEach(attribute::kChecks, [this](const Json& check) {
      return IsSelfContained(check.text(), dialect_) ? Format("CHECK ({})", check.text()) : "";
    });
  }

  // The attribute is held if `write` has a text for each of its items.
  void WriteEach(const char* key, const std::function<std::string(const Json&)>& write) {
    bool is_held = output_.is_from_sql();
    for (const Json& item : Attribute(key).items()) {
      std::string text = write(item);
      is_held &= !text.empty();
      if (!text.empty()) items_.push_back(std::move(text));
    }
    if (is_held) held_.emplace_back(key);
  }

  void CollectForeignKeys() {
    for (const Field& field : fields_) {
      if (field.constraints.references.empty()) continue;
      QualifiedName parent = SplitName(field.constraints.references);
      const std::string column = parent.back();
      parent.pop_back();
      table_.foreign_keys.push_back({{field.name}, JoinName(parent), {column}, field.attributes});
    }
    for (const Json& key : Attribute(attribute::kForeignKeys).items()) {
      table_.foreign_keys.push_back(
          {Strings(key["columns"]), key["table"].text(), Strings(key["references"]), key});
    }
    if (output_.is_from_sql()) held_.emplace_back(attribute::kForeignKeys);
  }

  // What follows the list of columns.
  std::string Clauses() {
    std::vector<std::string> tags = Strings(Attribute(attribute::kTags));
    tags.insert(tags.end(), root_.tags.begin(), root_.tags.end());
    if (output_.is_from_sql()) held_.emplace_back(attribute::kTags);
    std::string text = dialect_ == kSpark ? "\nUSING DELTA" : "";
    const std::string partitioning = Partitioning();
    const std::string comment = Comment();
    text += dialect_ == kHive ? comment + partitioning : partitioning + comment;
    text += output_.Tags("", tags);
    std::vector<std::string> properties;
    if (has_defaults_) properties.emplace_back("'delta.feature.allowColumnDefaults' = 'supported'");
    if (has_odd_names_) properties.emplace_back("'delta.columnMapping.mode' = 'name'");
    if (dialect_ != kSpark || properties.empty()) return text;
    return text + Format("\nTBLPROPERTIES ({})", Join(properties, ", "));
  }

  std::string Comment() {
    const std::string& doc = table_.doc = output_.DocOf(root_, "");
    if (doc.empty()) return "";
    const size_t limit = dialect_ == kMySql ? 2048 : dialect_ == kBigQuery ? 16'384 : SIZE_MAX;
    const std::string text = output_.Comment("", doc, limit);
    if (dialect_ == kBigQuery) return Format("\nOPTIONS(description = {})", text);
    if ((kMySql | kSnowflake).Has(dialect_)) return "\nCOMMENT = " + text;
    if ((kSpark | kHive).Has(dialect_)) return "\nCOMMENT " + text;
    after_.insert(after_.begin(), Format("COMMENT ON TABLE {} IS {};", name_, text));
    return "";
  }

  std::string Partitioning() {
    std::vector<std::string> items = Strings(Attribute(attribute::kPartitionBy));
    if (items.empty() || !output_.is_own() || !keeps_names_ ||
        !(kSpark | kHive | kBigQuery).Has(dialect_) ||
        (dialect_ == kHive && !MoveOutPartitionColumns(items))) {
      return "";
    }
    held_.emplace_back(attribute::kPartitionBy);
    const std::string list = Join(items, ", ");
    return dialect_ == kBigQuery ? "\nPARTITION BY " + list : Format("\nPARTITIONED BY ({})", list);
  }

  // Hive defines them in the clause, and puts them last.
  bool MoveOutPartitionColumns(std::vector<std::string>& names) {
    if (names.size() >= fields_.size()) return false;
    const auto last = std::span(fields_).last(names.size());
    const auto is_named = [](const std::string& written, const Field& field) {
      return field.nullable && SplitName(ToLower(written)) == QualifiedName{field.name};
    };
    if (!std::ranges::equal(names, last, is_named)) return false;
    const auto first = items_.end() - std::ssize(names);
    names.assign(first, items_.end());
    items_.erase(first, items_.end());
    return true;
  }

  const Field& root_;
  const std::vector<Field>& fields_;
  Output& output_;
  Dialect dialect_;
  WrittenTable& table_;
  std::string name_;
  std::vector<std::string> items_;  // of the list of columns
  std::vector<std::string> after_;  // statements
  std::vector<std::string> key_;
  std::vector<std::string_view> held_;  // attributes
  bool keeps_names_ = true;
  bool has_defaults_ = false;
  bool has_odd_names_ = false;  // that Delta takes only with column mapping
};

}  // namespace

Status WriteTable(const Field& root, Output& output, WrittenTable& table) {
  Field row = root;
  if (!root.type->Is<StructType>()) {
    output.losses().Add("root", "",
                        "a table's rows are structs; written as one column, named value");
    row.name = "value";
    row = {.type = MakeType(StructType{{row}})};
  } else if (root.nullable) {
    output.losses().NoPlace("nullable", "", "a null row");
  }
  if (!row.type->As<StructType>()->fields.empty() || output.dialect() == kPostgres) {
    return TableWriter(row, output, table).Write();
  }
  output.losses().NoPlace("root", "", "a table without columns; it is left out");
  return {};
}

std::string ColumnList(const WrittenTable& table, const std::vector<std::string>& columns,
                       Dialect dialect) {
  std::vector<std::string> names;
  std::unordered_set<std::string_view> seen;
  for (const std::string& column : columns) {
    const auto found = table.columns.find(column);
    if (found == table.columns.end() || !seen.insert(column).second) return "";
    names.push_back(QuoteName(found->second.name, dialect));
  }
  return names.empty() ? "" : Format("({})", Join(names, ", "));
}

}  // namespace weir::sql
