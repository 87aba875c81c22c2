#pragma once

#include <string>

#include "connectors/common/rest.h"

namespace weir::connectors::bigquery {

// By the setting `token` or `credentials`, or else by GOOGLE_APPLICATION_CREDENTIALS. `url` is the
// service's.
Result<TokenSource> GoogleTokens(const Access& access, const std::string& url);

}  // namespace weir::connectors::bigquery
