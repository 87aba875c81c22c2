#include "hub/deploy/deploy.h"

#include <algorithm>
#include <mutex>

#include "base/text.h"
#include "connectors/registry/scan.h"
#include "hub/deploy/push.h"

namespace weir::hub {
namespace {

Result<std::vector<const Region*>> ChooseRegions(const DeploymentSettings& settings,
                                                 const std::vector<std::string>& wanted) {
  if (settings.regions.empty()) return Invalid("{} has no 'regions' to deploy to", kConfigFile);
  if (settings.rules.empty()) {
    return Invalid("{} has no 'deployment' rules to say which subjects go where", kConfigFile);
  }
  std::vector<std::string_view> names;
  std::vector<const Region*> regions;
  for (const Region& region : settings.regions) {
    names.push_back(region.name);
    if (wanted.empty() || std::ranges::contains(wanted, region.name)) regions.push_back(&region);
  }
  for (const std::string& name : wanted) {
    if (std::ranges::contains(names, name)) continue;
    return Fail(ErrorKind::kNotFound, "there is no region '{}'{}", name, DidYouMean(name, names));
  }
  return regions;
}

class Deployment {
 public:
  Deployment(const Inventory& inventory, const DeployOptions& options)
      : inventory_(inventory), options_(options), meanings_(inventory.entries) {}

  RegionReport To(const Region& region) {
    RegionReport report{.name = region.name, .ids = region.ids, .is_unreachable = true};
    if (const Status done = Visit(region, report); !done) report.error = done.error().message;
    if (!GoOn()) report.is_unreachable = false;
    return report;
  }

 private:
  Status GoOn() const {
    if (!options_.interrupted || !options_.interrupted()) return {};
    return Fail(ErrorKind::kIo, "the run was interrupted");
  }

  Status Visit(const Region& region, RegionReport& report) {
    const std::function<Status()> go_on = [this] { return GoOn(); };
    WEIR_ASSIGN_OR_RETURN(auto client,
                          registry::Client::Open(region.registry, options_.variable_prefix));
    WEIR_ASSIGN_OR_RETURN(registry::Contents held, registry::Scan(client, go_on));
    WEIR_ASSIGN_OR_RETURN(ImportMode modes, In("reading modes", ImportMode::Open(client)));
    report.is_unreachable = false;

    RegionPlan plan(inventory_, meanings_, region, held.entries);
    Status done;
    if (!options_.dry_run && modes.has_unfinished_run()) {
      done = In("undoing an unfinished run", Recover(modes, region, held.entries, report));
    }
    if (!options_.dry_run && done) {
      const bool keeps_ids = region.ids == Region::Ids::kWeir;
      done = Push(plan, inventory_, {client, keeps_ids ? &modes : nullptr}, go_on);
    }
    report.schemas = plan.Statuses();
    report.has_unfinished_run = modes.has_unfinished_run();
    return done;
  }

  // That run may have had other rules, so any subject of either side may be the one.
  Status Recover(ImportMode& modes, const Region& region, const registry::Entries& held,
                 RegionReport& report) const {
    const ContextMap contexts(region.registry.context);
    std::set<registry::SubjectName> subjects;
    for (const auto& [key, entry] : held) subjects.insert(key.subject);
    for (const auto& [subject, level] : inventory_.levels) {
      if (const auto there = contexts.ToRegistry(subject)) subjects.insert(*there);
    }
    WEIR_ASSIGN_OR_RETURN(const auto restored, modes.Recover(subjects));
    for (const auto& subject : restored) report.restored_modes.push_back(subject.ToText());
    return {};
  }

  const Inventory& inventory_;
  const DeployOptions& options_;
  Meanings meanings_;
};

}  // namespace

Status CheckDeployment(const store::Store& store, const Config& config,
                       const DeployOptions& options) {
  WEIR_RETURN_IF_ERROR(ChooseRegions(config.deployment, options.regions));
  WEIR_RETURN_IF_ERROR(TakeInventory(store, config.deployment.rules));
  return {};
}

Result<DeployReport> Deploy(const store::Store& store, const Config& config,
                            const DeployOptions& options) {
  WEIR_ASSIGN_OR_RETURN(const auto regions, ChooseRegions(config.deployment, options.regions));
  WEIR_ASSIGN_OR_RETURN(const Inventory inventory, TakeInventory(store, config.deployment.rules));

  // A second run would take the notes of the first for those of a dead one.
  static std::mutex one_at_a_time;
  std::unique_lock turn(one_at_a_time, std::defer_lock);
  if (!options.dry_run) turn.lock();

  DeployReport report{.dry_run = options.dry_run,
                      .unrouted = inventory.unrouted,
                      .unused_rules = inventory.unused_rules};
  Deployment deployment(inventory, options);
  for (const Region* region : regions) report.regions.push_back(deployment.To(*region));
  return report;
}

}  // namespace weir::hub
