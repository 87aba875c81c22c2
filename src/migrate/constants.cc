#include "migrate/constants.h"

#include <algorithm>

#include "base/text.h"
#include "formats/sql/quote.h"
#include "migrate/fit.h"
#include "migrate/phrasebook.h"
#include "schema/walk.h"

namespace weir::migrate {
namespace {

using sql::Nest;
using sql::WrittenField;
using sql::WrittenType;

std::string SparkType(const WrittenType& type, bool is_for_cast) {
  if (type.nest == Nest::kNone) {
    return is_for_cast && type.holds.type->Is<StringType>() ? "STRING" : type.text;
  }
  std::vector<std::string> items;
  for (const WrittenField& member : type.members) {
    std::string& item = items.emplace_back(SparkType(member.type, is_for_cast));
    if (type.nest == Nest::kStruct) item.insert(0, sql::QuoteName(member.name, sql::kSpark) + ": ");
    if (!is_for_cast && !member.doc.empty()) {
      item += sql::Output(sql::kSpark, "").InlineComment("", member.doc);
    }
  }
  const std::string_view word = type.nest == Nest::kStruct ? "STRUCT"
                                : type.nest == Nest::kList ? "ARRAY"
                                                           : "MAP";
  return Format("{}<{}>", word, Join(items, ", "));
}

bool IsKindOf(const Json& value, const Type& branch) {
  if (branch.Is<BooleanType>()) return value.is_bool();
  if (branch.Is<IntegerType>()) return value.AsInt().has_value();
  if (branch.Is<FloatType>()) return value.is_number();
  if (branch.Is<ListType>()) return value.is_array();
  return IsContainer(branch) ? value.is_object() : value.is_string();
}

// A union's value has no wrapper, but the struct that stands for the union needs one.
Json InBranch(const Json& value, const WrittenType& record) {
  for (const WrittenField& branch : record.members) {
    if (IsKindOf(value, *branch.field->type)) return Json::Object({{branch.field->name, value}});
  }
  return Json::Object();
}

std::optional<std::string> ScalarConstant(const Json& value, const WrittenField& field,
                                          const Phrasebook& book) {
  const Type& source = *field.field->type;
  const std::string type = CastType(field.type, book.dialect);
  const bool is_json = FamilyOf(field.type) == Family::kJson;
  if (is_json || IsContainer(source) || source.Is<UnionType>()) {
    std::string text = sql::QuoteString(ToJson(value), book.dialect);
    if (!is_json) return text;
    return Fill(book.parse_json.empty() ? book.cast : book.parse_json, text, type);
  }
  const Type& holds = *field.type.holds.type;
  std::optional<std::string> literal = sql::Literal(value, holds, book.dialect);
  if (!literal || holds.Is<StringType>() || holds.Is<BooleanType>()) return literal;
  return Fill(book.cast, *literal, type);
}

}  // namespace

std::string CastType(const WrittenType& type, sql::Dialect dialect) {
  if (dialect == sql::kSpark) return SparkType(type, /*is_for_cast=*/true);
  if (type.nest != Nest::kNone) return type.text;
  if (dialect == sql::kBigQuery) return type.text.substr(0, type.text.find('('));
  if (!type.holds.type->Is<StringType>() || !Flavor(type).empty()) return type.text;
  return dialect == sql::kRedshift ? "VARCHAR(MAX)" : "text";
}

std::string LooseSparkType(const WrittenType& type) {
  return SparkType(type, /*is_for_cast=*/false);
}

std::optional<std::string> Constant(const Json& value, const WrittenField& field,
                                    sql::Dialect dialect) {
  const Phrasebook& book = SqlPhrasebook(dialect);
  const WrittenType& type = field.type;
  if (value.is_null()) return Fill(book.null, CastType(type, dialect));
  if (type.nest == Nest::kNone) return ScalarConstant(value, field, book);

  std::vector<std::string> items;
  bool is_whole = true;
  const auto add = [&](const Json& part, const WrittenField& member) -> std::string& {
    const std::optional<std::string> text = Constant(part, member, dialect);
    is_whole &= text.has_value();
    return items.emplace_back(text.value_or(""));
  };
  std::string_view pattern = type.nest == Nest::kList ? book.list : book.map;
  if (type.nest == Nest::kStruct) {
    pattern = book.record;
    const Json members = field.field->type->Is<UnionType>() ? InBranch(value, type) : value;
    for (const WrittenField& member : type.members) {
      const Json* given = members.Find(member.field->name);
      std::string& item =
          add(given != nullptr ? *given : member.field->default_value.value_or(Json()), member);
      item = Fill(book.item, item, sql::QuoteName(member.name, dialect),
                  sql::QuoteString(member.name, dialect));
    }
  } else if (type.nest == Nest::kList) {
    for (const Json& item : value.items()) add(item, type.members[0]);
  } else if (dialect == sql::kBigQuery) {
    // It has lists for maps.
    pattern = book.list;
    for (const auto& [key, item] : value.members()) {
      const auto text = Constant(key, type.members[0], dialect);
      std::string& entry = add(item, type.members[1]);
      entry = Format("STRUCT({} AS `key`, {} AS `value`)", text.value_or(""), entry);
      is_whole &= text.has_value();
    }
  } else {
    for (const auto& [key, item] : value.members()) {
      add(key, type.members[0]);
      add(item, type.members[1]);
    }
  }
  if (!is_whole || pattern.empty()) return std::nullopt;
  return Fill(pattern, Join(items, ", "), CastType(type, dialect));
}

}  // namespace weir::migrate
