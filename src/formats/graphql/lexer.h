// The tokens of GraphQL, by section 2.1 of its specification.
#pragma once

#include <string>
#include <string_view>

#include "base/result.h"

namespace weir::graphql {

struct Token {
  enum class Kind { kEnd, kPunctuator, kName, kNumber, kString };

  Kind kind = Kind::kEnd;
  std::string text;  // of a string, its value
  int line = 1;

  // Whether it is this name or punctuator.
  bool Is(std::string_view word) const { return kind != Kind::kString && text == word; }
};

class Lexer {
 public:
  // `text` is UTF-8, and must outlive this.
  explicit Lexer(std::string_view text) : rest_(text) {}

  // Errors start with the line.
  Result<Token> Next();

 private:
  void SkipIgnored();
  bool SkipLineBreak();
  bool Skip(std::string_view prefix);
  std::string_view TakeWhile(bool (*belongs)(char));
  Result<std::string> Number();
  Result<std::string> String();
  Status Escape(std::string& value);
  Result<std::string> BlockString();

  std::string_view rest_;
  int line_ = 1;
};

}  // namespace weir::graphql
