#include "hub/service/proposals.h"

#include <algorithm>

#include "base/encodings.h"
#include "hub/gate/approvals.h"
#include "policy/report/report.h"
#include "store/branches.h"

namespace weir::hub {
namespace {

Result<std::vector<PendingApproval>> PendingAt(const store::Store& base, const std::string& tip) {
  WEIR_ASSIGN_OR_RETURN(
      const store::Change change,
      store::Change::Open({.folder = base.root(), .base = base.commit(), .head = tip}));
  return ListApprovals(change);
}

Json Describe(const PendingApproval& item, const std::string& branch, const std::string& tip) {
  using Stage = policy::Review::Stage;
  Json stages = Json::Array();
  for (const Stage& stage : item.review.stages()) {
    const ApprovalStage& rule = *stage.rule;
    stages.Push(Json::Object(
        {{"name", rule.name},
         {"approvers", Json::Array({rule.approvers.begin(), rule.approvers.end()})},
         {"needs", rule.count},
         {"approvedBy", Json::Array({stage.approved_by.begin(), stage.approved_by.end()})},
         {"message", policy::ApprovalMessage(item.review.item(), rule.name)}}));
  }
  return Json::Object({{"branch", MendUtf8(branch)},
                       {"commit", tip},
                       {"item", item.label},
                       {"approved", std::ranges::all_of(item.review.stages(), &Stage::is_met)},
                       {"stages", std::move(stages)}});
}

std::unexpected<Error> NoSuchBranch(const std::string& branch) {
  return Fail(ErrorKind::kNotFound, "no branch '{}' waits to be merged", branch);
}

Result<PendingApproval> Find(const store::Store& base, const std::string& tip,
                             const SignedApproval& approval) {
  WEIR_ASSIGN_OR_RETURN(std::vector<PendingApproval> items, PendingAt(base, tip));
  const auto found = std::ranges::find(items, approval.item, &PendingApproval::label);
  if (found != items.end()) return std::move(*found);
  return Fail(ErrorKind::kNotFound, "'{}' is not up for approval on {}", approval.item,
              approval.branch);
}

}  // namespace

Result<Json> DescribeApprovals(Registry& registry, const std::string& branch) {
  WEIR_ASSIGN_OR_RETURN(const store::Store base, registry.Current());
  WEIR_ASSIGN_OR_RETURN(const auto branches, store::UnmergedBranches(base));
  if (!branch.empty() && !branches.contains(branch)) return NoSuchBranch(branch);
  Json approvals = Json::Array();
  for (const auto& [name, tip] : branches) {
    if (!branch.empty() && name != branch) continue;
    const Result<std::vector<PendingApproval>> items = PendingAt(base, tip);
    // A branch that has nothing to do with the store must not hide the others.
    if (!items && branch.empty() && items.error().kind != ErrorKind::kIo) continue;
    if (!items) return std::unexpected(items.error());
    for (const PendingApproval& item : *items) approvals.Push(Describe(item, name, tip));
  }
  return Json::Object({{"approvals", std::move(approvals)}});
}

Result<Json> SubmitApproval(const Submitter& by, const SignedApproval& approval) {
  WEIR_ASSIGN_OR_RETURN(const store::Store base, by.registry.Latest());
  WEIR_ASSIGN_OR_RETURN(const auto branches, store::UnmergedBranches(base));
  if (!branches.contains(approval.branch) || approval.branch == by.registry.branch()) {
    return NoSuchBranch(approval.branch);
  }
  std::string approver;
  const auto operation = [&](store::Writer& writer) -> Result<std::string> {
    WEIR_ASSIGN_OR_RETURN(const PendingApproval item,
                          Find(base, writer.store().commit(), approval));
    WEIR_ASSIGN_OR_RETURN(approver,
                          RecordApproval(writer, item, approval.stage, approval.signature));
    return Format("Approve {} for {}\n\nSigned by {}.", item.label, approval.stage, approver);
  };
  // To the writer the version is already there, since it starts from the branch and not the base.
  const Waiver unreleased{{"version_changed"}, "The version is not released yet."};
  WEIR_ASSIGN_OR_RETURN(const Written written,
                        by.registry.Write(by.author, operation, approval.branch, unreleased));
  if (written.outcome != Written::Outcome::kCommitted) {
    return Fail(ErrorKind::kConflict, "the approval was not committed:\n{}",
                policy::Render(written.ruling, "text"));
  }
  WEIR_ASSIGN_OR_RETURN(const PendingApproval item, Find(base, written.commit, approval));
  Json report = Describe(item, approval.branch, written.commit);
  report.Add("approver", approver);
  return report;
}

}  // namespace weir::hub
