// The writes that Unity Catalog takes. Databricks changes tables only by SQL, and the open-source
// server only by its routes. No write is sent twice.
#pragma once

#include <optional>
#include <string>

#include "connectors/unity/workspace.h"

namespace weir::connectors::unity {

class Editor {
 public:
  static Result<Editor> Open(const Source& source, AccessOptions options);

  struct Home {
    bool is_databricks = false;
    bool has_schema = false;
  };
  // Where a table is, or would be. kNotFound if there is no such catalog.
  Result<Home> HomeOf(const Name& table);

  bool has_warehouse() const { return workspace_.has_warehouse(); }
  Status Run(const std::string& statement);

  // The rest is for the open-source server. A `schema` holds only what Spark can.
  bool has_storage_root() const { return !storage_root_.empty(); }
  Status CreateSchemaOf(const Name& table);
  // An external Delta table below the storage root, with the root's doc as its comment.
  Status CreateTable(const Name& table, const Schema& schema);
  Status DropTable(const Name& table);

  // What the Delta route says of a table; nothing if the server cannot update it.
  Result<std::optional<Json>> LoadDelta(const Name& table);
  // kConflict if the table has changed since it was `loaded`.
  Status SetColumns(const Name& table, const Json& loaded, const Schema& schema);

 private:
  Editor(Workspace workspace, std::string storage_root)
      : workspace_(std::move(workspace)), storage_root_(std::move(storage_root)) {}

  std::string DeltaRoute(const Name& table) const;
  Status Post(const std::string& url, const Json& body);

  Workspace workspace_;
  std::string storage_root_;
};

}  // namespace weir::connectors::unity
