// Schemas on different platforms that are meant to have one shape: a topic and its table.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "formats/formats.h"
#include "hub/drift/drift.h"
#include "store/store.h"

namespace weir::hub {

// Why a look at the sources has not shown a subject as it is now.
struct LiveView {
  std::map<std::string, std::string> unknown;           // by its display name, or its parent's
  std::map<std::string, std::string> unreachable;       // by its source's name
  std::map<std::string, std::string> unknown_contexts;  // for a registry's
};

// One for each link, those that are in sync too. Links are a subject's `deploymentTargets`, and
// `lineage` between a topic and a table. It reads every subject's metadata.
Result<std::vector<Drift>> CompareLinks(const store::Store& store, const LiveView& live = {});

// The fields in which `actual` is not what `expected` would be in its format.
Result<std::vector<FieldDiff>> LinkDifferences(const Document& expected, const Document& actual);

}  // namespace weir::hub
