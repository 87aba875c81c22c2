// Giving approvals. The gate checks them again, so nothing rests on what happens here.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "hub/gate/hearing.h"
#include "store/writer.h"

namespace weir::hub {

using PendingApproval = gate::Pending;

// The change's versions and contracts that a policy wants approved, whether they are yet or not.
Result<std::vector<PendingApproval>> ListApprovals(const store::Change& change,
                                                   const GateOptions& options = {});

// Gives `writer`, which is on the change's branch, the approval's file and `approvedBy`.
// `signature` is of policy::ApprovalMessage. Returns the approver's name; kInvalid if the signature
// is not that of a listed key, and kConflict if its holder may not sign this stage now.
Result<std::string> RecordApproval(store::Writer& writer, const PendingApproval& item,
                                   const std::string& stage, const std::string& signature);

struct ApproveRequest {
  std::filesystem::path store;  // if empty, the enclosing repository
  // `subject[@version]`, or a contract's id or file; if there is none, all that waits for the key.
  std::vector<std::string> targets;
  std::filesystem::path key;
  std::string stage;   // if empty, the first that waits for the key
  std::string base;    // if empty, the main branch
  std::string branch;  // if empty, the current one
};

struct Approved {
  struct Item {
    std::string label;
    std::string stage;
    std::string hash;
  };

  std::string approver;
  std::vector<Item> items;
  std::string commit;
};

// Signs with the user's key, and commits.
Result<Approved> Approve(const ApproveRequest& request);

}  // namespace weir::hub
