// Which deployment rule a subject falls under.
#pragma once

#include <span>
#include <string_view>

#include "config/deployment.h"

namespace weir::hub {

bool Matches(const DeploymentRule& rule, std::string_view context, std::string_view subject);

// Of the rules that match, the most specific: the one whose subjects each of the others matches as
// well. Null if none matches. Fails if there is no such rule and the closest ones disagree, as
// `gdpr-*` and `*-payments-value` may, since choosing by length could send data abroad.
Result<const DeploymentRule*> RuleFor(std::span<const DeploymentRule> rules,
                                      std::string_view context, std::string_view subject);

}  // namespace weir::hub
