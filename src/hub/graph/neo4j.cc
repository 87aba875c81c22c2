#include "hub/graph/neo4j.h"

#include "graph/neo4j/query.h"

namespace weir::hub {

Result<Neo4jSettings> Neo4jOf(const Config& config) {
  if (config.neo4j) return *config.neo4j;
  return Fail(
      ErrorKind::kUnsupported,
      "this needs Neo4j, and weir.yaml names none. Start one, for example with 'docker run "
      "-p 127.0.0.1:7474:7474 -e NEO4J_AUTH=neo4j/$NEO4J_PASSWORD neo4j:5.26'; add 'neo4j: "
      "{{url: \"http://localhost:7474\", user: neo4j, password: \"${{NEO4J_PASSWORD}}\"}}'; "
      "and run 'weir graph sync'. Lineage, impact and the other questions need no Neo4j");
}

Result<Json> RunCypher(const Config& config, std::string_view cypher, const Json& parameters) {
  WEIR_ASSIGN_OR_RETURN(const Neo4jSettings settings, Neo4jOf(config));
  if (!parameters.is_null() && !parameters.is_object()) {
    return Invalid("the parameters must be an object, not {}", parameters.KindName());
  }
  WEIR_ASSIGN_OR_RETURN(
      graph::neo4j::Rows found,
      graph::neo4j::Query(settings, cypher, parameters.is_null() ? Json::Object() : parameters));
  Json result = Json::Object({{"columns", StringList(found.columns)}});
  result.Add("rows", Json::Array(std::move(found.rows)));
  result.Add("truncated", found.is_truncated);
  return result;
}

Json MirroredAsJson(const graph::neo4j::Mirrored& mirrored) {
  return Json::Object({{"nodesWritten", mirrored.nodes_written},
                       {"nodesRemoved", mirrored.nodes_removed},
                       {"nodesUnchanged", mirrored.nodes_unchanged},
                       {"edgesWritten", mirrored.edges_written}});
}

}  // namespace weir::hub
