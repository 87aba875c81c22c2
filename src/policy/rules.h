// All that the gate can object to. The docs' reference is made of these rows.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "config/policies.h"
#include "policy/common/ruling.h"

namespace weir::policy {

enum class GateRule {
  kSyntax,
  kSettingsInvalid,
  kSettingsChanged,
  kStrayFile,
  kMergeConflict,
  kMetadataInvalid,
  kMetadataMisspelt,
  kSubjectMisplaced,
  kSubjectRenamed,
  kVersionIncomplete,
  kVersionChanged,
  kVersionClash,
  kVersionGap,
  kVersionRetired,
  kIdChanged,
  kIdClash,
  kIdMismatch,
  kIncompatible,
  kSourceBroke,
  kConsumersBroken,
  kSourceBrokeConsumers,
  kModeChanged,
  kContractMisnamed,
  kSubjectNaming,
  kFieldNaming,
  kModeRequired,
  kOwnerRequired,
  kClassificationRequired,
  kTagRequired,
  kPiiUnprotected,
  kPiiUnrecorded,
  kApprovalMissing,
  kApprovalInvalid,
  kApprovalVoid,
  kApprovalByAuthor,
  kRetentionDue,
};

// With the rule's id and its own severity.
Objection Object(GateRule rule, std::string message, std::string field = {});
// The same for what a policy demands, which names it and may choose the severity.
Objection Object(const Policy& policy, GateRule rule, const std::string& message,
                 std::string field = {});

std::string_view RuleId(GateRule rule);
Severity SeverityOf(Strictness strictness);

// These and the contracts' rules.
const std::vector<RuleSummary>& AllRules();

}  // namespace weir::policy
