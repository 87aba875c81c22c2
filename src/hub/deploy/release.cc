#include "hub/deploy/release.h"

#include <algorithm>
#include <array>

#include "hub/targets/deploy_all.h"
#include "store/change.h"
#include "store/layout.h"

namespace weir::hub {
namespace {

struct MainBranch {
  std::string revision;
  store::Change change;  // an empty one, at its tip
};

Result<MainBranch> OpenMainBranch(const std::filesystem::path& folder) {
  constexpr std::array<std::string_view, 5> kCandidates = {
      "remotes/origin/HEAD", "remotes/origin/main", "remotes/origin/master", "heads/main",
      "heads/master"};
  const auto open = [&](const std::string& revision) {
    return store::Change::Open({.folder = folder, .base = revision, .head = revision});
  };
  WEIR_ASSIGN_OR_RETURN(const store::Change current, open("HEAD"));
  for (const std::string_view candidate : kCandidates) {
    const std::string name(candidate.substr(candidate.find('/') + 1));
    Result<store::Change> tip = open(Format("refs/{}", candidate));
    if (tip) return MainBranch{name, *std::move(tip)};
    if (tip.error().kind != ErrorKind::kNotFound) return std::unexpected(tip.error());
    // The branch is there, and the store has not reached it: nothing else may stand in for it.
    if (store::Change::Open(
            {.folder = folder, .base = Format("refs/{}", candidate), .head = "HEAD"})) {
      return Fail(ErrorKind::kNotFound, "{} has no {}, so nothing is released yet", name,
                  kConfigFile);
    }
  }
  return Fail(
      ErrorKind::kNotFound,
      "only the main branch is deployed, and this clone has none; fetch it, or name it with "
      "'git remote set-head origin BRANCH'");
}

// It commits on the clone's own branch, which is the released one only if there is no remote.
class ClonedBranch : public ReleasedBranch {
 public:
  ClonedBranch(const ReleaseRequest& request, Release& release)
      : request_(request), release_(release) {}

  Result<store::Store> Write(const std::string& /*topic*/, const Operation& operation) override {
    WEIR_ASSIGN_OR_RETURN(store::Writer writer,
                          store::Writer::Begin(request_.store, request_.branch));
    WEIR_ASSIGN_OR_RETURN(const std::string message, operation(writer));
    WEIR_ASSIGN_OR_RETURN(const auto commit, std::move(writer).Commit(message));
    if (commit) release_.target_commits.push_back(*commit);
    WEIR_ASSIGN_OR_RETURN(const MainBranch main, OpenMainBranch(request_.store));
    release_.commit = main.change.base_commit;
    return main.change.base;
  }

  std::string HowToRelease() const override { return "get that onto " + release_.revision; }

 private:
  const ReleaseRequest& request_;
  Release& release_;
};

// What the user may be expecting to see deployed.
std::vector<std::string> WhatIsNotReleased(const store::Store& local, const Release& release,
                                           const Config& config) {
  std::vector<std::string> warnings;
  const Result<Config> saved = local.ReadConfig();
  if (saved && (saved->deployment.regions != config.deployment.regions ||
                saved->deployment.rules != config.deployment.rules)) {
    warnings.push_back(
        Format("the regions and rules in use are those committed on {}, and not "
               "those of your {}",
               release.revision, kConfigFile));
  }
  const auto is_new_version = [](const store::FileChange& file) {
    return file.kind == store::FileChange::Kind::kAdded &&
           file.path.ends_with(store::kMetadataFile) &&
           file.path.starts_with(Format("{}/{}/", store::kSchemaRoot, store::kKafka));
  };
  if (const auto ahead = store::Change::Open({.folder = local.root(), .base = release.commit})) {
    if (const auto count = std::ranges::count_if(ahead->files, is_new_version); count > 0) {
      warnings.push_back(Format("{} of this branch's versions {} not on {}, and so not deployed",
                                count, count == 1 ? "is" : "are", release.revision));
    }
  }
  return warnings;
}

Result<std::optional<std::string>> Record(const ReleaseRequest& request,
                                          const DeployReport& report) {
  const auto has_ids = [](const RegionReport& region) {
    return region.ids == Region::Ids::kRegistry && region.Count(SyncState::kInSync) > 0;
  };
  if (report.dry_run || std::ranges::none_of(report.regions, has_ids)) return std::nullopt;
  WEIR_ASSIGN_OR_RETURN(store::Writer writer, store::Writer::Begin(request.store, request.branch));
  WEIR_ASSIGN_OR_RETURN(const std::string message, StageRegionalIds(writer, report));
  return std::move(writer).Commit(message);
}

}  // namespace

Result<Release> DeployRelease(const ReleaseRequest& request) {
  WEIR_ASSIGN_OR_RETURN(const store::Store local, store::Store::Open(request.store));
  WEIR_ASSIGN_OR_RETURN(const MainBranch main, OpenMainBranch(request.store));
  const store::Store& released = main.change.base;
  WEIR_ASSIGN_OR_RETURN(const std::string bytes, released.File(std::string(kConfigFile)));
  WEIR_ASSIGN_OR_RETURN(const Config config,
                        In(Format("{}:{}", main.revision, kConfigFile), ParseConfig(bytes)));

  Release release{.revision = main.revision, .commit = main.change.base_commit};
  release.warnings = WhatIsNotReleased(local, release, config);
  ClonedBranch branch(request, release);
  Result<DeployReport> report = DeployAll(released, config, request.options, branch);
  if (!report) {
    for (const std::string& warning : release.warnings) report.error().message += "; " + warning;
  }
  WEIR_ASSIGN_OR_RETURN(release.report, std::move(report));
  release.record = Record(request, release.report);
  return release;
}

}  // namespace weir::hub
