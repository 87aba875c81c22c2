// What is said about a table, and not part of its schema: description, owner, tags and lineage. The
// source and people both write these, so they are merged three ways, and people win.
#pragma once

#include <string>

#include "base/json.h"
#include "connectors/common/connector.h"

namespace weir::hub {

// The source's notes, in the shape of metadata.json and without what is empty. `before` is its last
// answer, for what it could not read this time.
Json NotesOf(const connectors::SourceObject& object, const std::string& context,
             const Json& before);

// The keys of `current`, a version's metadata, that a later version inherits; with what the source
// has changed from `before` to `now`, unless people have changed it too.
Json MergeNotes(const Json& current, const Json& before, const Json& now);

}  // namespace weir::hub
