#include "hub/service/record_scan.h"

#include <algorithm>

#include "policy/report/wording.h"
#include "policy/rules.h"

namespace weir::hub {
namespace {

Waiver AllButSoundness() {
  using policy::GateRule;
  constexpr std::array kSoundness = {
      GateRule::kSyntax,           GateRule::kSettingsInvalid, GateRule::kMetadataInvalid,
      GateRule::kSubjectMisplaced, GateRule::kSubjectRenamed,  GateRule::kVersionIncomplete,
      GateRule::kVersionChanged,   GateRule::kVersionClash,    GateRule::kIdChanged,
      GateRule::kIdClash,          GateRule::kIdMismatch};
  Waiver waiver{.reason = "The source has already changed."};
  for (const policy::RuleSummary& rule : policy::AllRules()) {
    if (!std::ranges::contains(kSoundness, rule.id, policy::RuleId))
      waiver.rules.push_back(rule.id);
  }
  return waiver;
}

}  // namespace

Result<RecordedScan> CommitScan(Registry& registry, const store::Author& author,
                                const std::string& source, const Recording& recording) {
  RecordedScan scan;
  const auto operation = [&](store::Writer& writer) -> Result<std::string> {
    WEIR_ASSIGN_OR_RETURN(scan.discovery, recording(writer));
    return scan.discovery.CommitMessage();
  };
  // Scans add to one proposal for as long as the served branch stands still.
  WEIR_ASSIGN_OR_RETURN(const store::Store current, registry.Current());
  const std::string branch = registry.options().is_protected
                                 ? Format("weir/import-{}-{:.8}", source, current.commit())
                                 : "";
  WEIR_ASSIGN_OR_RETURN(const Written written,
                        registry.Write(author, operation, branch, AllButSoundness()));
  if (written.outcome == Written::Outcome::kRejected) {
    return Fail(ErrorKind::kConflict, "the gate refuses the import: {}",
                policy::Statement(*policy::GravestFirst(written.ruling.objections).front()));
  }
  if (written.outcome == Written::Outcome::kCommitted) {
    scan.discovery.commit = written.commit;
    scan.branch = branch;
  }
  return scan;
}

}  // namespace weir::hub
