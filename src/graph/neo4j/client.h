// Neo4j's Query API, which servers have from 5.19 on.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "base/json.h"
#include "config/neo4j.h"
#include "net/http.h"

namespace weir::graph::neo4j {

// Used by one thread at a time.
class Client {
 public:
  enum class Purpose {
    kMirror,  // writes, and tries again what fails for a passing reason
    kQuery,   // reads, once, within the limits of users' queries
  };

  // It expands the settings' variables, and connects to nothing yet.
  static Result<Client> Open(const Neo4jSettings& settings, Purpose purpose);

  // Runs one statement in a transaction of its own, and gives the whole reply: the rows are under
  // data.values. kInvalid if Neo4j finds fault with the statement.
  Result<Json> Run(std::string_view statement, Json parameters = Json::Object());

 private:
  Client(net::HttpClient http, net::ConnectionOptions connection, Purpose purpose, std::string url,
         std::vector<std::string> secrets);
  Error ErrorOf(int status, const Json& reply) const;

  net::HttpClient http_;
  net::ConnectionOptions connection_;
  Purpose purpose_;
  std::string url_;
  std::vector<std::string> secrets_;
};

}  // namespace weir::graph::neo4j
