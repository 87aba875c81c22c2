// Which of two rules asks for more.
#pragma once

#include <string>

#include "contract/contract.h"

namespace weir::policy {

// Equal for rules that measure the same thing, and may differ in how much of it they allow.
std::string FamilyOf(const Rule& rule);

// All that decides whether it passes, for a message: "maxLength 20". Listed values are counted.
std::string Describe(const Rule& rule);

// Whether every write that passes `first` passes `second`, for two rules of one family on a
// property of type `type`. False where that cannot be told, as for two patterns.
bool Implies(const Rule& first, const Rule& second, const DeclaredType& type);

}  // namespace weir::policy
