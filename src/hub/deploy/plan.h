// One region held against what it is to hold. No I/O.
#pragma once

#include <map>
#include <vector>

#include "hub/deploy/meaning.h"
#include "hub/deploy/parcels.h"
#include "hub/deploy/report.h"

namespace weir::hub {

struct Step {
  Parcel parcel;
  SchemaStatus status;
  std::vector<registry::Key> needs;  // what it refers to, and its subject's previous version
  bool is_held = false;              // it is missing, and one of those cannot be deployed
};

class RegionPlan {
 public:
  // `held` is what the region has. All four must outlive the plan.
  RegionPlan(const Inventory& inventory, Meanings& stored_meanings, const Region& region,
             registry::Entries& held);

  // In the order to take them.
  std::vector<Step>& steps() { return steps_; }

  // Whether the step is missing and nothing holds it back, by the steps before it as they now are.
  bool IsDue(Step& step) const;

  // What to register, in the region's own terms.
  registry::Entry Outgoing(const Step& step) const;

  // Judges the step by what the region gave back for it.
  void TakeReadBack(Step& step, registry::Entry entry);

  // The steps, and what is extra; by subject and version.
  std::vector<SchemaStatus> Statuses() const;

 private:
  bool keeps_ids() const { return region_.ids == Region::Ids::kWeir; }
  const Step& StepOf(const registry::Key& key) const { return steps_[places_.at(key)]; }
  bool IsSame(const Step& step, const registry::Entry& there);

  void AddStep(Parcel parcel);
  const registry::Entry* FindCounterpart(const Step& step);
  void JudgePresent(Step& step, const registry::Entry& there);
  void JudgeAbsent(Step& step);
  void FlagOvertaken();
  std::string WhyExtra(const registry::Key& key) const;

  const Inventory& inventory_;
  Meanings& stored_meanings_;
  const Region& region_;
  registry::Entries& held_;
  Meanings held_meanings_;
  std::map<std::pair<std::string, int>, const registry::Entry*> holders_;  // by context and id
  std::vector<Step> steps_;
  std::map<registry::Key, size_t> places_;  // in `steps_`, by the store's key
  std::map<registry::SubjectName, registry::Key> latest_;
};

}  // namespace weir::hub
