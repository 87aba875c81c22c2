#include "hub/archive.h"

#include <ctime>

#include "policy/governance.h"
#include "policy/retention.h"
#include "store/writer.h"

namespace weir::hub {

Result<Archived> ArchiveVersions(const ArchiveRequest& request) {
  WEIR_ASSIGN_OR_RETURN(store::Writer writer, store::Writer::Begin(request.store, request.branch));
  WEIR_ASSIGN_OR_RETURN(const Config config, writer.store().ReadConfig());
  WEIR_RETURN_IF_ERROR(In(kConfigFile, policy::CheckGovernance(config.governance)));
  WEIR_ASSIGN_OR_RETURN(std::vector<store::Subject> subjects, writer.store().Subjects());
  Archived archived;
  size_t count = 0;
  for (store::Subject& subject : subjects) {
    const auto policies =
        policy::PoliciesFor(config.governance, {subject.platform, subject.context, subject.name});
    WEIR_ASSIGN_OR_RETURN(std::vector<int> due,
                          policy::DueForArchive(policies, writer.store(), subject,
                                                subject.LiveVersions(), std::time(nullptr)));
    if (due.empty()) continue;
    std::vector<Json> flagged = subject.settings[store::kArchivedVersions].items();
    flagged.insert(flagged.end(), due.begin(), due.end());
    writer.SetSetting(subject, store::kArchivedVersions, Json::Array(std::move(flagged)));
    count += due.size();
    archived.items.push_back({std::move(subject), std::move(due)});
  }
  if (request.dry_run) return archived;
  WEIR_ASSIGN_OR_RETURN(archived.commit,
                        std::move(writer).Commit(Format("Archive {} old {}", count,
                                                        count == 1 ? "version" : "versions")));
  return archived;
}

}  // namespace weir::hub
