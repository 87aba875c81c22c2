// Looking into a source without reading its schemas.
#pragma once

#include <string>
#include <vector>

#include "connectors/connectors.h"

namespace weir::hub {

// The catalogs, schemas or tables directly below `parent` that the source's patterns let in.
Result<std::vector<std::string>> ListSource(const Source& source, const connectors::Name& parent,
                                            connectors::AccessOptions options);

// With one try of at most ten seconds. Gives {reachable, error, children, milliseconds}.
Json TestSource(Source source, const connectors::AccessOptions& options);

}  // namespace weir::hub
