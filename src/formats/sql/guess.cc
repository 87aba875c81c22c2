#include "formats/sql/guess.h"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/text.h"
#include "formats/sql/cursor.h"
#include "formats/sql/type_names.h"

namespace weir::sql {
namespace {

constexpr size_t kTokensToGuessBy = 200'000;

struct Clues {
  Dialects dialects;
  std::string_view phrases;  // of one or two tokens; ' stands for any string, and ` for any name
};

// Type names are clues too: see DialectsWithType.
constexpr auto kClues = std::to_array<Clues>({
    {kPostgres,
     "create extension|create domain|as enum|) inherits|partition of|table only|"
     "create unlogged|from stdin|[ ]|do '|pg_catalog ."},
    {kPostgres | kRedshift, "set search_path|owner to|character varying|nextval ("},
    {kPostgres | kRedshift | kSnowflake | kOracle | kTrino, "comment on"},
    {kPostgres | kRedshift | kSnowflake, "::"},
    {kMySql,
     "auto_increment|engine =|default charset|unsigned|zerofill|unique key|key `|"
     "update current_timestamp|lock tables|character set|; delimiter|enum (|set names"},
    {kMySql | kHive | kSpark, "change column"},
    {kMySql | kSnowflake, "modify column"},
    {kBackQuoting | kSqlite, "`"},
    {kMySql | kSpark | kHive | kSnowflake | kTrino, "comment '"},
    {kMySql | kSnowflake, "comment ="},
    {kSpark,
     "using delta|using parquet|using iceberg|using csv|using json|using orc|set tags|"
     "using hudi|using avro|create catalog|use catalog"},
    {kSpark | kHive, "tblproperties (|map <|clustered by"},
    {kSpark | kHive | kRedshift, "partitioned by|location '"},
    {kSpark | kHive | kBigQuery, "array <|struct <"},
    {kSpark | kBigQuery, "options ("},
    {kSpark | kBigQuery | kSnowflake, "cluster by|replace table"},
    {kHive | kRedshift, "stored as|row format|external table"},
    {kHive, "uniontype <|disable novalidate"},
    {kSnowflake,
     "with tag|masking policy|transient table|noorder|copy grants|use warehouse|"
     "autoincrement start|dynamic table|hybrid table|iceberg table|access policy|"
     "projection policy|aggregation policy|create tag|use role"},
    {kSnowflake | kSqlite, "autoincrement"},
    {kBigQuery, "description =|default collate|< int64|< float64|< bool"},
    {kBigQuery | kSnowflake | kSpark | kMySql | kPostgres, "not enforced"},
    {kRedshift,
     "distkey|sortkey|diststyle|encode az64|encode lzo|encode zstd|encode raw|"
     "table properties|backup no|backup yes"},
    {kSqlServer | kRedshift, "( max|getdate ("},
    {kSqlServer | kRedshift | kSnowflake, "identity ("},
    {kSqlServer, "nonclustered|key clustered|dbo|ansi_nulls|go|table ["},
    {kOracle, "/|nocache|pctfree|byte )|null enable"},
    {kSqlite, "; pragma|without rowid|sqlite_sequence|key autoincrement|. rowid"},
    {kTrino, "row (|partitioned_by =|format ="},
});

const std::unordered_map<std::string_view, Dialects>& CluesByPhrase() {
  static const auto clues = [] {
    std::unordered_map<std::string_view, Dialects> by_phrase;
    for (const auto& [dialects, phrases] : kClues) {
      for (const std::string_view phrase : Phrases(phrases)) by_phrase.emplace(phrase, dialects);
    }
    return by_phrase;
  }();
  return clues;
}

std::string Spelling(const Token& token) {
  if (token.kind == TokenKind::kString) return "'";
  if (token.kind == TokenKind::kQuotedName) return std::string(1, token.text[0]);
  const bool is_plain = token.kind != TokenKind::kBatchEnd;
  return is_plain && IsOneOf(token, "go|/") ? "" : ToLower(token.text);
}

// Each clue counts once, for each dialect that has it.
class Tally {
 public:
  void Count(const std::string& clue, Dialects dialects) {
    if (!seen_.insert(clue).second) return;
    for (size_t i = 0; i < scores_.size(); ++i) scores_[i] += dialects.Has(static_cast<Dialect>(i));
  }

  void CountPhrase(const std::string& phrase) {
    const auto found = CluesByPhrase().find(phrase);
    if (found != CluesByPhrase().end()) Count(phrase, found->second);
  }

  Dialect Best() const {
    return static_cast<Dialect>(std::ranges::max_element(scores_) - scores_.begin());
  }

 private:
  std::array<int, static_cast<size_t>(kUnknown)> scores_ = {};
  std::unordered_set<std::string> seen_;
};

void CountWords(std::string_view text, Tally& tally) {
  Lexer lexer(text, kUnknown);
  Token before;
  Token previous = {.kind = TokenKind::kSymbol, .text = ";"};
  bool in_table = false;
  bool in_query = false;  // queries use the same words in every dialect
  for (size_t i = 0; i < kTokensToGuessBy; ++i) {
    const Result<Token> token = lexer.Next();
    if (!token || token->kind == TokenKind::kEnd) return;
    const std::string word = Spelling(*token);
    const bool names_column =
        in_table && IsOneOf(previous, "(|,") && token->kind == TokenKind::kWord;
    if (!names_column) tally.CountPhrase(word);
    if (!in_query && !(before.Is("as") && previous.Is("identity"))) {
      tally.CountPhrase(Spelling(previous) + " " + word);
    }
    const bool is_type = in_table && previous.IsName() && IsOneOf(before, "(|,|column") &&
                         !IsOneOf(previous, "key|index|constraint|like|unique");
    // DOUBLE may be the start of DOUBLE PRECISION.
    if (is_type && word != "double") tally.Count("type " + word, DialectsWithType(word));
    if (previous.Is("double") && !token->Is("precision")) {
      tally.Count("type double", DialectsWithType("double"));
    }
    in_query = IsOneOf(*token, "select|insert") ||
               (previous.Is(";") && IsOneOf(*token, "update|delete")) ||
               (in_query && !IsOneOf(*token, ";|create"));
    in_table = !in_query && (token->Is("table") || (in_table && !IsOneOf(*token, ";|create")));
    if (token->Is(";") && previous.Is("stdin")) lexer.SkipRows();
    before = std::exchange(previous, *token);
  }
}

// The comments that precede the first statement, in lower case.
std::string Heading(std::string_view text) {
  const Result<Token> first = Lexer(text, kUnknown).Next();
  return ToLower(text.substr(0, first ? first->text.begin() - text.begin() : 0));
}

// The dialect whose name follows `marker`.
std::optional<Dialect> NamedAfter(std::string_view heading, std::string_view marker) {
  const size_t found = heading.find(marker);
  if (found == std::string_view::npos) return std::nullopt;
  const std::string_view rest = Trim(heading.substr(found + marker.size()));
  return ParseDialect(rest.substr(0, rest.find_first_not_of("abcdefghijklmnopqrstuvwxyz")));
}

}  // namespace

bool LooksLikeSql(std::string_view text) {
  constexpr size_t kTokensToTellBy = 12;
  Lexer lexer(text, kUnknown);
  std::vector<Token> tokens;
  while (tokens.size() < kTokensToTellBy) {
    const Result<Token> token = lexer.Next();
    if (!token || token->kind == TokenKind::kEnd) break;
    if (!token->Is(";")) tokens.push_back(*token);
  }
  const Cursor start(tokens, kUnknown);
  return start.Is("create|alter|drop|set|use|begin|start|pragma") && start.Peek(1).IsName() &&
         !start.Is("_ _ :") && tokens.size() > 2;
}

Dialect GuessDialect(std::string_view text) {
  const std::string heading = Heading(text);
  if (const auto declared = NamedAfter(heading, "dialect:")) return *declared;
  if (heading.contains("postgresql database dump")) return kPostgres;
  if (heading.contains("mysql dump") || heading.contains("mariadb dump")) return kMySql;
  Tally tally;
  if (const auto named = NamedAfter(heading, "--")) tally.Count("heading", *named);
  if (heading.contains("/*!")) tally.Count("/*!", kMySql);
  CountWords(text, tally);
  return tally.Best();
}

}  // namespace weir::sql
