// Statements that only read, run through Snowflake's SQL API.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "connectors/common/rest.h"

namespace weir::connectors::snowflake {

// Each is an object, by the columns' names in upper case. A cell is text or null.
using Rows = std::vector<Json>;

class SqlApi {
 public:
  // Connects nowhere yet.
  static Result<SqlApi> Open(const Access& access);

  const std::string& url() const { return url_; }

  // `bound` are the values of the statement's question marks. kInvalid if Snowflake refuses it.
  Result<Rows> Run(const std::string& statement, const std::vector<std::string>& bound = {});

 private:
  SqlApi(Rest rest, std::string url, const Access& access);

  Result<Json> AwaitResult(const Json& request);
  Result<Rows> ReadPartitions(const Json& result);
  std::string StatementUrl(const Json& status) const;

  Rest rest_;
  std::string url_;
  std::chrono::seconds patience_;  // with one statement
  Json session_ = Json::Object();  // what every request says
};

}  // namespace weir::connectors::snowflake
