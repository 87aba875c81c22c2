// Creating and evolving the tables of Iceberg REST catalogs.
#pragma once

#include <map>

#include "connectors/iceberg_rest/catalog.h"
#include "hub/deploy/deploy.h"
#include "hub/targets/assignments.h"

namespace weir::hub::targets {

class IcebergTables {
 public:
  // All three must outlive it.
  IcebergTables(const store::Store& store, const Config& config, const DeployOptions& options)
      : store_(store), config_(config), options_(options) {}

  // Brings the table to the assignment's version; in a dry run, only says what that takes.
  Status Deploy(Assignment& assignment);

 private:
  Result<connectors::iceberg_rest::Catalog*> CatalogOf(const Source& source);

  const store::Store& store_;
  const Config& config_;
  const DeployOptions& options_;
  // By source. One that could not be reached is not tried again for each table.
  std::map<std::string, Result<connectors::iceberg_rest::Catalog>> catalogs_;
};

// The source whose catalog has the table.
Result<const Source*> SourceOfTable(const Assignment& assignment, const Config& config);

// Whether the version is one of the table's own subject.
bool IsOwnVersion(const Assignment& assignment, const Source& source);

}  // namespace weir::hub::targets
