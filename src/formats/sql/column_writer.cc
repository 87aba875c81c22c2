#include "formats/sql/column_writer.h"

#include "base/text.h"
#include "formats/sql/attributes.h"
#include "formats/sql/expressions.h"
#include "formats/sql/literals.h"
#include "formats/sql/quote.h"
#include "schema/spelling.h"
#include "schema/walk.h"

namespace weir::sql {
namespace {

// MySQL neither indexes these whole, nor takes a plain default for them.
bool IsLarge(const WrittenType& type) {
  const std::string text = ToLower(type.text);
  return !type.holds.type->Is<EnumType>() && !text.starts_with("set") &&
         (text.contains("text") || text.contains("blob") || type.holds.type->Is<VariantType>());
}

class ColumnWriter {
 public:
  ColumnWriter(const Field& field, WrittenColumn& column, const ColumnSetting& setting,
               Output& output)
      : field_(field),
        column_(column),
        setting_(setting),
        output_(output),
        dialect_(output.dialect()),
        holds_(*column.type.holds.type),
        path_(FieldPath("", field.name)),
        name_(QuoteName(column.name, dialect_)),
        is_required_(!field.nullable || setting.is_key),
        conditions_(WriteConditions(name_, field.constraints, column.type.holds, dialect_)) {}

  void Write() && {
    if (column_.type.is_source_text) held_.emplace_back(attribute::kSqlType);
    if (setting_.keeps_reference) {
      held_.insert(held_.end(), {attribute::kOnDelete, attribute::kOnUpdate});
      conditions_.held.emplace_back("references");
    }
    std::string& text = column_.definition;
    column_.collation = Collation();
    text = name_ + " " + column_.type.text + column_.collation;
    text += ValueSource();
    text += Nullability();
    column_.on_update = OnUpdate();
    text += column_.on_update;
    text += Unique();
    text += output_.Tags(path_, field_.tags);
    text += Comment();
    column_.check = Join(conditions_.terms, " AND ");
    if (!column_.check.empty()) text += Format(" CHECK ({})", column_.check);
    ReportRest();
  }

 private:
  // Another format's attribute of the same name is not SQL, and is never trusted to be.
  const Json& Attribute(const char* key) const {
    static const Json kAbsent;
    return output_.is_from_sql() ? field_.attributes[key] : kAbsent;
  }

  // The attribute's expression in this dialect, if it has one that will run.
  std::optional<std::string> Expression(const char* key) {
    const std::string& source = Attribute(key).text();
    if (source.empty()) return std::nullopt;
    const bool keeps_type =
        DetailedTypeName(holds_) == DetailedTypeName(*field_.type) &&
        (column_.type.is_source_text || Attribute(attribute::kSqlType).is_null());
    const bool is_kept = output_.is_own() && keeps_type && IsSelfContained(source, dialect_);
    const auto text = is_kept ? source : CurrentTime(source, holds_, dialect_);
    if (text) held_.emplace_back(key);
    return text;
  }

  std::string Collation() {
    const std::string& name = Attribute(attribute::kCollation).text();
    // PostgreSQL's others depend on the server's locales.
    const bool is_everywhere =
        dialect_ != kPostgres || name.ends_with("\"C\"") || name.ends_with("\"POSIX\"");
    if (name.empty() || !output_.is_own() || !is_everywhere || dialect_ == kRedshift) return "";
    held_.emplace_back(attribute::kCollation);
    return " COLLATE " + name;
  }

  std::string ValueSource() {
    const bool has_constant = field_.default_value && !field_.default_value->is_null();
    // Hive takes one constraint on a column.
    const bool has_room = dialect_ != kHive || !is_required_;
    auto value = !has_room      ? std::nullopt
                 : has_constant ? Constant()
                                : Expression(attribute::kDefault);
    if (has_constant && !value) {
      output_.losses().NoPlace("default", path_, "the default " + ToJson(*field_.default_value));
    }
    column_.default_value = value.value_or("");
    if (value) return " DEFAULT " + *value;
    column_.generator = Generated();
    if (column_.generator.empty()) column_.generator = Identity();
    return column_.generator;
  }

  std::optional<std::string> Constant() const {
    const Json& value = *field_.default_value;
    if (field_.type->Is<UnionType>() || field_.type->Is<VariantType>()) return std::nullopt;
    auto literal = Literal(value, holds_, dialect_);
    if (!literal) return std::nullopt;
    if (dialect_ == kMySql && IsLarge(column_.type)) return Format("({})", *literal);
    if (dialect_ == kPostgres && !value.items().empty()) return *literal + "::" + column_.type.text;
    return literal;
  }

  std::string Generated() {
    if (!output_.is_own() || !setting_.keeps_expressions) return "";
    const auto expression = Expression(attribute::kGenerated);
    if (!expression) return "";
    // PostgreSQL has virtual columns only from version 18.
    const bool is_virtual = !Attribute(attribute::kVirtual).is_null() && dialect_ != kPostgres;
    if (is_virtual) held_.emplace_back(attribute::kVirtual);
    if (dialect_ == kSnowflake) return Format(" AS ({})", *expression);
    return Format(" GENERATED ALWAYS AS ({}){}", *expression,
                  is_virtual || dialect_ == kSpark ? "" : " STORED");
  }

  std::string Identity() {
    const Json& sequence = Attribute(attribute::kAutoIncrement);
    if (sequence.is_null()) return "";
    const bool is_always = !sequence["always"].is_null();
    const int64_t start = sequence["start"].AsInt().value_or(1);
    const int64_t step = sequence["increment"].AsInt().value_or(1);
    const bool is_plain = start == 1 && step == 1;
    const auto* integer = holds_.As<IntegerType>();
    const auto* decimal = holds_.As<DecimalType>();
    const bool counts = integer != nullptr && is_required_;
    const std::string generated =
        Format(" GENERATED {} AS IDENTITY", is_always ? "ALWAYS" : "BY DEFAULT");
    std::string text;
    bool is_whole = true;
    if (dialect_ == kSnowflake && decimal != nullptr && decimal->scale == 0) {
      text = Format(" AUTOINCREMENT START {} INCREMENT {}", start, step);
      is_whole = !is_always;
    } else if (dialect_ == kMySql && counts && setting_.leads_key && conditions_.terms.empty()) {
      text = " AUTO_INCREMENT";
      is_whole = !is_always && is_plain;
    } else if (dialect_ == kRedshift && counts && integer->bits >= 32) {
      text = Format("{}({}, {})", is_always ? " IDENTITY" : generated, start, step);
    } else if ((dialect_ == kSpark && output_.is_own()) ||
               (dialect_ == kPostgres && counts && start > 0 && step > 0 &&
                ScalarValue(std::to_string(start), holds_))) {
      text = generated + (is_plain ? "" : Format(" (START WITH {} INCREMENT BY {})", start, step));
    }
    if (!text.empty() && is_whole) held_.emplace_back(attribute::kAutoIncrement);
    return text;
  }

  std::string Nullability() {
    const bool is_repeated = dialect_ == kBigQuery && holds_.Is<ListType>();
    if (field_.nullable && (is_required_ || is_repeated)) {
      output_.losses().NoPlace("nullable", path_, is_repeated ? "a null array" : "a null in a key");
    }
    column_.is_required = is_required_ && !is_repeated;
    if (is_required_) return is_repeated ? "" : " NOT NULL";
    // Some MySQL servers take a TIMESTAMP for NOT NULL unless told.
    return dialect_ == kMySql && TypeName(holds_) == "timestamptz" ? " NULL" : "";
  }

  std::string OnUpdate() {
    const auto expression = dialect_ == kMySql ? Expression(attribute::kUpdate) : std::nullopt;
    return expression ? " ON UPDATE " + *expression : "";
  }

  std::string Unique() {
    column_.is_unique = field_.constraints.unique && IsKeyable(column_.type, dialect_) &&
                        (kPostgres | kMySql | kSnowflake | kRedshift).Has(dialect_);
    if (!column_.is_unique) return "";
    conditions_.held.emplace_back("unique");
    return " UNIQUE";
  }

  std::string Comment() {
    const std::string& doc = column_.doc = output_.DocOf(field_, path_);
    if (!doc.empty() && (kPostgres | kRedshift).Has(dialect_)) {
      column_.comment =
          Format("COMMENT ON COLUMN {}.{} IS {};", QuoteName(setting_.table, dialect_), name_,
                 output_.Comment(path_, doc, SIZE_MAX));
    }
    return output_.InlineComment(path_, doc);
  }

  void ReportRest() {
    if (conditions_.holds_length)
      column_.type.holds.constraints.max_length = field_.constraints.max_length;
    if (column_.type.is_source_text && holds_.Is<ListType>()) {
      conditions_.held.insert(conditions_.held.end(), {"minItems", "maxItems"});
    }
    ReportLength(field_, column_.type, path_, output_);
    output_.losses().Rules(path_, field_.constraints, conditions_.held);
    output_.ReportLabels(field_, path_, held_);
  }

  const Field& field_;
  WrittenColumn& column_;
  const ColumnSetting& setting_;
  Output& output_;
  Dialect dialect_;
  const Type& holds_;
  std::string path_;
  std::string name_;
  bool is_required_;
  Conditions conditions_;
  std::vector<std::string_view> held_;  // attributes
};

}  // namespace

bool IsKeyable(const WrittenType& type, Dialect dialect) {
  constexpr int64_t kLongestInMySql = 768;
  const Type& holds = *type.holds.type;
  if (holds.Is<VariantType>() || holds.Is<GeometryType>()) return false;
  if (IsContainer(holds) || holds.Is<UnionType>()) return dialect == kPostgres;
  if (dialect == kBigQuery) return !holds.Is<FloatType>() && !holds.Is<IntervalType>();
  return dialect != kMySql ||
         (!IsLarge(type) && type.holds.constraints.max_length <= kLongestInMySql);
}

WrittenColumn WriteColumn(const Field& field, std::string name, WrittenType type,
                          const ColumnSetting& setting, Output& output) {
  WrittenColumn column = {std::move(name), std::move(type)};
  ColumnWriter(field, column, setting, output).Write();
  return column;
}

}  // namespace weir::sql
