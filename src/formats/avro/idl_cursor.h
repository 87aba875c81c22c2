// The small parts of Avro IDL's grammar, over its tokens.
#pragma once

#include <functional>
#include <string_view>

#include "formats/avro/idl_lexer.h"

namespace weir::avro {

// What stands before a declaration.
struct Preamble {
  std::string_view doc;
  Json annotations = Json::Object();
};

Json OnLine(int line, Json value);

class IdlCursor {
 public:
  explicit IdlCursor(std::string_view text) : lexer_(text), token_(lexer_.Next()) {}

  const IdlToken& token() const { return token_; }
  std::string_view previous() const { return previous_; }

  IdlToken Advance();
  // Passes over the token if it is `text`.
  bool Accept(std::string_view text);
  Status Expect(std::string_view sign);
  // `value`, if `sign` follows.
  Result<Json> Then(std::string_view sign, Json value);

  Result<Json> Name();
  Result<Json> Value(size_t depth);
  Result<Preamble> ReadPreamble();
  // Items with commas between them, up to and including `close`.
  Result<Json> List(std::string_view close, const std::function<Result<Json>()>& read_item);

  Status CheckDepth(size_t depth) const;
  std::unexpected<Error> Unexpected(std::string_view wanted) const;

 private:
  IdlLexer lexer_;
  IdlToken token_;
  std::string_view previous_;
};

}  // namespace weir::avro
