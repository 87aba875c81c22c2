// `neo4j` in weir.yaml: the server that the graph is mirrored to, and that runs users' Cypher.
#pragma once

#include <optional>
#include <string>

#include "base/json.h"
#include "base/result.h"

namespace weir {

// Texts may hold `${NAME}`: see variables.h.
struct Neo4jSettings {
  struct Login {
    std::string user;  // empty for a server that asks for none
    std::string password;

    bool operator==(const Login&) const = default;
  };

  std::string url;
  std::string database = "neo4j";
  std::string ca_file;
  Login mirror;
  int timeout_seconds = 120;  // for each of the mirror's requests
  int batch_size = 5'000;     // nodes or edges in one transaction

  Login query;  // the mirror's, unless `query` names another user
  int query_seconds = 10;
  int query_rows = 1'000;

  bool operator==(const Neo4jSettings&) const = default;
};

// `root` is all of weir.yaml.
Result<std::optional<Neo4jSettings>> ParseNeo4jSettings(const Json& root);

}  // namespace weir
