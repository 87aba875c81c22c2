#include "connectors/snowflake/ddl.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/limits.h"
#include "base/text.h"
#include "connectors/common/sql_text.h"
#include "formats/sql/quote.h"

namespace weir::connectors::snowflake {
namespace {

using sql::kSnowflake;
using RowsByKey = std::map<std::string, std::vector<const Json*>>;

std::string Quoted(const Json& name) { return sql::QuoteName(name.text(), kSnowflake); }

// Each key's rows are in the order of the number in their column `position`.
RowsByKey Grouped(const Rows& rows, std::string_view key, std::string_view position = "") {
  RowsByKey groups;
  for (const Json& row : rows) groups[row[key].text()].push_back(&row);
  for (auto& [name, group] : groups) {
    std::ranges::stable_sort(group, {}, [&](const Json* row) {
      const std::string& digits = (*row)[position].text();
      return std::pair(digits.size(), digits);
    });
  }
  return groups;
}

const std::vector<const Json*>& GroupOf(const RowsByKey& groups, const Json& key) {
  static const std::vector<const Json*> kNone;
  const auto found = groups.find(key.text());
  return key.is_null() || found == groups.end() ? kNone : found->second;
}

Result<std::string> ScalarType(const Json& row) {
  const std::string& type = row["DATA_TYPE"].text();
  std::string text = type == "TEXT" ? "VARCHAR" : type;
  std::vector<std::string> sizes;
  if (type == "NUMBER") {
    sizes = {row["NUMERIC_PRECISION"].text(), row["NUMERIC_SCALE"].text()};
  } else if (type == "TEXT" || type == "BINARY") {
    sizes = {row["CHARACTER_MAXIMUM_LENGTH"].text()};
  } else if (type.starts_with("TIME")) {
    sizes = {row["DATETIME_PRECISION"].text()};
  }
  std::erase(sizes, "");
  if (!sizes.empty()) text += Format("({})", Join(sizes, ","));
  return SingleType(text, kSnowflake);
}

class ColumnTypes {
 public:
  explicit ColumnTypes(const TableFacts& facts)
      : fields_(Grouped(facts.fields, "ROW_IDENTIFIER", "ORDINAL_POSITION")),
        elements_(Grouped(facts.elements, "COLLECTION_TYPE_IDENTIFIER")),
        described_(Grouped(facts.described, "NAME")) {}

  Result<std::string> Of(const Json& column) {
    has_odd_key_ = false;
    WEIR_ASSIGN_OR_RETURN(std::string type, FromViews(column, 0));
    // DESCRIBE says more, but cannot be relied on to quote an object's keys.
    const auto& described = GroupOf(described_, column["COLUMN_NAME"]);
    const bool is_nested = std::ranges::contains(std::array{"ARRAY", "OBJECT", "MAP", "VECTOR"},
                                                 std::string_view(column["DATA_TYPE"].text()));
    if (described.empty() || !is_nested || has_odd_key_) return type;
    return SingleType((*described[0])["TYPE"].text(), kSnowflake).value_or(type);
  }

 private:
  Result<std::string> FromViews(const Json& row, size_t depth) {
    if (depth > kMaxNesting || ++count_ > kMaxFields) {
      return Fail(ErrorKind::kLimit, "beyond the limit of {} levels or of {} fields", kMaxNesting,
                  kMaxFields);
    }
    const std::string& type = row["DATA_TYPE"].text();
    const auto& members = GroupOf(type == "ARRAY" ? elements_ : fields_, row["DTD_IDENTIFIER"]);
    if (members.empty() || (type != "ARRAY" && type != "OBJECT" && type != "MAP")) {
      return ScalarType(row);
    }
    std::vector<std::string> parts;
    for (const Json* member : members) {
      WEIR_ASSIGN_OR_RETURN(parts.emplace_back(), FromViews(*member, depth + 1));
      if (type != "OBJECT") continue;
      const Json& key = (*member)["FIELD_NAME"];
      has_odd_key_ |=
          ToLower(key.text()).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") !=
          std::string::npos;
      parts.back().insert(0, Quoted(key) + " ");
    }
    return Format("{}({})", type, Join(parts, ", "));
  }

  RowsByKey fields_;
  RowsByKey elements_;
  RowsByKey described_;
  size_t count_ = 0;
  bool has_odd_key_ = false;
};

Name TagName(const Json& tag) {
  return {tag["TAG_DATABASE"].text(), tag["TAG_SCHEMA"].text(), tag["TAG_NAME"].text()};
}

std::string TagClause(const std::vector<const Json*>& tags) {
  std::set<std::string> own;
  for (const Json* tag : tags) {
    if ((*tag)["LEVEL"].text() != "COLUMN") continue;
    own.insert(Format("{} = {}", sql::QuoteName(TagName(*tag), kSnowflake),
                      sql::QuoteString((*tag)["TAG_VALUE"].text(), kSnowflake)));
  }
  if (own.empty()) return "";
  return Format(" WITH TAG ({})", Join(std::vector(own.begin(), own.end()), ", "));
}

Result<std::string> ColumnClause(const Json& column, ColumnTypes& types, const RowsByKey& tags) {
  WEIR_ASSIGN_OR_RETURN(const std::string type, types.Of(column));
  const auto expression = [&](const char* key) {
    return SingleExpression(column[key].text(), kSnowflake);
  };
  const auto string = [&](const char* before, const char* key) {
    const std::string& text = column[key].text();
    return text.empty() ? "" : before + sql::QuoteString(text, kSnowflake);
  };
  std::string text =
      Format("{} {}{}", Quoted(column["COLUMN_NAME"]), type, string(" COLLATE ", "COLLATION_NAME"));
  if (column["IS_NULLABLE"].text() == "NO") text += " NOT NULL";
  if (column["IS_IDENTITY"].text() == "YES") {
    const auto number = [&](const char* key) {
      return ParseJson(column[key].text()).value_or(Json()).AsInt().value_or(1);
    };
    text += Format(" AUTOINCREMENT START {} INCREMENT {}", number("IDENTITY_START"),
                   number("IDENTITY_INCREMENT"));
  } else if (!column["COLUMN_DEFAULT"].text().empty()) {
    WEIR_ASSIGN_OR_RETURN(const std::string value, expression("COLUMN_DEFAULT"));
    text += " DEFAULT " + value;
  }
  return text + TagClause(GroupOf(tags, column["COLUMN_NAME"])) + string(" COMMENT ", "COMMENT");
}

std::string KeyColumns(const std::vector<const Json*>& key, std::string_view column) {
  std::vector<std::string> names;
  names.reserve(key.size());
  for (const Json* row : key) names.push_back(Quoted((*row)[column]));
  return Format("({})", Join(names, ", "));
}

// Without their names, which Snowflake makes up anew whenever a table is replaced.
std::vector<std::string> KeyClauses(const TableFacts& facts) {
  std::vector<std::string> clauses;
  for (const auto& [name, key] : Grouped(facts.primary_key, "CONSTRAINT_NAME", "KEY_SEQUENCE")) {
    clauses.push_back("PRIMARY KEY " + KeyColumns(key, "COLUMN_NAME"));
  }
  std::set<std::string> others;
  for (const auto& [name, key] : Grouped(facts.unique_keys, "CONSTRAINT_NAME", "KEY_SEQUENCE")) {
    others.insert("UNIQUE " + KeyColumns(key, "COLUMN_NAME"));
  }
  for (const auto& [name, key] : Grouped(facts.foreign_keys, "FK_NAME", "KEY_SEQUENCE")) {
    const Json& first = *key.front();
    others.insert(Format("FOREIGN KEY {} REFERENCES {}.{}.{} {}", KeyColumns(key, "FK_COLUMN_NAME"),
                         Quoted(first["PK_DATABASE_NAME"]), Quoted(first["PK_SCHEMA_NAME"]),
                         Quoted(first["PK_TABLE_NAME"]), KeyColumns(key, "PK_COLUMN_NAME")));
  }
  clauses.insert(clauses.end(), others.begin(), others.end());
  return clauses;
}

}  // namespace

bool NeedsDescribing(const TableFacts& facts) {
  return !facts.fields.empty() || !facts.elements.empty() ||
         std::ranges::any_of(facts.columns, [](const Json& column) {
           return column["DATA_TYPE"].text() == "VECTOR";
         });
}

Result<std::string> CreateTable(const Name& name, const TableFacts& facts) {
  if (facts.columns.empty()) return Invalid("the role sees none of its columns");
  ColumnTypes types(facts);
  const RowsByKey tags = Grouped(facts.tags, "COLUMN_NAME");
  const RowsByKey columns = Grouped(facts.columns, "TABLE_NAME", "ORDINAL_POSITION");
  std::vector<std::string> lines;
  for (const Json* column : columns.begin()->second) {
    WEIR_ASSIGN_OR_RETURN(lines.emplace_back(), In("column " + (*column)["COLUMN_NAME"].text(),
                                                   ColumnClause(*column, types, tags)));
  }
  std::ranges::move(KeyClauses(facts), std::back_inserter(lines));
  return Format("CREATE TABLE {} (\n  {}\n);\n", sql::QuoteName(name, kSnowflake),
                Join(lines, ",\n  "));
}

std::vector<std::string> TagsOfTable(const TableFacts& facts) {
  std::vector<std::string> tags;
  for (const Json& tag : facts.tags) {
    if (tag["LEVEL"].text() == "COLUMN") continue;
    const std::string& value = tag["TAG_VALUE"].text();
    tags.push_back(sql::JoinName(TagName(tag)) + (value.empty() ? "" : "=" + value));
  }
  return tags;
}

}  // namespace weir::connectors::snowflake
