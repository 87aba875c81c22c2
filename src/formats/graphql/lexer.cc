#include "formats/graphql/lexer.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <utility>
#include <vector>

#include "base/json.h"
#include "base/text.h"

namespace weir::graphql {
namespace {

constexpr std::string_view kBlockQuote = R"(""")";

bool IsNameChar(char c) {
  return IsDigit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}
bool IsInLine(char c) { return c != '\n' && c != '\r'; }

std::optional<uint32_t> HexNumber(std::string_view digits) {
  uint32_t number = 0;
  const char* end = std::to_address(digits.end());
  const auto parsed = std::from_chars(std::to_address(digits.begin()), end, number, 16);
  return parsed.ec == std::errc() && parsed.ptr == end ? std::optional(number) : std::nullopt;
}

void AppendUtf8(uint32_t code, std::string& text) {
  const unsigned tail = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>((tail == 0 ? 0 : 0xff80U >> tail) | code >> (6 * tail));
  for (unsigned i = tail; i > 0; --i) text += static_cast<char>(0x80 | (code >> (6 * i - 6) & 63));
}

// A block string's value: without the indentation that its lines share, or blank lines around.
std::string Dedent(std::vector<std::string> lines) {
  const auto indent_of = [](const std::string& line) { return line.find_first_not_of(" \t"); };
  size_t indent = std::string::npos;
  for (size_t i = 1; i < lines.size(); ++i) indent = std::min(indent, indent_of(lines[i]));
  for (size_t i = 1; i < lines.size(); ++i) lines[i].erase(0, indent);
  const auto is_blank = [&](const std::string& line) { return indent_of(line) == line.npos; };
  while (!lines.empty() && is_blank(lines.back())) lines.pop_back();
  lines.erase(lines.begin(), std::ranges::find_if_not(lines, is_blank));
  return Join(lines, "\n");
}

}  // namespace

Result<Token> Lexer::Next() {
  SkipIgnored();
  Token token = {.line = line_};
  if (rest_.empty()) return token;
  const char first = rest_.front();
  if (first == '"') {
    token.kind = Token::Kind::kString;
    WEIR_ASSIGN_OR_RETURN(token.text, In(Format("line {}", token.line),
                                         Skip(kBlockQuote) ? BlockString() : String()));
  } else if (IsDigit(first) || first == '-') {
    token.kind = Token::Kind::kNumber;
    WEIR_ASSIGN_OR_RETURN(token.text, Number());
  } else if (IsNameChar(first)) {
    token.kind = Token::Kind::kName;
    token.text = TakeWhile(IsNameChar);
  } else if (rest_.starts_with("...") || std::string_view("!$&():=@[]{|}").contains(first)) {
    token.kind = Token::Kind::kPunctuator;
    token.text = rest_.substr(0, first == '.' ? 3 : 1);
    Skip(token.text);
  } else {
    rest_.remove_prefix(1);
    const std::string character =
        first + std::string(TakeWhile([](char c) { return (c & 0xc0) == 0x80; }));
    return Invalid("line {}: unexpected character {}", line_, ToJson(character));
  }
  return token;
}

void Lexer::SkipIgnored() {
  while (true) {
    if (Skip("#")) TakeWhile(IsInLine);
    if (!Skip(" ") && !Skip("\t") && !Skip(",") && !SkipLineBreak() && !Skip("\xef\xbb\xbf"))
      return;
  }
}

bool Lexer::SkipLineBreak() {
  if (!Skip("\n") && !Skip("\r\n") && !Skip("\r")) return false;
  ++line_;
  return true;
}

bool Lexer::Skip(std::string_view prefix) {
  if (!rest_.starts_with(prefix)) return false;
  rest_.remove_prefix(prefix.size());
  return true;
}

std::string_view Lexer::TakeWhile(bool (*belongs)(char)) {
  const std::string_view taken(rest_.begin(), std::ranges::find_if_not(rest_, belongs));
  rest_.remove_prefix(taken.size());
  return taken;
}

// Its grammar is JSON's.
Result<std::string> Lexer::Number() {
  const std::string_view start = rest_;
  Skip("-");
  const std::string_view whole = TakeWhile(IsDigit);
  bool is_valid = whole.size() == 1 || (!whole.empty() && whole.front() != '0');
  if (Skip(".")) is_valid = !TakeWhile(IsDigit).empty() && is_valid;
  if (Skip("e") || Skip("E")) {
    if (!Skip("+")) Skip("-");
    is_valid = !TakeWhile(IsDigit).empty() && is_valid;
  }
  is_valid = TakeWhile([](char c) { return IsNameChar(c) || c == '.'; }).empty() && is_valid;
  const std::string_view text = start.substr(0, start.size() - rest_.size());
  if (!is_valid) return Invalid("line {}: {} is not a number", line_, text);
  return std::string(text);
}

Result<std::string> Lexer::String() {
  std::string value;
  for (Skip("\""); true;) {
    value += TakeWhile([](char c) { return IsInLine(c) && c != '"' && c != '\\'; });
    if (Skip("\"")) return value;
    if (!Skip("\\")) return Invalid("the string does not end on its line");
    WEIR_RETURN_IF_ERROR(Escape(value));
  }
}

Status Lexer::Escape(std::string& value) {
  constexpr std::string_view kLetters = "\"\\/bfnrt";
  constexpr std::string_view kMeanings = "\"\\/\b\f\n\r\t";
  if (const size_t index = rest_.empty() ? kLetters.npos : kLetters.find(rest_.front());
      index != kLetters.npos) {
    value += kMeanings[index];
    rest_.remove_prefix(1);
    return {};
  }
  const auto four_digits = [this]() -> std::optional<uint32_t> {
    if (rest_.size() < 4) return std::nullopt;
    return HexNumber(std::exchange(rest_, rest_.substr(4)).substr(0, 4));
  };
  std::optional<uint32_t> code;
  if (Skip("u{")) {
    code = HexNumber(TakeWhile(IsNameChar));
    if (!Skip("}")) code.reset();
  } else if (Skip("u")) {
    code = four_digits();
    if (code && *code >> 10 == 0xd800 >> 10 && Skip("\\u")) {
      const uint32_t low = four_digits().value_or(0);
      if (low >> 10 == 0xdc00 >> 10) code = 0x10000 + ((*code & 1023) << 10) + (low & 1023);
    }
  }
  if (!code || *code > 0x10ffff || (*code >= 0xd800 && *code <= 0xdfff)) {
    return Invalid("the string has an invalid escape");
  }
  AppendUtf8(*code, value);
  return {};
}

Result<std::string> Lexer::BlockString() {
  std::vector<std::string> lines(1);
  while (!Skip(kBlockQuote)) {
    if (rest_.empty()) return Invalid("the block string does not end");
    if (Skip(R"(\""")")) {
      lines.back() += kBlockQuote;
    } else if (SkipLineBreak()) {
      lines.emplace_back();
    } else {
      lines.back() += rest_.front();
      rest_.remove_prefix(1);
    }
  }
  return Dedent(std::move(lines));
}

}  // namespace weir::graphql
