#pragma once

#include <optional>
#include <vector>

#include "formats/sql/lexer.h"

namespace weir::sql {

// Cuts a script into statements. One ends at its semicolon or, where that was left out as T-SQL and
// the conditions of a DO block leave it, at the next CREATE, ALTER TABLE or DROP TABLE.
class Statements {
 public:
  Statements(std::string_view text, Dialect dialect, int line = 1)
      : lexer_(text, dialect, line), dialect_(dialect) {}

  // The next one, valid until the next call; empty at the end. Routines and statements that carry
  // rows are passed over, so that nothing inside them is taken for a definition.
  Result<Tokens> Next();

 private:
  Result<Token> Take();
  Result<Token> Peek();
  Status Collect();
  Result<bool> StartsAnother(const Token& token);
  Status SkipRoutine();

  Lexer lexer_;
  Dialect dialect_;
  std::vector<Token> tokens_;
  std::vector<Token> put_back_;
  bool at_end_ = false;
};

}  // namespace weir::sql
