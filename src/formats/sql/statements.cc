#include "formats/sql/statements.h"

#include <algorithm>

#include "base/limits.h"
#include "formats/sql/cursor.h"

namespace weir::sql {
namespace {

constexpr size_t kMaxTokens = 40 * kMaxFields;

bool EndsBatch(const Token& token) {
  return token.kind == TokenKind::kEnd || token.kind == TokenKind::kBatchEnd;
}

// Whether `tokens`, followed by `last`, open a routine: CREATE DEFINER=a@b PROCEDURE.
bool OpensRoutine(Tokens tokens, const Token& last) {
  return !tokens.empty() && tokens.size() < 16 && IsOneOf(tokens[0], "create|alter") &&
         IsOneOf(last, "function|procedure|proc|trigger|event|task") &&
         std::ranges::none_of(
             tokens,
             [&](const Token& token) {
               return IsOneOf(token, "table|type|domain|index|view|schema|database|.");
             });
}

// 1 for the BEGIN or CASE of a block, and -1 for its END. Columns can have these names too.
int BlocksOpened(const Token& previous, const Token& token, const Token& next) {
  if (previous.Is(".")) return 0;
  if (token.Is("case")) return previous.Is("end") ? 0 : 1;
  if (IsOneOf(previous, "(|,")) return 0;
  if (token.Is("end")) return IsOneOf(next, "if|loop|while|repeat|for") ? 0 : -1;
  return IsOneOf(next, ";|transaction|work|,|)") ? 0 : 1;
}

// In these, CREATE and DROP name a privilege or another statement.
bool QuotesStatements(const Token& token) {
  return IsOneOf(token, "grant|revoke|deny|show|explain|audit|noaudit|publication|extension");
}

}  // namespace

Result<Token> Statements::Take() {
  if (put_back_.empty()) return lexer_.Next();
  const Token token = put_back_.back();
  put_back_.pop_back();
  return token;
}

Result<Token> Statements::Peek() {
  WEIR_ASSIGN_OR_RETURN(const Token token, Take());
  put_back_.push_back(token);
  return token;
}

Result<bool> Statements::StartsAnother(const Token& token) {
  if (tokens_.empty() || !IsOneOf(token, "create|alter|drop|exec|execute")) return false;
  if (IsOneOf(tokens_.back(), ".|as|,")) return false;
  if (IsOneOf(token, "exec|execute")) return dialect_ == kSqlServer;
  WEIR_ASSIGN_OR_RETURN(const Token next, Peek());
  if (token.Is("create")) return next.kind == TokenKind::kWord && !tokens_.back().Is("column");
  return next.Is("table") || (next.Is("type") && !tokens_[0].Is("alter"));
}

Status Statements::SkipRoutine() {
  const int line = tokens_[0].line;
  const bool runs_to_batch_end = dialect_ == kSqlServer || lexer_.has_delimiter();
  int blocks = 0;
  Token previous;
  while (true) {
    WEIR_ASSIGN_OR_RETURN(const Token token, Take());
    if (token.kind == TokenKind::kEnd && blocks > 0) {
      return Invalid("line {}: the routine's BEGIN has no END", line);
    }
    if (EndsBatch(token) || (token.Is(";") && blocks <= 0 && !runs_to_batch_end)) return {};
    if (IsOneOf(token, "begin|case|end") && !runs_to_batch_end) {
      WEIR_ASSIGN_OR_RETURN(const Token next, Peek());
      blocks += BlocksOpened(previous, token, next);
    }
    previous = token;
  }
}

Status Statements::Collect() {
  int depth = 0;
  bool may_split = true;
  while (true) {
    WEIR_ASSIGN_OR_RETURN(const Token token, Take());
    at_end_ = token.kind == TokenKind::kEnd;
    if (EndsBatch(token) || token.Is(";")) return {};
    if (depth == 0 && OpensRoutine(tokens_, token)) {
      WEIR_RETURN_IF_ERROR(SkipRoutine());
      tokens_.clear();
      return {};
    }
    depth += token.Is("(") ? 1 : token.Is(")") ? -1 : 0;
    if (depth <= 0 && may_split) {
      WEIR_ASSIGN_OR_RETURN(const bool starts_another, StartsAnother(token));
      if (starts_another) {
        put_back_.push_back(token);
        return {};
      }
      may_split = !QuotesStatements(token) || (tokens_.size() > 1 && !token.Is("grant"));
    }
    if (tokens_.size() == 1 && IsOneOf(tokens_[0], "insert|replace")) continue;
    if (tokens_.size() == kMaxTokens) {
      return Fail(ErrorKind::kLimit, "line {}: the statement has more words than the limit of {}",
                  tokens_[0].line, kMaxTokens);
    }
    tokens_.push_back(token);
  }
}

Result<Tokens> Statements::Next() {
  do {
    tokens_.clear();
    WEIR_RETURN_IF_ERROR(Collect());
    const auto names_stdin = [](const Token& a, const Token& b) {
      return a.Is("from") && b.Is("stdin");
    };
    if (!tokens_.empty() && tokens_[0].Is("copy") &&
        std::ranges::adjacent_find(tokens_, names_stdin) != tokens_.end()) {
      lexer_.SkipRows();
    }
  } while (tokens_.empty() && !at_end_);
  return tokens_;
}

}  // namespace weir::sql
