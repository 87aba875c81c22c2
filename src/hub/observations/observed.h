// Keeping what is observed of flows. A flow is the union of the parts that bear its name.
#pragma once

#include <map>
#include <string>

#include "hub/observations/flows.h"

namespace weir::hub {

// Sets one part. kInvalid if a name in it is unfit.
Status ObserveFlowPart(state::Database& state, const Flow& flow, const std::string& part);

// Adds a part, for a flow whose reports each tell of one of the things that it does. Parts that it
// has not reported for a while go.
Status ObserveFlowAlso(state::Database& state, const Flow& flow);

// With its runs. kNotFound if there is no such flow.
Status ForgetObservedFlow(state::Database& state, const std::string& name);

// As of `stated_at`, the files at `path` are `table`, or no table. The latest statement holds.
Status ObserveTableAtPath(state::Database& state, const std::string& path,
                          const std::optional<Dataset>& table, int64_t stated_at);

using TablesByPath = std::map<std::string, Dataset>;
Result<TablesByPath> LoadTablesByPath(state::Database& state);
// Turns a path into its table, if it has one.
void NameByTable(const TablesByPath& tables, Dataset& dataset);

}  // namespace weir::hub
