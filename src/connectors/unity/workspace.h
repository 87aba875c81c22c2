// A Databricks workspace, or an open-source Unity Catalog server: the two share their core routes.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "connectors/common/connector.h"
#include "connectors/common/rest.h"

namespace weir::connectors::unity {

using Rows = std::vector<std::vector<std::string>>;  // NULL is empty

// Whether the service has said no, and would say so again. Any other failure may pass.
bool IsRefusal(const Error& error);

// "main.sales.orders", as routes take it.
std::string FullName(const Name& name);

// Of a catalog or a table as the service describes it.
bool IsOfDatabricks(const Json& securable);

class Workspace {
 public:
  static Result<Workspace> Open(const Access& access);

  const std::string& url() const { return url_; }
  Rest& rest() { return rest_; }
  bool has_warehouse() const { return !warehouse_.empty(); }

  // The URL of one of Unity Catalog's routes.
  std::string Route(std::initializer_list<std::string_view> segments) const;

  // The items of `member`, over all pages.
  Result<std::vector<Json>> ListAll(const std::string& url, std::string_view member);
  // A catalog, a schema or a table. Nothing if the service itself says that there is none.
  Result<std::optional<Json>> Find(const Name& name);

  // Runs a statement on the warehouse. A refusal (see IsRefusal) is the statement's own: whatever
  // is wrong with the warehouse is kIo. One that is not `repeatable` is never sent twice.
  Result<Rows> Execute(const std::string& statement, bool repeatable = true);

 private:
  Workspace(Rest rest, std::string url, const Access& access);

  Result<Json> AwaitStatement(const std::string& statement, bool repeatable);
  Result<Rows> ReadRows(const Json& answer);

  Rest rest_;
  std::string url_;
  std::string warehouse_;
  std::chrono::milliseconds timeout_;
};

}  // namespace weir::connectors::unity
