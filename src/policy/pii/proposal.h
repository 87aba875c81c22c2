#pragma once

#include <string>

#include "base/json.h"
#include "policy/pii/detect.h"

namespace weir::policy {

struct ProtectionProposal {
  Json protect;      // the value of a contract's `protect`; null if nothing fits
  std::string note;  // why nothing fits, or what the choice costs; may be empty
};

// The protection that keeps the most, of those whose tokens fit the field.
ProtectionProposal ProposeProtection(const PiiField& found);

}  // namespace weir::policy
