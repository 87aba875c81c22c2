#pragma once

#include <string>
#include <string_view>

#include "base/json.h"
#include "base/result.h"

namespace weir::avro {

struct IdlToken {
  enum class Kind { kWord, kNumber, kString, kSign, kUnclosed, kEnd };

  Kind kind = Kind::kEnd;
  std::string_view text;  // as written, with any quotes or back quotes
  std::string_view doc;   // the inside of the /** */ before it
  int line = 0;
};

// It does not own the text.
class IdlLexer {
 public:
  explicit IdlLexer(std::string_view text) : rest_(text) {}

  IdlToken Next();

 private:
  std::string_view Take(size_t size);
  // False if a comment has no end.
  bool SkipToToken(std::string_view& doc);

  std::string_view rest_;
  int line_ = 1;
};

// The value of a string, a number, true, false or null, which are spelt as in Java.
Result<Json> IdlLiteral(const IdlToken& token);

// A doc comment's text, without its stars and its indent.
std::string IdlDoc(std::string_view comment);

}  // namespace weir::avro
