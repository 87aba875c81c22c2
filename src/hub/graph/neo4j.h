// The store's Neo4j, for commands and for the API.
#pragma once

#include "config/config.h"
#include "graph/neo4j/mirror.h"

namespace weir::hub {

// kUnsupported, saying how to get one, if the store has none.
Result<Neo4jSettings> Neo4jOf(const Config& config);

// {columns, rows, truncated}.
Result<Json> RunCypher(const Config& config, std::string_view cypher, const Json& parameters);

Json MirroredAsJson(const graph::neo4j::Mirrored& mirrored);

}  // namespace weir::hub
