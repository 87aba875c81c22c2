// How webhooks are signed, on their way out and on their way in.
#pragma once

#include <string>
#include <string_view>

#include "base/result.h"

namespace weir::jobs {

Result<std::string> HmacInHex(std::string_view key, std::string_view text);

// The value of Weir-Signature. `timestamp` is that of Weir-Timestamp: seconds since 1970.
Result<std::string> Signature(std::string_view secret, std::string_view timestamp,
                              std::string_view body);

// Whether that is the signature, and its time is within five minutes of now.
bool IsSigned(std::string_view signature, std::string_view secret, std::string_view timestamp,
              std::string_view body);

}  // namespace weir::jobs
