#pragma once

#include <vector>

#include "formats/formats.h"
#include "hub/gate/hearing.h"

namespace weir::hub::gate {

// `others` are released ones, which are judged too.
Status JudgeIdFiles(Hearing& hearing, const std::vector<store::FileChange>& changed,
                    const std::vector<store::FileChange>& others);

// Whether the version's id stands for its content.
Status JudgeId(Hearing& hearing, const Place& metadata, const store::Version& version,
               const Document& document);

// As an id's file has it.
std::string HashOf(const Document& document, const std::vector<store::Dependency>& dependencies);

}  // namespace weir::hub::gate
