// A write through the API: committed where that is allowed, and else proposed on a new branch.
#pragma once

#include <string>

#include "hub/registry/registry.h"
#include "hub/service/alerter.h"

namespace weir::hub {

// Who writes, and through what.
struct Submitter {
  Registry& registry;
  Alerter& alerter;
  store::Author author;
};

struct Submission {
  enum class Outcome { kCommitted, kUnchanged, kProposed, kRefused };

  Outcome outcome = Outcome::kUnchanged;
  std::string commit;  // these two are empty unless it is committed or proposed
  std::string branch;
  policy::Ruling ruling;
};

// It is proposed if the branch is protected, or if only an approval is lacking. A refusal raises an
// alert. `topic` is what the change is to, for that and for the branch's name.
Result<Submission> Submit(const Submitter& by, const std::string& topic,
                          const Operation& operation);

// What Registry::Write did, where `aside` says that it was asked for another branch.
Submission SubmissionOf(Written written, bool aside);

// {result, commit, branch, ruling}
Json SubmissionAsJson(const Submission& submission);

}  // namespace weir::hub
