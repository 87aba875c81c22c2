// Runs a user's Cypher: read-only, without files or URLs, and within limits of time and rows.
#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "config/neo4j.h"

namespace weir::graph::neo4j {

struct Rows {
  std::vector<std::string> columns;
  std::vector<Json> rows;  // each a list
  bool is_truncated = false;
};

// `parameters` is an object. kInvalid if the query is refused or wrong; kLimit if it takes too
// long, and it is then ended in Neo4j too.
Result<Rows> Query(const Neo4jSettings& settings, std::string_view cypher, const Json& parameters);

}  // namespace weir::graph::neo4j
