#include "formats/sql/rules.h"

#include "base/text.h"
#include "formats/sql/attributes.h"
#include "formats/sql/type_names.h"

namespace weir::sql {
namespace {

using enum Rule::Kind;

// How and when a constraint is enforced, which does not change what it says.
constexpr std::string_view kStates =
    "not deferrable|deferrable|initially _|not enforced|enforced|enable|disable|validate|"
    "novalidate|rely|norely|not valid|no inherit|match _|not for replication|clustered|"
    "nonclustered|nulls not distinct|nulls distinct|on conflict _|using index tablespace "
    "_|asc|desc";

Expression ExpressionOf(Tokens tokens) { return {{tokens.begin(), tokens.end()}}; }

void SkipStates(Cursor& cursor) {
  while (cursor.Take(kStates)) continue;
}

Status ParseReference(Cursor& cursor, Rule& rule) {
  WEIR_RETURN_IF_ERROR(cursor.Expect("references"));
  WEIR_ASSIGN_OR_RETURN(rule.parent_name, cursor.Qualified("a table's name"));
  if (cursor.Is("(")) {
    WEIR_ASSIGN_OR_RETURN(rule.parent_column_names, cursor.Names());
  }
  for (SkipStates(cursor); cursor.Is("on delete|on update"); SkipStates(cursor)) {
    const char* event = cursor.Is("on delete") ? attribute::kOnDelete : attribute::kOnUpdate;
    cursor.Take("on _");
    const size_t start = cursor.position();
    if (cursor.Take("no action|restrict")) continue;
    if (!cursor.Take("cascade|set null|set default")) return cursor.Expected("an action");
    rule.actions.Set(event, ToLower(TextOf(cursor.Since(start))));
  }
  return {};
}

Status ParseCondition(Cursor& cursor, Rule& rule) {
  cursor.Take("not for replication");
  WEIR_ASSIGN_OR_RETURN(const Cursor condition, cursor.Group());
  if (condition.AtEnd()) return condition.Expected("a condition");
  rule.condition = ExpressionOf(condition.Rest());
  return {};
}

// "UNIQUE KEY name USING BTREE (a, b)", after its first words.
Status ParseKeyColumns(Cursor& cursor, Rule& rule) {
  cursor.Take("key|index");
  SkipStates(cursor);
  if (!cursor.Is("(|using")) {
    WEIR_ASSIGN_OR_RETURN(rule.name, cursor.Name("a list of columns"));
  }
  // PostgreSQL's way to make an index a constraint; the index has said that it is unique.
  if (cursor.Is("using index")) return {};
  cursor.Take("using _");
  WEIR_ASSIGN_OR_RETURN(rule.column_names, cursor.Names());
  return {};
}

Status ParseRuleBody(Cursor& cursor, Rule& rule) {
  if (cursor.Take("check")) return ParseCondition(cursor, rule);
  if (cursor.Is("exclude")) {
    rule.kind = kExclusion;
    rule.condition = ExpressionOf(cursor.TakeUntil(",|)"));
  } else if (cursor.Is("primary key|unique")) {
    rule.kind = cursor.Next().Is("unique") ? kUnique : kPrimaryKey;
    return ParseKeyColumns(cursor, rule);
  } else if (cursor.Take("foreign key")) {
    rule.kind = kForeignKey;
    if (!cursor.Is("(")) cursor.Skip();
    WEIR_ASSIGN_OR_RETURN(rule.column_names, cursor.Names());
    return ParseReference(cursor, rule);
  }
  return {};
}

// KEY and INDEX can also be the names of columns: `key varchar(10)`.
bool StartsIndex(Cursor cursor) {
  if (cursor.Take("fulltext key|fulltext index|spatial key|spatial index")) return true;
  if (!cursor.Take("key|index|fulltext|spatial")) return false;
  if (cursor.Is("(|using|_ using|_ clustered|_ nonclustered")) return true;
  const bool may_be_type =
      IsTypeName(ToLower(cursor.Peek().text)) || cursor.Is("array|map|row|object");
  return cursor.Is("_ (") && (cursor.Peek(2).IsName() || cursor.Peek(2).Is("(")) &&
         (cursor.dialect() == kMySql || !may_be_type);
}

}  // namespace

bool StartsRule(const Cursor& cursor) {
  if (cursor.Is("constraint|unique")) {
    return cursor.Is("_ _ primary|_ _ foreign|_ _ check|_ _ unique") ||
           cursor.dialect() == kMySql || !IsTypeName(ToLower(cursor.Peek(1).text));
  }
  return cursor.Is(
             "primary key|foreign key|check (|check not for|exclude using|exclude (|"
             "period for|supplemental log") ||
         StartsIndex(cursor);
}

Status ParseTableRule(Cursor& cursor, std::vector<Rule>& rules) {
  std::string name;
  if (cursor.Take("constraint") && !cursor.Is("primary key|foreign key|unique|check (")) {
    WEIR_ASSIGN_OR_RETURN(name, cursor.Name("a constraint's name"));
  }
  Rule rule;
  WEIR_RETURN_IF_ERROR(ParseRuleBody(cursor, rule));
  if (!name.empty()) rule.name = name;
  if (!rule.column_names.empty() || !rule.condition.tokens.empty())
    rules.push_back(std::move(rule));
  // What remains is storage, unless a comma is missing.
  cursor.TakeUntil(",|)|constraint|primary key|foreign key");
  return {};
}

Result<bool> TakeColumnRule(Cursor& cursor, const std::string& column, std::vector<Rule>& rules) {
  const size_t start = cursor.position();
  Rule rule = {.column_names = {column}};
  if (cursor.Take("constraint") && !cursor.Is("check (")) {
    WEIR_ASSIGN_OR_RETURN(rule.name, cursor.Name("a constraint's name"));
  }
  if (cursor.Take("primary key|key")) {
    rule.kind = kPrimaryKey;
  } else if (cursor.Take("unique key|unique")) {
    rule.kind = kUnique;
  } else if (cursor.Take("foreign key") || cursor.Is("references")) {
    rule.kind = kForeignKey;
    WEIR_RETURN_IF_ERROR(ParseReference(cursor, rule));
  } else if (cursor.Take("check")) {
    rule.column_names.clear();
    WEIR_RETURN_IF_ERROR(ParseCondition(cursor, rule));
  } else {
    SkipStates(cursor);
    return cursor.position() > start;
  }
  rules.push_back(std::move(rule));
  return true;
}

}  // namespace weir::sql
