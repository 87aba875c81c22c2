#include "policy/rules.h"

#include <algorithm>
#include <array>

#include "policy/contracts/judge.h"

namespace weir::policy {
namespace {

using enum GateRule;
using enum Severity;

struct Row {
  GateRule rule;
  std::string_view id;  // users' exemptions and scripts match it
  Severity severity;
  std::string_view summary;
};

constexpr auto kRules = std::to_array<Row>({
    {kSyntax, "syntax", kError, "A schema, a contract or lineage.json cannot be read."},
    {kSettingsInvalid, "settings_invalid", kError,
     "weir.yaml or registry.json cannot be read, or weir.yaml is removed."},
    {kSettingsChanged, "settings_changed", kWarning,
     "weir.yaml or registry.json is edited, which counts only once it is merged."},
    {kStrayFile, "stray_file", kError,
     "A schema or a contract lies where Weir does not look, or a file is a link."},
    {kMergeConflict, "merge_conflict", kError, "The base has changed the same lines of a file."},
    {kMetadataInvalid, "metadata_invalid", kError,
     "metadata.json or subject.json cannot be read, or says something that is not so."},
    {kMetadataMisspelt, "metadata_misspelt", kWarning,
     "A key of metadata.json or subject.json is nearly one that Weir knows."},
    {kSubjectMisplaced, "subject_misplaced", kError,
     "A new subject is in the wrong folder or platform, or another folder has its name."},
    {kSubjectRenamed, "subject_renamed", kError,
     "A released subject gets another name, context or platform."},
    {kVersionIncomplete, "version_incomplete", kError,
     "A version lacks its schema or its metadata."},
    {kVersionChanged, "version_changed", kError, "A released version is edited, moved or removed."},
    {kVersionClash, "version_clash", kError, "The base has that version, or a later one."},
    {kVersionGap, "version_gap", kWarning, "A new version skips a number."},
    {kVersionRetired, "version_retired", kWarning,
     "A version is deleted, or archived before its time, so later ones will not answer to it."},
    {kIdChanged, "id_changed", kError, "A released id's file is edited or removed."},
    {kIdClash, "id_clash", kError, "The base has given the same id to another schema."},
    {kIdMismatch, "id_mismatch", kError, "An id's file and a version do not agree."},
    {kIncompatible, "incompatible", kError, "A new version breaks the subject's mode."},
    {kSourceBroke, "source_broke", kWarning,
     "An imported version breaks the subject's mode; its source has already changed."},
    {kConsumersBroken, "consumers_broken", kWarning,
     "A new version removes or changes a field that is used downstream. A policy makes it an "
     "error."},
    {kSourceBrokeConsumers, "source_broke_consumers", kWarning,
     "An imported version has removed or changed a field that is used downstream."},
    {kModeChanged, "mode_changed", kWarning,
     "A subject's mode is changed, which counts only once it is merged."},
    {kContractMisnamed, "contract_misnamed", kError, "A contract's file is not named for its id."},
    {kSubjectNaming, "subject_naming", kError, "A new subject's name breaks a policy."},
    {kFieldNaming, "field_naming", kError, "A new field's name breaks a policy."},
    {kModeRequired, "mode_required", kError, "A subject's mode is weaker than a policy demands."},
    {kOwnerRequired, "owner_required", kError, "A subject lacks the owner that a policy demands."},
    {kClassificationRequired, "classification_required", kError,
     "A subject lacks the classification that a policy demands."},
    {kTagRequired, "tag_required", kError, "A subject lacks a tag that a policy demands."},
    {kPiiUnprotected, "pii_unprotected", kError, "No contract protects a field of personal data."},
    {kPiiUnrecorded, "pii_unrecorded", kError, "piiFields lacks a field of personal data."},
    {kApprovalMissing, "approval_missing", kError, "A stage has too few approvals."},
    {kApprovalInvalid, "approval_invalid", kError,
     "An approval is not signed with the key of one of its stage's approvers."},
    {kApprovalVoid, "approval_void", kError, "An approval was signed for something else."},
    {kApprovalByAuthor, "approval_by_author", kError, "An approval is by an author of the change."},
    {kRetentionDue, "retention_due", kWarning, "A policy wants old versions archived."},
});

const Row& RowOf(GateRule rule) { return *std::ranges::find(kRules, rule, &Row::rule); }

}  // namespace

Objection Object(GateRule rule, std::string message, std::string field) {
  const Row& row = RowOf(rule);
  return {.rule = std::string(row.id),
          .severity = row.severity,
          .field = std::move(field),
          .message = std::move(message)};
}

Objection Object(const Policy& policy, GateRule rule, const std::string& message,
                 std::string field) {
  Objection objection =
      Object(rule, Format("{} (Policy '{}'.)", message, policy.name), std::move(field));
  if (policy.severity) objection.severity = SeverityOf(*policy.severity);
  return objection;
}

std::string_view RuleId(GateRule rule) { return RowOf(rule).id; }

Severity SeverityOf(Strictness strictness) {
  return strictness == Strictness::kError ? kError : kWarning;
}

const std::vector<RuleSummary>& AllRules() {
  static const std::vector<RuleSummary> kAll = [] {
    std::vector<RuleSummary> all;
    all.reserve(kRules.size());
    for (const Row& row : kRules) all.push_back({std::string(row.id), std::string(row.summary)});
    all.insert(all.end(), ContractRules().begin(), ContractRules().end());
    return all;
  }();
  return kAll;
}

}  // namespace weir::policy
