#include "config/server.h"

namespace weir {

Result<ServerSettings> ParseServerSettings(const Json& /*root*/) { return {}; }

}  // namespace weir
