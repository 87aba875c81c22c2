// OpenLineage's names for datasets, in the store's terms.
#pragma once

#include <string>
#include <string_view>

#include "hub/observations/flows.h"

namespace weir::hub {

// Files are a table that is named by their path, and has no platform.
Dataset DatasetNamed(std::string_view name_space, std::string_view name);

// One spelling for each place: "/data/a" for "file:/data/a/", and "s3://b/a" for "s3a://b/a".
std::string CanonicalPath(std::string_view uri);
bool IsPath(const Dataset& dataset);

// Without the user, the password and the parameters that a URL may hold.
std::string WithoutCredentials(std::string_view uri);

}  // namespace weir::hub
