#include "graph/neo4j/cypher.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace weir::graph::neo4j {
namespace {

using Words = std::span<const std::string_view>;

constexpr auto kOpenings =
    std::to_array<std::string_view>({"MATCH", "OPTIONAL", "WITH", "UNWIND", "RETURN", "CALL"});
constexpr auto kForbidden = std::to_array<std::string_view>(
    {"LOAD", "USE", "SHOW", "TERMINATE", "CREATE", "INSERT", "MERGE", "SET", "REMOVE", "DELETE",
     "DETACH", "FOREACH", "DROP"});
// Any other function with a dot is a plugin's, and some of those run Cypher or fetch URLs.
constexpr auto kBuiltInNamespaces =
    std::to_array<std::string_view>({"DATE", "DATETIME", "LOCALDATETIME", "LOCALTIME", "TIME",
                                     "DURATION", "POINT", "VECTOR.SIMILARITY"});

struct Token {
  enum class Kind { kWord, kQuotedName, kString, kSymbol };

  Kind kind = Kind::kSymbol;
  std::string text;  // a word or a name in upper case, or the symbol
  size_t start = 0;
  size_t end = 0;

  bool Is(char symbol) const { return kind == Kind::kSymbol && text[0] == symbol; }
  bool is_name() const { return kind == Kind::kWord || kind == Kind::kQuotedName; }
};

std::unexpected<Error> Refuse(std::string_view text, size_t at, std::string_view why) {
  return Invalid("line {}: {}", std::ranges::count(text.substr(0, at), '\n') + 1, why);
}

bool IsLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

// Just beyond the quote that closes the one at `start`; npos if none does.
size_t EndOfQuoted(std::string_view text, size_t start) {
  const char quote = text[start];
  for (size_t at = start + 1; at < text.size(); ++at) {
    const bool doubled = quote == '`' && text.substr(at).starts_with("``");
    if (doubled || (quote != '`' && text[at] == '\\')) {
      ++at;
    } else if (text[at] == quote) {
      return at + 1;
    }
  }
  return std::string_view::npos;
}

// A digit is a symbol, so that `1LOAD` hides no word.
Result<Token> ReadToken(std::string_view text, size_t start) {
  const char first = text[start];
  if (first == '\'' || first == '"' || first == '`') {
    const size_t end = EndOfQuoted(text, start);
    if (end == std::string_view::npos) return Refuse(text, start, "a quote is not closed");
    if (first != '`') return Token{Token::Kind::kString, "", start, end};
    return Token{Token::Kind::kQuotedName, ToUpper(text.substr(start + 1, end - start - 2)), start,
                 end};
  }
  if (first < '!' || first > '~') {
    return Refuse(text, start, "only strings and `quoted names` may hold more than plain ASCII");
  }
  size_t end = start + 1;
  if (!IsLetter(first)) return Token{Token::Kind::kSymbol, {first}, start, end};
  while (end < text.size() && (IsLetter(text[end]) || IsDigit(text[end]))) ++end;
  return Token{Token::Kind::kWord, ToUpper(text.substr(start, end - start)), start, end};
}

Result<std::vector<Token>> Tokenize(std::string_view text) {
  // Neo4j replaces these before it looks for quotes and keywords.
  if (const size_t at = std::min(text.find("\\u"), text.find("\\U")); at != text.npos) {
    return Refuse(text, at, "\\u is not allowed; write the character, or pass a parameter");
  }
  std::vector<Token> tokens;
  for (size_t at = 0; (at = text.find_first_not_of(" \t\r\n", at)) != text.npos;) {
    if (text.substr(at).starts_with("//")) {
      at = text.find_first_of("\r\n", at);
    } else if (text.substr(at).starts_with("/*")) {
      const size_t end = text.find("*/", at + 2);
      if (end == text.npos) return Refuse(text, at, "a comment is not closed");
      at = end + 2;
    } else {
      WEIR_ASSIGN_OR_RETURN(tokens.emplace_back(), ReadToken(text, at));
      at = tokens.back().end;
    }
  }
  if (!tokens.empty() && tokens.back().Is(';')) tokens.pop_back();
  return tokens;
}

// Whether the token is one of `words`, and no property, label, parameter or key of a map.
bool IsKeyword(std::span<const Token> tokens, size_t index, Words words) {
  const Token& token = tokens[index];
  if (token.kind != Token::Kind::kWord || !std::ranges::contains(words, token.text)) return false;
  if (index + 1 < tokens.size() && tokens[index + 1].Is(':')) return false;
  if (index == 0) return true;
  const Token& before = tokens[index - 1];
  return !before.Is('.') && !before.Is(':') && !before.Is('$');
}

bool IsKeyword(std::span<const Token> tokens, size_t index, std::string_view word) {
  return IsKeyword(tokens, index, Words(&word, 1));
}

// "A.B" for the function a.b.c that the bracket at `index` calls.
std::string NamespaceBefore(std::span<const Token> tokens, size_t index) {
  if (index == 0 || !tokens[index - 1].is_name()) return "";
  size_t first = index - 1;
  while (first >= 2 && tokens[first - 1].Is('.') && tokens[first - 2].is_name()) first -= 2;
  std::string name;
  for (size_t at = first; at < index; ++at) name += tokens[at].text;
  const size_t dot = name.rfind('.');
  return name.substr(0, dot == std::string::npos ? 0 : dot);
}

// Empty if the token is harmless.
std::string Objection(std::span<const Token> tokens, size_t index) {
  const Token& token = tokens[index];
  if (token.Is(';')) return "only one statement can be run";
  if (IsKeyword(tokens, index, kForbidden)) {
    return Format("{} is not allowed: a query may only read the graph; if it is a name, write `{}`",
                  token.text, ToLower(token.text));
  }
  const bool before_name = index + 1 < tokens.size() && tokens[index + 1].is_name();
  // Also after a dot, which may be the end of a number.
  if (before_name && token.text == "LOAD" && tokens[index + 1].text == "CSV") {
    return "LOAD CSV is not allowed: a query may only read the graph";
  }
  if (before_name && IsKeyword(tokens, index, "CALL")) {
    return "procedures are not allowed: some of them reach files and URLs";
  }
  const std::string space = token.Is('(') ? NamespaceBefore(tokens, index) : "";
  if (!space.empty() && !std::ranges::contains(kBuiltInNamespaces, space)) {
    return Format("functions of '{}' are not allowed, only Cypher's own", ToLower(space));
  }
  return "";
}

std::string QuoteName(std::string_view name) {
  std::string quoted = "`";
  for (const char c : name) quoted.append(c == '`' ? 2 : 1, c);
  return quoted + '`';
}

}  // namespace

Result<Cypher> Cypher::Admit(std::string_view text) {
  WEIR_ASSIGN_OR_RETURN(const std::vector<Token> tokens, Tokenize(text));
  if (tokens.empty()) return Invalid("the query is empty");
  Cypher cypher;
  cypher.text_ = text.substr(0, tokens.back().end);
  int depth = 0;
  for (size_t index = 0; index < tokens.size(); ++index) {
    const Token& token = tokens[index];
    if (const std::string why = Objection(tokens, index); !why.empty()) {
      return Refuse(text, token.start, why);
    }
    if (token.Is('(') || token.Is('[') || token.Is('{')) ++depth;
    if (token.Is(')') || token.Is(']') || token.Is('}')) --depth;
    if (depth < 0) return Refuse(text, token.start, "a bracket closes none");
    if (depth > 0 || (index > 0 && IsKeyword(tokens, index - 1, "AS"))) continue;
    if (IsKeyword(tokens, index, "UNION")) cypher.is_union_ = true;
    if (IsKeyword(tokens, index, "RETURN")) cypher.returns_ = true;
    if (cypher.returns_ && IsKeyword(tokens, index, "LIMIT")) cypher.limit_at_ = token.end;
  }
  if (!IsKeyword(tokens, 0, kOpenings)) {
    return Refuse(text, tokens[0].start,
                  "a query starts with MATCH, OPTIONAL MATCH, WITH, UNWIND, RETURN or CALL { }");
  }
  if (!cypher.returns_) return Refuse(text, tokens.back().start, "a query ends with RETURN");
  return cypher;
}

std::string Cypher::Limited(size_t rows, std::span<const std::string> columns) const {
  if (is_union_) {
    std::vector<std::string> names;
    for (const std::string& column : columns) names.push_back(QuoteName(column));
    return Format("CALL {{ {} }} RETURN {} LIMIT {}", text_, Join(names, ", "), rows);
  }
  if (limit_at_ == 0) return Format("{} LIMIT {}", text_, rows);
  const std::string_view whole = text_;
  return Format("{0} CASE WHEN ({1}) < {2} THEN ({1}) ELSE {2} END", whole.substr(0, limit_at_),
                whole.substr(limit_at_), rows);
}

}  // namespace weir::graph::neo4j
