// The metastore's calls. The numbers of their members are those of Hive's hive_metastore.thrift.
#pragma once

#include <functional>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "connectors/common/access.h"
#include "connectors/hive/rpc.h"

namespace weir::connectors::hive {

struct Entry {
  ddl::HiveTable table;
  std::string catalog;  // the metastore's own name for it; empty before Hive 3
};

// Each call has the source's timeout, and is made again on a new connection if its own breaks.
class Client {
 public:
  // Connects nowhere yet.
  static Result<Client> Of(const Access& access);

  // "thrift://host:9083".
  std::string Origin() const;

  Result<std::vector<std::string>> Databases();
  // Empty for a database that does not exist.
  Result<std::vector<std::string>> TableNames(const std::string& database);
  // Leaves out those that do not exist.
  Result<std::vector<Entry>> Tables(const std::string& database,
                                    std::span<const std::string> names);
  // Adds the primary key and NOT NULL, as far as the server's version has them.
  Status ReadConstraints(Entry& entry);

 private:
  // Asked before each try: forgets what the last one left, and says where the result goes.
  using Receiver = std::function<Slot()>;

  Status Call(const std::string& method, const Argument::Struct& arguments,
              const Receiver& receiver);
  // Whether the server has the call. Once it has said no, it is not asked again.
  Result<bool> CallIfKnown(const std::string& method, const Argument::Struct& arguments,
                           const Receiver& receiver);
  Status Connect(bool& may_pass);
  Result<std::vector<std::string>> Names(const std::string& method,
                                         const Argument::Struct& arguments);
  Status ReadKey(ddl::Table& table);
  Status ReadNotNulls(const std::string& catalog, ddl::Table& table);

  std::string host_;
  int port_ = 0;
  bool uses_tls_ = false;
  net::ConnectionOptions connection_;
  std::unique_ptr<Rpc> rpc_;  // null while there is no connection
  std::set<std::string> unknown_methods_;
};

}  // namespace weir::connectors::hive
