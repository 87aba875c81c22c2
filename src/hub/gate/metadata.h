// What metadata.json and subject.json must hold. The objections lack their file.
#pragma once

#include <vector>

#include "policy/common/ruling.h"
#include "store/store.h"

namespace weir::hub::gate {

// The kind of each value that Weir knows, in either file.
std::vector<policy::Objection> JudgeKeys(const Json& file);

// Whether a version's metadata says what its place does.
std::vector<policy::Objection> JudgeIdentity(const Json& metadata, const store::Subject& subject,
                                             int number);

// The keys that JudgeIdentity looks at, as they should be.
Json IdentityOf(const store::Subject& subject, int number);

}  // namespace weir::hub::gate
