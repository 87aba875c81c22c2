#include "config/alerts.h"

namespace weir {

Result<AlertSettings> ParseAlertSettings(const Json& /*root*/) { return {}; }

}  // namespace weir
