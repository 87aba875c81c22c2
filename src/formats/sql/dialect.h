#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weir::sql {

// In the order in which a guess prefers them.
enum class Dialect {
  kPostgres,
  kMySql,
  kSpark,
  kHive,
  kSnowflake,
  kBigQuery,
  kRedshift,
  // These are only guessed, and never written.
  kSqlServer,
  kOracle,
  kSqlite,
  kTrino,
  kUnknown,  // while it is being guessed
};
using enum Dialect;

// A set, written as kMySql | kHive.
class Dialects {
 public:
  constexpr Dialects() = default;
  constexpr Dialects(Dialect one) : bits_(1U << static_cast<unsigned>(one)) {}

  constexpr bool Has(Dialect one) const { return (bits_ & Dialects(one).bits_) != 0; }
  friend constexpr Dialects operator|(Dialects a, Dialects b) {
    a.bits_ |= b.bits_;
    return a;
  }

 private:
  unsigned bits_ = 0;
};
constexpr Dialects operator|(Dialect a, Dialect b) { return Dialects(a) | b; }

// These quote a name with back quotes, and a string with either of the other quotes.
inline constexpr Dialects kBackQuoting = kMySql | kSpark | kHive | kBigQuery;
// In these, a backslash starts an escape in every string.
inline constexpr Dialects kBackslashing = kBackQuoting | kSnowflake | kRedshift;
// These take "a" and "A" for one name, quoted or not.
inline constexpr Dialects kIgnoringCase = kBackQuoting | kSqlServer | kSqlite | kTrino;

std::string_view DialectName(Dialect dialect);
// In any letter case.
std::optional<Dialect> ParseDialect(std::string_view name);

// Schema::format names the dialect, as in "sql:mysql", since a type's source text means something
// else in another one.
std::string FormatOf(Dialect dialect);
std::optional<Dialect> DialectOf(std::string_view format);

// The name that the dialect stores for one that was written without quotes.
std::string FoldName(std::string_view word, Dialect dialect);
// Equal for two stored names that are the same to the dialect.
std::string NameKey(std::string_view name, Dialect dialect);

using QualifiedName = std::vector<std::string>;

// "shop.a". A part that holds a dot or a back quote is back-quoted.
std::string JoinName(const QualifiedName& name);
// The inverse; never empty.
QualifiedName SplitName(std::string_view name);

}  // namespace weir::sql
