// Any source, a registry too, in two steps: the slow one needs no lock.
#pragma once

#include <functional>

#include "hub/discovery/record.h"

namespace weir::hub {

// Gives a writer what was read. It may be run again, on a later state of the store.
using Recording = std::function<Result<Discovery>(store::Writer&)>;

Result<Recording> ReadSource(const store::Store& store, const SurveyRequest& request,
                             const RecordOptions& options = {});

// A writer for seeing what a recording would do. It cannot commit.
Result<store::Writer> SketchOn(const store::Store& store);

}  // namespace weir::hub
