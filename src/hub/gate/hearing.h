// One run of the gate: what it judges by, and what it has found so far.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "hub/gate/docket.h"
#include "hub/gate/gate.h"
#include "policy/approval.h"
#include "policy/governance.h"
#include "policy/rules.h"

namespace weir::hub::gate {

// What an objection is about.
struct Place {
  policy::Governed governed;
  std::string label;  // of the subject or the contract
  int version = 0;
  std::string file;

  static Place Of(const store::Subject& subject, int version, std::string file);
  Place At(std::string other_file) const {
    return {governed, label, version, std::move(other_file)};
  }
};

// A version or a contract that needs approval.
struct Pending {
  std::shared_ptr<const Governance> governance;  // that `review` points into
  policy::Review review;
  std::string label;          // "orders-value@2", or a contract's file
  std::string folder;         // of its approvals
  std::string metadata_file;  // empty for a contract
};

// The fields that a new version removes, or changes so that their readers break.
struct LostFields {
  Place place;
  bool is_observed = false;  // its source has already made the change
  std::vector<std::pair<std::string, std::string>> fields;  // each path as it was, and the change
};

// The weir.yaml that `store` has committed, with its rules and keys checked; without one, no rules.
Result<Governance> ReadGovernance(const store::Store& store);

class Hearing {
 public:
  Hearing(const store::Change& judged, const GateOptions& chosen, Governance rules)
      : change(judged),
        options(chosen),
        governance(std::make_shared<Governance>(std::move(rules))) {}

  // What it has set of its place stays.
  void Object(const Place& place, policy::Objection objection);
  void Object(const Place& place, std::vector<policy::Objection> objections);
  void Object(const Place& place, policy::GateRule rule, std::string message, int line = 0);
  // Makes an objection of an error in a file; a failure of the system stays a failure.
  Status Object(const Place& place, policy::GateRule rule, const Error& error);

  // Objects if Git could not merge the file.
  bool Clashes(const Place& place, const store::FileChange& file);

  Status Propose(const Place& place, int previous_version, std::string_view before,
                 std::string_view after);

  struct Approvable {
    std::string content;  // all that an edit must void an approval for
    std::vector<std::string> files;
    std::string creator;
    std::string folder;
    std::string metadata_file;
  };
  bool NeedsApproval(const Place& place) const;
  Status Review(const Place& place, const Approvable& item);

  std::vector<const Policy*> PoliciesFor(const Place& place) const {
    return policy::PoliciesFor(*governance, place.governed);
  }

  const store::Change& change;
  const GateOptions& options;
  const std::shared_ptr<const Governance> governance;
  policy::Ruling ruling;
  std::vector<Pending> pending;
  std::vector<LostFields> lost;
  // The id of each version that has come up, by its full name; 0 if it is objected to instead.
  std::map<std::string, int> ids;
  std::set<std::string> clashing;  // the change's versions whose numbers the base has
};

// Judges the change; see JudgeChange.
Result<Hearing> Hear(const store::Change& change, const GateOptions& options);

}  // namespace weir::hub::gate
