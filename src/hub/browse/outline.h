// One version as a page shows it: its fields, and what the rest of the store says about them.
#pragma once

#include "base/json.h"
#include "schema/schema.h"
#include "store/store.h"

namespace weir::hub {

// The `schemas` of `weir inspect`, in which a field of personal data has `pii`.
Json OutlineFields(const Schema& schema);

// {schemas, warnings, history, contracts, regions}
Result<Json> OutlineVersion(const store::Store& store, const store::Version& version);

}  // namespace weir::hub
