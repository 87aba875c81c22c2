#pragma once

#include <string>
#include <string_view>

#include "store/store.h"

namespace weir::hub::confluent {

// A version's schema as the protocol gives it: JSON on one line, Protobuf as it is stored. `format`
// is `resolved` for Avro with what it refers to, or `serialized` for Protobuf; others do nothing.
Result<std::string> ServedText(const store::Store& store, const store::Version& version,
                               std::string_view format = {});

}  // namespace weir::hub::confluent
