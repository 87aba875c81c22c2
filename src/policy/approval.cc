#include "policy/approval.h"

#include <algorithm>

#include "base/text.h"
#include "policy/rules.h"

namespace weir::policy {

using enum GateRule;

std::string ApprovalMessage(const Signable& item, std::string_view stage) {
  return ToJson(Json::Array({item.context, item.subject, item.version, item.hash, stage})) + '\n';
}

std::string ApprovalFileText(const Signable& item, std::string_view stage, const Approver& approver,
                             std::string_view signature) {
  return ToPrettyJson(Json::Object({{"context", item.context},
                                    {"subject", item.subject},
                                    {"version", item.version},
                                    {"hash", item.hash},
                                    {"stage", stage},
                                    {"approver", approver.name},
                                    {"signature", signature}}));
}

const Approver* HolderOf(const Governance& governance, const SshKey& key) {
  for (const Approver& approver : governance.approvers) {
    for (const std::string& line : approver.keys) {
      if (ParseSshKey(line) == key) return &approver;
    }
  }
  return nullptr;
}

Review::Review(const Governance& governance, const std::vector<const Policy*>& policies,
               Signable item, std::set<std::string> authors)
    : governance_(&governance), item_(std::move(item)), authors_(std::move(authors)) {
  for (const Policy* policy : policies) {
    for (const ApprovalStage& stage : policy->stages) stages_.push_back({policy, &stage});
  }
}

void Review::Admit(const std::string& path, std::string_view bytes) {
  const Result<Json> file =
      DecodeText(bytes).and_then([](const std::string& text) { return ParseJson(text); });
  std::optional<Objection> fault =
      file ? Count(*file)
           : Object(kApprovalInvalid, Format("It is no approval: {}.", file.error().message));
  if (!fault) return;
  fault->file = path;
  faults_.push_back(*std::move(fault));
}

std::optional<Objection> Review::Count(const Json& file) {
  const Signable signed_item{file["context"].text(), file["subject"].text(),
                             static_cast<int>(file["version"].AsInt().value_or(0)),
                             file["hash"].text()};
  const std::string& stage = file["stage"].text();
  const Result<SshKey> key = VerifySshSignature(file["signature"].text(), kApprovalNamespace,
                                                ApprovalMessage(signed_item, stage));
  if (!key) {
    return Object(kApprovalInvalid,
                  Format("Its signature does not hold: {}.", key.error().message));
  }
  const Approver* approver = HolderOf(*governance_, *key);
  if (approver == nullptr) {
    return Object(kApprovalInvalid, Format("It is signed with {}, which the base's weir.yaml does "
                                           "not list.",
                                           key->fingerprint));
  }
  if (signed_item != item_) {
    return Object(kApprovalVoid, Format("{} signed another content or version, and must approve "
                                        "again.",
                                        approver->name));
  }
  if (IsAuthor(*approver)) {
    return Object(kApprovalByAuthor,
                  Format("{} is an author of this change, and cannot approve it.", approver->name));
  }
  bool counts = false;
  for (Stage& own : stages_) {
    if (own.rule->name != stage || !std::ranges::contains(own.rule->approvers, approver->name)) {
      continue;
    }
    own.approved_by.insert(approver->name);
    counts = true;
  }
  if (counts) return std::nullopt;
  return Object(kApprovalInvalid,
                Format("{} is no approver of a stage '{}' here.", approver->name, stage));
}

std::vector<Objection> Review::Objections() const {
  std::vector<Objection> objections = faults_;
  const bool holds_up = std::ranges::any_of(stages_, [](const Stage& stage) {
    return !stage.is_met() && stage.policy->severity != Strictness::kWarning;
  });
  for (Objection& fault : objections) {
    if (!holds_up) fault.severity = Severity::kWarning;
  }
  for (const Stage& stage : stages_) {
    if (stage.is_met()) continue;
    std::vector<std::string> able;
    for (const Approver& approver : governance_->approvers) {
      if (std::ranges::contains(stage.rule->approvers, approver.name) && !IsAuthor(approver) &&
          !stage.approved_by.contains(approver.name)) {
        able.push_back(approver.name);
      }
    }
    objections.push_back(Object(
        *stage.policy, kApprovalMissing,
        Format("The stage '{}' has {} of {} approvals; {}.", stage.rule->name,
               stage.approved_by.size(), stage.rule->count,
               able.empty() ? "its other approvers are authors, so none can sign"
                            : Format("{} can sign with 'weir approve'", Join(able, " or ")))));
  }
  return objections;
}

Result<std::string> Review::StageFor(const Approver& approver, const std::string& wanted) const {
  if (IsAuthor(approver)) {
    return Fail(ErrorKind::kConflict, "{} is an author of it, and cannot approve it",
                approver.name);
  }
  std::string reason =
      Format("{} is no approver of {}", approver.name,
             wanted.empty() ? "any of its stages" : Format("a stage '{}'", wanted));
  for (auto stage = stages_.begin(); stage != stages_.end(); ++stage) {
    const std::string& name = stage->rule->name;
    if (!wanted.empty() && name != wanted) continue;
    if (!std::ranges::contains(stage->rule->approvers, approver.name)) continue;
    const auto earlier = std::find_if(stages_.begin(), stage, [&](const Stage& other) {
      return other.policy == stage->policy && !other.is_met();
    });
    if (stage->approved_by.contains(approver.name)) {
      reason = Format("{} has already approved the stage '{}'", approver.name, name);
    } else if (stage->is_met() && wanted.empty()) {
      reason = Format("the stage '{}' has all its approvals", name);
    } else if (earlier != stage) {
      reason = Format("the stage '{}' comes before '{}'", earlier->rule->name, name);
    } else {
      return name;
    }
  }
  return Fail(ErrorKind::kConflict, "{}", reason);
}

bool Review::IsAuthor(const Approver& approver) const {
  return std::ranges::any_of(approver.identities, [&](const std::string& identity) {
    return std::ranges::any_of(authors_, [&](const std::string& author) {
      return EqualsIgnoringCase(Trim(author), identity);
    });
  });
}

}  // namespace weir::policy
