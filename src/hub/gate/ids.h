#pragma once

#include <vector>

#include "formats/formats.h"
#include "hub/gate/hearing.h"

namespace weir::hub::gate {

// After the subjects. `others` are released ones, which are judged too.
Status JudgeIdFiles(Hearing& hearing, const std::vector<store::FileChange>& changed,
                    const std::vector<store::FileChange>& others);

// Whether the version's id stands for its content.
Status JudgeId(Hearing& hearing, const Place& metadata, const store::Version& version,
               const Document& document);

// Whether the base has set the id aside for someone, unknown to the change.
bool IsReservedMeanwhile(const store::Change& change, const store::IdRecord& record);

// As an id's file has it.
std::string HashOf(const Document& document, const std::vector<store::Dependency>& dependencies);

}  // namespace weir::hub::gate
