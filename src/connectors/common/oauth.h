// Where bearer tokens come from.
#pragma once

#include <string>

#include "connectors/common/rest.h"

namespace weir::connectors {

// Posts `form` to an OAuth token endpoint, and reads the token from the answer.
Result<Token> RequestToken(const Access& access, const std::string& url,
                           std::span<const net::Parameter> form,
                           std::vector<net::Header> headers = {});

struct OAuthDefaults {
  std::string token_url;
  std::string scope;
  bool secret_in_header = false;  // as Basic authorization, and not in the form
};

// By the settings `token`, or `clientId`, `clientSecret`, `tokenUrl` and `scope`. Null if there are
// none.
Result<TokenSource> TokenOrClient(const Access& access, const OAuthDefaults& defaults);

}  // namespace weir::connectors
