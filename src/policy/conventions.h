// What a policy demands of names, metadata and personal data. The objections lack their place.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "config/policies.h"
#include "policy/common/ruling.h"
#include "schema/schema.h"
#include "store/store.h"

namespace weir::policy {

std::vector<Objection> JudgeSubjectName(const Policy& policy, const std::string& name);

// The fields that `released` has too are let be, since renaming one would break its readers.
std::vector<Objection> JudgeFieldNames(const Policy& policy, const Schema& schema,
                                       const Schema* released);

// The mode, owner, classification and tags of a subject whose latest version this is.
std::vector<Objection> JudgeMetadata(const Policy& policy, const store::Version& latest);

// `protected_paths` are in lower case.
std::vector<Objection> JudgePii(const Policy& policy, const store::Version& latest,
                                const Schema& schema, const std::set<std::string>& protected_paths);

}  // namespace weir::policy
