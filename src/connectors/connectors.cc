#include "connectors/connectors.h"

#include <algorithm>

#include "connectors/bigquery/bigquery.h"
#include "connectors/folder/folder.h"
#include "connectors/glue/glue.h"
#include "connectors/hive/hive.h"
#include "connectors/iceberg_rest/iceberg_rest.h"
#include "connectors/mongodb/mongodb.h"
#include "connectors/postgres/postgres.h"
#include "connectors/purview/purview.h"
#include "connectors/redshift/redshift.h"
#include "connectors/snowflake/snowflake.h"
#include "connectors/unity/unity.h"

namespace weir::connectors {
namespace {

struct ConnectorRow {
  std::string_view type;  // see config/source_types.h
  Result<std::unique_ptr<Connector>> (*open)(const Access&);
};

constexpr auto kConnectors = std::to_array<ConnectorRow>({
    {"bigquery", bigquery::Open},
    {"databricks-metastore", unity::OpenMetastore},
    {"folder", folder::Open},
    {"glue", glue::OpenTables},
    {"glue-schemas", glue::OpenSchemas},
    {"hive", hive::Open},
    {"iceberg-rest", iceberg_rest::Open},
    {"mongodb", mongodb::Open},
    {"postgresql", postgres::Open},
    {"purview", purview::Open},
    {"redshift", redshift::Open},
    {"snowflake", snowflake::Open},
    {"unity-catalog", unity::Open},
});

}  // namespace

Result<std::unique_ptr<Connector>> OpenConnector(const Source& source, AccessOptions options) {
  const auto* row = std::ranges::find(kConnectors, source.type().name, &ConnectorRow::type);
  if (row == kConnectors.end()) {
    return Fail(ErrorKind::kUnsupported, "a source of type {} has no tables", source.type().name);
  }
  return Access::Of(source, std::move(options)).and_then(row->open);
}

}  // namespace weir::connectors
