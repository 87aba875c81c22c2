// The rules about contracts. Their ids are stable.
#pragma once

#include <string>
#include <string_view>

#include "policy/common/ruling.h"

namespace weir::policy {

// In the order of the table in rules.cc.
enum class ContractRule {
  kRemoved,
  kObjectAdded,
  kProtectionRemoved,
  kProtectionChanged,
  kProtectionAdded,
  kRuleAdded,
  kRuleTightened,
  kTypeChanged,
  kOnFailChanged,
  kMaxFailedChanged,
  kTableMismatch,
  kRuleCannotRun,
  kTokenDoesNotFit,
  kTokenMayNotFit,
  kFf1Domain,
  kFf1Partial,
};

Objection Raise(ContractRule rule, int line, std::string_view field, std::string message);

}  // namespace weir::policy
