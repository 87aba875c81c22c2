// Looks for personal data in the first rows of a file, so that the cost does not grow with it.
#pragma once

#include <vector>

#include "base/result.h"
#include "contract/plan.h"
#include "data/source.h"
#include "data/validate/report.h"

namespace weir::data {

// Columns that `plan` protects are not read.
Result<std::vector<PiiColumn>> SampleForPii(const Source& source, const Plan& plan);

}  // namespace weir::data
