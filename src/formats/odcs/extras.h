// What a contract says that the model has no place for. It is kept in attributes under its own
// keys, in 3.1's spelling, so that a contract written from it still says it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "formats/common/writing.h"

namespace weir::odcs {

// The attribute for a `name` that is not what the column or the table goes by.
inline constexpr std::string_view kLogicalNameKey = "logicalName";
// The contract's own keys are attributes of its first object: "contract.version".
inline constexpr std::string_view kContractPrefix = "contract.";

// Of an object or a property: all but its name, type, content, description and tags, and what says
// nothing, such as `partitioned: false`. Warns of keys that ODCS does not have.
Json ReadExtras(const Json& mapping, const std::string& path, std::vector<Finding>& warnings);
// Adds to a list that `mapping` has already. What 3.1 lacks is a loss.
void WriteExtras(const Json& attributes, const std::string& path, Losses& losses, Json& mapping);

// Removes the first item of the list under `key` that equals `item`; and the list, if it empties.
void RemoveItem(Json& mapping, std::string_view key, const Json& item);
void AppendItem(Json& mapping, std::string_view key, Json item);

// The quality rule that allows only `values`.
Json OnlyValues(Json values);
// The strings to which one of the rules in `quality` limits every value, if one does.
std::optional<std::vector<std::string>> ValidStrings(const Json& quality);

}  // namespace weir::odcs
