// Reads as much of a user's Cypher as it takes to refuse what a query may not do, and to limit its
// rows. Neo4j's read mode stops writes, but not LOAD CSV, procedures or TERMINATE TRANSACTIONS.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace weir::graph::neo4j {

class Cypher {
 public:
  // Fails unless `text` is one statement that only matches and returns. Errors start with the line.
  static Result<Cypher> Admit(std::string_view text);

  // Up to its last token: without a final semicolon or comment.
  const std::string& text() const { return text_; }

  // The same query, ending after `rows` rows. `columns` are those that it returns.
  std::string Limited(size_t rows, std::span<const std::string> columns) const;

 private:
  std::string text_;
  bool is_union_ = false;
  bool returns_ = false;
  size_t limit_at_ = 0;  // where the expression of its final LIMIT starts; 0 if it has none
};

}  // namespace weir::graph::neo4j
