// The content of the strings and quoted names of formats/sql/lexer.h.
#include <charconv>

#include "base/text.h"
#include "formats/sql/lexer.h"

namespace weir::sql {
namespace {

void AppendCodePoint(uint32_t point, std::string& text) {
  const int trailing = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
  const uint32_t lead = trailing == 0 ? 0 : 0xFF80U >> trailing;
  text += static_cast<char>(lead | point >> (6 * trailing));
  for (int i = trailing - 1; i >= 0; --i) text += static_cast<char>(0x80 | (point >> 6 * i & 0x3F));
}

std::optional<uint32_t> TakeDigits(std::string_view& text, size_t skipped, size_t count, int base) {
  if (text.size() < skipped + count) return std::nullopt;
  uint32_t value = 0;
  const char* first = std::to_address(text.begin()) + skipped;
  if (std::from_chars(first, first + count, value, base).ptr != first + count) return std::nullopt;
  text.remove_prefix(skipped + count);
  return value;
}

// `text` follows a backslash.
bool TakeNumericEscape(std::string_view& text, std::string& content) {
  if (text[0] != 'u' && text[0] != 'U') {
    const auto byte = text[0] == 'x' ? TakeDigits(text, 1, 2, 16) : TakeDigits(text, 0, 3, 8);
    if (byte) content += static_cast<char>(*byte);
    return byte.has_value();
  }
  auto point = TakeDigits(text, 1, text[0] == 'u' ? 4 : 8, 16);
  if (!point) return false;
  if (*point >> 10 == 0xD800 >> 10 && text.starts_with("\\u")) {
    point = 0x10000 + ((*point & 0x3FF) << 10) + (TakeDigits(text, 2, 4, 16).value_or(0) & 0x3FF);
  }
  AppendCodePoint(*point, content);
  return true;
}

void TakeEscape(std::string_view& text, Dialect dialect, std::string& content) {
  if (dialect != kMySql && TakeNumericEscape(text, content)) return;
  constexpr std::string_view kLetters = "nrtb0Z";
  constexpr std::string_view kMeanings("\n\r\t\b\0\x1a", kLetters.size());
  const char c = text[0];
  text.remove_prefix(1);
  if ((c == '%' || c == '_') && (kMySql | kSpark | kHive).Has(dialect)) content += '\\';
  content += kLetters.contains(c) ? kMeanings[kLetters.find(c)] : c;
}

}  // namespace

std::string StringPrefix(const Token& token) {
  return ToLower(token.text.substr(0, token.text.find_first_of("'\"`[$")));
}

std::string_view DollarBody(const Token& token) {
  const size_t tag = token.text.find('$', 1) + 1;
  return token.text.substr(tag, token.text.size() - 2 * tag);
}

std::string Unquote(const Token& token, Dialect dialect) {
  if (token.text.starts_with('$')) return std::string(DollarBody(token));
  const std::string prefix = StringPrefix(token);
  const char quote = token.text.back();
  std::string_view rest = token.text.substr(prefix.size());
  const bool is_triple =
      dialect == kBigQuery && rest.size() >= 6 && rest.starts_with(std::string(3, quote));
  const size_t quotes = is_triple ? 3 : 1;
  rest = rest.substr(quotes, rest.size() - 2 * quotes);
  const bool may_escape = token.kind == TokenKind::kString || dialect == kBigQuery;
  const bool escapes = prefix == "e" || (may_escape && kBackslashing.Has(dialect) &&
                                         (prefix.starts_with('_') || !prefix.contains('r')));
  std::string content;
  while (!rest.empty()) {
    const char c = rest[0];
    rest.remove_prefix(1);
    if (c == '\\' && escapes && !rest.empty()) {
      TakeEscape(rest, dialect, content);
      continue;
    }
    if (c == quote && !is_triple && rest.starts_with(quote)) rest.remove_prefix(1);
    content += c;
  }
  return content;
}

}  // namespace weir::sql
