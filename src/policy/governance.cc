#include "policy/governance.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/glob.h"
#include "base/text.h"
#include "config/source_types.h"
#include "policy/rules.h"
#include "policy/signing/ssh_signature.h"
#include "store/metadata.h"
#include "store/reference.h"

namespace weir::policy {
namespace {

Status CheckRule(const std::string& id, int line) {
  std::vector<std::string_view> known;
  for (const RuleSummary& rule : AllRules()) known.push_back(rule.id);
  if (std::ranges::contains(known, id)) return {};
  return Invalid("line {}: there is no rule '{}'{}", line, id, DidYouMean(id, known));
}

// A store may have platforms of its own, so only a near miss is refused.
Status Checknown(const Policy& policy) {
  std::vector<std::string_view> known = {"delta", kContracts};
  for (const SourceType& type : SourceTypes()) known.push_back(type.platform);
  for (const std::string& platform : policy.platforms) {
    const std::string name = ToLower(platform);
    if (std::ranges::contains(known, name) || !Closest(name, known)) continue;
    return Invalid("the policy '{}' names the platform '{}'{}", policy.name, platform,
                   DidYouMean(name, known));
  }
  return {};
}

// A key in two names would let one person count twice, or approve their own change.
Status CheckKeys(const std::vector<Approver>& approvers) {
  std::map<std::string, std::string> holders;
  for (const Approver& approver : approvers) {
    const std::string place = Format("line {}: the key of '{}'", approver.line, approver.name);
    for (const std::string& line : approver.keys) {
      WEIR_ASSIGN_OR_RETURN(const SshKey key, In(place, ParseSshKey(line)));
      const std::string& holder = holders.emplace(key.blob, approver.name).first->second;
      if (holder != approver.name) return Invalid("{} is also that of '{}'", place, holder);
    }
  }
  return {};
}

// A pattern that names no context is for all of them.
bool Matches(std::string_view pattern, const Governed& governed) {
  return MatchesGlob(pattern, pattern.starts_with(":.")
                                  ? store::ToString({governed.context, governed.name})
                                  : governed.name);
}

bool Covers(const Exemption& exemption, const Governed& governed, const Objection& objection) {
  return exemption.rule == objection.rule && Matches(exemption.subject, governed) &&
         (exemption.version == 0 || exemption.version == objection.version) &&
         (exemption.field.empty() || MatchesGlob(exemption.field, objection.field));
}

}  // namespace

Status CheckGovernance(const Governance& governance) {
  for (const Exemption& exemption : governance.exemptions) {
    WEIR_RETURN_IF_ERROR(CheckRule(exemption.rule, exemption.line));
  }
  for (const auto& [rule, choice] : governance.severities) {
    WEIR_RETURN_IF_ERROR(CheckRule(rule, choice.line));
  }
  for (const Policy& policy : governance.policies) WEIR_RETURN_IF_ERROR(Checknown(policy));
  return CheckKeys(governance.approvers);
}

std::vector<const Policy*> PoliciesFor(const Governance& governance, const Governed& governed) {
  const auto has_platform = [&](const std::string& platform) {
    return EqualsIgnoringCase(platform, governed.platform);
  };
  const auto has_name = [&](const std::string& pattern) { return Matches(pattern, governed); };
  std::vector<const Policy*> policies;
  for (const Policy& policy : governance.policies) {
    if ((policy.platforms.empty() || std::ranges::any_of(policy.platforms, has_platform)) &&
        (policy.subjects.empty() || std::ranges::any_of(policy.subjects, has_name))) {
      policies.push_back(&policy);
    }
  }
  return policies;
}

void Weigh(const Governance& governance, const Governed& governed, int64_t now,
           Objection& objection) {
  if (const auto chosen = governance.severities.find(objection.rule);
      chosen != governance.severities.end()) {
    objection.severity = SeverityOf(chosen->second.severity);
  }
  std::string lapsed;
  for (const Exemption& exemption : governance.exemptions) {
    if (!Covers(exemption, governed, objection)) continue;
    const std::string today = store::Timestamp(now).text().substr(0, exemption.expires.size());
    if (today <= exemption.expires) {
      objection.exemption = exemption.reason;
      return;
    }
    lapsed = Format(" Its exemption ended on {}.", exemption.expires);
  }
  objection.message += lapsed;
}

}  // namespace weir::policy
