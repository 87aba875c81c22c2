// A table's Avro as a version of a topic's subject. Only a commit gives a schema an id that is the
// same in every region, so publishing is a write to the store, and the regions get it from there.
#pragma once

#include <span>

#include "hub/targets/assignments.h"
#include "store/writer.h"

namespace weir::hub::targets {

// Gives `writer` the versions that the open topics among `assignments` lack, and says in each how
// it stood. Returns the commit's message, which is empty if nothing was staged.
Result<std::string> StageTopics(store::Writer& writer, std::span<Assignment> assignments);

}  // namespace weir::hub::targets
