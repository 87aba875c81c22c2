// Queries through Redshift's Data API, which runs them in the background.
#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "connectors/aws/service.h"

namespace weir::connectors::redshift {

// NULL is empty text.
using Row = std::vector<std::string>;

struct Query {
  std::string_view sql;
  size_t width;  // of its rows
};

class DataApi {
 public:
  // Connects nowhere yet.
  static Result<DataApi> Open(const Access& access);

  // The endpoint, the cluster or workgroup, and the database.
  std::string Origin() const;

  // `schema`, if not empty, is the value of the parameter of that name.
  Result<std::vector<Row>> Run(const Query& query, std::string_view schema = "");

 private:
  DataApi(aws::Service service, Json place, std::chrono::milliseconds timeout)
      : service_(std::move(service)), place_(std::move(place)), timeout_(timeout) {}

  Status Await(const Json& statement);

  aws::Service service_;
  Json place_;  // the members of a request that say where it runs, and as whom
  std::chrono::milliseconds timeout_;
};

}  // namespace weir::connectors::redshift
