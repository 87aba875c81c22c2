#pragma once

#include <string>

#include "hub/gate/contracts.h"
#include "hub/gate/hearing.h"

namespace weir::hub::gate {

// All that the change does in one subject's folder, and what the policies say to the result.
Status JudgeSubject(Hearing& hearing, Contracts& contracts, const std::string& folder,
                    const SubjectFiles& files);

}  // namespace weir::hub::gate
