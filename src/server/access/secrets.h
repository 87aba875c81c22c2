// API tokens, and how a request carries a token of any kind.
#pragma once

#include <string>
#include <string_view>

#include "base/result.h"

namespace weir::server {

// "weir_" and 256 random bits, which are too many to guess from even a fast hash.
Result<std::string> NewToken();

// SHA-256, in lower-case hex.
std::string HashOfToken(std::string_view token);

// The token in an Authorization header: a Bearer's, or Basic's password, or without one its user.
// Empty if there is none.
std::string TokenIn(std::string_view authorization);

}  // namespace weir::server
