#include "hub/service/rollout.h"

#include "hub/service/released.h"

namespace weir::hub {

Result<Rollout> DeployReleased(const Submitter& by, const DeployOptions& options) {
  WEIR_ASSIGN_OR_RETURN(const store::Store store,
                        options.dry_run ? by.registry.Current() : by.registry.Latest());
  WEIR_ASSIGN_OR_RETURN(const Config config, ReleasedConfig(store));
  Rollout rollout;
  WEIR_ASSIGN_OR_RETURN(rollout.report, Deploy(store, config, options));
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
