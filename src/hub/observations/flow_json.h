// A flow as lineage.json, the API and the state spell it. Errors start with the line.
#pragma once

#include "base/json.h"
#include "hub/observations/flows.h"

namespace weir::hub {

// In an entry of lineage.json: the import that wrote it, and will replace it.
inline constexpr std::string_view kImportedFrom = "importedFrom";

Result<Flow> ParseFlow(const Json& tree);
// Without the keys that have nothing to say.
Json FlowAsJson(const Flow& flow);

// "table", "topic" or "api".
std::string_view DatasetKindName(Dataset::Kind kind);
std::optional<Dataset::Kind> DatasetKindNamed(std::string_view name);
// "job" or "application".
std::string_view FlowKindName(Flow::Kind kind);

Result<Dataset> ParseDataset(const Json& tree);
Json DatasetAsJson(const Dataset& dataset);

// The links of `columns`, which lead from `flow`'s inputs to its last output.
Status ParseColumnLinks(const Json& columns, Flow& flow);

// Names end up in terminals, reports and file names, so they are short and on one line.
Status CheckLineageName(std::string_view name);

}  // namespace weir::hub
