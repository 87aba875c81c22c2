// Approvals for the branches that wait to be merged into the served one.
#pragma once

#include <string>

#include "hub/service/submit.h"

namespace weir::hub {

// {approvals: [...]}: each version and contract that a policy wants approved, with its stages and
// the text to sign for each. If `branch` is empty, of all branches.
Result<Json> DescribeApprovals(Registry& registry, const std::string& branch);

struct SignedApproval {
  std::string branch;
  std::string item;  // as DescribeApprovals names it
  std::string stage;
  std::string signature;  // as `ssh-keygen -Y sign` writes it
};

// Commits it on its branch, and describes the item anew, with `approver`. The server holds no key:
// only the signature makes an approval, whatever the caller's role.
Result<Json> SubmitApproval(const Submitter& by, const SignedApproval& approval);

}  // namespace weir::hub
