// Cuts a script into tokens, passing over comments and what only a client such as psql reads.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "formats/sql/dialect.h"

namespace weir::sql {

enum class TokenKind {
  kEnd,
  kWord,  // a placeholder such as ${db}, {{ db }} or @db is part of a word
  kQuotedName,
  kString,
  kNumber,
  kSymbol,
  kBatchEnd,  // GO, a slash on a line of its own, or what DELIMITER has set
};

struct Token {
  TokenKind kind = TokenKind::kEnd;
  bool follows_space = false;
  int line = 0;
  std::string_view text;  // as written; it points into the script

  // Whether it is that symbol, or that word in any letter case.
  bool Is(std::string_view word) const;
  bool IsName() const { return kind == TokenKind::kWord || kind == TokenKind::kQuotedName; }
};
using Tokens = std::span<const Token>;

class Lexer {
 public:
  Lexer(std::string_view text, Dialect dialect, int line = 1)
      : text_(text), dialect_(dialect), line_(line) {}

  // Fails on a string, name or comment that is never closed.
  Result<Token> Next();
  // Passes over the rows that follow COPY ... FROM stdin.
  void SkipRows();

  bool has_delimiter() const { return !delimiter_.empty(); }

 private:
  std::string_view Rest() const { return text_.substr(at_); }
  std::string_view RestOfLine() const { return Rest().substr(0, Rest().find('\n')); }
  void Advance(size_t count);

  Status SkipSpace();
  bool StartsLineComment() const;
  bool TakeClientCommand();
  size_t BlockCommentLength() const;
  size_t BatchEndLength() const;
  size_t WordLength() const;
  size_t NumberLength() const;
  size_t DollarTagLength() const;
  size_t QuotedLength(size_t prefix) const;
  std::pair<TokenKind, size_t> Measure() const;

  std::string_view text_;
  Dialect dialect_;
  int line_;
  size_t at_ = 0;
  bool at_line_start_ = true;
  bool at_statement_start_ = true;
  std::string_view delimiter_;
};

Result<std::vector<Token>> Tokenize(std::string_view text, Dialect dialect);

// The tokens as they were written, with one space for each run of space and comments.
std::string TextOf(Tokens tokens);

// What stands before a string's opening quote, in lower case: "x" for X'ff'.
std::string StringPrefix(const Token& token);
// What stands between the quotes of $tag$...$tag$.
std::string_view DollarBody(const Token& token);
// The content of a string or a quoted name.
std::string Unquote(const Token& token, Dialect dialect);

}  // namespace weir::sql
