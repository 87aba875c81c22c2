#include "formats/sql/type_writer.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "formats/sql/attributes.h"
#include "formats/sql/quote.h"
#include "formats/sql/scalar_types.h"
#include "formats/sql/type_parser.h"
#include "schema/spelling.h"
#include "schema/walk.h"

namespace weir::sql {
namespace {

constexpr Dialects kNesting = kSpark | kHive | kSnowflake | kBigQuery;

// What the text holds, if the dialect takes it on an empty database.
std::optional<Field> ReadBack(const std::string& text, Dialect dialect) {
  const auto tokens = Tokenize(text, dialect);
  if (!tokens) return std::nullopt;
  std::vector<Finding> warnings;
  TypeParser parser(warnings);
  Cursor cursor(*tokens, dialect);
  Result<Field> field = parser.Parse(cursor);
  if (!field || !cursor.AtEnd() || !parser.is_native()) return std::nullopt;
  return *std::move(field);
}

Status RefuseRecursion(const RefType& ref, const std::string& path) {
  return Fail(ErrorKind::kUnsupported,
              "field {}: {} contains itself, and a table cannot hold recursion", path, ref.name);
}

// A JSON column could hold recursion, but would say nothing of it. Each type is visited once.
Status FindRecursion(const Type& root, const std::string& path) {
  std::unordered_set<const Type*> seen = {&root};
  for (std::vector<const Type*> pending = {&root}; !pending.empty();) {
    const Type& type = *pending.back();
    pending.pop_back();
    const auto visit = [&](const TypePtr& inner) {
      if (seen.insert(inner.get()).second) pending.push_back(inner.get());
    };
    if (const auto* ref = type.As<RefType>()) return RefuseRecursion(*ref, path);
    if (const auto* list = type.As<ListType>()) visit(list->element.type);
    if (const auto* choice = type.As<UnionType>()) std::ranges::for_each(choice->branches, visit);
    if (const auto* members = type.As<StructType>())
      std::ranges::for_each(members->fields, visit, &Field::type);
    if (const auto* map = type.As<MapType>()) {
      visit(map->key.type);
      visit(map->value.type);
    }
  }
  return {};
}

class TypeWriter {
 public:
  TypeWriter(const QualifiedName& table, Output& output)
      : table_(table), output_(output), losses_(output.losses()), dialect_(output.dialect()) {}

  Result<WrittenType> Write(const Field& field, const std::string& path) {
    if (depth_ >= kMaxNesting) {
      return Fail(ErrorKind::kLimit, "nested beyond the limit of {} levels", kMaxNesting);
    }
    if (auto kept = SourceType(field)) return *std::move(kept);
    ++depth_;
    Result<WrittenType> written = WriteShape(field, path);
    --depth_;
    return written;
  }

 private:
  // The source's own text, if it still says what the field does.
  std::optional<WrittenType> SourceType(const Field& field) const {
    const Type& type = *field.type;
    const bool is_nested = IsContainer(type) || type.Is<UnionType>() || type.Is<EnumType>();
    const bool is_vector =
        type.Is<ListType>() && field.attributes.Find(attribute::kSqlType) != nullptr;
    if (!output_.is_own() || (is_nested && !is_vector)) return std::nullopt;
    std::optional<Field> holds = ReadBack(field.source_type, dialect_);
    if (!holds || DetailedTypeName(*holds->type) != DetailedTypeName(type) ||
        (holds->constraints.max_length &&
         holds->constraints.max_length != field.constraints.max_length)) {
      return std::nullopt;
    }
    return WrittenType{field.source_type, *std::move(holds), true};
  }

  Result<WrittenType> WriteShape(const Field& field, const std::string& path) {
    const Type& type = *field.type;
    if (const auto* ref = type.As<RefType>()) WEIR_RETURN_IF_ERROR(RefuseRecursion(*ref, path));
    if (const auto* symbols = type.As<EnumType>()) {
      if (symbols->fallback)
        losses_.NoPlace("default", path, "the symbol that stands for unknown ones");
      if (HoldsEnum(*symbols)) return WriteEnum(field, *symbols, path);
    }
    if (!IsContainer(type) && !type.Is<UnionType>()) return WriteScalar(field, path);
    if (!HoldsNested(type)) return WriteJson(type, path);
    if (type.Is<StructType>()) {
      loose_holders_ += field.nullable ? 1 : 0;
      auto written = WriteStruct(field, field.type, path);
      loose_holders_ -= field.nullable ? 1 : 0;
      return written;
    }
    if (const auto* choice = type.As<UnionType>()) return WriteUnion(field, *choice, path);
    ++loose_holders_;
    const auto* list = type.As<ListType>();
    auto written =
        list != nullptr ? WriteList(*list, path) : WriteMap(field, *type.As<MapType>(), path);
    --loose_holders_;
    return written;
  }

  WrittenType Plain(std::string text) const {
    Field holds = ReadBack(text, dialect_).value_or(Field{.type = MakeType(StringType{})});
    return {std::move(text), std::move(holds)};
  }

  WrittenType WriteScalar(const Field& field, const std::string& path) {
    WrittenType written = Plain(ScalarTypeText(field, dialect_));
    const Type& holds = *written.holds.type;
    if (DetailedTypeName(holds) != DetailedTypeName(*field.type)) {
      losses_.Replaced(path, *field.type, holds);
    } else if (dialect_ == kMySql && TypeName(holds) == "timestamptz") {
      losses_.Add("type", path, "MySQL's TIMESTAMP holds only the years 1970 to 2038");
    }
    return written;
  }

  Result<WrittenType> WriteJson(const Type& type, const std::string& path) {
    WEIR_RETURN_IF_ERROR(FindRecursion(type, path));
    // Spark has VARIANT only from version 4.
    const std::string_view text = dialect_ == kSpark ? "STRING" : JsonTypeText(dialect_);
    losses_.Add("type", path,
                Format("{} has no such {}; written as {}, without what is known of its content",
                       output_.title(), TypeName(type), text));
    return Plain(std::string(text));
  }

  bool HoldsEnum(const EnumType& type) const {
    if (!(kPostgres | kMySql).Has(dialect_)) return false;
    UniqueNames taken(/*ignore_case=*/dialect_ == kMySql);
    return (dialect_ == kPostgres || !type.symbols.empty()) &&
           std::ranges::all_of(type.symbols, [&](const std::string& symbol) {
             return symbol.size() <= (dialect_ == kPostgres ? 63 : 255) && !symbol.contains('\0') &&
                    (dialect_ == kPostgres || !symbol.ends_with(' ')) && taken.Reserve(symbol);
           });
  }

  bool HoldsNested(const Type& type) const {
    constexpr size_t kDeepestInBigQuery = 15;
    constexpr size_t kWidestInPostgres = 1600;
    const auto* members = type.As<StructType>();
    const auto* list = type.As<ListType>();
    if (dialect_ == kPostgres) {
      // An array of arrays must be rectangular there.
      if (list != nullptr) return output_.is_own() || !list->element.type->Is<ListType>();
      return members != nullptr && members->fields.size() <= kWidestInPostgres;
    }
    if (!kNesting.Has(dialect_)) return false;
    if (dialect_ == kBigQuery && depth_ >= kDeepestInBigQuery) return false;
    if (members != nullptr) return !members->fields.empty();
    if (const auto* choice = type.As<UnionType>()) return !choice->branches.empty();
    if (list != nullptr) {
      const Type& element = *list->element.type;
      return dialect_ != kBigQuery || !(element.Is<ListType>() || element.Is<MapType>());
    }
    const Type& key = *type.As<MapType>()->key.type;
    if (dialect_ == kSnowflake)
      return key.Is<StringType>() || key.Is<IntegerType>() || key.Is<EnumType>() || IsWhole(key);
    return dialect_ != kHive || !(IsContainer(key) || key.Is<UnionType>());
  }

  static bool IsWhole(const Type& type) {
    const auto* decimal = type.As<DecimalType>();
    return decimal != nullptr && decimal->precision && decimal->scale == 0;
  }

  // Creates a PostgreSQL type, named as its source names it or else after its place.
  void Define(const Field& field, const std::string& path, const std::string& definition,
              WrittenType& written) {
    QualifiedName wanted = table_;
    if (field.type->name.empty()) {
      wanted.back() +=
          "_" + std::string(ShortName(path.substr(0, path.find_last_not_of("[]") + 1)));
    } else if (output_.is_from_sql()) {
      wanted = SplitName(field.type->name);
    } else {
      wanted.back() = ShortName(field.type->name);
    }
    written.defined = output_.DefineType(std::move(wanted), definition);
    written.text = QuoteName(written.defined, dialect_);
    if (!field.type->doc.empty()) {
      output_.Prepare(Format("COMMENT ON TYPE {} IS {};", written.text,
                             output_.Comment(path, field.type->doc, SIZE_MAX)));
    }
  }

  WrittenType WriteEnum(const Field& field, const EnumType& type, const std::string& path) {
    std::vector<std::string> symbols;
    symbols.reserve(type.symbols.size());
    for (const std::string& symbol : type.symbols) symbols.push_back(QuoteString(symbol, dialect_));
    const std::string text = Format("ENUM ({})", Join(symbols, ", "));
    WrittenType written = {text, {.type = field.type}};
    if (dialect_ == kPostgres) Define(field, path, text, written);
    return written;
  }

  // Writes the type of a field beneath a column, and reports what only a column can have.
  Result<WrittenType> WriteInner(const Field& field, const std::string& path, bool is_nullable) {
    WEIR_ASSIGN_OR_RETURN(WrittenType written, Write(field, path));
    if (field.nullable != is_nullable) {
      losses_.NoPlace("nullable", path, is_nullable ? "NOT NULL here" : "a null here");
    }
    if (field.default_value && !field.default_value->is_null()) {
      losses_.NoPlace("default", path, "the default " + ToJson(*field.default_value));
    }
    if (!field.tags.empty()) losses_.NoPlace("tags", path, "the tags " + Join(field.tags, ", "));
    ReportLength(field, written, path, output_);
    losses_.Key(path, field.constraints);
    losses_.Rules(path, field.constraints);
    const std::string_view held = written.is_source_text ? attribute::kSqlType : "";
    output_.ReportLabels(field, path, {&held, 1});
    return written;
  }

  Result<WrittenType> WriteElement(const Field& field, const std::string& path, bool is_nullable) {
    if (!output_.DocOf(field, path).empty()) losses_.NoPlace("doc", path, "an element's doc");
    return WriteInner(field, path, is_nullable);
  }

  Result<WrittenType> WriteList(const ListType& list, const std::string& path) {
    WEIR_ASSIGN_OR_RETURN(WrittenType element,
                          WriteElement(list.element, ElementPath(path), dialect_ != kBigQuery));
    std::string text = dialect_ == kPostgres       ? element.text + "[]"
                       : dialect_ != kSnowflake    ? Format("ARRAY<{}>", element.text)
                       : element.text == "VARIANT" ? "ARRAY"
                                                   : Format("ARRAY({})", element.text);
    WrittenType written = {.text = std::move(text),
                           .holds = {.type = MakeType(ListType{element.holds})},
                           .nest = Nest::kList};
    written.members.push_back({.field = &list.element, .type = std::move(element)});
    return written;
  }

  Result<WrittenType> WriteMap(const Field& field, const MapType& map, const std::string& path) {
    WEIR_RETURN_IF_ERROR(output_.CountFields(1));
    const auto finish = [&](std::string text, TypePtr holds, WrittenType key, WrittenType value) {
      WrittenType written = {
          .text = std::move(text), .holds = {.type = std::move(holds)}, .nest = Nest::kMap};
      written.members.push_back({.field = &map.key, .type = std::move(key)});
      written.members.push_back({.field = &map.value, .type = std::move(value)});
      return written;
    };
    if (dialect_ == kBigQuery) {
      losses_.Add("type", path, "BigQuery has no map; written as an array of key and value");
      const auto nullable = [](const Field& of) { return of.nullable && !IsRepeated(*of.type); };
      WEIR_ASSIGN_OR_RETURN(WrittenType key,
                            WriteElement(map.key, KeyPath(path), nullable(map.key)));
      WEIR_ASSIGN_OR_RETURN(WrittenType value,
                            WriteElement(map.value, ValuePath(path), nullable(map.value)));
      std::string text = Format("ARRAY<STRUCT<`key` {}{}, `value` {}{}>>", key.text,
                                NotNull(map.key, key), value.text, NotNull(map.value, value));
      return finish(std::move(text), MakeType(ListType{{.type = field.type}}), std::move(key),
                    std::move(value));
    }
    WEIR_ASSIGN_OR_RETURN(WrittenType key, WriteElement(map.key, KeyPath(path), false));
    WEIR_ASSIGN_OR_RETURN(WrittenType value, WriteElement(map.value, ValuePath(path), true));
    const std::string inside = key.text + ", " + value.text;
    return finish(dialect_ == kSnowflake ? Format("MAP({})", inside) : Format("MAP<{}>", inside),
                  field.type, std::move(key), std::move(value));
  }

  // BigQuery's arrays are never null, and cannot be declared so.
  static bool IsRepeated(const Type& type) { return type.Is<ListType>() || type.Is<MapType>(); }

  // Delta refuses NOT NULL inside an array or a map, and takes a null struct for a null in each
  // of its members.
  bool HoldsNotNull() const {
    return (kSnowflake | kBigQuery).Has(dialect_) || (dialect_ == kSpark && loose_holders_ == 0);
  }

  std::string_view NotNull(const Field& field, const WrittenType& written) const {
    const bool is_implied = dialect_ == kBigQuery && written.holds.type->Is<ListType>();
    return field.nullable || is_implied || !HoldsNotNull() ? "" : " NOT NULL";
  }

  Result<WrittenType> WriteStruct(const Field& field, const TypePtr& record,
                                  const std::string& path) {
    const std::vector<Field>& members = record->As<StructType>()->fields;
    WrittenType written = {.holds = {.type = field.type}, .nest = Nest::kStruct, .record = record};
    written.members.reserve(members.size());
    WEIR_ASSIGN_OR_RETURN(const auto names, output_.NameFields(members, NameRole::kMember, path));
    std::vector<std::string> items;
    std::vector<std::pair<std::string, std::string>> comments;  // for PostgreSQL
    for (size_t i = 0; i < members.size(); ++i) {
      const Field& member = members[i];
      const std::string inner = FieldPath(path, member.name);
      const bool is_nullable =
          HoldsNotNull() ? member.nullable && !(dialect_ == kBigQuery && IsRepeated(*member.type))
                         : true;
      WEIR_ASSIGN_OR_RETURN(WrittenType type, WriteInner(member, inner, is_nullable));
      const std::string name = QuoteName(names[i], dialect_);
      items.push_back(Format("{}{} {}{}", name, (kSpark | kHive).Has(dialect_) ? ":" : "",
                             type.text, NotNull(member, type)));
      const std::string doc = output_.DocOf(member, inner);
      const bool is_required = !NotNull(member, type).empty();
      written.members.push_back({&member, names[i], std::move(type), is_required});
      if (doc.empty()) continue;
      if ((kPostgres | kSpark | kBigQuery).Has(dialect_)) written.members.back().doc = doc;
      if (dialect_ == kPostgres) {
        comments.emplace_back(name, output_.Comment(inner, doc, SIZE_MAX));
      } else if ((kSpark | kBigQuery).Has(dialect_)) {
        items.back() += output_.InlineComment(inner, doc);
      } else {
        losses_.NoPlace("doc", inner, "the doc of a field within a column");
      }
    }
    const std::string inside = Join(items, ", ");
    written.text =
        dialect_ == kSnowflake ? Format("OBJECT({})", inside) : Format("STRUCT<{}>", inside);
    if (dialect_ != kPostgres) return written;
    Define(field, path, Format("({})", inside), written);
    for (const auto& [name, comment] : comments) {
      output_.Prepare(Format("COMMENT ON COLUMN {}.{} IS {};", written.text, name, comment));
    }
    return written;
  }

  Result<WrittenType> WriteUnion(const Field& field, const UnionType& choice,
                                 const std::string& path) {
    std::vector<Field> members;
    members.reserve(choice.branches.size());
    for (const TypePtr& branch : choice.branches) {
      members.push_back({.name = BranchName(*branch), .type = branch, .nullable = true});
    }
    // Hive's UNIONTYPE can hardly be queried, and Athena lacks it.
    losses_.Add("type", path,
                "a table has no union; written as a struct with an optional field for each branch");
    return WriteStruct(field, MakeType(StructType{std::move(members)}), path);
  }

  const QualifiedName& table_;
  Output& output_;
  Losses& losses_;
  Dialect dialect_;
  size_t depth_ = 0;
  size_t loose_holders_ = 0;  // the lists, maps and nullable structs around the current field
};

}  // namespace

Result<WrittenType> WriteType(const Field& column, const std::string& path,
                              const QualifiedName& table, Output& output) {
  return TypeWriter(table, output).Write(column, path);
}

void ReportLength(const Field& field, const WrittenType& written, const std::string& path,
                  Output& output) {
  const Constraints& wanted = field.constraints;
  const Constraints& kept = written.holds.constraints;
  if (wanted.max_length != kept.max_length) {
    output.losses().Length(path, wanted);
  } else if (wanted.padded != kept.padded) {
    output.losses().NoPlace("length", path, "the padding of CHAR");
  } else if (wanted.max_length && output.dialect() == kRedshift && !output.is_own() &&
             field.type->Is<StringType>()) {
    output.losses().Add("length", path, "Redshift counts the length in bytes, not characters");
  }
}

}  // namespace weir::sql
