#include "formats/sql/lexer.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace weir::sql {
namespace {

constexpr size_t kUnclosed = std::string_view::npos;
constexpr size_t kMaxMarker = 128;  // of a placeholder, a dollar tag or a delimiter

bool IsSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
bool IsLetter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (c & 0x80) != 0;
}

// A no-break space comes with text that was pasted from a page.
size_t SpaceLength(std::string_view text) {
  if (text.starts_with("\xC2\xA0")) return 2;
  if (text.starts_with("\xEF\xBB\xBF")) return 3;
  return !text.empty() && IsSpace(text[0]) ? 1 : 0;
}

char At(std::string_view text, size_t index) { return index < text.size() ? text[index] : '\0'; }

bool StartsWithWord(std::string_view text, std::string_view word) {
  return EqualsIgnoringCase(text.substr(0, word.size()), word) &&
         (text.size() == word.size() || IsSpace(text[word.size()]));
}

size_t PlaceholderLength(std::string_view text) {
  if (!text.starts_with("${") && !text.starts_with("{{")) return 0;
  const std::string_view close = text[0] == '$' ? "}" : "}}";
  const size_t end = text.substr(0, kMaxMarker).find(close);
  return end == kUnclosed ? 0 : end + close.size();
}

bool IsStringPrefix(std::string_view word) {
  constexpr std::array<std::string_view, 7> kPrefixes = {"e", "n", "x", "b", "r", "rb", "br"};
  return word.starts_with('_') ||
         (word.size() <= 2 && std::ranges::contains(kPrefixes, ToLower(word)));
}

}  // namespace

bool Token::Is(std::string_view word) const {
  return text.size() == word.size() && EqualsIgnoringCase(text, word);
}

void Lexer::Advance(size_t count) {
  const std::string_view passed = Rest().substr(0, count);
  line_ += static_cast<int>(std::ranges::count(passed, '\n'));
  at_ += passed.size();
}

bool Lexer::StartsLineComment() const {
  const std::string_view rest = Rest();
  if (rest.starts_with("--") || rest.starts_with('\\')) return true;
  if (rest.starts_with("//")) return dialect_ == kSnowflake;
  return rest.starts_with('#') &&
         ((kMySql | kBigQuery).Has(dialect_) || (dialect_ == kUnknown && at_line_start_));
}

bool Lexer::TakeClientCommand() {
  if (!at_line_start_ || !at_statement_start_) return false;
  if (StartsWithWord(Rest(), "delimiter") && dialect_ != kUnknown) {
    const std::string_view given = Trim(RestOfLine().substr(9));
    delimiter_ = given.substr(0, std::min(given.find_first_of(" \t"), kMaxMarker));
    if (delimiter_ == ";") delimiter_ = {};
  } else if (StartsWithWord(Rest(), "\\copy") && ToLower(RestOfLine()).contains("from stdin")) {
    SkipRows();
    return true;
  } else if (!StartsWithWord(Rest(), "rem") && !StartsWithWord(Rest(), "prompt")) {
    return false;
  }
  Advance(RestOfLine().size());
  return true;
}

size_t Lexer::BlockCommentLength() const {
  const bool nests = (kPostgres | kRedshift | kSpark | kSqlServer).Has(dialect_);
  const std::string_view rest = Rest();
  size_t depth = 1;
  for (size_t i = 2; i + 1 < rest.size(); ++i) {
    if (rest[i] == '*' && rest[i + 1] == '/') {
      if (--depth == 0) return i + 2;
      ++i;
    } else if (nests && rest[i] == '/' && rest[i + 1] == '*') {
      ++depth;
      ++i;
    }
  }
  return kUnclosed;
}

Status Lexer::SkipSpace() {
  while (at_ < text_.size()) {
    if (const size_t space = SpaceLength(Rest()); space > 0) {
      at_line_start_ |= text_[at_] == '\n';
      Advance(space);
    } else if (TakeClientCommand()) {
      continue;
    } else if (StartsLineComment()) {
      Advance(RestOfLine().size());
    } else if (Rest().starts_with("/*")) {
      const size_t length = BlockCommentLength();
      if (length == kUnclosed) return Invalid("line {}: the comment is never closed", line_);
      at_line_start_ = false;
      Advance(length);
    } else {
      break;
    }
  }
  return {};
}

size_t Lexer::BatchEndLength() const {
  if (has_delimiter() && Rest().starts_with(delimiter_)) return delimiter_.size();
  if (!at_line_start_) return 0;
  const std::string_view line = Trim(RestOfLine());
  if (line == "/" && at_statement_start_) return 1;
  return EqualsIgnoringCase(line, "go") && (kSqlServer | kUnknown).Has(dialect_) ? 2 : 0;
}

size_t Lexer::WordLength() const {
  const std::string_view rest = Rest();
  size_t length = 0;
  while (length < rest.size() && SpaceLength(rest.substr(length)) == 0) {
    if (has_delimiter() && rest.substr(length).starts_with(delimiter_)) break;
    const char c = rest[length];
    if (const size_t placeholder = PlaceholderLength(rest.substr(length)); placeholder > 0) {
      length += placeholder;
    } else if (IsLetter(c) || IsDigit(c) || c == '$' ||
               (c == '@' && length == 0 && IsLetter(At(rest, 1))) ||
               (c == '#' && (kSqlServer | kOracle | kRedshift).Has(dialect_))) {
      ++length;
    } else {
      break;
    }
  }
  return length;
}

size_t Lexer::NumberLength() const {
  const std::string_view rest = Rest();
  const auto after_digits = [rest](size_t from) {
    while (IsDigit(At(rest, from))) ++from;
    return from;
  };
  size_t length = after_digits(0);
  if (At(rest, length) == '.') {
    const char next = At(rest, length + 1);
    const bool qualifies = length == 0 ? at_ > 0 && IsLetter(text_[at_ - 1]) : IsLetter(next);
    if (!qualifies && (length > 0 || IsDigit(next))) length = after_digits(length + 1);
  }
  if (length > 0 && (At(rest, length) == 'e' || At(rest, length) == 'E')) {
    const size_t digits = length + (std::string_view("+-").contains(At(rest, length + 1)) ? 2 : 1);
    if (IsDigit(At(rest, digits))) length = after_digits(digits);
  }
  return length;
}

size_t Lexer::DollarTagLength() const {
  const std::string_view rest = Rest().substr(0, kMaxMarker);
  if (!rest.starts_with('$') || (kMySql | kSqlServer | kOracle | kSqlite).Has(dialect_)) return 0;
  size_t length = 1;
  while (IsLetter(At(rest, length)) || (length > 1 && IsDigit(At(rest, length)))) ++length;
  return At(rest, length) == '$' ? length + 1 : 0;
}

size_t Lexer::QuotedLength(size_t prefix) const {
  const std::string_view rest = Rest();
  const char quote = rest[prefix] == '[' ? ']' : rest[prefix];
  const bool is_triple = dialect_ == kBigQuery && quote != '`' &&
                         rest.substr(prefix).starts_with(std::string(3, quote));
  const std::string close(is_triple ? 3 : 1, quote);
  const std::string lower = ToLower(rest.substr(0, prefix));
  const bool is_string = quote == '\'' || (quote == '"' && kBackQuoting.Has(dialect_));
  const bool escapes = dialect_ == kBigQuery || lower == "e" ||
                       (is_string && kBackslashing.Has(dialect_) && lower != "r");
  for (size_t i = prefix + close.size(); i < rest.size(); ++i) {
    // Before the dialect is known, 'it\'s' is told from 'C:\' by what follows the quote.
    const bool may_escape =
        dialect_ == kUnknown &&
        (At(rest, i + 1) == '\\' || !std::string_view(",);\n").contains(At(rest, i + 2)));
    if (rest[i] == '\\' && (escapes || may_escape)) {
      ++i;
    } else if (rest[i] == quote && rest.substr(i).starts_with(close)) {
      if (is_triple || At(rest, i + 1) != quote) return i + close.size();
      ++i;
    }
  }
  return kUnclosed;
}

std::pair<TokenKind, size_t> Lexer::Measure() const {
  const std::string_view rest = Rest();
  if (rest.empty()) return {TokenKind::kEnd, 0};
  if (const size_t length = BatchEndLength(); length > 0) return {TokenKind::kBatchEnd, length};
  if (const size_t tag = DollarTagLength(); tag > 0) {
    const size_t close = rest.find(rest.substr(0, tag), tag);
    return {TokenKind::kString, close == kUnclosed ? kUnclosed : close + tag};
  }
  const auto opens_string = [&](size_t index) {
    return At(rest, index) == '\'' || (At(rest, index) == '"' && kBackQuoting.Has(dialect_));
  };
  if (opens_string(0)) return {TokenKind::kString, QuotedLength(0)};
  if (rest[0] == '"' || rest[0] == '`' ||
      (rest[0] == '[' && (kSqlServer | kSqlite).Has(dialect_))) {
    return {TokenKind::kQuotedName, QuotedLength(0)};
  }
  const size_t word = WordLength();
  if (const size_t number = NumberLength(); number > 0 && number >= word) {
    return {TokenKind::kNumber, number};
  }
  if (word > 0 && opens_string(word) && IsStringPrefix(rest.substr(0, word))) {
    return {TokenKind::kString, QuotedLength(word)};
  }
  if (word > 0) return {TokenKind::kWord, word};
  constexpr std::array<std::string_view, 5> kPairs = {"::", "<=", ">=", "<>", "!="};
  return {TokenKind::kSymbol, std::ranges::contains(kPairs, rest.substr(0, 2)) ? 2 : 1};
}

Result<Token> Lexer::Next() {
  const size_t start = at_;
  WEIR_RETURN_IF_ERROR(SkipSpace());
  const auto [kind, length] = Measure();
  if (length == kUnclosed) {
    return Invalid("line {}: the {} that starts here is never closed", line_,
                   kind == TokenKind::kString ? "string" : "quoted name");
  }
  const Token token = {kind, at_ > start, line_, Rest().substr(0, length)};
  Advance(length);
  at_line_start_ = false;
  at_statement_start_ = kind == TokenKind::kBatchEnd || token.text == ";";
  return token;
}

void Lexer::SkipRows() {
  do {
    Advance(RestOfLine().size() + 1);
  } while (at_ < text_.size() && Trim(RestOfLine()) != "\\.");
  Advance(RestOfLine().size());
}

Result<std::vector<Token>> Tokenize(std::string_view text, Dialect dialect) {
  Lexer lexer(text, dialect);
  std::vector<Token> tokens;
  while (true) {
    WEIR_ASSIGN_OR_RETURN(const Token token, lexer.Next());
    if (token.kind == TokenKind::kEnd) return tokens;
    tokens.push_back(token);
  }
}

std::string TextOf(Tokens tokens) {
  std::string text;
  for (const Token& token : tokens) {
    if (token.follows_space && !text.empty()) text += ' ';
    text += token.text;
  }
  return text;
}

}  // namespace weir::sql
