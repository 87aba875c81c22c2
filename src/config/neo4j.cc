#include "config/neo4j.h"

#include "config/registry.h"
#include "config/section.h"
#include "config/variables.h"

namespace weir {
namespace {

Result<Neo4jSettings::Login> ReadLogin(const Section& section) {
  Neo4jSettings::Login login;
  WEIR_ASSIGN_OR_RETURN(login.user, TextWithVariables(section, "user"));
  WEIR_ASSIGN_OR_RETURN(login.password, SecretVariable(section, "password"));
  if (login.user.empty() != login.password.empty()) {
    return InvalidAt(section.tree(), "'user' and 'password' go together");
  }
  return login;
}

Status ReadQuerySettings(const Json& tree, Neo4jSettings& neo4j) {
  WEIR_ASSIGN_OR_RETURN(const Section query,
                        Section::Of(tree, {"user", "password", "timeoutSeconds", "maxRows"}));
  WEIR_ASSIGN_OR_RETURN(const Neo4jSettings::Login login, ReadLogin(query));
  if (!login.user.empty()) neo4j.query = login;
  WEIR_RETURN_IF_ERROR(query.UpTo("timeoutSeconds", 600, neo4j.query_seconds));
  return query.UpTo("maxRows", 1'000'000, neo4j.query_rows);
}

}  // namespace

Result<std::optional<Neo4jSettings>> ParseNeo4jSettings(const Json& root) {
  const Json& tree = root["neo4j"];
  if (tree.is_null()) return std::nullopt;
  WEIR_ASSIGN_OR_RETURN(const Section section,
                        Section::Of(tree, {"url", "database", "user", "password", "caFile",
                                           "timeoutSeconds", "batchSize", "query"}));
  Neo4jSettings neo4j;
  WEIR_ASSIGN_OR_RETURN(neo4j.url, ReadHttpUrl(section));
  if (section.Has("database")) {
    WEIR_ASSIGN_OR_RETURN(neo4j.database, section.RequiredText("database"));
  }
  WEIR_ASSIGN_OR_RETURN(neo4j.ca_file, TextWithVariables(section, "caFile"));
  WEIR_ASSIGN_OR_RETURN(neo4j.mirror, ReadLogin(section));
  WEIR_RETURN_IF_ERROR(section.UpTo("timeoutSeconds", 3'600, neo4j.timeout_seconds));
  WEIR_RETURN_IF_ERROR(section.UpTo("batchSize", 100'000, neo4j.batch_size));
  neo4j.query = neo4j.mirror;
  if (section.Has("query")) WEIR_RETURN_IF_ERROR(ReadQuerySettings(tree["query"], neo4j));
  return neo4j;
}

}  // namespace weir
