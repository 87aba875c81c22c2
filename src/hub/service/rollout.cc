#include "hub/service/rollout.h"

#include "hub/service/released.h"
#include "hub/targets/deploy_all.h"

namespace weir::hub {
namespace {

class ServedBranch : public ReleasedBranch {
 public:
  ServedBranch(const Submitter& by, std::vector<Submission>& writes) : by_(by), writes_(writes) {}

  Result<store::Store> Write(const std::string& topic, const Operation& operation) override {
    WEIR_ASSIGN_OR_RETURN(const Submission submission, Submit(by_, topic, operation));
    if (submission.outcome != Submission::Outcome::kUnchanged) writes_.push_back(submission);
    if (submission.outcome != Submission::Outcome::kRefused) return by_.registry.Current();
    return Fail(ErrorKind::kConflict, "the gate refuses the commit; see 'targetWrites'");
  }

  std::string HowToRelease() const override {
    return writes_.empty() ? "release it" : "merge " + writes_.back().branch;
  }

 private:
  const Submitter& by_;
  std::vector<Submission>& writes_;
};

}  // namespace

Result<DeployReport> ReadRegions(Registry& registry, std::function<bool()> interrupted) {
  WEIR_ASSIGN_OR_RETURN(const store::Store store, registry.Current());
  WEIR_ASSIGN_OR_RETURN(const Config config, ReleasedConfig(store));
  return Deploy(store, config, {.dry_run = true, .interrupted = std::move(interrupted)});
}

Result<Rollout> DeployReleased(const Submitter& by, const DeployOptions& options) {
  WEIR_ASSIGN_OR_RETURN(const store::Store store,
                        options.dry_run ? by.registry.Current() : by.registry.Latest());
  WEIR_ASSIGN_OR_RETURN(const Config config, ReleasedConfig(store));
  Rollout rollout;
  ServedBranch branch(by, rollout.target_writes);
  WEIR_ASSIGN_OR_RETURN(rollout.report, DeployAll(store, config, options, branch));
  if (options.dry_run) return rollout;
  Result<Submission> recorded = Submit(by, "regional ids", [&](store::Writer& writer) {
    return StageRegionalIds(writer, rollout.report);
  });
  if (!recorded || recorded->outcome != Submission::Outcome::kUnchanged) {
    rollout.recorded = std::move(recorded);
  }
  return rollout;
}

}  // namespace weir::hub
