#include "formats/sql/legal_names.h"

#include <algorithm>

#include "base/text.h"
#include "formats/sql/type_names.h"

namespace weir::sql {
namespace {

using enum NameRole;

bool IsContinuation(char c) { return (c & 0xC0) == 0x80; }

bool IsWordCharacter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

// `c` is a character's first byte.
bool Allows(char c, NameRole role, Dialect dialect) {
  const auto byte = static_cast<unsigned char>(c);
  if (IsWordCharacter(c)) return true;
  if (byte < 0x20 || byte == 0x7F) return false;
  if (dialect == kMySql) return byte < 0xF0;
  if (dialect == kSpark) return role >= kColumn && c != '{';  // ${x} would be substituted
  if (dialect == kHive) return role == kColumn && !std::string_view(".:,;{").contains(c);
  if (dialect != kBigQuery) return true;
  if (role == kSchema) return c == '-';
  return (byte >= 0x80 && byte < 0xF0) ||
         std::string_view(role == kTable ? " -" : " -&%=+:'<>#|").contains(c);
}

std::string_view WithinLimit(std::string_view name, Dialect dialect, size_t spared = 0) {
  constexpr std::array<size_t, 7> kLimits = {63, 64, 255, 128, 255, 300, 127};  // by Dialect
  return Shortened(name, kLimits.at(static_cast<size_t>(dialect)) - spared,
                   (kPostgres | kRedshift).Has(dialect));
}

// Whether the database keeps the name for itself, even in quotes.
bool IsReserved(const std::string& name, NameRole role, Dialect dialect) {
  if (dialect == kBigQuery) {
    return role >= kColumn &&
           std::ranges::any_of(
               Phrases("_partition|_table_|_file_|_row_timestamp|__root__|_colidentifier"),
               [&](auto prefix) { return ToLower(name).starts_with(prefix); });
  }
  if (!(kPostgres | kRedshift).Has(dialect)) return false;
  if (role == kSchema) return name.starts_with("pg_");
  return role == kColumn &&
         (std::ranges::contains(Phrases("tableoid|xmin|cmin|xmax|cmax|ctid"), name) ||
          (dialect == kRedshift &&
           std::ranges::contains(Phrases("oid|insertxid|deletexid"), name)));
}

}  // namespace

std::string_view Shortened(std::string_view text, size_t count, bool in_bytes) {
  size_t end = 0;
  for (size_t characters = 0; end < text.size() && characters < count; ++characters) {
    size_t next = end + 1;
    while (next < text.size() && IsContinuation(text[next])) ++next;
    if (in_bytes && next > count) break;
    end = next;
  }
  return text.substr(0, end);
}

std::string LegalName(std::string_view name, NameRole role, Dialect dialect) {
  std::string legal;
  bool is_allowed = true;
  for (const char c : name) {
    if (!IsContinuation(c)) is_allowed = Allows(c, role, dialect);
    if (is_allowed || !IsContinuation(c)) legal += is_allowed ? c : '_';
  }
  if (dialect == kRedshift || (dialect == kHive && role != kMember)) legal = ToLower(legal);
  if (IsReserved(legal, role, dialect)) legal.insert(0, "x_");
  legal = std::string(WithinLimit(legal, dialect));
  if (dialect == kMySql && legal.ends_with(' ')) legal.back() = '_';
  return legal.empty() ? "_" : legal;
}

std::string ClaimName(std::string_view name, NameRole role, Dialect dialect, UniqueNames& taken,
                      const std::string& scope) {
  constexpr size_t kLongestSuffix = 7;
  std::string legal = LegalName(name, role, dialect);
  if (taken.Reserve(scope + legal)) return legal;
  return taken.Claim(std::string(scope).append(WithinLimit(legal, dialect, kLongestSuffix)))
      .substr(scope.size());
}

std::vector<std::string> LegalNames(std::span<const Field> fields, NameRole role, Dialect dialect) {
  UniqueNames taken(kIgnoringCase.Has(dialect));
  std::vector<std::string> names(fields.size());
  for (size_t i = 0; i < fields.size(); ++i) {
    const std::string& name = fields[i].name;
    if (LegalName(name, role, dialect) == name && taken.Reserve(name)) names[i] = name;
  }
  for (size_t i = 0; i < fields.size(); ++i) {
    if (names[i].empty()) names[i] = ClaimName(fields[i].name, role, dialect, taken);
  }
  return names;
}

}  // namespace weir::sql
