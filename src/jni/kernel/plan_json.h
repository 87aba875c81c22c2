#pragma once

#include "base/json.h"
#include "contract/plan.h"

namespace weir::jni {

// The plan as the Spark extension reads it. Both ship in one jar, so the form is free to change.
Json PlanToJson(const Plan& plan);

}  // namespace weir::jni
