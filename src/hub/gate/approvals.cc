#include "hub/gate/approvals.h"

#include <algorithm>

#include "base/text.h"
#include "hub/sign.h"
#include "io/file.h"
#include "store/layout.h"
#include "store/metadata.h"

namespace weir::hub {
namespace {

using policy::kApprovalNamespace;

Result<const Approver*> Holder(const Governance& governance, const policy::SshKey& key) {
  if (const Approver* approver = policy::HolderOf(governance, key)) return approver;
  return Invalid("no approver in the base's weir.yaml has the key {}", key.fingerprint);
}

// From its .pub file if there is one, which spares the user a second passphrase or touch.
Result<policy::SshKey> PublicKeyOf(const std::filesystem::path& key) {
  for (const std::string& file : {key.string() + ".pub", key.string()}) {
    if (auto found = ReadFile(file).and_then(policy::ParseSshKey)) return found;
  }
  WEIR_ASSIGN_OR_RETURN(const std::string signature, SignWithSsh(key, kApprovalNamespace, ""));
  return policy::VerifySshSignature(signature, kApprovalNamespace, "");
}

bool IsNamed(const PendingApproval& item, const std::string& target) {
  const policy::Signable& own = item.review.item();
  const Result<store::Reference> named = store::ParseReference(target);
  return target == item.label || (named && named->subject == own.subject &&
                                  named->context.value_or(own.context) == own.context &&
                                  named->version.value_or(own.version) == own.version);
}

Status KeepTargets(const std::vector<std::string>& targets, std::vector<PendingApproval>& items) {
  if (items.empty()) {
    return Fail(ErrorKind::kNotFound,
                "the branch has committed nothing that a policy of its base wants approved");
  }
  for (const std::string& target : targets) {
    if (std::ranges::any_of(items, [&](const auto& item) { return IsNamed(item, target); }))
      continue;
    std::vector<std::string> labels;
    labels.reserve(items.size());
    for (const PendingApproval& item : items) labels.push_back(item.label);
    return Fail(ErrorKind::kNotFound, "'{}' is not up for approval; these are: {}", target,
                Join(labels, ", "));
  }
  std::erase_if(items, [&](const PendingApproval& item) {
    return !targets.empty() &&
           std::ranges::none_of(targets, [&](const auto& target) { return IsNamed(item, target); });
  });
  return {};
}

Status ShowApprovers(store::Writer& writer, const PendingApproval& item, const Approver& latest) {
  std::set<std::string> names = {latest.name};
  for (const policy::Review::Stage& stage : item.review.stages()) {
    names.insert(stage.approved_by.begin(), stage.approved_by.end());
  }
  WEIR_ASSIGN_OR_RETURN(Json metadata, writer.store().JsonFile(item.metadata_file));
  Json governance = metadata["governance"].is_object() ? metadata["governance"] : Json::Object();
  governance.Set("approvedBy", Json::Array({names.begin(), names.end()}));
  governance.Set("approvalDate", store::Timestamp(std::time(nullptr)));
  metadata.Set("governance", std::move(governance));
  writer.Put(item.metadata_file, ToPrettyJson(metadata));
  return {};
}

}  // namespace

Result<std::vector<PendingApproval>> ListApprovals(const store::Change& change,
                                                   const GateOptions& options) {
  WEIR_ASSIGN_OR_RETURN(gate::Hearing hearing, gate::Hear(change, options));
  return std::move(hearing.pending);
}

Result<std::string> RecordApproval(store::Writer& writer, const PendingApproval& item,
                                   const std::string& stage, const std::string& signature) {
  const policy::Signable& signable = item.review.item();
  WEIR_ASSIGN_OR_RETURN(const policy::SshKey key,
                        policy::VerifySshSignature(signature, kApprovalNamespace,
                                                   policy::ApprovalMessage(signable, stage)));
  WEIR_ASSIGN_OR_RETURN(const Approver* approver, Holder(*item.governance, key));
  WEIR_RETURN_IF_ERROR(In(item.label, item.review.StageFor(*approver, stage)));
  writer.Put(Format("{}/{}/{}.json", item.folder, store::EncodeSegment(stage),
                    store::EncodeSegment(approver->name)),
             policy::ApprovalFileText(signable, stage, *approver, signature));
  if (!item.metadata_file.empty()) WEIR_RETURN_IF_ERROR(ShowApprovers(writer, item, *approver));
  return approver->name;
}

Result<Approved> Approve(const ApproveRequest& request) {
  WEIR_ASSIGN_OR_RETURN(store::Writer writer, store::Writer::Begin(request.store, request.branch));
  WEIR_ASSIGN_OR_RETURN(const store::Change start, writer.AsChange());
  WEIR_ASSIGN_OR_RETURN(
      const store::Change change,
      store::Change::Open(
          {.folder = request.store, .base = request.base, .head = start.head_commit}));
  WEIR_ASSIGN_OR_RETURN(std::vector<PendingApproval> items, ListApprovals(change));
  WEIR_RETURN_IF_ERROR(KeepTargets(request.targets, items));
  WEIR_ASSIGN_OR_RETURN(const policy::SshKey key, PublicKeyOf(request.key));
  WEIR_ASSIGN_OR_RETURN(const Approver* approver, Holder(*items.front().governance, key));

  Approved approved{.approver = approver->name};
  std::vector<std::string> lines;
  std::vector<std::string> refusals;
  for (const PendingApproval& item : items) {
    const Result<std::string> stage =
        In(item.label, item.review.StageFor(*approver, request.stage));
    if (!stage) {
      refusals.push_back(stage.error().message);
      continue;
    }
    WEIR_ASSIGN_OR_RETURN(const std::string signature,
                          SignWithSsh(request.key, kApprovalNamespace,
                                      policy::ApprovalMessage(item.review.item(), *stage)));
    WEIR_RETURN_IF_ERROR(RecordApproval(writer, item, *stage, signature));
    approved.items.push_back({item.label, *stage, item.review.item().hash});
    lines.push_back(Format("{} for {}", item.label, *stage));
  }
  if (lines.empty() || (!refusals.empty() && !request.targets.empty())) {
    return Fail(ErrorKind::kConflict, "{}", Join(refusals, "; "));
  }
  WEIR_ASSIGN_OR_RETURN(
      const auto commit,
      std::move(writer).Commit(Format("Approve {}\n\nSigned by {} with {}.", Join(lines, ", "),
                                      approver->name, key.fingerprint)));
  approved.commit = *commit;
  return approved;
}

}  // namespace weir::hub
