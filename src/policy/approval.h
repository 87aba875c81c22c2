// An approval is an SSH signature by a key that the base revision lists. All else in its file is
// there to be read, and proves nothing.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "config/policies.h"
#include "policy/common/ruling.h"
#include "policy/signing/ssh_signature.h"

namespace weir::policy {

// For `ssh-keygen -Y sign -n`, so that no signature made for another purpose will do.
inline constexpr std::string_view kApprovalNamespace = "weir-approval";

// What an approver vouches for.
struct Signable {
  std::string context;
  std::string subject;
  int version = 0;  // 0 for a contract
  std::string hash;

  bool operator==(const Signable&) const = default;
};

// The text that is signed. It is a stored format.
std::string ApprovalMessage(const Signable& item, std::string_view stage);
std::string ApprovalFileText(const Signable& item, std::string_view stage, const Approver& approver,
                             std::string_view signature);

// Null if nobody has the key.
const Approver* HolderOf(const Governance& governance, const SshKey& key);

// Where one version or contract stands with the stages that it must pass.
class Review {
 public:
  struct Stage {
    const Policy* policy = nullptr;
    const ApprovalStage* rule = nullptr;
    std::set<std::string> approved_by;

    bool is_met() const { return approved_by.size() >= rule->count; }
  };

  // It points into `governance`, which holds `policies`. `authors` are addresses or logins.
  Review(const Governance& governance, const std::vector<const Policy*>& policies, Signable item,
         std::set<std::string> authors);

  const Signable& item() const { return item_; }
  const std::vector<Stage>& stages() const { return stages_; }

  // Takes in an approval's file, which counts only if it is sound.
  void Admit(const std::string& path, std::string_view bytes);

  // The files that do not count, with their paths, and the stages that are not met.
  std::vector<Objection> Objections() const;

  // The stage that `approver` may sign now: `wanted`, or if that is empty the first that waits
  // for them. kConflict if there is none, with the reason.
  Result<std::string> StageFor(const Approver& approver, const std::string& wanted) const;

 private:
  bool IsAuthor(const Approver& approver) const;
  std::optional<Objection> Count(const Json& file);

  const Governance* governance_;
  Signable item_;
  std::set<std::string> authors_;
  std::vector<Stage> stages_;
  std::vector<Objection> faults_;
};

}  // namespace weir::policy
