#include "formats/sql/checks.h"

#include <algorithm>
#include <utility>

#include "formats/sql/literals.h"
#include "schema/values.h"

namespace weir::sql {
namespace {

// Reads a condition from which brackets and casts were taken. That is safe, since it accepts only
// simple comparisons joined by AND.
class CheckReader {
 public:
  CheckReader(Tokens bare, std::string_view name, Dialect dialect, const Field& field)
      : cursor_(bare, dialect),
        key_(NameKey(name, dialect)),
        type_(*field.type),
        constraints_(field.constraints) {}

  std::optional<Constraints> Read() && {
    do {
      if (!ReadTerm()) return std::nullopt;
    } while (cursor_.Take("and"));
    return cursor_.AtEnd() ? std::optional(std::move(constraints_)) : std::nullopt;
  }

 private:
  bool ReadTerm() {
    if (TakeColumn("")) return ReadColumnTerm();
    if (TakeColumn("char_length|character_length|len") ||
        (cursor_.dialect() != kMySql && TakeColumn("length"))) {
      return type_.Is<StringType>() && ReadCount(constraints_.min_length, constraints_.max_length);
    }
    if (TakeColumn("octet_length|length")) {
      return type_.Is<BinaryType>() && ReadCount(constraints_.min_length, constraints_.max_length);
    }
    if (TakeColumn("cardinality")) {
      return type_.Is<ListType>() && ReadCount(constraints_.min_items, constraints_.max_items);
    }
    if (TakeColumn("regexp_like")) {
      // Without 'c', MySQL's match follows the collation, and Snowflake's is always anchored.
      return cursor_.dialect() == kMySql && cursor_.Take(",") && ReadPattern() &&
             cursor_.Take(",") && cursor_.String("") == "c";
    }
    return TakeColumn("mod") && cursor_.Take(",") && ReadMultiple();
  }

  bool TakeColumn(std::string_view functions) {
    Cursor ahead = cursor_;
    if (!functions.empty() && !ahead.Take(functions)) return false;
    if (!ahead.Peek().IsName() || NameKey(ahead.Name("").value_or(""), ahead.dialect()) != key_) {
      return false;
    }
    cursor_ = ahead;
    return true;
  }

  bool ReadColumnTerm() {
    if (cursor_.Take("~")) return ReadPattern();
    if (cursor_.Take("%")) return ReadMultiple();
    if (cursor_.Take("<> ''|!= ''")) {
      constraints_.min_length = std::max<int64_t>(constraints_.min_length.value_or(0), 1);
      return type_.Is<StringType>();
    }
    if (cursor_.Take("between")) {
      return ReadBound(constraints_.minimum, false) && cursor_.Take("and") &&
             ReadBound(constraints_.maximum, false);
    }
    const Token& sign = cursor_.Next();
    if (IsOneOf(sign, ">|>=")) return ReadBound(constraints_.minimum, sign.Is(">"));
    return IsOneOf(sign, "<|<=") && ReadBound(constraints_.maximum, sign.Is("<"));
  }

  bool IsNumeric() const {
    return type_.Is<IntegerType>() || type_.Is<DecimalType>() || type_.Is<FloatType>();
  }

  std::optional<Json> TakeValue() {
    const auto value = ConstantValue(cursor_.TakeUntil("and|="), type_, cursor_.dialect());
    return value && !value->is_null() ? value : std::nullopt;
  }

  bool ReadBound(std::optional<Bound>& bound, bool exclusive) {
    const auto value = TakeValue();
    if (!value || !(IsNumeric() || IsTemporal(type_))) return false;
    const Bound read = {*value, exclusive};
    return std::exchange(bound, read).value_or(read) == read;
  }

  bool ReadMultiple() {
    const auto value = TakeValue();
    return value && IsNumeric() && value->text().find_first_not_of("0.") != std::string::npos &&
           !value->text().starts_with('-') && cursor_.Take("= 0") &&
           !std::exchange(constraints_.multiple_of, value);
  }

  bool ReadPattern() {
    const std::string pattern = cursor_.String("").value_or("");
    return type_.Is<StringType>() && !pattern.empty() && IsPortablePattern(pattern) &&
           std::exchange(constraints_.pattern, pattern).empty();
  }

  bool ReadCount(std::optional<int64_t>& least, std::optional<int64_t>& most) {
    const Token& sign = cursor_.Next();
    const auto count = cursor_.TakeInteger();
    if (!count || *count < (sign.Is("<") ? 1 : 0) || *count == INT64_MAX) return false;
    std::optional<int64_t> upper;
    if (IsOneOf(sign, "<|<=|=")) upper = *count - (sign.Is("<") ? 1 : 0);
    if (sign.Is("between") && cursor_.Take("and")) upper = cursor_.TakeInteger();
    if (upper) most = std::min(most.value_or(*upper), *upper);
    if (IsOneOf(sign, ">|>=|=|between")) {
      least = std::max(least.value_or(0), *count + (sign.Is(">") ? 1 : 0));
    }
    return upper ? *upper >= 0 : IsOneOf(sign, ">|>=");
  }

  Cursor cursor_;
  std::string key_;
  const Type& type_;
  Constraints constraints_;
};

// Whether a cast changes the column's value, as `price::integer` does. pg_dump adds harmless ones.
bool CastsColumn(Tokens condition) {
  bool after_column = false;
  for (Cursor cursor(condition, kPostgres); !cursor.AtEnd();) {
    const Token& token = cursor.Next();
    if (token.Is("::") && after_column && !cursor.Is("text|numeric|double")) return true;
    if (!token.Is(")")) after_column = token.IsName();
  }
  return false;
}

}  // namespace

bool AbsorbCheck(Tokens condition, std::string_view name, Dialect dialect, Field& field) {
  if (CastsColumn(condition)) return false;
  const std::vector<Token> bare = Undressed(condition, dialect);
  std::optional<Constraints> constraints = CheckReader(bare, name, dialect, field).Read();
  if (!constraints) return false;
  field.constraints = *std::move(constraints);
  return true;
}

bool IsPortablePattern(std::string_view pattern) {
  for (size_t i = 0; i < pattern.size(); ++i) {
    const std::string_view rest = pattern.substr(i);
    if (rest[0] == '\0' || rest.starts_with("[:") || rest.starts_with("***")) return false;
    if (rest.starts_with("(?") && rest.find_first_of(":=!") != 2) return false;
    if (rest[0] == '\\') {
      constexpr std::string_view kEscapes = R"(dDwWsSnrt\.^$|?*+()[]{}/-_@:,'"#&%=!<>~; )";
      ++i;
      if (i == pattern.size() || !kEscapes.contains(pattern[i])) return false;
    }
  }
  return true;
}

}  // namespace weir::sql
