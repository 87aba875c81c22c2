#include "formats/sql/dialect.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "schema/spelling.h"

namespace weir::sql {
namespace {

// In the order of Dialect.
constexpr std::array<std::string_view, static_cast<size_t>(kUnknown)> kNames = {
    "postgresql", "mysql",     "spark",  "hive",   "snowflake", "bigquery",
    "redshift",   "sqlserver", "oracle", "sqlite", "trino"};
constexpr std::string_view kFormatPrefix = "sql:";

}  // namespace

std::string_view DialectName(Dialect dialect) {
  return dialect == kUnknown ? "unknown" : kNames[static_cast<size_t>(dialect)];
}

std::optional<Dialect> ParseDialect(std::string_view name) {
  const auto found = std::ranges::find(kNames, ToLower(name));
  if (found == kNames.end()) return std::nullopt;
  return static_cast<Dialect>(found - kNames.begin());
}

std::string FormatOf(Dialect dialect) {
  return std::string(kFormatPrefix).append(DialectName(dialect));
}

std::optional<Dialect> DialectOf(std::string_view format) {
  if (!format.starts_with(kFormatPrefix)) return std::nullopt;
  return ParseDialect(format.substr(kFormatPrefix.size()));
}

std::string FoldName(std::string_view word, Dialect dialect) {
  const bool is_placeholder = word.starts_with('@') || word.contains('{');
  if (is_placeholder) return std::string(word);
  if ((kPostgres | kRedshift | kHive | kTrino).Has(dialect)) return ToLower(word);
  return (kSnowflake | kOracle).Has(dialect) ? ToUpper(word) : std::string(word);
}

std::string NameKey(std::string_view name, Dialect dialect) {
  return (kIgnoringCase | kRedshift).Has(dialect) ? ToLower(name) : std::string(name);
}

std::string JoinName(const QualifiedName& name) {
  QualifiedName parts = name;
  for (std::string& part : parts) {
    if (part.find_first_of(".`") != std::string::npos) part = FieldPath("", part);
  }
  return Join(parts, ".");
}

QualifiedName SplitName(std::string_view name) {
  QualifiedName parts(1);
  bool is_quoted = false;
  for (size_t i = 0; i < name.size(); ++i) {
    if (is_quoted && name.substr(i).starts_with("``")) {
      parts.back() += name[i++];
    } else if (name[i] == '`' && (is_quoted || parts.back().empty())) {
      is_quoted = !is_quoted;
    } else if (name[i] == '.' && !is_quoted) {
      parts.emplace_back();
    } else {
      parts.back() += name[i];
    }
  }
  return parts;
}

}  // namespace weir::sql
