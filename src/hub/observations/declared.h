// Changing lineage.json.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "hub/observations/flows.h"
#include "hub/registry/registry.h"

namespace weir::hub {

// Adds the flow, or replaces the one of its name. It refuses a field that no live version of its
// dataset's subject has, since a misspelt one would hide the flow from the gate.
Operation DeclareFlow(Flow flow);
// kNotFound if no flow of that name is declared.
Operation WithdrawFlow(std::string name);

struct FlowCounts {
  size_t added = 0;
  size_t changed = 0;
  size_t removed = 0;
  size_t unchanged = 0;
};

// Makes `flows` all that the file has from `origin`.
Result<FlowCounts> StageImportedFlows(store::Writer& writer, const std::string& origin,
                                      std::span<const Flow> flows);

// `SUBJECT`, `table:NAME`, `topic:NAME` or `api:NAME`; then perhaps `=FIELD,FIELD`.
Result<Dataset> ParseDatasetArgument(const store::Store& store, std::string_view text);

// Runs `operation` in a working tree, and returns the commit if anything changed.
Result<std::optional<std::string>> CommitDeclaration(const std::filesystem::path& store,
                                                     const std::string& branch,
                                                     const Operation& operation);

}  // namespace weir::hub
