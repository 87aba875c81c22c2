#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "formats/sql/lexer.h"

namespace weir::sql {

// Whether the token is one of "a|b|c".
bool IsOneOf(const Token& token, std::string_view words);

// A position in one statement.
//
// A `pattern` is a list of phrases, of which the first that fits counts: "not null|null". Within
// it, `_` stands for any one token or bracketed group, and `@` for a qualified name.
class Cursor {
 public:
  Cursor(Tokens tokens, Dialect dialect, int line = 0);

  Dialect dialect() const { return dialect_; }
  bool AtEnd() const { return at_ == tokens_.size(); }
  // Beyond the end, a token of the kind kEnd.
  const Token& Peek(size_t ahead = 0) const;
  const Token& Next();
  // Passes one token, or a bracketed group.
  void Skip();

  size_t position() const { return at_; }
  Tokens Since(size_t position) const { return tokens_.subspan(position, at_ - position); }
  Tokens Rest() const { return tokens_.subspan(at_); }

  bool Is(std::string_view pattern) const { return Cursor(*this).Take(pattern); }
  bool Take(std::string_view pattern);
  // Passes everything up to the pattern or the end, and returns it.
  Tokens TakeUntil(std::string_view pattern);
  Status Expect(std::string_view word);

  // `what` names it in the error: "a column's name".
  Result<std::string> Name(std::string_view what);
  Result<QualifiedName> Qualified(std::string_view what);
  // "(a, b DESC, c(10))". Empty if any of them is an expression.
  Result<std::vector<std::string>> Names();
  // A string, joined with any that follow it.
  Result<std::string> String(std::string_view what);
  std::optional<int64_t> TakeInteger();
  // What is inside the brackets that open here.
  Result<Cursor> Group();

  // Errors start with the line and the subject: "table shop.a, column id".
  const std::string& subject() const { return *subject_; }
  void SetSubject(std::string subject);
  std::string Place() const;
  std::unexpected<Error> Refuse(std::string_view cause) const;
  std::unexpected<Error> Expected(std::string_view what) const;

 private:
  bool TakePhrase(std::string_view phrase);
  bool SkipGroup();

  Tokens tokens_;
  Dialect dialect_;
  size_t at_ = 0;
  Token end_;
  std::shared_ptr<const std::string> subject_;  // shared, since cursors are copied to look ahead
};

}  // namespace weir::sql
