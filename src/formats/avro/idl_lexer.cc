#include "formats/avro/idl_lexer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <ranges>
#include <span>
#include <vector>

#include "base/text.h"

namespace weir::avro {
namespace {

using enum IdlToken::Kind;

constexpr size_t kNone = std::string_view::npos;

bool StartsWord(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '`' ||
         (c & 0x80) != 0;
}

// Words and numbers alike: "java-class", "a.b.C", "-1.5e+3".
size_t WordSize(std::string_view text) {
  const auto is_inside = [](char c) {
    return StartsWord(c) || IsDigit(c) || c == '.' || c == '-' || c == '+';
  };
  return std::ranges::find_if_not(text, is_inside) - text.begin();
}

size_t StringSize(std::string_view text) {
  for (size_t i = 1; i < text.size() && text[i] != '\n'; i += text[i] == '\\' ? 2 : 1) {
    if (text[i] == '"') return i + 1;
  }
  return kNone;
}

// JSON lacks Java's \' and octal escapes, and takes no bare tab.
std::string AsJsonString(std::string_view literal) {
  std::string json;
  for (size_t i = 0; i < literal.size(); ++i) {
    if (literal[i] != '\\') {
      json += literal[i] == '\t' ? std::string_view("\\t") : literal.substr(i, 1);
      continue;
    }
    const std::string_view digits = literal.substr(i + 1, literal[i + 1] <= '3' ? 3 : 2);
    unsigned code = 0;
    const char* start = std::to_address(digits.begin());
    if (const char* end = std::from_chars(start, start + digits.size(), code, 8).ptr;
        end != start) {
      json += Format("\\u{:04x}", code);
      i += end - start;
    } else {
      json += literal[i + 1] == '\'' ? std::string_view("'") : literal.substr(i, 2);
      ++i;
    }
  }
  return json;
}

template <typename T>
std::optional<T> Whole(std::string_view text, auto format) {
  T value{};
  const char* end = std::to_address(text.end());
  const auto parsed = std::from_chars(std::to_address(text.begin()), end, value, format);
  return parsed.ec == std::errc() && parsed.ptr == end ? std::optional(value) : std::nullopt;
}

// `digits` is in lower case, and has no sign.
std::optional<std::string> Magnitude(std::string_view digits) {
  const bool is_hex = digits.starts_with("0x");
  const int base = is_hex ? 16 : digits.starts_with('0') ? 8 : 10;
  if (is_hex) digits.remove_prefix(2);
  if (const auto whole =
          Whole<uint64_t>(digits.substr(0, digits.size() - digits.ends_with('l')), base)) {
    return std::to_string(*whole);
  }
  if (digits.ends_with('f') || digits.ends_with('d')) digits.remove_suffix(1);
  const auto real =
      Whole<double>(digits, is_hex ? std::chars_format::hex : std::chars_format::general);
  if (!real || !std::isfinite(*real) || std::signbit(*real)) return std::nullopt;
  std::array<char, 32> buffer{};
  const std::string text(buffer.data(),
                         std::to_chars(buffer.data(), buffer.data() + buffer.size(), *real).ptr);
  return text.find_first_of(".e") == kNone ? text + ".0" : text;
}

std::optional<Json> NumberOf(std::string_view text) {
  const std::string sign = text.starts_with('-') ? "-" : "";
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  if (text == "NaN") return Json(text);
  if (text == "Infinity") return Json(sign + "Infinity");
  const std::optional<std::string> magnitude = Magnitude(ToLower(text));
  return magnitude ? std::optional(Json::Number(sign + *magnitude)) : std::nullopt;
}

std::string_view WithoutIndent(std::string_view line) {
  return line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
}

}  // namespace

IdlToken IdlLexer::Next() {
  std::string_view doc;
  const bool is_closed = SkipToToken(doc);
  const int line = line_;
  if (!is_closed) return {kUnclosed, "a comment", doc, line};
  // Old editors ended a file with Ctrl-Z.
  if (rest_.empty() || rest_[0] == '\x1a') return {kEnd, "", doc, line};
  if (rest_[0] == '"') {
    const size_t size = StringSize(rest_);
    if (size == kNone) return {kUnclosed, "a string", doc, line};
    return {kString, Take(size), doc, line};
  }
  const size_t size = WordSize(rest_);
  const IdlToken::Kind kind = size == 0 ? kSign : StartsWord(rest_[0]) ? kWord : kNumber;
  return {kind, Take(std::max<size_t>(size, 1)), doc, line};
}

std::string_view IdlLexer::Take(size_t size) {
  const std::string_view taken = rest_.substr(0, size);
  line_ += static_cast<int>(std::ranges::count(taken, '\n'));
  rest_.remove_prefix(taken.size());
  return taken;
}

bool IdlLexer::SkipToToken(std::string_view& doc) {
  while (true) {
    Take(rest_.find_first_not_of(" \t\r\n\f"));
    if (rest_.starts_with("//")) {
      Take(rest_.find_first_of("\r\n"));
      continue;
    }
    if (!rest_.starts_with("/*")) return true;
    const size_t end = rest_.find("*/", 2);
    if (end == kNone) return false;
    const std::string_view comment = Take(end + 2);
    if (end > 2 && comment[2] == '*') doc = comment.substr(3, end - 3);
  }
}

Result<Json> IdlLiteral(const IdlToken& token) {
  std::optional<Json> value;
  if (token.kind == kString) {
    if (Result<Json> text = ParseJson(AsJsonString(token.text))) value = *std::move(text);
  } else if (token.text == "true" || token.text == "false") {
    value = Json(token.text == "true");
  } else {
    value = token.text == "null" ? Json() : NumberOf(token.text);
  }
  if (!value) return Invalid("line {}: {} is not a valid value", token.line, token.text);
  value->set_line(token.line);
  return *std::move(value);
}

std::string IdlDoc(std::string_view comment) {
  std::vector<std::string> lines;
  for (const auto line : std::views::split(Trim(comment), '\n')) {
    lines.emplace_back(std::string_view(line));
  }
  for (const std::string_view stars : {"**", "*"}) {
    const auto has_stars = [&](const auto& line) { return WithoutIndent(line).starts_with(stars); };
    if (!std::ranges::all_of(lines, has_stars)) continue;
    for (std::string& line : lines) {
      line.erase(0, line.find('*') + stars.size());
      if (line.starts_with(' ') || line.starts_with('\t')) line.erase(0, 1);
    }
    return Join(lines, "\n");
  }
  const std::span<std::string> later = std::span(lines).subspan(1);
  size_t indent = kNone;
  for (const auto& line : later)
    indent = std::min(indent, line.size() - WithoutIndent(line).size());
  for (std::string& line : later) line.erase(0, indent);
  return Join(lines, "\n");
}

}  // namespace weir::avro
