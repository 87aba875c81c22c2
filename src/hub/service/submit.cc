#include "hub/service/submit.h"

#include <array>
#include <cctype>
#include <random>

#include "hub/gate/gate.h"
#include "policy/report/report.h"

namespace weir::hub {
namespace {

using Outcome = Submission::Outcome;

std::string NewBranchName(std::string_view topic) {
  constexpr size_t kLongestTopic = 60;
  std::string name = "weir/";
  for (const unsigned char c : topic.substr(0, kLongestTopic)) {
    name += std::isalnum(c) != 0 ? static_cast<char>(c) : '-';
  }
  return Format("{}-{:08x}", name, std::random_device()());
}

Result<Submission> WriteOrPropose(const Submitter& by, const std::string& topic,
                                  const Operation& operation) {
  if (!by.registry.options().is_protected) {
    WEIR_ASSIGN_OR_RETURN(Written written, by.registry.Write(by.author, operation));
    if (written.outcome != Written::Outcome::kRejected || !AwaitsApproval(written.ruling)) {
      return SubmissionOf(std::move(written), false);
    }
  }
  WEIR_ASSIGN_OR_RETURN(Written written,
                        by.registry.Write(by.author, operation, NewBranchName(topic)));
  return SubmissionOf(std::move(written), true);
}

}  // namespace

Result<Submission> Submit(const Submitter& by, const std::string& topic,
                          const Operation& operation) {
  WEIR_ASSIGN_OR_RETURN(Submission submission, WriteOrPropose(by, topic, operation));
  if (submission.outcome == Outcome::kRefused) {
    by.alerter.Refused(topic, by.author.name, submission.ruling.objections);
  }
  return submission;
}

Submission SubmissionOf(Written written, bool aside) {
  if (written.outcome == Written::Outcome::kCommitted) {
    return {aside ? Outcome::kProposed : Outcome::kCommitted, std::move(written.commit),
            std::move(written.branch), std::move(written.ruling)};
  }
  const bool refused = written.outcome == Written::Outcome::kRejected;
  return {.outcome = refused ? Outcome::kRefused : Outcome::kUnchanged,
          .ruling = std::move(written.ruling)};
}

Json SubmissionAsJson(const Submission& submission) {
  constexpr std::array kResults = {"committed", "unchanged", "proposed", "refused"};
  return Json::Object({{"result", kResults[static_cast<size_t>(submission.outcome)]},
                       {"commit", TextOrNull(submission.commit)},
                       {"branch", TextOrNull(submission.branch)},
                       {"ruling", policy::RulingAsJson(submission.ruling)}});
}

}  // namespace weir::hub
