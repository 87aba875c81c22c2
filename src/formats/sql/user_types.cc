// The statements of formats/sql/definitions.h that define enums, domains and composite types.
#include <algorithm>

#include "formats/sql/attributes.h"
#include "formats/sql/checks.h"
#include "formats/sql/columns.h"
#include "formats/sql/definitions.h"

namespace weir::sql {
namespace {

Result<QualifiedName> ParseTypeName(Cursor& cursor) {
  cursor.Take("if not exists|if exists");
  WEIR_ASSIGN_OR_RETURN(QualifiedName name, cursor.Qualified("a type's name"));
  cursor.SetSubject("type " + JoinName(name));
  return name;
}

Status ApplyDomainOptions(Cursor& cursor, Field& field) {
  Column column = {.field = std::move(field)};
  std::vector<Rule> rules;
  WEIR_RETURN_IF_ERROR(ParseColumnOptions(cursor, column, rules));
  field = std::move(column.field);
  std::vector<Json> checks = field.attributes[attribute::kDomainChecks].items();
  for (const Rule& rule : rules) {
    const std::vector<Token>& condition = rule.condition.tokens;
    if (!condition.empty() && !AbsorbCheck(condition, "value", cursor.dialect(), field)) {
      checks.emplace_back(TextOf(condition));
    }
  }
  if (!checks.empty())
    field.attributes.Set(attribute::kDomainChecks, Json::Array(std::move(checks)));
  return {};
}

Status DefineDomain(Cursor& cursor, Database& database, const QualifiedName& name) {
  CreatedType domain;
  WEIR_ASSIGN_OR_RETURN(domain.field, database.types().Parse(cursor));
  domain.depth = database.types().depth();
  WEIR_RETURN_IF_ERROR(ApplyDomainOptions(cursor, domain.field));
  WEIR_RETURN_IF_ERROR(database.Spend(cursor, WeightOf(domain.field)));
  database.PublishType(database.NewName(name), std::move(domain));
  return {};
}

Status AlterEnum(Cursor& cursor, std::vector<std::string>& symbols) {
  const bool renames = cursor.Is("rename");
  cursor.Take("_ value if not exists|_ value");
  WEIR_ASSIGN_OR_RETURN(std::string symbol, cursor.String("a value in quotes"));
  const bool is_after = cursor.Is("after");
  const std::string other = cursor.Take("before|after|to") ? cursor.String("").value_or("") : "";
  if (renames) {
    if (!std::ranges::contains(symbols, other)) std::ranges::replace(symbols, symbol, other);
  } else if (!std::ranges::contains(symbols, symbol)) {
    const auto place = other.empty() ? symbols.end() : std::ranges::find(symbols, other);
    symbols.insert(place + (is_after && place != symbols.end() ? 1 : 0), std::move(symbol));
  }
  return {};
}

}  // namespace

Status CreateType(Cursor& cursor, Database& database) {
  WEIR_ASSIGN_OR_RETURN(const QualifiedName name, ParseTypeName(cursor));
  if (cursor.Take("from")) return DefineDomain(cursor, database, name);
  CreatedType type;
  if (cursor.Take("as (|as object (")) {
    WEIR_ASSIGN_OR_RETURN(type.field, database.types().ParseComposite(cursor));
  } else if (cursor.Is("as enum (|as struct (") && cursor.Take("as")) {
    WEIR_ASSIGN_OR_RETURN(type.field, database.types().Parse(cursor));
  } else {
    return {};  // a column of this type will warn
  }
  type.depth = database.types().depth();
  type.field.type = type.shared = std::make_shared<Type>(*type.field.type);
  type.field.source_type.clear();
  database.PublishType(database.NewName(name), std::move(type));
  return {};
}

Status CreateDomain(Cursor& cursor, Database& database) {
  WEIR_ASSIGN_OR_RETURN(const QualifiedName name, ParseTypeName(cursor));
  cursor.Take("as");
  return DefineDomain(cursor, database, name);
}

Status AlterType(Cursor& cursor, Database& database) {
  WEIR_ASSIGN_OR_RETURN(const QualifiedName name, ParseTypeName(cursor));
  CreatedType* type = database.FindType(name);
  if (type == nullptr || cursor.Is("owner to")) return {};
  auto* symbols = type->shared ? std::get_if<EnumType>(&type->shared->shape) : nullptr;
  if (symbols != nullptr && cursor.Is("add value|rename value")) {
    WEIR_RETURN_IF_ERROR(database.Spend(cursor, symbols->symbols.size()));
    return AlterEnum(cursor, symbols->symbols);
  }
  if (cursor.Take("rename to")) {
    QualifiedName new_name = database.NewName(name);
    WEIR_ASSIGN_OR_RETURN(new_name.back(), cursor.Name("a type's name"));
    CreatedType renamed = std::move(*type);
    database.DropType(name);
    database.PublishType(new_name, std::move(renamed));
  } else {
    database.Warn(cursor, "not_applied", "this change to the type is not applied");
  }
  return {};
}

}  // namespace weir::sql
