// Which format a file has.
#pragma once

#include <string_view>

#include "base/json.h"
#include "formats/formats.h"

namespace weir {

// Fails, as unsupported, if the first bytes or the name show a kind of file that no reader takes.
// The name counts only where no format was given.
Status RefuseUnreadKinds(std::string_view bytes, const ReadOptions& options);

// The file's one JSON value, or a list of the actions if it is a Delta commit.
Result<Json> ParseDocument(std::string_view text);

Result<SchemaFormat> DetectFormat(const Json& document, const ReadOptions& options);

}  // namespace weir
