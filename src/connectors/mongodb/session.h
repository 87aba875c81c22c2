// What Weir asks of a MongoDB deployment. A connection that fails or breaks is tried again.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/json.h"
#include "connectors/mongodb/address.h"
#include "connectors/mongodb/sample.h"

namespace weir::connectors::mongodb {

class Session {
 public:
  Session(Address address, net::ConnectionOptions connection)
      : address_(std::move(address)), connection_(std::move(connection)) {}

  const Address& address() const { return address_; }

  Result<std::vector<std::string>> Databases();

  // As listCollections gives them, in relaxed Extended JSON.
  Result<std::vector<Json>> Collections(const std::string& database);

  // Up to `size` documents: the first and the last in the order of the fields `order`.
  Result<Sample> SampleOf(const std::string& database, const std::string& collection,
                          const std::vector<std::string>& order, int64_t size);

 private:
  // `attempt` says whether it has succeeded, and else leaves the reason in its argument.
  Status Try(const std::function<bool(bson_error_t&)>& attempt);
  Error Explain(const bson_error_t& error) const;
  // Takes the cursor over.
  bool Drain(mongoc_cursor_t* cursor, const std::function<void(const bson_t*)>& visit,
             bson_error_t& error) const;
  std::shared_ptr<bson_t> ToBson(const Json& document) const;

  const Libmongoc& mongoc_ = *LoadLibmongoc();
  Address address_;
  net::ConnectionOptions connection_;
  std::shared_ptr<mongoc_client_t> client_;
};

}  // namespace weir::connectors::mongodb
