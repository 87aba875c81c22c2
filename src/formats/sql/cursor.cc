#include "formats/sql/cursor.h"

#include <charconv>
#include <utility>

#include "base/text.h"

namespace weir::sql {
namespace {

// Takes what precedes the separator off `list`.
std::string_view TakeItem(std::string_view& list, char separator) {
  const std::string_view item = list.substr(0, list.find(separator));
  list.remove_prefix(std::min(item.size() + 1, list.size()));
  return item;
}

std::string Describe(const Token& token) {
  if (token.kind == TokenKind::kEnd) return "nothing";
  // A string may be a password, and a long name may end in half a character.
  if (token.kind == TokenKind::kString) return "a string";
  return token.text.size() > 80 ? "a long name" : Format("'{}'", token.text);
}

}  // namespace

bool IsOneOf(const Token& token, std::string_view words) {
  while (!words.empty()) {
    if (token.Is(TakeItem(words, '|'))) return true;
  }
  return false;
}

Cursor::Cursor(Tokens tokens, Dialect dialect, int line)
    : tokens_(tokens), dialect_(dialect), end_{.line = tokens.empty() ? line : tokens.back().line} {
  static const auto kNoSubject = std::make_shared<const std::string>();
  subject_ = kNoSubject;
}

const Token& Cursor::Peek(size_t ahead) const {
  return at_ + ahead < tokens_.size() ? tokens_[at_ + ahead] : end_;
}

const Token& Cursor::Next() { return AtEnd() ? end_ : tokens_[at_++]; }

bool Cursor::SkipGroup() {
  int depth = 0;
  do {
    const std::string_view text = Next().text;
    depth += text == "(" || text == "[" ? 1 : text == ")" || text == "]" ? -1 : 0;
  } while (depth > 0 && !AtEnd());
  return depth <= 0;
}

void Cursor::Skip() { SkipGroup(); }

bool Cursor::TakePhrase(std::string_view phrase) {
  while (!phrase.empty()) {
    const std::string_view word = TakeItem(phrase, ' ');
    if (word == "_") {
      if (AtEnd() || IsOneOf(Peek(), ",|)")) return false;
      Skip();
    } else if (word == "@") {
      if (!Peek().IsName() || !Qualified("")) return false;
    } else if (!Next().Is(word)) {
      return false;
    }
  }
  return true;
}

bool Cursor::Take(std::string_view pattern) {
  const size_t start = at_;
  while (!pattern.empty()) {
    if (TakePhrase(TakeItem(pattern, '|'))) return true;
    at_ = start;
  }
  return false;
}

Tokens Cursor::TakeUntil(std::string_view pattern) {
  const size_t start = at_;
  while (!AtEnd() && !Is(pattern)) Skip();
  return Since(start);
}

Status Cursor::Expect(std::string_view word) {
  if (Take(word)) return {};
  return Expected(Format("'{}'", ToUpper(word)));
}

Result<std::string> Cursor::Name(std::string_view what) {
  const Token& token = Peek();
  if (token.kind == TokenKind::kWord) return FoldName(Next().text, dialect_);
  const bool is_quoted =
      token.kind == TokenKind::kQuotedName ||
      (token.kind == TokenKind::kString && (token.text.starts_with('"') || dialect_ == kSqlite));
  if (!is_quoted) return Expected(what);
  const std::string name = Unquote(token, dialect_);
  if (name.empty() || !IsUtf8(name)) return Expected(what);
  Next();
  return (kHive | kTrino).Has(dialect_) ? ToLower(name) : name;
}

Result<QualifiedName> Cursor::Qualified(std::string_view what) {
  constexpr size_t kMaxParts = 8;
  QualifiedName name;
  do {
    WEIR_ASSIGN_OR_RETURN(std::string part, Name(what));
    // A BigQuery project's name may hold dashes.
    while (dialect_ == kBigQuery && Is("- _") && !Peek().follows_space && !Peek(1).follows_space) {
      part.append(Next().text);
      part.append(Next().text);
    }
    if ((kBigQuery | kHive).Has(dialect_)) {
      for (std::string_view rest = part; !rest.empty();) name.emplace_back(TakeItem(rest, '.'));
    } else {
      name.push_back(std::move(part));
    }
    if (name.size() > kMaxParts) return Refuse("the name has too many parts");
  } while (!Is(". *") && Take(". .|."));
  return name;
}

Result<std::vector<std::string>> Cursor::Names() {
  WEIR_ASSIGN_OR_RETURN(Cursor list, Group());
  std::vector<std::string> names;
  do {
    Result<std::string> name = list.Name("");
    const bool is_call = list.Is("(") && list.Peek(1).kind != TokenKind::kNumber;
    if (!name || is_call || (list.Peek().kind == TokenKind::kSymbol && !list.Is("(|,"))) {
      return std::vector<std::string>();
    }
    names.push_back(*std::move(name));
    list.TakeUntil(",");
  } while (list.Take(","));
  return names;
}

Result<std::string> Cursor::String(std::string_view what) {
  if (Peek().kind != TokenKind::kString) return Expected(what);
  std::string text;
  while (Peek().kind == TokenKind::kString) text += Unquote(Next(), dialect_);
  if (!IsUtf8(text)) return Refuse("the string's escapes do not make UTF-8");
  return text;
}

std::optional<int64_t> Cursor::TakeInteger() {
  const bool is_negative = Peek().Is("-");
  const std::string_view digits = Peek(is_negative ? 1 : 0).text;
  const char* end = std::to_address(digits.end());
  int64_t value = 0;
  const auto parsed = std::from_chars(std::to_address(digits.begin()), end, value);
  if (parsed.ec != std::errc() || parsed.ptr != end) return std::nullopt;
  at_ += is_negative ? 2 : 1;
  return is_negative ? -value : value;
}

Result<Cursor> Cursor::Group() {
  if (!Is("(|[")) return Expected("'('");
  const size_t start = at_;
  if (!SkipGroup()) {
    at_ = start;
    return Refuse("the bracket is never closed");
  }
  Cursor inside(tokens_.subspan(start + 1, at_ - start - 2), dialect_, tokens_[start].line);
  inside.subject_ = subject_;
  return inside;
}

void Cursor::SetSubject(std::string subject) {
  subject_ = std::make_shared<const std::string>(std::move(subject));
}

std::string Cursor::Place() const {
  return (Peek().line > 0 ? Format("line {}: ", Peek().line) : "") + subject() +
         (subject().empty() ? "" : ": ");
}

std::unexpected<Error> Cursor::Refuse(std::string_view cause) const {
  return Invalid("{}{}", Place(), cause);
}

std::unexpected<Error> Cursor::Expected(std::string_view what) const {
  return Refuse(Format("expected {}, found {}", what, Describe(Peek())));
}

}  // namespace weir::sql
