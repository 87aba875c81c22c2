#pragma once

#include <filesystem>

#include "config/config.h"
#include "hub/schema_source.h"
#include "migrate/migration.h"

namespace weir::hub {

struct MigrateRequest {
  migrate::Options options;
  std::filesystem::path output_file;  // empty for none
  std::filesystem::path store;        // whose type mappings apply; if empty, the enclosing one
  std::optional<Config> config;       // in place of the store's
};

// Each source is one table or type.
Result<migrate::Migration> Migrate(const SchemaSource& old_source, const SchemaSource& new_source,
                                   const MigrateRequest& request);

}  // namespace weir::hub
