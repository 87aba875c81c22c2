// Unity Catalog and Git, brought together in both directions. docs/sync.md has the rules.
#pragma once

#include <filesystem>
#include <functional>

#include "hub/discovery/read_source.h"
#include "hub/sync/options.h"
#include "hub/sync/report.h"

namespace weir::hub::sync {

// Commits a recording. It is called at most once, and no lock is held until then.
using Committer = std::function<Result<Discovery>(const Recording&)>;

// An error means that nothing is committed. Whatever has reached the source by then, the next sync
// finds to match.
Result<Report> Sync(const store::Store& store, const Source& source, const Options& options,
                    const Committer& commit);

// For the working tree of the store that encloses `folder`, and a source of its weir.yaml.
Result<Report> SyncWorkingTree(const std::filesystem::path& folder, std::string_view source,
                               const Options& options);

}  // namespace weir::hub::sync
