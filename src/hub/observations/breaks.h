// Changes that were stopped as incompatible. Those that were imported are in the store's metadata.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "policy/common/ruling.h"
#include "state/database.h"

namespace weir::hub {

// Where a change was stopped. They are stored, and are keys of the analytics.
inline constexpr std::string_view kStoppedByApi = "api";
inline constexpr std::string_view kStoppedByRegistry = "registry";
inline constexpr std::string_view kStoppedByGate = "gate";

// A producer or a CI job tries again and again, so one `reason` counts once for a subject. Returns
// 1 if it is new.
Result<int64_t> RecordBreak(state::Database& state, std::string_view source,
                            const std::string& subject, std::string_view reason);

// One for each subject that the ruling finds incompatible. Returns how many are new.
Result<int64_t> RecordBreaks(state::Database& state, std::string_view source,
                             const policy::Ruling& ruling);

// Has the server at `url` record them, with the token in $WEIR_TOKEN.
Status PostBreaks(const std::string& url, const policy::Ruling& ruling);

}  // namespace weir::hub
