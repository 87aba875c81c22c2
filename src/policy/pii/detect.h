// Finds the fields of a schema that hold personal data. It sees no values: for those, see
// data/validate/pii_sample.h.
#pragma once

#include <string>
#include <vector>

#include "schema/schema.h"

namespace weir::policy {

struct PiiField {
  std::string path;      // as `weir inspect` spells it
  std::string kind;      // one of policy/pii/kinds.h: "email"
  std::string evidence;  // a phrase: "its name"
  std::string part;      // its table or type, if the schema has several
  Field field;
};

// In source order. Only fields that hold a single value are listed, as only those can be
// protected: a list of addresses is `emails[]`.
std::vector<PiiField> DetectPii(const Schema& schema);

}  // namespace weir::policy
