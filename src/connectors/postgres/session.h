// Read-only queries through libpq.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "connectors/common/access.h"

namespace weir::connectors::postgres {

// NULL is empty text.
using Rows = std::vector<std::vector<std::string>>;

struct Query {
  const char* sql;
  std::vector<std::string> parameters;
};

class Server {
 public:
  // Connects nowhere yet.
  static Result<Server> Of(const Access& access);

  // "postgresql://host:5432/database".
  std::string Origin() const;

  // The rows of each, from one snapshot. A connection that fails or breaks is tried again.
  Result<std::vector<Rows>> Read(std::span<const Query> queries) const;

 private:
  Result<std::vector<Rows>> ReadOnce(std::span<const Query> queries, bool& may_pass) const;
  Status Secure(const Access& access);

  std::map<std::string, std::string> options_;  // by libpq's keywords
  net::ConnectionOptions connection_;
  std::vector<std::string> secrets_;
};

}  // namespace weir::connectors::postgres
