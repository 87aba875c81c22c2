// What a change's new versions break downstream.
#pragma once

#include "hub/gate/hearing.h"
#include "hub/gate/versions.h"

namespace weir::hub::gate {

// Notes the fields that `next` takes from the readers of `previous`, if anyone wants to know.
// `is_observed` if the source has already made the change.
void NoteLostFields(Hearing& hearing, const Parsed& previous, const Parsed& next, bool is_observed);

// The same for a subject that is left without a live version.
void NoteLostSubject(Hearing& hearing, const Place& place);

// Follows the noted fields through the base's graph, which it builds only if there are any.
Status JudgeImpact(Hearing& hearing);

}  // namespace weir::hub::gate
