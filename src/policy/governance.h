// To whom a store's policies and exemptions apply.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "config/policies.h"
#include "policy/common/ruling.h"

namespace weir::policy {

// The platform and context of a contract, whose id is then its name.
inline constexpr std::string_view kContracts = "contracts";

struct Governed {
  std::string platform;
  std::string context;
  std::string name;
};

// Fails on an unknown rule, a misspelt platform or a key that is none. Errors start with the line.
Status CheckGovernance(const Governance& governance);

std::vector<const Policy*> PoliciesFor(const Governance& governance, const Governed& governed);

// Gives the objection the severity that the store has chosen, and the reason of an exemption that
// holds at `now`, in seconds since 1970.
void Weigh(const Governance& governance, const Governed& governed, int64_t now,
           Objection& objection);

}  // namespace weir::policy
