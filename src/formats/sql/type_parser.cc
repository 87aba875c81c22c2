#include "formats/sql/type_parser.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "base/limits.h"
#include "base/text.h"
#include "formats/sql/attributes.h"
#include "formats/sql/type_names.h"
#include "schema/spelling.h"

namespace weir::sql {
namespace {

constexpr std::string_view kLongNames =
    "double precision|character varying|char varying|nchar varying|bit varying|binary varying|"
    "national character varying|national char varying|national character|national char|"
    "long raw|long varchar|long varbinary|character large object|binary large object";

Field FieldOf(Shape shape) { return {.type = MakeType(std::move(shape)), .nullable = true}; }

// "DAY(2) TO SECOND(6)", after INTERVAL.
IntervalType ParseInterval(Cursor& cursor) {
  std::vector<std::string> words;
  while (cursor.Is("(|year|month|day|hour|minute|second|to")) {
    if (!cursor.Is("(")) words.push_back(ToLower(cursor.Peek().text));
    cursor.Skip();
  }
  return {Join(words, " ")};
}

Status ParseArguments(Cursor& cursor, TypeWords& words) {
  if (words.name == "range" && cursor.Is("< @ >")) {
    words.parameters = cursor.Peek(1).text;
    cursor.Take("< @ >");
  }
  if (!cursor.Is("(")) return {};
  WEIR_ASSIGN_OR_RETURN(Cursor list, cursor.Group());
  words.parameters = TextOf(list.Rest());
  const bool takes_words = !IsTypeName(words.name) || words.name.starts_with("geo") ||
                           words.name == "set" || words.name == "vector";
  do {
    if (const auto number = list.Take("*") ? 38 : list.TakeInteger()) {
      words.arguments.push_back(*number);
      list.Take("char|byte");
    } else if (takes_words) {
      list.TakeUntil(",");
    } else if (!list.Take("max")) {
      return list.Expected(Format("a whole number in the brackets of {}", words.name));
    }
  } while (list.Take(","));
  if (!list.AtEnd()) return list.Expected("',' or ')'");
  return {};
}

Result<std::string> ParseMemberName(Cursor& cursor) {
  constexpr size_t kMostTokens = 16;
  // Glue's crawlers quote nothing: struct<2020:int,content-type:string>.
  if (cursor.dialect() == kHive && cursor.Peek().kind != TokenKind::kQuotedName) {
    Cursor ahead = cursor;
    for (size_t i = 0; i < kMostTokens && !ahead.Is(":|,|<|>|("); ++i) ahead.Next();
    if (const Tokens name = ahead.Since(cursor.position()); ahead.Is(":") && !name.empty()) {
      cursor = ahead;
      return TextOf(name);
    }
  }
  // The keys of Snowflake's objects and Hive's structs keep their case, quoted or not.
  const bool keeps_case = (kSnowflake | kHive).Has(cursor.dialect());
  Cursor spelling(cursor.Rest(), keeps_case ? kSpark : cursor.dialect());
  WEIR_RETURN_IF_ERROR(cursor.Name("a field's name"));
  return spelling.Name("a field's name");
}

void ParseSuffixes(Cursor& cursor, TypeWords& words) {
  if (cursor.Take("with time zone|with local time zone")) words.has_zone = true;
  if (cursor.Take("without time zone")) words.has_zone = false;
  while (cursor.Is("unsigned|zerofill|signed")) words.is_unsigned |= !cursor.Next().Is("signed");
  cursor.Take("sub_type _");
}

}  // namespace

Status TypeParser::CountField(const Cursor& cursor) {
  if (++fields_ <= kMaxFields) return {};
  return Fail(ErrorKind::kLimit, "{}more fields than the limit of {}", cursor.Place(), kMaxFields);
}

Status TypeParser::Reach(const Cursor& cursor, size_t depth) {
  deepest_ = std::max(deepest_, depth);
  if (depth <= kMaxNesting) return {};
  return Fail(ErrorKind::kLimit, "{}nested beyond the limit of {} levels", cursor.Place(),
              kMaxNesting);
}

Result<Field> TypeParser::Parse(Cursor& cursor) {
  deepest_ = 0;
  is_native_ = true;
  return ParseAt(cursor, 1);
}

Result<Field> TypeParser::ParseComposite(Cursor& cursor) {
  deepest_ = 1;
  return ParseStruct(cursor, ")", 2).transform(FieldOf);
}

Result<Field> TypeParser::ParseAt(Cursor& cursor, size_t depth) {
  const size_t start = cursor.position();
  const size_t deepest_outside = std::exchange(deepest_, 0);
  WEIR_RETURN_IF_ERROR(Reach(cursor, depth));
  WEIR_ASSIGN_OR_RETURN(Field field, ParseBare(cursor, depth));
  // Only a column has a nested type's text, or it would be repeated at every level.
  const auto note_source = [&] {
    const bool is_short = cursor.position() - start <= 16;
    if (depth == 1 || is_short) field.source_type = TextOf(cursor.Since(start));
  };
  if (field.source_type.empty()) note_source();
  while (cursor.Take("[ ]|[ _ ]|array [ ]|array [ _ ]|array")) {
    WEIR_RETURN_IF_ERROR(Reach(cursor, deepest_ + 1));
    field.default_value.reset();
    field = FieldOf(ListType{std::move(field)});
    if (!cursor.Is("[")) note_source();
  }
  deepest_ = std::max(deepest_, deepest_outside);
  return field;
}

Result<Field> TypeParser::ParseBare(Cursor& cursor, size_t depth) {
  if (cursor.Is("array <|array (|map <|map (|struct <|struct (|row (|object (|uniontype <")) {
    WEIR_ASSIGN_OR_RETURN(Field field, ParseNested(cursor, depth + 1).transform(FieldOf));
    field.nullable = cursor.dialect() != kBigQuery || !field.type->Is<ListType>();
    return field;
  }
  if (cursor.Take("struct <>")) return FieldOf(StructType{});
  if (cursor.dialect() == kSnowflake && cursor.Take("array")) {
    return FieldOf(ListType{FieldOf(VariantType{})});
  }
  if (cursor.Take("interval")) return FieldOf(ParseInterval(cursor));
  if (cursor.Is("enum (") && cursor.Take("enum")) return ParseSymbols(cursor).transform(FieldOf);
  return ParseNamed(cursor, depth);
}

Result<Field> TypeParser::ParseElement(Cursor& cursor, size_t depth) {
  WEIR_ASSIGN_OR_RETURN(Field element, ParseAt(cursor, depth));
  cursor.Take("collate _");
  if (cursor.Take("not null") || cursor.dialect() == kBigQuery) element.nullable = false;
  WEIR_RETURN_IF_ERROR(TakeDoc(cursor, element.doc));
  return element;
}

Result<Shape> TypeParser::ParseNested(Cursor& cursor, size_t depth) {
  const Token& head = cursor.Next();
  const std::string_view close = cursor.Next().Is("<") ? ">" : ")";
  if (head.Is("uniontype")) return ParseUnion(cursor, close, depth);
  if (!IsOneOf(head, "array|map")) return ParseStruct(cursor, close, depth);
  WEIR_ASSIGN_OR_RETURN(Field first, ParseElement(cursor, depth));
  if (head.Is("array")) {
    WEIR_RETURN_IF_ERROR(cursor.Expect(close));
    return ListType{std::move(first)};
  }
  WEIR_RETURN_IF_ERROR(CountField(cursor));
  WEIR_RETURN_IF_ERROR(cursor.Expect(","));
  WEIR_ASSIGN_OR_RETURN(Field value, ParseElement(cursor, depth));
  WEIR_RETURN_IF_ERROR(cursor.Expect(close));
  first.nullable = false;
  return MapType{std::move(first), std::move(value)};
}

Result<Field> TypeParser::ParseMember(Cursor& cursor, size_t depth) {
  WEIR_RETURN_IF_ERROR(CountField(cursor));
  WEIR_ASSIGN_OR_RETURN(std::string name, ParseMemberName(cursor));
  cursor.Take(":");
  WEIR_ASSIGN_OR_RETURN(Field member, ParseAt(cursor, depth));
  member.name = std::move(name);
  for (bool has_more = true; has_more;) {
    WEIR_ASSIGN_OR_RETURN(has_more, TakeDoc(cursor, member.doc));
    if (cursor.Is("not null")) member.nullable = false;
    has_more |= cursor.Take("not null|collate @|collate _");
  }
  SupplyNull(member);
  return member;
}

Result<Shape> TypeParser::ParseStruct(Cursor& cursor, std::string_view close, size_t depth) {
  StructType members;
  std::unordered_set<std::string> names;
  while (!cursor.Take(close)) {
    if (!names.empty() && !cursor.Take(",")) return cursor.Expected(Format("',' or '{}'", close));
    WEIR_ASSIGN_OR_RETURN(Field member, ParseMember(cursor, depth));
    if (!names.insert(member.name).second) {
      return cursor.Refuse(Format("the field {} is named twice", member.name));
    }
    members.fields.push_back(std::move(member));
  }
  return members;
}

Result<Shape> TypeParser::ParseUnion(Cursor& cursor, std::string_view close, size_t depth) {
  UnionType choice;
  do {
    WEIR_RETURN_IF_ERROR(CountField(cursor));
    WEIR_ASSIGN_OR_RETURN(const Field branch, ParseAt(cursor, depth));
    if (!branch.type->Is<NullType>()) choice.branches.push_back(branch.type);
  } while (cursor.Take(","));
  WEIR_RETURN_IF_ERROR(cursor.Expect(close));
  if (choice.branches.empty()) return NullType{};
  return choice;
}

Result<Field> TypeParser::ParseNamed(Cursor& cursor, size_t depth) {
  const Cursor start = cursor;
  if (cursor.Is("not null|null|default|primary key|constraint|references|check (|comment")) {
    return cursor.Expected("a type");
  }
  TypeWords words;
  if (cursor.Take(kLongNames)) {
    words.name = ToLower(TextOf(cursor.Since(start.position())));
  } else {
    WEIR_ASSIGN_OR_RETURN(const QualifiedName name, cursor.Qualified("a type"));
    if (const UserType* own = lookup_ ? lookup_(name) : nullptr) {
      WEIR_RETURN_IF_ERROR(Reach(cursor, depth - 1 + own->depth));
      return own->field;
    }
    words.name = ToLower(name.back());
    is_native_ &= name.size() == 1;
  }
  WEIR_RETURN_IF_ERROR(ParseArguments(cursor, words));
  ParseSuffixes(cursor, words);
  auto found = FindType(words, cursor.dialect());
  if (!found) return start.Refuse(found.error().message);
  is_native_ &= *found && (*found)->is_native;
  if (*found) return std::move((*found)->field);

  const std::string text = TextOf(cursor.Since(start.position()));
  warnings_.push_back({"unknown_type", "",
                       Format("{}the type {} is unknown; read as string", start.Place(), text)});
  Field field = FieldOf(StringType{});
  field.attributes.Add(attribute::kSqlType, text);
  return field;
}

Result<EnumType> ParseSymbols(Cursor& cursor) {
  WEIR_ASSIGN_OR_RETURN(Cursor list, cursor.Group());
  EnumType type;
  std::unordered_set<std::string> seen;
  while (!list.AtEnd()) {
    if (!seen.empty()) WEIR_RETURN_IF_ERROR(list.Expect(","));
    WEIR_ASSIGN_OR_RETURN(std::string symbol, list.String("a value in quotes"));
    if (!seen.insert(symbol).second) return list.Refuse("the enum lists a value twice");
    type.symbols.push_back(std::move(symbol));
  }
  return type;
}

Result<bool> TakeDoc(Cursor& cursor, std::string& doc) {
  if (cursor.Take("comment =|comment")) {
    WEIR_ASSIGN_OR_RETURN(doc, cursor.String("a comment in quotes"));
    return true;
  }
  if (!cursor.Is("options (")) return false;
  cursor.Next();
  WEIR_ASSIGN_OR_RETURN(Cursor options, cursor.Group());
  options.TakeUntil("description =");
  if (options.Take("description =")) doc = options.String("").value_or("");
  return true;
}

void SupplyNull(Field& field) {
  if (!field.nullable && field.default_value && field.default_value->is_null()) {
    field.default_value.reset();
  }
  if (field.nullable && !field.default_value) field.default_value = Json();
}

}  // namespace weir::sql
